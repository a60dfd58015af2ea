# The targets that check the project itself.
#
#   testkit_add_checks()
#
# Makes testkit-check and its parts. testkit-check-structural regenerates, and fails if git does not hold exactly the
# committed output; testkit-check-quality compares the benchmarks with their baseline.
# They cover the whole build, wherever and however often this is called.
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
  _testkit_benchmark_options(benchmarks)
  add_custom_target(
    testkit-check-quality
    COMMAND "$<TARGET_FILE:Testkit::tool>" validate -p "${CMAKE_BINARY_DIR}" -S "${CMAKE_SOURCE_DIR}" --regenerated
            "${benchmarks}" quality
    COMMENT "Checking the project's quality"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
  add_dependencies(testkit-check-quality testkit_benchmarks)
  add_custom_target(testkit-check)
  add_dependencies(testkit-check testkit-check-structural testkit-check-quality)
endfunction()
