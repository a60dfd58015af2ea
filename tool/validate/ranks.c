/* Exact chances, by counting the orders in which two lists can interleave. */
#include "validate/ranks.h"

/* The numbers of orders with 0, 1, 2... inversions are the coefficients of a Gaussian binomial, the product
 * over i of (1 - q^(m + i)) / (1 - q^i). */
double chance_of_ranks(Numbers earlier, double factor, Numbers later) {
    size_t inversions = 0, m = earlier.count, most = m * later.count;
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < later.count; j++) inversions += later.items[j] <= earlier.items[i] * factor;
    double *orders = pool_alloc((most + 1) * sizeof *orders), all = 0, as_far = 0;
    orders[0] = 1;
    for (size_t i = 1; i <= later.count; i++) {
        for (size_t u = most; u >= m + i; u--) orders[u] -= orders[u - m - i];
        for (size_t u = i; u <= most; u++) orders[u] += orders[u - i];
    }
    for (size_t u = 0; u <= most; u++) {
        all += orders[u];
        if (u <= inversions) as_far += orders[u];
    }
    return as_far / all;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

double median_of(Numbers numbers) {
    double *sorted = pool_copy(numbers.items, numbers.count * sizeof *sorted);
    qsort(sorted, numbers.count, sizeof *sorted, ascending);
    return sorted[numbers.count / 2];
}
