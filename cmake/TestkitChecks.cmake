# The targets that check the project itself.
#
#   testkit_add_checks()
#
# Makes testkit-check and its parts, one for each group of validators: testkit-check-structural, -test-quality,
# -quality and -compliance. They cover the whole build, wherever and however often this is called.
function(testkit_add_checks)
  if(ARGC GREATER 0)
    message(FATAL_ERROR "testkit_add_checks: unknown keyword '${ARGV0}'. It takes no arguments.")
  endif()
  if(TARGET testkit-check)
    return()
  endif()
  _testkit_need_copies_target()
  _testkit_benchmark_options(benchmarks)
  add_custom_target(testkit-check)
  add_custom_target(testkit_sources)
  _testkit_add_check(structural testkit_copies -- "$<GENEX_EVAL:$<TARGET_PROPERTY:testkit_copies,TESTKIT_PAIRS>>")
  _testkit_add_check(test-quality testkit_sources)
  _testkit_add_check(quality testkit_benchmarks "${benchmarks}" USES_TERMINAL)
  _testkit_add_check(compliance testkit_sources)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _testkit_expose_sources "${CMAKE_SOURCE_DIR}")
endfunction()

# The part for `group`, which runs after the target `input`. More arguments go to the tool, but for USES_TERMINAL.
function(_testkit_add_check group input)
  add_custom_target(
    testkit-check-${group}
    COMMAND "$<TARGET_FILE:Testkit::tool>" validate -p "${CMAKE_BINARY_DIR}" -S "${CMAKE_SOURCE_DIR}" --regenerated
            ${group} ${ARGN}
    COMMENT "Running the ${group} validators"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(testkit-check-${group} ${input} testkit_sources)
  add_dependencies(testkit-check testkit-check-${group})
endfunction()

# Lists the sources of `directory` and below in compile_commands.json, and has testkit_sources generate Testkit's.
# It builds nothing, since that would overwrite an edit to committed output, which the check should report.
function(_testkit_expose_sources directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
    get_target_property(regenerate ${target} _TESTKIT_REGENERATE)
    if(NOT excluded AND NOT type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$")
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    endif()
    if(regenerate)
      add_dependencies(testkit_sources ${regenerate})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    if(NOT child STREQUAL Testkit_SOURCE_DIR)
      _testkit_expose_sources("${child}")
    endif()
  endforeach()
endfunction()
