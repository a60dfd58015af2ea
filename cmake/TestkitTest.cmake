# Hand-written tests.
#
#   testkit_add_test(<name> SOURCES <file.c>... [LINK <library>...]
#                    [LABELS <label>...] [TIMEOUT <seconds>] [STRICT])
#
# Builds the program <name> from Criterion tests, with Testkit's runtime and main. Each test becomes
# the CTest test <name>/<suite>/<test>, labelled unit.
#
#   LINK     the libraries under test
#   LABELS   more CTest labels
#   TIMEOUT  how long a test may go without progress (10 seconds by default)
#   STRICT   a skipped test fails
function(testkit_add_test)
  _testkit_parse_arguments(testkit_add_test "SOURCES;LINK;LABELS;TIMEOUT;STRICT" "${ARGV}")
  if(DEFINED arg_NAMES OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "testkit_add_test: expected a name, then SOURCES and the test's files.")
  endif()
  _testkit_add_program(${arg_TARGET} "${arg_SOURCES}" "${arg_LINK}")
  _testkit_discover(${arg_TARGET} "${arg_TARGET}/" unit)
endfunction()
