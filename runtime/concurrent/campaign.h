/* The `linearizable` check: scripts of calls for a few threads are run on fresh instances, and each recording
 * is judged against a model. */
#ifndef TK_CONCURRENT_CAMPAIGN_H
#define TK_CONCURRENT_CAMPAIGN_H

#include "concurrent/turns.h"
#include "sim/search.h"
#include "suite/checks.h"

#include <testkit/linearize.h>

/* The check's terms have each `concurrent` method, and beside it that directive's words. */
tk_procedure tk_check_linearizable;

/* The same under the scheduler. `system` has the faults and the limits, and lacks a body. */
void tk_check_schedules(tk_test *t, const tk_trial *trial, tk_system system);

/* What a script may do with a method. */
typedef struct tk_actor {
    const tk_method *method;
    bool usable;            /* on the test's own thread */
    bool threaded;          /* and on the others */
    bool weak;              /* by its directive */
    const char *unjudged;   /* why its answers are not judged, or NULL */
    tk_status when_present; /* what a put or an add gives for a key that is there */
    bool is_atomic;         /* running out of memory changes nothing */
    bool has_answered;
    bool allocates;
    size_t outcomes[TK_STATUS_UNSUPPORTED + 1]; /* of its calls from threads */
} tk_actor;

typedef enum tk_family { TK_FAMILY_NONE, TK_FAMILY_MAP, TK_FAMILY_QUEUE } tk_family;

/* The threads that instances have left behind. */
typedef struct tk_thread_watch {
    size_t before, peak;
    size_t rises; /* instances after which there were more threads than ever */
    size_t since_rise;
} tk_thread_watch;

typedef struct tk_campaign {
    tk_test *t;
    const tk_trial *trial;
    tk_random random;
    tk_actor *actors; /* by method */
    size_t actor_count;
    tk_family family;
    bool spsc;
    const char *unjudged; /* why no history is judged, or NULL */
    bool model_fits;      /* one thread alone behaves as the family's model says */
    size_t capacity;      /* what `space` gives on a fresh instance, or 0 */
    size_t instances, rounds;
    tk_thread_watch threads;
    tk_crew *crew;
    tk_turn_tally tally;
} tk_campaign;

/* The lanes are 0 and up. The test's own thread makes the calls before and after them. */
enum { TK_LANE_BEFORE = -1, TK_LANE_AFTER = TK_MOST_LANES };
enum { TK_MOST_MOVES = 320, TK_MOST_KEYS = 48 };

/* A call without its inputs, which each run makes anew from the seeds. */
typedef struct tk_move {
    tk_actor *actor;
    int lane;
    unsigned key;
    uint64_t seed;
} tk_move;

typedef struct tk_script {
    uint64_t seed;
    const tk_method *writer; /* of the map or queue that it works on */
    bool by_replay;          /* the subject on one thread is the model */
    unsigned lanes, keys;
    size_t count;
    tk_move moves[TK_MOST_MOVES]; /* by lane */
} tk_script;

/* Values are known by number: equal ones have the same. */
enum { TK_VALUE_UNSEEN = TK_MOST_MOVES + 1, TK_VALUE_FOREIGN };

/* What came of a move. */
typedef struct tk_take {
    const tk_actor *actor;
    uint64_t called, returned; /* zero if it was not made */
    tk_status status;
    unsigned key;
    uint16_t written, seen;
    bool has_number;
    size_t number;
    size_t call, outcome, answer; /* offsets of strings in the recording's text */
    unsigned lane, link;          /* in the trace of a simulated run */
} tk_take;

typedef struct tk_recording {
    tk_script script;
    tk_take takes[TK_MOST_MOVES];
    tk_text text;
} tk_recording;

/* Moves to make on the test's own thread, in this order. */
typedef struct tk_order {
    size_t count;
    uint16_t moves[TK_MOST_MOVES];
} tk_order;

typedef struct tk_timing {
    tk_pace pace;
    uint64_t seed;
    const tk_order *order; /* for TK_PACE_ALONE; without it, the lanes are interleaved at random */
    tk_time pause;         /* of real time, before each move of the order */
} tk_timing;

enum { TK_JUDGE_MEBIBYTES = 4 }; /* for one history; beyond that it is undecided */

