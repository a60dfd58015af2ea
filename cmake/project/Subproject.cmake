# Gives the project around Testkit what find_package(Testkit) would, and lets that call succeed.

if(TARGET testkit_tool)
  # The tool is a step of the build and not code under test, and some sanitizers cannot work with libclang.
  foreach(target IN ITEMS testkit_generator testkit_tool)
    target_compile_options(${target} PRIVATE -fno-sanitize=all)
  endforeach()
  target_link_options(testkit_tool PRIVATE -fno-sanitize=all)
else()
  include("${CMAKE_CURRENT_LIST_DIR}/../internal/Cross.cmake")
  _testkit_use_host_tool(${PROJECT_VERSION} problem)
  if(problem)
    message(FATAL_ERROR "${problem}")
  endif()
endif()

foreach(target IN ITEMS testkit_runtime testkit_malloc testkit_testkit)
  # As when installed, the headers are clear of the project's warnings.
  set_target_properties(${target} PROPERTIES SYSTEM ON)
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/../TestkitFunctions.cmake")

# The names are FetchContent's. It may have written a package already, with a version file that takes anything.
set(redirect "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/testkit-config")
if(NOT EXISTS "${redirect}.cmake")
  file(WRITE "${redirect}.cmake" "# Testkit is a part of this build, so its targets and functions exist.\n")
endif()
file(APPEND "${redirect}.cmake" "include([==[${CMAKE_CURRENT_LIST_DIR}/../internal/Components.cmake]==])\n")
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${redirect}-version.cmake" COMPATIBILITY SameMajorVersion)
