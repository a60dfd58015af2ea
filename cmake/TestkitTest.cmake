# Hand-written tests.
#
#   testkit_add_test(<name> SOURCES <file.c>... [LINK <library>...] [INSTRUMENT <library>...]
#                    [LABELS <label>...] [TIMEOUT <seconds>] [STRICT] [BENCH])
#
# Builds the program <name> from Criterion tests, with Testkit's runtime and main. Each test becomes
# the CTest test <name>/<suite>/<test>, labelled unit.
#
#   LINK        the libraries under test
#   INSTRUMENT  libraries to link as instrumented copies, for tk_explore and tk_simulate
#   LABELS      more CTest labels
#   TIMEOUT     how long a test may go without progress (10 seconds by default)
#   STRICT      a skipped test fails
#   BENCH       it has a TK_BENCHMARK, which testkit-bench and the baseline are to cover
function(testkit_add_test)
  _testkit_parse_arguments(testkit_add_test "SOURCES;LINK;INSTRUMENT;LABELS;TIMEOUT;STRICT;BENCH" "${ARGV}")
  if(DEFINED arg_NAMES OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "testkit_add_test: expected a name, then SOURCES and the test's files.")
  endif()
  _testkit_instrument(testkit_add_test arg_INSTRUMENT)
  _testkit_add_program(${arg_TARGET} "${arg_SOURCES}" "${arg_INSTRUMENT};${arg_LINK}")
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _testkit_keep_tests ${arg_TARGET})")
  if(arg_BENCH)
    _testkit_add_benchmarks(${arg_TARGET})
  endif()
  get_target_property(libraries Testkit::testkit INTERFACE_LINK_LIBRARIES)
  if(libraries MATCHES "TESTKIT_CRITERION")
    _testkit_discover(${arg_TARGET} "${arg_TARGET}/" unit)
  else()
    # The target stays, for the commands that follow this one.
    set_target_properties(${arg_TARGET} PROPERTIES EXCLUDE_FROM_ALL ON)
    _testkit_register_program(${arg_TARGET} "" unit "Testkit was built for a target without Criterion.")
  endif()
endfunction()

# Nothing refers to Criterion's tests. testkit/criterion.h marks them to be kept, but a file may include
# Criterion's header alone.
function(_testkit_keep_tests program)
  _testkit_join_properties(${program} "LINK_OPTIONS;LINK_FLAGS;LINK_LIBRARIES;LINKER_TYPE" settings)
  list(APPEND settings "${CMAKE_C_COMPILER_LINKER_ID}" "${CMAKE_C_FLAGS}" "${CMAKE_EXE_LINKER_FLAGS}")
  # Only lld drops those under --gc-sections, and gold refuses the option.
  if(settings MATCHES "(-fuse-ld=|/ld\\.)lld|(^|;)LLD(;|$)" AND NOT settings MATCHES "-fuse-ld=gold|(^|;)GOLD(;|$)")
    target_link_options(${program} PRIVATE "LINKER:-z,nostart-stop-gc")
  endif()
  # gcc warns when it sees marked and unmarked tests at once.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_link_options(${program} PRIVATE -Wno-attributes)
    target_compile_options(${program} PRIVATE "$<$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>:-Wno-attributes>")
  endif()
endfunction()
