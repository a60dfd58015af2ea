// The same functions under Google Benchmark, whose loop is as bare as one written by hand.
#include "spin.h"

#include <benchmark/benchmark.h>

template <typename Result> static void call(benchmark::State &state, Result (*function)(const Spin *, int)) {
    Spin *spin = spin_new();
    for (auto pass : state) benchmark::DoNotOptimize(function(spin, 7));
    spin_free(spin);
}

BENCHMARK_CAPTURE(call, spin_nothing, spin_nothing);
BENCHMARK_CAPTURE(call, spin_allocate, spin_allocate);
BENCHMARK_CAPTURE(call, spin_chain, spin_chain);
BENCHMARK_MAIN();
