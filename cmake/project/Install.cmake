# What `cmake --install` lays down. No installed file names the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Testkit")

install(TARGETS testkit_runtime testkit_malloc testkit_testkit EXPORT TestkitTargets
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY runtime/include/testkit TYPE INCLUDE)

# libclang may live outside the loader's path.
set_target_properties(testkit_tool PROPERTIES EXPORT_NAME tool INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS testkit_tool EXPORT TestkitTargets)

write_basic_package_version_file(TestkitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT TestkitTargets NAMESPACE Testkit:: DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/TestkitConfigVersion.cmake" DESTINATION "${package_dir}")
install(DIRECTORY cmake/ DESTINATION "${package_dir}" PATTERN project EXCLUDE)

set(pkgconfig_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${pkgconfig_dir}" OUTPUT_VARIABLE to_include)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR BASE_DIRECTORY "${pkgconfig_dir}" OUTPUT_VARIABLE to_bin)
foreach(package IN ITEMS testkit testkit-runtime)
  configure_file(cmake/project/${package}.pc.in ${package}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${package}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
