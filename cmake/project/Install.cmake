# What `cmake --install` lays down. No installed file names the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Testkit")

install(TARGETS testkit_runtime testkit_malloc testkit_testkit EXPORT TestkitTargets
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY runtime/include/testkit TYPE INCLUDE)

if(TARGET testkit_tool)
  # libclang may live outside the loader's path.
  set_target_properties(testkit_tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS testkit_tool EXPORT TestkitTargets)

  add_custom_command(OUTPUT testkit.1 COMMAND testkit_tool help --man > testkit.1 DEPENDS testkit_tool VERBATIM)
  add_custom_command(OUTPUT testkit.bash COMMAND testkit_tool help --completion > testkit.bash
                     DEPENDS testkit_tool VERBATIM)
  add_custom_target(testkit_help ALL DEPENDS testkit.1 testkit.bash)
  install(FILES "${PROJECT_BINARY_DIR}/testkit.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${PROJECT_BINARY_DIR}/testkit.bash" RENAME testkit
          DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions")
endif()

write_basic_package_version_file(TestkitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT TestkitTargets NAMESPACE Testkit:: DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/TestkitConfigVersion.cmake" DESTINATION "${package_dir}")
install(DIRECTORY cmake/ DESTINATION "${package_dir}" PATTERN project EXCLUDE)

set(pkgconfig_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${pkgconfig_dir}" OUTPUT_VARIABLE to_include)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR BASE_DIRECTORY "${pkgconfig_dir}" OUTPUT_VARIABLE to_bin)
set(tool_variable "")
if(TARGET testkit_tool)
  set(tool_variable "testkit=\${pcfiledir}/${to_bin}/testkit")
endif()
set(and_criterion "")
if(TESTKIT_WITH_CRITERION)
  set(and_criterion ", criterion")
endif()
set(packages testkit testkit-replay testkit-runtime)
if(TARGET testkit_term)
  # internal/Components.cmake imports it, for those who ask.
  install(TARGETS testkit_term)
  list(APPEND packages testkit-term)
endif()
foreach(package IN LISTS packages)
  configure_file(cmake/project/${package}.pc.in ${package}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${package}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
