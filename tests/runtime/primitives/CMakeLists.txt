# Tests of runtime/primitives, and of the clock and polling that they report through.

testkit_unit_test(
  primitives_test
  SOURCES assert_test.c
          clock_test.c
          concurrent_test.c
          diff_test.c
          files_test.c
          outcome.c
          seam_test.c
          tour_test.c)
