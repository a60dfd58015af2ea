/* Clocks and sleeps, in the test's virtual time. */
#include "sched/detour.h"

#include <errno.h>
#include <sys/time.h>
#include <time.h>

/* Where the clocks other than the wall's start. Code may take zero for "never". */
static const tk_time UPTIME = TK_SECONDS(1000);

enum { READS_A_TURN = 64 };

static tk_time offset_of(clockid_t clock) {
    bool is_wall = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI ||
                   clock == CLOCK_REALTIME_ALARM;
    return is_wall ? tk_sched.skew[tk_sched.running->node] : UPTIME - TK_EPOCH;
}

/* The kernel makes the number of a processor-time clock from a thread's or a process's. */
static tk_time time_worked(clockid_t clock) {
    enum { OF_A_THREAD = 4, ID_SHIFT = 3 };
    if (clock == CLOCK_THREAD_CPUTIME_ID) return tk_sched.running->worked;
    pid_t id = clock < 0 && clock & OF_A_THREAD ? ~clock >> ID_SHIFT : 0;
    tk_time sum = 0;
    for (const tk_thread *each = tk_sched.threads; each < tk_sched.threads + tk_sched.thread_count; each++)
        if (!id || each->id == id) sum += each->worked;
    return sum;
}

/* To look takes time, so two readings differ and a loop that watches the clock ends. It is no ordinary point,
 * since a sanitizer's allocator reads the clock under its lock. */
static tk_time read_clock(clockid_t clock) {
    tk_thread *me = tk_sched.running;
    if (!tk_inside_runtime) {
        tk_time_is_worked(TK_MICROSECONDS(1));
        if (++me->clock_reads >= READS_A_TURN && !me->unswitchable) tk_yield();
    }
    bool counts_work = clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    return counts_work ? time_worked(clock) : tk_sched.t->now + offset_of(clock);
}

static tk_time length_of(const struct timespec *given) {
    if (!given) return TK_FOREVER;
    if (given->tv_nsec < 0 || given->tv_nsec >= TK_SECONDS(1)) return TK_BAD_DEADLINE;
    if (given->tv_sec < 0) return 0;
    return given->tv_sec >= TK_FOREVER / TK_SECONDS(1) ? TK_FOREVER
                                                       : TK_SECONDS(given->tv_sec) + given->tv_nsec;
}

tk_time tk_deadline_at(clockid_t clock, const struct timespec *moment) {
    tk_time given = length_of(moment), deadline = 0;
    if (given == TK_BAD_DEADLINE || given == TK_FOREVER) return given;
    return __builtin_sub_overflow(given, offset_of(clock), &deadline) ? TK_FOREVER : deadline;
}

tk_time tk_deadline_within(const struct timespec *duration) {
    tk_time given = length_of(duration);
    return given == TK_BAD_DEADLINE || (duration && duration->tv_sec < 0) ? TK_BAD_DEADLINE
                                                                          : tk_deadline_after(given);
}

static int sleep_until(tk_time deadline) {
    if (deadline == TK_BAD_DEADLINE) return EINVAL;
    tk_time now = tk_sched.t->now, duration = deadline == TK_FOREVER ? TK_FOREVER
                                              : deadline > now       ? deadline - now
                                                                     : 0;
    if (duration != TK_FOREVER) TK_TELL_SYNC(NULL, "sleeps for %g ms", (double)duration / 1e6);
    tk_sleep(duration);
    return 0;
}

TK_DETOUR(int, clock_gettime, 18, (clockid_t clock, struct timespec *into), (clock, into)) {
    if (clock > CLOCK_TAI) return tk_fail_with_errno(EINVAL);
    *into = tk_time_to_timespec(read_clock(clock));
    return 0;
}

TK_DETOUR(int, timespec_get, 17, (struct timespec * into, int base), (into, base)) {
    *into = tk_time_to_timespec(read_clock(base == TIME_UTC ? CLOCK_REALTIME : CLOCK_MONOTONIC));
    return base;
}

TK_DETOUR(int, gettimeofday, 17, (struct timeval * into, struct timezone *zone), (into, zone)) {
    struct timespec now = tk_time_to_timespec(read_clock(CLOCK_REALTIME));
    if (into) *into = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    if (zone) *zone = (struct timezone){0};
    return 0;
}

TK_DETOUR(time_t, time, 9, (time_t * into), (into)) {
    time_t now = tk_time_to_timespec(read_clock(CLOCK_REALTIME)).tv_sec;
    if (into) *into = now;
    return now;
}

TK_DETOUR(clock_t, clock, 10, (void), ()) {
    return (clock_t)(read_clock(CLOCK_PROCESS_CPUTIME_ID) / (TK_SECONDS(1) / CLOCKS_PER_SEC));
}

TK_DETOUR(int, nanosleep, 14, (const struct timespec *duration, struct timespec *left), (duration, left)) {
    (void)left;
    return tk_fail_with_errno(sleep_until(tk_deadline_within(duration)));
}

TK_DETOUR(int, clock_nanosleep, 20,
          (clockid_t clock, int flags, const struct timespec *given, struct timespec *left),
          (clock, flags, given, left)) {
    (void)left;
    return sleep_until(flags & TIMER_ABSTIME ? tk_deadline_at(clock, given) : tk_deadline_within(given));
}

TK_DETOUR(int, thrd_sleep, 15, (const struct timespec *duration, struct timespec *left), (duration, left)) {
    (void)left;
    return sleep_until(tk_deadline_within(duration)) ? -2 : 0;
}

TK_DETOUR(int, usleep, 11, (useconds_t duration), (duration)) {
    return sleep_until(tk_deadline_after(TK_MICROSECONDS(duration)));
}

TK_DETOUR(unsigned, sleep, 10, (unsigned duration), (duration)) {
    return (unsigned)sleep_until(tk_deadline_after(TK_SECONDS(duration)));
}

TK_DETOUR(int, pause, 10, (void), ()) { return sleep_until(TK_FOREVER); }

tk_diversion tk_clock_detours[] = {
    TK_DIVERSION(clock_gettime),   TK_DIVERSION(timespec_get),
    TK_DIVERSION(gettimeofday),    TK_DIVERSION(time),
    TK_DIVERSION(clock),           TK_DIVERSION(nanosleep),
    TK_DIVERSION(clock_nanosleep), TK_DIVERSION(thrd_sleep),
    TK_DIVERSION(usleep),          TK_DIVERSION(sleep),
    TK_DIVERSION(pause),           {0},
};
