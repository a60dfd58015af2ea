# Benchmarks of an interface, and the gates on its cost.
#
#   testkit_add_bench(<target> <name>... [<the keywords of testkit_add_suite>])
#
# Makes the program <target>_<name>_bench. Each benchmark and gate becomes a CTest test labelled tier4. The target
# testkit-bench runs those of all such programs, and leaves their reports in the folder testkit-bench-reports.
function(testkit_add_bench)
  _testkit_add_checks(bench _bench tier4 "${ARGV}")
  _testkit_add_benchmarks(${_testkit_program})
endfunction()

# The options that name each program of benchmarks. The target testkit_benchmarks builds them all.
function(_testkit_benchmark_options result)
  if(NOT TARGET testkit_benchmarks)
    add_custom_target(testkit_benchmarks)
  endif()
  set(${result} "$<GENEX_EVAL:$<TARGET_PROPERTY:testkit_benchmarks,TESTKIT_OPTIONS>>" PARENT_SCOPE)
endfunction()

# Has testkit-bench and the baseline cover `program`. One command runs all, so that a parallel build never runs
# two at once.
function(_testkit_add_benchmarks program)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  _testkit_benchmark_options(options)
  add_dependencies(testkit_benchmarks ${program})
  set_property(TARGET testkit_benchmarks APPEND PROPERTY TESTKIT_OPTIONS "--bench=$<TARGET_FILE:${program}>")
  if(TARGET testkit-bench)
    return()
  endif()
  add_custom_target(
    testkit-bench
    COMMAND "${CMAKE_COMMAND}" "-DREPORTS=${CMAKE_BINARY_DIR}/testkit-bench-reports" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/scripts/RunBenchmarks.cmake" -- "${options}"
    COMMENT "Running the benchmarks"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
  add_dependencies(testkit-bench testkit_benchmarks)
endfunction()
