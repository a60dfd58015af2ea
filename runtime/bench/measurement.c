/* Summarising readings, and passing the summaries between processes through one file. */
#include "bench/measurement.h"

#include "core/own.h"
#include "primitives/disk.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

/* Workers inherit the environment but no descriptors. */
static const char variable[] = "TESTKIT_PRIVATE_MEASUREMENTS";

const unsigned tk_shown_percentiles[] = {50, 95, 99};

double tk_bin_start(size_t bin) {
    static const double steps[TK_BINS_AN_OCTAVE] = {1, 1.189207, 1.414214, 1.681793};
    return (double)(1ULL << bin / TK_BINS_AN_OCTAVE) * steps[bin % TK_BINS_AN_OCTAVE];
}

void tk_measurement_summarise(tk_measurement *measurement, tk_readings *readings) {
    tk_series *singles = &readings->singles;
    measurement->calls = readings->calls;
    measurement->counted = readings->counted;
    measurement->allocations = readings->allocations;
    measurement->most_allocations = readings->most_allocations;
    measurement->mean = readings->calls ? readings->time / (double)readings->calls : 0;
    measurement->processor_time =
        measurement->mean * (readings->busy < readings->elapsed ? readings->busy / readings->elapsed : 1);
    measurement->median = tk_series_percentile(&readings->samples, 50);
    measurement->yardstick = tk_series_percentile(&readings->yardsticks, 50);
    for (size_t i = 0; i < TK_SHOWN_PERCENTILES; i++) {
        double value = tk_series_percentile(singles, tk_shown_percentiles[i]);
        measurement->percentiles[i] =
            singles->count < tk_percentile_wants(tk_shown_percentiles[i]) ? -1 : value;
    }
    for (size_t i = 0, bin = 0; i < singles->count; i++) {
        while (bin + 1 < TK_BINS && singles->values[i] >= tk_bin_start(bin + 1)) bin++;
        measurement->bins[bin]++;
    }
}

bool tk_measurement_post(const tk_measurement *measurement) {
    const char *path = getenv(variable);
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (file < 0) return false;
    struct iovec parts[] = {{(void *)measurement, sizeof *measurement},
                            {(void *)measurement->name, measurement->name_length + 1}};
    bool is_posted = writev(file, parts, 2) == (ssize_t)(parts[0].iov_len + parts[1].iov_len);
    close(file);
    return is_posted;
}

bool tk_measurements_expect(void) {
    char path[64];
    int file = memfd_create("measurements", MFD_CLOEXEC);
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
    return file >= 0 && setenv(variable, path, 1) == 0;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const tk_measurement *)left)->name, ((const tk_measurement *)right)->name);
}

tk_measurements tk_measurements_collect(void) {
    tk_measurements all = {0};
    tk_text bytes = {0};
    const char *path = getenv(variable);
    if (path) tk_disk_read(path, &bytes);
    tk_arena_defer(&all.arena, NULL, bytes.data);
    all.items = tk_arena_alloc(&all.arena, bytes.length, 0);
    for (size_t at = 0; at + sizeof *all.items < bytes.length; all.count++) {
        tk_measurement *next = memcpy(&all.items[all.count], bytes.data + at, sizeof *next);
        next->name = bytes.data + at + sizeof *next;
        at += sizeof *next + next->name_length + 1;
    }
    qsort(all.items, all.count, sizeof *all.items, by_name);
    return all;
}

void tk_measurements_free(tk_measurements *all) { tk_arena_clear(&all->arena); }

/* Not %f, whose decimal point follows the locale. */
tk_duration_words tk_duration_text(double nanoseconds) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    tk_duration_words words = {"-"};
    if (nanoseconds < 0) return words;
    size_t unit = 0;
    for (; nanoseconds >= 999.5 && unit < 3; unit++) nanoseconds /= 1000;
    int decimals = nanoseconds < 9.995 ? 2 : nanoseconds < 99.95;
    unsigned long scale = decimals == 2 ? 100
                          : decimals    ? 10
                                        : 1,
                  scaled = (unsigned long)(nanoseconds * (double)scale * 2 + 1) / 2;
    (void)snprintf(words.text, sizeof words.text, "%lu%s%.*lu %s", scaled / scale, decimals ? "." : "",
                   decimals, scaled % scale, units[unit]);
    return words;
}
