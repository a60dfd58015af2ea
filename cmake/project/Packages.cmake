# The .deb and the .tar.gz that CPack makes.

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME testkit)
set(CPACK_PACKAGE_VENDOR Testkit)
set(CPACK_PACKAGE_FILE_NAME "testkit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
if(NOT CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT "The Testkit authors")
endif()
# Otherwise the packager's umask would decide who can read the installed folders.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)

# A package travels without the sources, so it carries the licence.
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/testkit" RENAME copyright COMPONENT licence
        EXCLUDE_FROM_ALL)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Testkit;ALL;/;${PROJECT_BINARY_DIR};Testkit;licence;/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Generates conformance suites and stubs from C headers, for CMake and Meson.")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, cmake (>= 3.25) | meson (>= 1.0)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvterm-dev, ncurses-base")

# dpkg-shlibdeps finds the tool's libraries. It cannot know what test programs link, or that libclang needs its
# builtin headers.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6-dev, libcriterion-dev (>= 2.4), pkgconf | pkg-config")
# With any libclang but Debian's, the package would install and then not run.
if(TESTKIT_CLANG_RESOURCE_DIR MATCHES "^/usr/lib/llvm-([0-9]+)/")
  list(APPEND CPACK_GENERATOR DEB)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${CMAKE_MATCH_1}-dev")
else()
  message(STATUS "CPack will make no .deb, because this libclang is not from a Debian package")
endif()

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
