# The testkit program. All but main() is a library, which the tests link too.
add_library(
  testkit_generator STATIC
  cli/commands.c
  cli/generate.c
  cli/help.c
  cli/lookup.c
  cli/output.c
  directive/arguments.c
  directive/comment.c
  directive/directive.c
  directive/parser.c
  directive/syntax.c
  directive/template.c
  directive/vocabulary.c
  emit/descriptors.c
  emit/explain.c
  emit/stub_header.c
  emit/stub_rules.c
  emit/stub_scaffold.c
  emit/stub_selftest.c
  emit/stub_shared.c
  emit/stub_source.c
  emit/suite.c
  emit/tables.c
  emit/thunks.c
  emit/writer.c
  resolve/domains.c
  resolve/header.c
  resolve/hooks.c
  resolve/infer.c
  resolve/inputs.c
  resolve/layout.c
  resolve/methods.c
  resolve/outline.c
  resolve/ownership.c
  resolve/plan.c
  resolve/roles.c
  resolve/shapes.c
  resolve/signature.c
  resolve/statuses.c
  resolve/stub.c
  resolve/stub_directives.c
  resolve/stub_libc.c
  resolve/stub_model.c
  resolve/stub_signature.c
  resolve/subjects.c
  resolve/typename.c
  resolve/values.c
  resolve/verbs.c
  scan/anchors.c
  scan/attributes.c
  scan/comments.c
  scan/ctype.c
  scan/database.c
  scan/declarations.c
  scan/flags.c
  scan/overflow.c
  scan/parse.c
  scan/tokens.c
  scan/types.c
  support/diagnostic.c
  support/pool.c
  support/source.c
  support/words.c)
target_include_directories(testkit_generator PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(
  testkit_generator
  PUBLIC _GNU_SOURCE
  PRIVATE "TESTKIT_VERSION=\"${PROJECT_VERSION}\""
          "TESTKIT_CLANG_RESOURCE_DIR=\"${TESTKIT_CLANG_RESOURCE_DIR}\"")
target_link_libraries(
  testkit_generator
  PUBLIC PkgConfig::TESTKIT_GLIB
  PRIVATE TestkitClang::libclang)

add_executable(testkit_tool cli/main.c)
add_executable(Testkit::tool ALIAS testkit_tool)
set_target_properties(testkit_tool PROPERTIES OUTPUT_NAME testkit EXPORT_NAME tool)
target_link_libraries(testkit_tool PRIVATE testkit_generator)
