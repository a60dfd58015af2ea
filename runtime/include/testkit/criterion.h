/* Hand-written tests: Criterion's, with a tk_test where they want one. */
#ifndef TESTKIT_CRITERION_H
#define TESTKIT_CRITERION_H

/* A header before this one may have left packing on, or have macros named like ordinary words. */
#pragma pack(push)
#pragma pack()
#include <testkit/shield.h>

#include <criterion/criterion.h>
#include <testkit/primitives.h>

/* Nothing refers to the sections in which Criterion lists tests, suites and hooks, so --gc-sections would
 * drop them. */
#if defined(__has_attribute)
#if __has_attribute(__retain__)
#undef CR_SECTION_
#define CR_SECTION_(name) __attribute__((__section__(name), __used__, __retain__))
#endif
#endif

/* What the default main() does: lists or runs the selected tests, and returns the exit status. A program
 * with its own main() calls this once. */
int tk_main(int argc, char **argv);

/* Criterion makes a worker by writing a jump over the start of main(). A main() that only calls tk_main is
 * shorter than that jump, and the function behind it would be damaged, so the call comes with padding. */
#define tk_main(argc, argv)                           \
    (__extension__({                                  \
        __asm__ __volatile__(".rept 32\nnop\n.endr"); \
        tk_main(argc, argv);                          \
    }))

/* TK_TEST(suite, name, options...) { body }
 *
 * A Criterion test, with the options of Test(), whose body has `tk_test *t`. The clean-ups of `t` run before
 * the test's .fini, also after a failed cr_assert, and may fail the test. */
#define TK_TEST(...) TK_TEST_WITH_OPTIONS(__VA_ARGS__, .sentinel_ = 0)

/* Criterion does not hear the process in which tk_for_all runs its cases, or a simulation. There, its
 * assertions fail the case as tk_fail does. */
void tk_unit_assert(struct criterion_assert_stats *stats);
#define criterion_send_assert tk_unit_assert
struct cri_assert_node;
void tk_unit_assert_tree(const char *file, size_t line, struct cri_assert_node *tree);
#define cri_assert_node_send tk_unit_assert_tree /* of <criterion/new/assert.h> */

/* The rest serves TK_TEST alone. */
#define TK_TEST_WITH_OPTIONS(suite, name, ...)                            \
    static void tk_body_##suite##_##name(tk_test *t);                     \
    CR_TEST_BASE(suite, name, __VA_ARGS__) {                              \
        tk_unit_run(#suite "/" #name, TK_HERE, tk_body_##suite##_##name); \
    }                                                                     \
    static void tk_body_##suite##_##name(tk_test *t __attribute__((__unused__)))

void tk_unit_run(const char *name, tk_origin origin, void (*body)(tk_test *t));

#include <testkit/unshield.h>
#pragma pack(pop)

#endif
