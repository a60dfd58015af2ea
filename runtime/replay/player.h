/* Makes the calls of a trace on fresh instances of one subject. */
#ifndef TK_REPLAY_PLAYER_H
#define TK_REPLAY_PLAYER_H

#include "replay/bout.h"
#include "replay/compare.h"

/* The instance that stands for one of the trace's. */
typedef struct tk_guest {
    tk_instance *instance;
    bool is_native;    /* the trace was recorded on this very subject */
    bool is_abandoned; /* its state may differ through no fault of its own, so nothing more is said of it */
    bool has_stand_ins, has_stand_in_keys; /* in place of redacted inputs, whose size and order they lack */
    json_t *handles, *unknown_keys, *aliases, *owners;
    tk_time written_at;
    tk_arena recent[2]; /* of calls whose inputs the subject seems to have copied */
    size_t recent_count;
} tk_guest;

typedef struct tk_player {
    tk_test *t;
    const tk_play *play;
    tk_score *score;
    tk_reader *reader;
    json_t *guests;
    size_t live, mark;
    bool copies_inputs;
    bool has_unknown_leftovers; /* in a subject that nothing constructs or frees */
    tk_text scratch;
} tk_player;

/* In a process of its own. */
void tk_play_all(tk_test *t, const tk_play *play, tk_score *score);

/* guests.c. The tables are Jansson's, and hold pointers as integers. */
void *tk_table_pointer(const json_t *table, const char *key);
void tk_table_set_pointer(json_t *table, const char *key, const void *pointer);

/* `subject` is the one that was recorded, or NULL if no line has opened the instance. */
tk_guest *tk_guest_admit(tk_player *player, const char *key, const char *subject);
void tk_guest_dismiss(tk_player *player, const char *key);
void tk_guests_dismiss(tk_player *player);
void tk_guest_abandon(tk_player *player, tk_guest *guest, const char *reason);

/* calls.c: makes the call of the reader's line. */
void tk_play_call(tk_player *player, tk_guest *guest, const tk_method *method);

/* A call that has been made again. */
typedef struct tk_replayed {
    const tk_method *method;
    tk_status wanted;
    tk_outcome outcome;
    const char *visits; /* as JSON without the brackets; NULL unless it is `each` */
    bool has_stand_in;
} tk_replayed;

/* judge.c: false if the call is not to be made. */
bool tk_judge_before(tk_player *player, tk_guest *guest, const tk_method *method, tk_status wanted);
void tk_judge_after(tk_player *player, tk_guest *guest, const tk_replayed *call);

/* probe.c: whether a container gives back what it was given after the caller has overwritten that. */
bool tk_subject_copies_inputs(tk_test *t, tk_source source);

#endif
