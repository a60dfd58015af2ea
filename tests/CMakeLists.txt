# Testkit's own unit tests. The tests that drive an installed Testkit are pytest's: see conftest.py.

# testkit_unit_test(<name> SOURCES <file>... [LINK <library>...])
#
# A Criterion program that sees the runtime's private headers, run as one CTest test.
function(testkit_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "usage: testkit_unit_test(<name> SOURCES <file>... [LINK <library>...])")
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../runtime")
  target_link_libraries(${name} PRIVATE ${arg_LINK} Testkit::testkit)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

file(GLOB found CONFIGURE_DEPENDS runtime/*/CMakeLists.txt linearize/CMakeLists.txt)
foreach(list_file IN LISTS found)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
if(TARGET testkit_tool)
  add_subdirectory(tool)
endif()
