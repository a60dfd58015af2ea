/* The phases of a measurement. */
#include "bench/meter.h"

#include "bench/measurement.h"
#include "core/own.h"
#include "interpose/ledger.h"

#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Allocations are counted before anything that depends on time, so that the same calls are counted in every
 * run. Samples are short, so that most of them escape whatever else the machine does. */
enum {
    WARMING_CALLS = 256,
    COUNTED_CALLS = 1024,
    SAMPLE_NANOSECONDS = 200000,
    FEWEST_SAMPLES = 5,
    SAMPLES_A_YARDSTICK = 3,
    USUAL_SINGLES = 10000,
    PATIENT_SECONDS = 10,
    MOST_ATTEMPTS = 5,
    PLAIN_ATTEMPTS = 2,
    REST_MILLISECONDS = 50,
};

static tk_time processor_time(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return TK_SECONDS(now.tv_sec) + now.tv_nsec;
}

/* How long this thread has been ready to run while others had the processors; zero if Linux does not say. */
static tk_time time_in_queue(void) {
    TK_RUNTIME_SCOPE;
    char numbers[80] = "", *second = NULL;
    int file = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    bool is_read = read(file, numbers, sizeof numbers - 1) > 0;
    close(file);
    (void)strtoll(numbers, &second, 10);
    return is_read ? strtoll(second, NULL, 10) : 0;
}

/* Asking disturbs the caches, so only a gate that keeps failing does. */
static bool leaves_out_queueing(const tk_meter *meter) { return meter->attempts >= PLAIN_ATTEMPTS; }

static double cost_of_clock(void) {
    tk_series costs = {0};
    for (int i = 0; i < 255; i++) {
        tk_time start = tk_monotonic_now();
        tk_series_add(&costs, (double)(tk_monotonic_now() - start));
    }
    double cost = tk_series_percentile(&costs, 50);
    tk_own_free(costs.values);
    return cost;
}

/* Independent loads and sums, which fill the core: little code feels a slower clock or a busy sibling thread
 * more. Aligned, so that it takes as long wherever a change to the program moves it. */
__attribute__((noinline, aligned(64))) static double time_yardstick(void) {
    static _Thread_local volatile uint32_t table[256];
    uint32_t a = 0, b = 0, c = 0, d = 0;
    tk_time start = tk_monotonic_now();
    for (uint32_t i = 0; i < 8192; i++) {
        a += table[i & 255] ^ i;
        b += table[(i + 64) & 255] | i;
        c += table[(i + 128) & 255] - i;
        d += table[(i + 192) & 255] & i;
    }
    table[0] = (a ^ b ^ c ^ d) == 0;
    return (double)(tk_monotonic_now() - start);
}

void tk_meter_resume(tk_meter *meter) {
    if (meter->is_running || !meter->size) return;
    meter->is_running = true;
    if (leaves_out_queueing(meter)) meter->queued_before = time_in_queue();
    if (meter->phase == TK_METER_COUNTING) tk_allocation_fault_arm(&meter->counter);
    tk_allocations_unseen =
        meter->goal.is_timing_valid && meter->phase > TK_METER_COUNTING && !tk_ledger_is_open();
    meter->resumed = tk_monotonic_now();
}

void tk_meter_pause(tk_meter *meter) {
    if (!meter->is_running) return;
    tk_time taken = tk_monotonic_now() - meter->resumed,
            queued = leaves_out_queueing(meter) ? time_in_queue() - meter->queued_before : 0;
    /* A longer wait was not between the two readings of the clock. */
    if (queued < 0 || queued > taken) queued = 0;
    meter->timed += (double)(taken - queued) - meter->clock_cost;
    meter->turn_began += queued;
    meter->is_running = tk_allocations_unseen = false;
    tk_allocation_fault_arm(NULL);
}

void tk_meter_hand_over(tk_meter *meter) {
    tk_meter_pause(meter);
    meter->busy_before -= processor_time();
}

void tk_meter_take_over(tk_meter *meter) { meter->busy_before += processor_time(); }

void tk_meter_discard(tk_meter *meter) {
    tk_meter_pause(meter);
    meter->size = 0;
}

size_t tk_ceilings_want(const tk_ceilings *ceilings) {
    size_t most = 0;
    for (size_t i = 0; i < ceilings->percentile_count; i++)
        if (tk_percentile_wants(ceilings->percentiles[i].percent) > most)
            most = tk_percentile_wants(ceilings->percentiles[i].percent);
    return most;
}

static bool exceeds(double taken, tk_time limit, const char *what, tk_text *why) {
    if (taken <= (double)limit) return false;
    if (why)
        tk_text_format(why, "%s%s %s, and may be %s", why->length ? "; " : "", what,
                       tk_duration_text(taken).text, tk_duration_text((double)limit).text);
    return true;
}

