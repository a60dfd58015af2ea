# Tests of runtime/value.

testkit_unit_test(value_test SOURCES compare_test.c copy_test.c generate_test.c hooks_test.c print_test.c
                                     property_test.c specimens.c)
