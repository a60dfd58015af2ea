/* A cmocka double that accepts any arguments and has one standing result. Usage: with_cmocka COUNT */
#include "adder.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static long count;

static int add(Adder *self, int left, int right) {
    (void)self;
    check_expected(left);
    check_expected(right);
    return (int)mock();
}

static void calls(void **state) {
    (void)state;
    expect_any_always(add, left);
    expect_any_always(add, right);
    will_return_always(add, 0);
    assert_int_equal(call_often(&(Adder){add}, count), 0);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    count = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(calls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
