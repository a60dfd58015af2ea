# Decides whether to build the component `term`. If so, there is the target PkgConfig::TESTKIT_VTERM.

if(PROJECT_IS_TOP_LEVEL)
  set(TESTKIT_TERM AUTO CACHE STRING "Build the terminal harness, which needs libvterm: AUTO, ON or OFF")
elseif(NOT DEFINED TESTKIT_TERM)
  set(TESTKIT_TERM AUTO)
endif()
if(NOT TESTKIT_TERM MATCHES "^(AUTO|ON|OFF)$")
  message(FATAL_ERROR "TESTKIT_TERM is AUTO, ON or OFF, not '${TESTKIT_TERM}'.")
endif()

# In a cross build pkg-config may answer for the host, so there the component must be asked for.
if(TESTKIT_TERM STREQUAL "ON")
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(TESTKIT_VTERM REQUIRED IMPORTED_TARGET vterm>=0.1)
elseif(TESTKIT_TERM STREQUAL "AUTO" AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(TESTKIT_VTERM QUIET IMPORTED_TARGET vterm>=0.1)
  if(NOT TESTKIT_VTERM_FOUND AND PROJECT_IS_TOP_LEVEL)
    message(STATUS "Testkit found no libvterm, and leaves out the terminal harness")
  endif()
endif()