typedef struct tk_judgement {
    tk_linearizability verdict;
    bool conflict[TK_MOST_MOVES]; /* the moves that a no rests on */
    bool reads[TK_MOST_MOVES];    /* those that changed nothing */
} tk_judgement;

static inline bool tk_move_is_threaded(const tk_move *move) {
    return move->lane != TK_LANE_BEFORE && move->lane != TK_LANE_AFTER;
}

/* As reports number them: the test's own is 0. */
static inline unsigned tk_move_thread(const tk_move *move) {
    return tk_move_is_threaded(move) ? (unsigned)move->lane + 1 : 0;
}

/* campaign.c. Casts the actors and tries the judges out. Returns whether scripts are to be judged by replay
 * too. */
bool tk_campaign_rehearse(tk_campaign *campaign);

/* lanes.c. In a simulated run, they stand for tk_turns_run and tk_turns_between_calls. */
void tk_simulated_lanes_run(tk_turn_plan plan);
void tk_simulated_move_begin(const tk_move *move);

/* cast.c. Fills in the actors, the family and the subject's habits. */
void tk_cast_actors(tk_campaign *campaign, tk_recording *scratch);
bool tk_method_only_reads(const tk_method *method);
bool tk_actor_fills(const tk_actor *actor);

typedef enum tk_script_shape {
    TK_SHAPE_SHORT,
    TK_SHAPE_LONG,
    TK_SHAPE_GROWING,  /* writers add new keys to a map that is partly filled */
    TK_SHAPE_REPLAYED, /* shorter still, and with the methods that have no verb */
} tk_script_shape;

/* script.c. False if no such script has anything for threads to do. */
bool tk_script_draw(tk_campaign *campaign, tk_script_shape shape, tk_script *into);

/* record.c. The test owns a recording. tk_record runs its script, and is false if no more
 * instances can be had. */
tk_recording *tk_recording_new(tk_test *t);
bool tk_record(tk_campaign *campaign, tk_recording *into, tk_timing timing);
void tk_recording_order(const tk_recording *recording, tk_order *by_return);

/* models.c and replay.c. A model marks the conflict only if it is to be `narrowed`. */
tk_judgement tk_judge_by_model(tk_campaign *campaign, const tk_recording *recording, bool narrowed);
tk_judgement tk_judge_by_replay(tk_campaign *campaign, const tk_recording *recording, tk_recording *scratch);
bool tk_takes_agree(const tk_recording *one, const tk_recording *other, size_t move);

static inline tk_judgement tk_judge(tk_campaign *campaign, const tk_recording *recording,
                                    tk_recording *scratch, bool narrowed) {
    return recording->script.by_replay ? tk_judge_by_replay(campaign, recording, scratch)
                                       : tk_judge_by_model(campaign, recording, narrowed);
}

/* verdict.c. Runs the script without overlap up to `rounds` times, into `control`. True, with that
 * recording there, if one of those is judged wrong too: the judge then does not describe the subject. */
bool tk_fails_without_overlap(tk_campaign *campaign, const tk_script *script, const tk_order *first,
                              size_t rounds, tk_recording *control, tk_recording *scratch);

/* Runs the script twice in one order, the second time with pauses. True if that shows a method whose answers
 * vary, which is then not judged. */
bool tk_dismiss_unsteady(tk_campaign *campaign, const tk_recording *recording, tk_time pause,
                         tk_recording *first, tk_recording *second);

/* Writes the message for a recording that was judged wrong, and gives the test its hints. */
tk_judgement tk_describe_violation(tk_campaign *campaign, const tk_recording *recording,
                                   tk_recording *scratch, tk_text *into);

/* Shrinks a recording that was judged wrong, and fails the test with it. It returns, with the evidence in
 * `control`, if the script fails without overlap before or after that. */
void tk_report_violation(tk_campaign *campaign, const tk_recording *found, tk_timing timing,
                         tk_recording *control, tk_recording *scratch);

/* portrait.c. Leaves a timeline and a trace of all its calls, with the conflict marked. */
void tk_portray_violation(tk_test *t, const tk_recording *recording, const tk_judgement *judgement,
                          const char *model);

/* leaks.c. tk_thread_watch_look follows the end of each instance, and fails the test on a leak. */
void tk_thread_watch_begin(tk_campaign *campaign);
void tk_thread_watch_look(tk_campaign *campaign);
bool tk_thread_watch_is_rising(const tk_campaign *campaign);

#endif
