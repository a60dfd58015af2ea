# The targets that check the project itself.
#
#   testkit_add_checks()
#
# Makes testkit-check, and its part testkit-check-structural, which regenerates and fails if git does not hold
# exactly the committed output. They cover the whole build, wherever and however often this is called.
function(testkit_add_checks)
  if(ARGC GREATER 0)
    message(FATAL_ERROR "testkit_add_checks: unknown keyword '${ARGV0}'. It takes no arguments.")
  endif()
  if(TARGET testkit-check-structural)
    return()
  endif()
  _testkit_need_copies_target()
  add_custom_target(
    testkit-check-structural
    COMMAND "$<TARGET_FILE:Testkit::tool>" validate -p "${CMAKE_BINARY_DIR}" -S "${CMAKE_SOURCE_DIR}" --regenerated
            structural -- "$<GENEX_EVAL:$<TARGET_PROPERTY:testkit_copies,TESTKIT_PAIRS>>"
    COMMENT "Checking the project's structure"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(testkit-check-structural testkit_copies)
  add_custom_target(testkit-check)
  add_dependencies(testkit-check testkit-check-structural)
endfunction()
