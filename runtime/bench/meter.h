/* Measures a loop that someone else runs, by telling it how many calls to make next. */
#ifndef TK_BENCH_METER_H
#define TK_BENCH_METER_H

#include "bench/readings.h"
#include "core/test.h"
#include "interpose/faults.h"

enum { TK_MOST_PERCENTILES = 16 };

typedef struct tk_ceilings {
    bool has_allocations;
    size_t allocations;
    tk_time latency; /* zero is none */
    struct tk_percentile {
        double percent;
        tk_time limit;
    } percentiles[TK_MOST_PERCENTILES];
    size_t percentile_count;
} tk_ceilings;

typedef struct tk_goal {
    bool counts;          /* allocations */
    tk_time time;         /* to take samples for; zero takes none, and times no single calls */
    bool is_timing_valid; /* so the ceilings on time apply */
    tk_ceilings ceilings;
} tk_goal;

typedef enum tk_meter_phase {
    TK_METER_IDLE,
    TK_METER_WARMING,
    TK_METER_COUNTING,
    TK_METER_SIZING,
    TK_METER_SAMPLING,
    TK_METER_SINGLING,
    TK_METER_DONE,
} tk_meter_phase;

/* It starts zeroed, but for the first two. */
typedef struct tk_meter {
    tk_test *t;
    tk_goal goal;
    tk_readings readings;
    tk_meter_phase phase;
    unsigned attempts;
    size_t turns; /* of this phase */
    size_t size;  /* of this turn; zero between turns */
    size_t sample_size;
    tk_time phase_began, turn_began, busy_before, queued_before, resumed;
    double timed, clock_cost;
    bool is_running;
    tk_allocation_fault counter;
} tk_meter;

/* Ends a turn and begins the next, with the clock running. Returns how many calls it has; zero at the end. */
size_t tk_meter_turn(tk_meter *meter);

void tk_meter_pause(tk_meter *meter);
void tk_meter_resume(tk_meter *meter);

/* A turn that one thread pauses with the first may be continued by another after the second. */
void tk_meter_hand_over(tk_meter *meter);
void tk_meter_take_over(tk_meter *meter);

/* Ends the turn as if it had not been. */
void tk_meter_discard(tk_meter *meter);

/* Whether the readings exceed a ceiling on time. If so, and `why` is not NULL, says there which. */
bool tk_meter_is_slow(tk_meter *meter, tk_text *why);

/* How many single calls the ceilings want. */
size_t tk_ceilings_want(const tk_ceilings *ceilings);

#endif
