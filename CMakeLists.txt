# Builds and installs the testkit program, the runtime libraries and the CMake module.
cmake_minimum_required(VERSION 3.25)
set(outer_version "${CMAKE_PROJECT_VERSION}")
project(
  Testkit
  VERSION 0.1.0
  DESCRIPTION "Test infrastructure for C"
  LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build Testkit's own tests" ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options(-Wall -Wextra)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
  endif()
else()
  include(cmake/project/Isolate.cmake)
endif()

find_package(Threads REQUIRED)
include(cmake/project/Criterion.cmake)
include(cmake/project/Vterm.cmake)
add_subdirectory(runtime)

# A tool built for another machine could not run on this one.
if(NOT CMAKE_CROSSCOMPILING AND NOT TESTKIT_TOOL)
  pkg_check_modules(TESTKIT_GLIB REQUIRED IMPORTED_TARGET glib-2.0)
  pkg_check_modules(TESTKIT_CYAML REQUIRED IMPORTED_TARGET libcyaml)
  pkg_check_modules(TESTKIT_JANSSON REQUIRED IMPORTED_TARGET jansson)
  include(cmake/project/Libclang.cmake)
  add_subdirectory(tool)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/project/Subproject.cmake)
  return()
endif()

include(cmake/project/Install.cmake)
if(TARGET testkit_tool)
  include(cmake/project/Packages.cmake)
  add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
