/* What every double in the benchmark of calls stands in for. */
#ifndef ADDER_H
#define ADDER_H

typedef struct Adder Adder;
struct Adder {
    int (*add)(Adder *self, int left, int right);
};

/* Calls `add` with each number below `count`, and gives the sum of the results. */
long call_often(Adder *adder, long count);

#endif
