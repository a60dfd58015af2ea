# Tests of runtime/value.

testkit_unit_test(
  value_test
  SOURCES compare_internals_test.c
          copy_internals_test.c
          generate_internals_test.c
          hooks_internals_test.c
          print_internals_test.c
          property_internals_test.c
          specimens.c)
