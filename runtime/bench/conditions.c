/* What can be measured in this build and this run. */
#include "bench/bench.h"

#include "core/own.h"
#include "interpose/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_MILLISECONDS = 200, IDLE_MILLISECONDS = 10 };

__attribute__((weak)) void __sanitizer_print_stack_trace(void);
__attribute__((weak)) void __ubsan_handle_add_overflow(void *, void *, void *);
__attribute__((weak)) void __gcov_exit(void);
__attribute__((weak)) int __llvm_profile_write_file(void);

const char *tk_timing_obstacle(bool is_optimised) {
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded && strstr(preloaded, "vgpreload")) return "this runs under valgrind";
    if (__sanitizer_print_stack_trace || __ubsan_handle_add_overflow) return "this build has a sanitizer";
    if (__gcov_exit || __llvm_profile_write_file) return "this build counts coverage";
    return is_optimised ? NULL : "this build is not optimised";
}

bool tk_can_count_allocations(void) {
    bool can = tk_heap_watch();
    tk_heap_unwatch();
    return can;
}

tk_goal tk_usual_goal(tk_test *t, bool is_optimised) {
    bool is_valid = !tk_timing_obstacle(is_optimised);
    tk_time time = tk_duration_setting(t, "TESTKIT_BENCH_TIME");
    if (!time) time = TK_MILLISECONDS(is_valid ? USUAL_MILLISECONDS : IDLE_MILLISECONDS);
    return (tk_goal){tk_can_count_allocations(), time, .is_timing_valid = is_valid};
}

static void end_meter(void *context) {
    tk_meter *meter = context;
    tk_meter_discard(meter);
    tk_readings_free(&meter->readings);
    if (isatty(STDERR_FILENO)) (void)fputs("\r\033[K", stderr);
}

tk_meter *tk_meter_new(tk_test *t, tk_goal goal) {
    tk_meter *meter = tk_alloc(t, sizeof *meter);
    *meter = (tk_meter){t, .goal = goal};
    tk_defer(t, end_meter, meter);
    /* Short, since a line that wraps cannot be wiped. */
    if (isatty(STDERR_FILENO)) (void)fprintf(stderr, "\r\033[Kmeasuring %.68s\r", t->name);
    return meter;
}
