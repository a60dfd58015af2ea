# What find_package(Testkit) loads.
#
#   Testkit::testkit   the runtime, the runner and main: what a test program links
#   Testkit::runtime   the runtime alone, without Criterion
#   Testkit::malloc    the allocation counter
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

if(Testkit_FIND_COMPONENTS)
  set(Testkit_FOUND FALSE)
  set(Testkit_NOT_FOUND_MESSAGE "Testkit has no components: remove ${Testkit_FIND_COMPONENTS}.")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(PkgConfig)

# Criterion ships a pkg-config file and no CMake package.
pkg_check_modules(TESTKIT_CRITERION QUIET IMPORTED_TARGET criterion)
if(NOT TESTKIT_CRITERION_FOUND)
  set(Testkit_FOUND FALSE)
  set(Testkit_NOT_FOUND_MESSAGE "pkg-config does not find Criterion (Debian and Ubuntu: libcriterion-dev).")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/TestkitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitFunctions.cmake")
