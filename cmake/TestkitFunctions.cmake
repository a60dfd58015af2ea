# Defines every testkit_add_* function. They need the Testkit:: targets, installed or not.

include("${CMAKE_CURRENT_LIST_DIR}/internal/Arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Commit.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Configuration.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Cross.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Discover.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Flags.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Generate.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Headers.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/internal/Order.cmake")

include("${CMAKE_CURRENT_LIST_DIR}/TestkitBench.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitBuilder.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitChecks.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitEnum.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitModel.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitStub.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitSuite.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TestkitTest.cmake")

if(NOT TARGET testkit-generate)
  add_custom_target(testkit-generate)
endif()
