/* A header for a compiler without <stdint.h>. */
typedef unsigned long uint32_t;
typedef char int8_t;
typedef unsigned long long uint64_t;
uint32_t own_sum(int8_t small, uint64_t large);