bool tk_meter_is_slow(tk_meter *meter, tk_text *why) {
    const tk_ceilings *ceilings = &meter->goal.ceilings;
    tk_readings *readings = &meter->readings;
    if (!meter->goal.is_timing_valid) return false;
    bool is_slow = ceilings->latency && exceeds(tk_series_percentile(&readings->samples, 50),
                                                ceilings->latency, "the latency is", why);
    for (size_t i = 0; i < ceilings->percentile_count; i++) {
        struct tk_percentile ceiling = ceilings->percentiles[i];
        bool is_exact = readings->singles.count >= tk_percentile_wants(ceiling.percent);
        tk_text name = {0};
        tk_text_format(&name, "p%g is%s", ceiling.percent, is_exact ? "" : " at least");
        is_slow |= exceeds(tk_series_least_percentile(&readings->singles, ceiling.percent), ceiling.limit,
                           name.data, why);
        tk_text_free(&name);
    }
    return is_slow;
}

static void note_count(tk_readings *readings, tk_allocation_fault counter) {
    readings->counted++;
    readings->allocations += counter.seen;
    if (counter.seen <= readings->most_allocations) return;
    readings->most_allocations = counter.seen;
    readings->allocator = counter.first_caller;
}

static void note_sample(tk_meter *meter, double timed, tk_time now) {
    tk_readings *readings = &meter->readings;
    readings->calls += meter->size;
    readings->time += timed;
    readings->busy += (double)(processor_time() - meter->busy_before);
    readings->elapsed += (double)(now - meter->turn_began);
    tk_series_add(&readings->samples, timed / (double)meter->size);
    if (readings->samples.count % SAMPLES_A_YARDSTICK == 1)
        tk_series_add(&readings->yardsticks, time_yardstick());
}

static bool has_enough_singles(tk_meter *meter, tk_time spent) {
    size_t count = meter->readings.singles.count,
           wanted = meter->goal.is_timing_valid ? tk_ceilings_want(&meter->goal.ceilings) : 0;
    /* Judging sorts, so it is done only at each power of two. */
    if (count < wanted)
        return spent > TK_SECONDS(PATIENT_SECONDS) ||
               (spent > meter->goal.time && !(count & (count - 1)) && tk_meter_is_slow(meter, NULL));
    return (count >= USUAL_SINGLES && count >= wanted * 10) || spent > meter->goal.time;
}

/* Takes in the turn that has ended, and says whether its phase is over. */
static bool note_turn(tk_meter *meter, tk_time now) {
    double timed = meter->timed > 0 ? meter->timed : 0;
    tk_time spent = now - meter->phase_began;
    meter->turns++;
    switch (meter->phase) {
    case TK_METER_WARMING: return meter->turns == WARMING_CALLS || spent > TK_SECONDS(1) / 2;
    case TK_METER_COUNTING:
        note_count(&meter->readings, meter->counter);
        return meter->turns == COUNTED_CALLS || spent > TK_SECONDS(1);
    case TK_METER_SIZING:
        /* Twice, since the first may have been interrupted. */
        if (timed < SAMPLE_NANOSECONDS && now - meter->turn_began < 10LL * SAMPLE_NANOSECONDS) {
            meter->sample_size *= 2;
            meter->turns = 0;
        }
        return meter->turns == 2 || meter->sample_size > 1U << 28;
    case TK_METER_SAMPLING:
        note_sample(meter, timed, now);
        return meter->turns >= FEWEST_SAMPLES && spent > meter->goal.time;
    default: tk_series_add(&meter->readings.singles, timed); return has_enough_singles(meter, spent);
    }
}

static void enter_next_phase(tk_meter *meter) {
    meter->phase++;
    if (meter->phase == TK_METER_COUNTING && !meter->goal.counts) meter->phase++;
    if (meter->phase == TK_METER_SIZING && !meter->goal.time) meter->phase = TK_METER_DONE;
    if (meter->phase == TK_METER_SIZING) {
        meter->clock_cost = cost_of_clock();
        meter->sample_size = 1;
    }
    if (meter->phase == TK_METER_DONE && tk_meter_is_slow(meter, NULL) && ++meter->attempts < MOST_ATTEMPTS) {
        nanosleep(&(struct timespec){.tv_nsec = TK_MILLISECONDS(REST_MILLISECONDS) * meter->attempts}, NULL);
        tk_readings_forget_times(&meter->readings);
        meter->phase = TK_METER_SAMPLING;
    }
    meter->turns = 0;
    meter->phase_began = tk_monotonic_now();
}

size_t tk_meter_turn(tk_meter *meter) {
    tk_meter_pause(meter);
    TK_RUNTIME_SCOPE;
    tk_test_progress(meter->t);
    if (meter->phase == TK_METER_IDLE || (meter->size && note_turn(meter, tk_monotonic_now())))
        enter_next_phase(meter);
    bool is_sample = meter->phase == TK_METER_SIZING || meter->phase == TK_METER_SAMPLING;
    meter->size = is_sample ? meter->sample_size : meter->phase != TK_METER_DONE;
    meter->timed = 0;
    meter->counter = (tk_allocation_fault){0};
    if (is_sample) {
        meter->turn_began = tk_monotonic_now();
        meter->busy_before = processor_time();
    }
    tk_meter_resume(meter);
    return meter->size;
}
