/* The smallest main() that a user can write, with a function right behind it for a worker to damage. */
#include <testkit/criterion.h>

int main(int argc, char **argv) { return tk_main(argc, argv); }

static int neighbour(void) { return 42; }

static int (*volatile call)(void) = neighbour;

Test(tiny, neighbour) { cr_assert_eq(call(), 42); }
