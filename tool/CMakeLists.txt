# The testkit program. All but main() is a library, which the tests link too.
include(../cmake/project/Sources.cmake)

# Add a source file to sources.txt, which Meson reads too.
add_library(testkit_generator STATIC)
_testkit_add_listed_sources(testkit_generator sources.txt)
target_include_directories(testkit_generator PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(
  testkit_generator
  PUBLIC _GNU_SOURCE
  PRIVATE "TESTKIT_VERSION=\"${PROJECT_VERSION}\""
          "TESTKIT_CLANG_RESOURCE_DIR=\"${TESTKIT_CLANG_RESOURCE_DIR}\"")
target_link_libraries(
  testkit_generator
  PUBLIC PkgConfig::TESTKIT_GLIB
  PRIVATE TestkitClang::libclang PkgConfig::TESTKIT_CYAML PkgConfig::TESTKIT_JANSSON)

add_executable(testkit_tool cli/main.c)
add_executable(Testkit::tool ALIAS testkit_tool)
set_target_properties(testkit_tool PROPERTIES OUTPUT_NAME testkit EXPORT_NAME tool)
target_link_libraries(testkit_tool PRIVATE testkit_generator)
