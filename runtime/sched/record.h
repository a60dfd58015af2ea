/* What a run shows to the process that watches it. It is in shared memory, so that no death can lose it. */
#ifndef TK_SCHED_RECORD_H
#define TK_SCHED_RECORD_H

#include "picture/picture.h"
#include "sched/decisions.h"

#include <signal.h>

enum { TK_MOST_THREADS = 4096, TK_MOST_EVENTS = 1 << 15, TK_MOST_FRAMES = 24, TK_FAULT_KINDS = 13 };

typedef enum tk_ending {
    TK_ENDING_PASS,
    TK_ENDING_VOID, /* a crashed node kept a lock that another needs, which real machines do not share */
    TK_ENDING_SKIP,
    TK_ENDING_ESCAPE,
    TK_ENDING_FAILURE, /* the first of those that fail the test */
    TK_ENDING_CRASH,
    TK_ENDING_DEADLOCK,
    TK_ENDING_HANG,
} tk_ending;

/* In the text of an event with an object, this stands for the object's name. */
#define TK_OBJECT "\1"

typedef struct tk_event {
    tk_moment_kind kind;
    unsigned lane, link;
    tk_time time;
    const void *site, *object;
    char text[200];
} tk_event;

/* Why the watcher sends TK_PROBE_SIGNAL to the running thread. */
typedef enum tk_probe {
    TK_PROBE_BUSY,      /* it computes, or spins where the scheduler cannot see */
    TK_PROBE_LONG_BUSY, /* and has for so long that the others must have a turn */
    TK_PROBE_ASLEEP,    /* in the kernel */
    TK_PROBE_HUNG,
} tk_probe;

#define TK_PROBE_SIGNAL (SIGRTMAX - 1) /* valgrind has the last */

typedef struct tk_run_tally {
    size_t threads, points, accesses, switches, operations, faults[TK_FAULT_KINDS];
} tk_run_tally;

typedef struct tk_run_record {
    /* Zeroed before each run. */
    struct {
        atomic_uint is_over; /* a futex */
        atomic_uint pulse;   /* moves whenever the scheduler is entered */
        _Atomic pid_t thread;
        _Atomic pid_t process; /* of that thread, if the run has forked it */
        _Atomic tk_probe probe;
        atomic_bool progressed;
        tk_ending ending;
        bool is_waived;
        unsigned lane, lane_count, frame_count;
        const void *culprit; /* the site of a crash, if it is known better than by the frames */
        size_t event_count;
        tk_time elapsed;
        tk_run_tally tally;
    } state;
    tk_decisions made;
    const void *frames[TK_MOST_FRAMES]; /* of the thread that ended the run */
    char lanes[TK_MOST_THREADS][64];
    char message[1 << 16], journal[1 << 16], hints[1 << 12];
    tk_event events[TK_MOST_EVENTS]; /* a ring */
} tk_run_record;

#endif
