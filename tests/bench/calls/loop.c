/* The caller, in a file of its own so that no double is inlined into it. */
#include "adder.h"

long call_often(Adder *adder, long count) {
    long sum = 0;
    for (long i = 0; i < count; i++) sum += adder->add(adder, (int)i, 2);
    return sum;
}
