# Unit tests of the tool's scanner and directive parser.
testkit_unit_test(tool_directive SOURCES directive_internals_test.c LINK testkit_generator)
testkit_unit_test(tool_scan SOURCES scan_internals_test.c LINK testkit_generator)
testkit_unit_test(tool_corpus SOURCES corpus_test.c fuzz/directive_fuzz.c LINK testkit_generator)
target_compile_definitions(tool_corpus PRIVATE "CORPUS=\"${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus\"")
