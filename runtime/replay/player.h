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
    tk_text scratch;
} tk_player;

/* In a process of its own. */
void tk_play_all(tk_test *t, const tk_play *play, tk_score *score);

/* player.c */
void tk_guest_abandon(tk_player *player, tk_guest *guest, const char *reason);

/* A call that has been made again. */
typedef struct tk_replayed {
    const tk_method *method;
    tk_status wanted;
    tk_outcome outcome;
    const char *visits; /* as JSON without the brackets; NULL unless it is `each` */
} tk_replayed;

/* judge.c: false if the call is not to be made. */
bool tk_judge_before(tk_player *player, tk_guest *guest, const tk_method *method, tk_status wanted);
void tk_judge_after(tk_player *player, tk_guest *guest, const tk_replayed *call);

/* probe.c: whether a container gives back what it was given after the caller has overwritten that. */
bool tk_subject_copies_inputs(tk_test *t, tk_source source);

#endif
