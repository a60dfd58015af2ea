/* The summary of one benchmark, and its way from the process that measured to the one that reports. */
#ifndef TK_BENCH_MEASUREMENT_H
#define TK_BENCH_MEASUREMENT_H

#include "bench/readings.h"
#include "core/arena.h"

#include <stdint.h>

enum { TK_BINS_AN_OCTAVE = 4, TK_BINS = 36 * TK_BINS_AN_OCTAVE, TK_SHOWN_PERCENTILES = 3 };

extern const unsigned tk_shown_percentiles[TK_SHOWN_PERCENTILES];

/* Times are nanoseconds a call. */
typedef struct tk_measurement {
    const char *name;
    size_t name_length;
    size_t subject_start, subject_length; /* in the name, with the slash after it */
    char obstacle[64];                    /* why the times mean little; empty if they are sound */
    unsigned threads;
    size_t calls, counted, allocations, most_allocations;
    double mean, processor_time, median, yardstick;
    double percentiles[TK_SHOWN_PERCENTILES]; /* negative where there were too few calls */
    uint32_t bins[TK_BINS];                   /* of single calls; bin n starts at tk_bin_start(n) */
} tk_measurement;

double tk_bin_start(size_t bin);

/* Fills in the numbers. */
void tk_measurement_summarise(tk_measurement *measurement, tk_readings *readings);

/* Hands it to the process that collects them. False if none does. */
bool tk_measurement_post(const tk_measurement *measurement);

/* From now on, this process collects those of its own and of its descendants. False with errno. */
bool tk_measurements_expect(void);

typedef struct tk_measurements {
    tk_measurement *items; /* in the order of their names */
    size_t count;
    tk_arena arena;
} tk_measurements;

tk_measurements tk_measurements_collect(void);
void tk_measurements_free(tk_measurements *all);

/* Three digits and a unit, as in "12.3 ns"; "-" for a negative time. */
typedef struct tk_duration_words {
    char text[32];
} tk_duration_words;

tk_duration_words tk_duration_text(double nanoseconds);

#endif
