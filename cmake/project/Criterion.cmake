# Finds Criterion: the target PkgConfig::TESTKIT_CRITERION and the variable TESTKIT_WITH_CRITERION.
# Only a build for another machine may go without.

set(TESTKIT_WITH_CRITERION TRUE)
if(NOT CMAKE_CROSSCOMPILING)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(TESTKIT_CRITERION REQUIRED IMPORTED_TARGET criterion)
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/../internal/Cross.cmake")
set(TESTKIT_WITH_CRITERION FALSE)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TESTKIT_CRITERION QUIET IMPORTED_TARGET criterion)
endif()
# Unless the toolchain file says otherwise, pkg-config answers for the host.
if(TARGET PkgConfig::TESTKIT_CRITERION)
  _testkit_try_link(PkgConfig::TESTKIT_CRITERION criterion_initialize TESTKIT_WITH_CRITERION)
endif()
if(NOT TESTKIT_WITH_CRITERION)
  message(STATUS "Testkit found no Criterion for the target: generated checks run, Criterion tests are skipped")
endif()
