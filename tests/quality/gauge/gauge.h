/* The code under mutation. Its mutants are listed in test_mutation.py. */
#ifndef FULL
#define FULL 0 /* fails the tests, so that the copy must have the build's own */
#endif
#define TWO 1 + 1 /* NOLINT(bugprone-macro-parentheses): on purpose */
int clamp(int level);
int steps(unsigned count);
int is_odd(int number);
int awkward(const int *first, const int *last);
static inline int twice(int number) { return number + number; }
