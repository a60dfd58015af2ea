# Answers the COMPONENTS of find_package(Testkit). Only a project that asks for `term` looks for libvterm.

# Makes Testkit::term, or says in `problem` why not. Its library is beside the runtime's, whichever build
# installed them.
function(_testkit_import_term problem)
  set(${problem} "" PARENT_SCOPE)
  if(TARGET Testkit::term)
    return()
  endif()
  get_target_property(installed Testkit::runtime IMPORTED)
  if(installed)
    get_target_property(archive Testkit::runtime LOCATION)
    string(REGEX REPLACE "-runtime([^/]*)$" "-term\\1" archive "${archive}")
  endif()
  if(NOT installed OR NOT EXISTS "${archive}")
    set(${problem} "This Testkit was built without the component term: install libvterm, and build it again."
        PARENT_SCOPE)
    return()
  endif()
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(TESTKIT_VTERM QUIET IMPORTED_TARGET GLOBAL vterm>=0.1)
  endif()
  if(NOT TARGET PkgConfig::TESTKIT_VTERM)
    set(${problem} "pkg-config does not find libvterm for the component term (Debian and Ubuntu: libvterm-dev)."
        PARENT_SCOPE)
    return()
  endif()
  add_library(Testkit::term STATIC IMPORTED GLOBAL)
  set_target_properties(
    Testkit::term PROPERTIES IMPORTED_LOCATION "${archive}" IMPORTED_LINK_INTERFACE_LANGUAGES C
                             INTERFACE_LINK_LIBRARIES "Testkit::runtime;$<LINK_ONLY:PkgConfig::TESTKIT_VTERM>")
endfunction()

# cmake-lint: disable=C0103
foreach(_testkit_component IN LISTS Testkit_FIND_COMPONENTS)
  set(_testkit_problem "Testkit has no component ${_testkit_component}: its only one is term.")
  if(_testkit_component STREQUAL "term")
    _testkit_import_term(_testkit_problem)
  endif()
  set(Testkit_${_testkit_component}_FOUND TRUE)
  if(_testkit_problem)
    set(Testkit_${_testkit_component}_FOUND FALSE)
    if(Testkit_FIND_REQUIRED_${_testkit_component})
      set(Testkit_FOUND FALSE)
      set(Testkit_NOT_FOUND_MESSAGE "${_testkit_problem}")
    endif()
  endif()
endforeach()
