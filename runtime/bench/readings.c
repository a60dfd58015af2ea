/* Keeping readings, and their percentiles. */
#include "bench/readings.h"

#include "core/own.h"

#include <stdlib.h>

enum { VALUES_BEYOND = 10 };

void tk_series_add(tk_series *series, double value) {
    if (series->count == series->capacity) {
        series->capacity = series->capacity * 2 + 1024;
        series->values = tk_own_resize(series->values, series->capacity * sizeof value);
    }
    series->values[series->count++] = value;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* 99.9% of 1,000 is a little above 999 in binary. */
static size_t round_up(double number) { return (size_t)(number + 1 - 1e-6); }

double tk_series_percentile(tk_series *series, double percent) {
    TK_RUNTIME_SCOPE;
    if (!series->count) return 0;
    qsort(series->values, series->count, sizeof(double), ascending);
    size_t rank = round_up((double)series->count * percent / 100);
    return series->values[rank ? rank - 1 : 0];
}

size_t tk_percentile_wants(double percent) {
    return percent < 100 ? round_up(VALUES_BEYOND * 100 / (100 - percent)) : VALUES_BEYOND;
}

double tk_series_least_percentile(tk_series *series, double percent) {
    double value = tk_series_percentile(series, percent);
    if (series->count >= tk_percentile_wants(percent) || percent >= 100) return value;
    return series->count > VALUES_BEYOND ? series->values[series->count - VALUES_BEYOND - 1] : 0;
}

static void append(tk_series *into, const tk_series *more) {
    for (size_t i = 0; i < more->count; i++) tk_series_add(into, more->values[i]);
}

void tk_readings_merge(tk_readings *into, const tk_readings *more) {
    into->counted += more->counted;
    into->allocations += more->allocations;
    if (more->most_allocations > into->most_allocations) into->most_allocations = more->most_allocations;
    into->calls += more->calls;
    into->time += more->time;
    into->busy += more->busy;
    into->elapsed += more->elapsed;
    append(&into->samples, &more->samples);
    append(&into->yardsticks, &more->yardsticks);
    append(&into->singles, &more->singles);
}

void tk_readings_forget_times(tk_readings *readings) {
    readings->calls = readings->samples.count = readings->yardsticks.count = readings->singles.count = 0;
    readings->time = readings->busy = readings->elapsed = 0;
}

void tk_readings_free(tk_readings *readings) {
    tk_own_free(readings->samples.values);
    tk_own_free(readings->yardsticks.values);
    tk_own_free(readings->singles.values);
    *readings = (tk_readings){0};
}
