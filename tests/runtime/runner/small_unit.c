/* One TK_TEST of each spelling, for builds that vary the compiler, the linker or main(). */
#include <testkit/criterion.h>

static int prepared;

static void prepare(void) { prepared = 1; }

TestSuite(small, .init = prepare);

TK_TEST(small, ignores_its_context) { cr_assert(prepared); }

TK_TEST(small, fails, .description = "with an option") { tk_fail(t, "as it should"); }
