# What find_package(Testkit) loads.
#
#   Testkit::testkit   the runtime, the runner and main: what a test program links
#   Testkit::runtime   the runtime alone, without Criterion
#   Testkit::malloc    the allocation counter
#   Testkit::term      the terminal harness, with COMPONENTS term
#   Testkit::tool      the testkit program
#   testkit-generate   a build target that regenerates everything
#
# Each testkit_add_* function is described atop its own file.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(Testkit_FOUND FALSE)
  set(Testkit_NOT_FOUND_MESSAGE "Testkit needs CMake 3.25 or newer.")
  return()
endif()
cmake_policy(VERSION 3.25)

if(NOT CMAKE_C_COMPILER_LOADED)
  set(Testkit_FOUND FALSE)
  set(Testkit_NOT_FOUND_MESSAGE "Testkit generates C: add C to the languages of project().")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)

# Criterion ships a pkg-config file and no CMake package. A runtime for another machine may do without it.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/TestkitTargets.cmake" _testkit_criterion REGEX "TESTKIT_CRITERION")
if(_testkit_criterion)
  find_dependency(PkgConfig)
  pkg_check_modules(TESTKIT_CRITERION QUIET IMPORTED_TARGET criterion)
  if(NOT TESTKIT_CRITERION_FOUND)
    set(Testkit_FOUND FALSE)
    set(Testkit_NOT_FOUND_MESSAGE "pkg-config does not find Criterion (Debian and Ubuntu: libcriterion-dev).")
    return()
  endif()
endif()

if(NOT TARGET Testkit::runtime)
  include("${CMAKE_CURRENT_LIST_DIR}/TestkitTargets.cmake")
  # The functions can be called from any directory, so the targets must be visible there too.
  # cmake-lint: disable=C0103
  foreach(_testkit_target IN ITEMS runtime malloc testkit tool)
    if(TARGET Testkit::${_testkit_target})
      set_property(TARGET Testkit::${_testkit_target} PROPERTY IMPORTED_GLOBAL TRUE)
    endif()
  endforeach()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/internal/Cross.cmake")
_testkit_fit_package("${Testkit_VERSION}" _testkit_problem)
if(_testkit_problem)
  set(Testkit_FOUND FALSE)
  set(Testkit_NOT_FOUND_MESSAGE "${_testkit_problem}")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/internal/Components.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitFunctions.cmake")
