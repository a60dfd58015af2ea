# Tests of runtime/primitives, and of the clock and polling that they report through.

testkit_unit_test(
  primitives_test
  SOURCES assert_test.c
          clock_internals_test.c
          concurrent_internals_test.c
          diff_internals_test.c
          files_test.c
          outcome.c
          seam_internals_test.c
          tour_test.c)
