/* Hand-written tests whose faults only a sanitizer sees. They use Criterion's header alone. */
#include <criterion/criterion.h>
#include <limits.h>

static char *volatile block;
static volatile int number = INT_MAX;

Test(detect, unit_leak) {
    for (int count = 0; count < 8; count++) block = malloc(8);
    block = NULL;
}
Test(detect, unit_integer) { number = number + 1; }
Test(good, unit) { cr_assert(number == INT_MAX); }
