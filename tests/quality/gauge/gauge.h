/* The code under mutation. Its mutants are listed in test_mutation.py. */
#define TWO 1 + 1
int clamp(int level);
int steps(unsigned count);
int is_odd(int number);
int awkward(const int *first, const int *last);
static inline int twice(int number) { return number + number; }
