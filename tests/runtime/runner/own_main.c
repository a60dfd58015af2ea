/* A user's own main(), which calls either Testkit's runner or, given no arguments, Criterion's. */
#include <stdio.h>
#include <testkit/criterion.h>

int main(int argc, char **argv) {
    puts("own main");
    if (argc > 1) return tk_main(argc, argv);
    struct criterion_test_set *tests = criterion_initialize();
    int passed = criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return !passed;
}
