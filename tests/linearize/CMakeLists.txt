# Tests of runtime/linearize.

testkit_unit_test(linearize_test SOURCES cases_test.c models.c oracle.c property_test.c tickets_test.c)
