# The libraries that test programs link.
# Add a source file to its folder's sources.txt, and a folder to folders.txt. Meson reads them too.
include(../cmake/project/Sources.cmake)

# One static library, named lib<output>.a and known to users as Testkit::<name>.
function(_testkit_runtime_library name output)
  add_library(testkit_${name} STATIC)
  add_library(Testkit::${name} ALIAS testkit_${name})
  set_target_properties(testkit_${name} PROPERTIES OUTPUT_NAME ${output} EXPORT_NAME ${name}
                                                   POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(testkit_${name} PRIVATE _GNU_SOURCE)
  target_include_directories(
    testkit_${name}
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>"
    PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
endfunction()

_testkit_runtime_library(runtime testkit-runtime)
target_link_libraries(testkit_runtime PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)
_testkit_read_list(folders.txt folders)
foreach(folder IN LISTS folders)
  _testkit_add_listed_sources(testkit_runtime ${folder}/sources.txt)
endforeach()

_testkit_runtime_library(malloc testkit-malloc)
_testkit_add_listed_sources(testkit_malloc interpose/malloc-sources.txt)
target_link_libraries(testkit_malloc PUBLIC testkit_runtime)

_testkit_runtime_library(testkit testkit)
target_link_libraries(testkit_testkit PUBLIC testkit_malloc testkit_runtime)
if(TESTKIT_WITH_CRITERION)
  _testkit_add_listed_sources(testkit_testkit runner/sources.txt)
  target_link_libraries(testkit_testkit PUBLIC PkgConfig::TESTKIT_CRITERION)
  # Nothing links this, but it lets the linters see the file.
  add_library(testkit_standalone OBJECT EXCLUDE_FROM_ALL runner/standalone.c)
  target_compile_definitions(testkit_standalone PRIVATE _GNU_SOURCE)
  target_include_directories(testkit_standalone PRIVATE . include)
else()
  _testkit_add_listed_sources(testkit_testkit runner/standalone-sources.txt)
endif()

# Only a program that replays traces refers to these objects, so only it links Jansson.
if(NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(TESTKIT_JANSSON REQUIRED jansson)
  _testkit_add_listed_sources(testkit_testkit replay/sources.txt)
  target_include_directories(testkit_testkit SYSTEM PRIVATE ${TESTKIT_JANSSON_INCLUDE_DIRS})
endif()

if(TARGET PkgConfig::TESTKIT_VTERM AND NOT TESTKIT_TERM STREQUAL "OFF")
  _testkit_runtime_library(term testkit-term)
  _testkit_add_listed_sources(testkit_term term/sources.txt)
  target_link_libraries(testkit_term PUBLIC testkit_runtime PRIVATE PkgConfig::TESTKIT_VTERM)
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(testkit_term PROPERTIES EXCLUDE_FROM_ALL ON SYSTEM ON)
  endif()
endif()

# Without this, libcriterion's own main wins whenever it comes first on the command line.
target_link_options(testkit_testkit INTERFACE "LINKER:--undefined=tk_main")
