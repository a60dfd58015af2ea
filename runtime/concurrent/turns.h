/* Runs threads in a way that opens narrow windows, however few processors are free.
 *
 * This only ever delays a thread, so whatever comes of it could have happened anyway. ThreadSanitizer sees
 * none of it, and so still takes the threads for unordered. */
#ifndef TK_CONCURRENT_TURNS_H
#define TK_CONCURRENT_TURNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TK_MOST_LANES = 4, TK_NO_LANE = -1 };

typedef enum tk_pace {
    TK_PACE_ALONE,    /* no threads: the caller makes the calls */
    TK_PACE_SERIAL,   /* one thread runs at a time, and they change between calls */
    TK_PACE_SWITCHED, /* they also change at locks and allocations */
    TK_PACE_PARALLEL, /* all run, and start their calls at the same instant */
} tk_pace;

typedef struct tk_turn_plan {
    tk_pace pace;
    uint64_t seed;
    unsigned lanes;
    void (*work)(unsigned lane, void *context);
    void *context;
} tk_turn_plan;

typedef struct tk_turn_tally {
    size_t lock_operations, switches;
} tk_turn_tally;

typedef struct tk_turn_wait {
    size_t calls; /* that the lane has begun */
    int holder;   /* of the lock that its last call waits for, or TK_NO_LANE if it has ended */
} tk_turn_wait;

typedef struct tk_turn_ending {
    bool deadlocked; /* the threads are left as they are, and `waits` describes them */
    tk_turn_wait waits[TK_MOST_LANES];
} tk_turn_ending;

/* A thread for each lane. They serve run after run, since a subject may have room for only so many. */
typedef struct tk_crew tk_crew;

/* `error` gets 0, or why a thread did not start; the crew can then only be freed. */
tk_crew *tk_crew_new(int *error);
void tk_crew_free(tk_crew *all);

/* Runs `work` for each lane, and waits for them. No run may follow a deadlock, or one that ended a thread. */
tk_turn_ending tk_turns_run(tk_crew *all, tk_turn_plan plan, tk_turn_tally *tally);

/* Like tk_history_now, which a sanitizer may take for synchronisation. */
uint64_t tk_turns_now(void);

/* The rest are for the lanes, and do nothing on other threads. */
void tk_turns_between_calls(void); /* and before the first */
void tk_turns_at_call(void);       /* just before the subject is entered */
void tk_turns_within_call(void);
void tk_turns_yield(void);

typedef enum tk_lock_mode { TK_LOCK_EXCLUSIVE, TK_LOCK_SHARED } tk_lock_mode;

/* `lock` is NULL for an attempt that does not wait, and `taken` for one that failed. */
void tk_turns_before_lock(const volatile void *lock, tk_lock_mode mode);
void tk_turns_after_lock(const volatile void *taken, tk_lock_mode mode);
void tk_turns_unlocked(const volatile void *lock);

/* Makes the lock operations of the program, and of the libraries that are loaded, call the above; or undoes
 * that. */
void tk_locks_divert(bool diverted);

#endif
