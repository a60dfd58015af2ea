/* The subject as its own model: an order fits if one thread gets the same answers from a fresh instance. */
#include "concurrent/campaign.h"

#include "core/own.h"
#include "suite/world.h"

#include <string.h>

enum { MOST_REPLAYS = 400 };

typedef struct {
    tk_campaign *campaign;
    const tk_recording *recording;
    tk_recording *scratch;
    unsigned replays;
    bool gave_up;
    tk_order last;  /* the order that was replayed last */
    size_t fitting; /* how many of its moves agreed */
} replayer;

bool tk_takes_agree(const tk_recording *one, const tk_recording *other, size_t move) {
    const tk_take *take = &one->takes[move];
    return take->actor->unjudged ||
           tk_same_text(one->text.data + take->answer, other->text.data + other->takes[move].answer);
}

/* The moves after `start` follow in the order of their returns, so one replay answers for many steps. */
static void replay(replayer *now, const uint16_t *start, size_t length) {
    tk_order by_return;
    tk_recording_order(now->recording, &by_return);
    bool placed[TK_MOST_MOVES] = {0};
    for (now->last.count = 0; now->last.count < length; now->last.count++)
        placed[now->last.moves[now->last.count] = start[now->last.count]] = true;
    for (size_t i = 0; i < by_return.count; i++)
        if (!placed[by_return.moves[i]]) now->last.moves[now->last.count++] = by_return.moves[i];
    now->gave_up = ++now->replays > MOST_REPLAYS ||
                   !tk_record(now->campaign, now->scratch, (tk_timing){TK_PACE_ALONE, .order = &now->last});
    now->fitting = 0;
    while (!now->gave_up && now->fitting < now->last.count &&
           tk_takes_agree(now->recording, now->scratch, now->last.moves[now->fitting]))
        now->fitting++;
}

/* The state is the moves so far. */
static bool step(tk_history_state *state, const tk_history_call *call, void *context) {
    TK_RUNTIME_SCOPE;
    replayer *now = context;
    size_t length = state->size / sizeof(uint16_t) + 1;
    uint16_t *moves = tk_history_state_resize(state, length * sizeof *moves);
    moves[length - 1] = (uint16_t)((const tk_take *)call->operation - now->recording->takes);
    if (!now->gave_up && (!now->replays || memcmp(moves, now->last.moves, state->size) != 0))
        replay(now, moves, length);
    return length <= now->fitting;
}

/* Contention may be reason enough for a refusal, and a single thread never meets any. */
static bool was_refused(const tk_take *take) {
    tk_status status = take->status;
    return status != TK_STATUS_OK && status != TK_STATUS_MISS && status != TK_STATUS_EXISTS &&
           status != TK_STATUS_END &&
           !(status == TK_STATUS_FAILURE && tk_method_only_reads(take->actor->method));
}

tk_judgement tk_judge_by_replay(tk_campaign *campaign, const tk_recording *recording, tk_recording *scratch) {
    const tk_script *script = &recording->script;
    replayer now = {campaign, recording, scratch, .replays = 0};
    scratch->script = *script;
    tk_judgement judgement = {0};
    tk_history_call calls[TK_MOST_MOVES];
    bool any_refused = false;
    for (size_t i = 0; i < script->count; i++) {
        const tk_take *take = &recording->takes[i];
        calls[i] = (tk_history_call){take, take->called, .returned = take->returned};
        any_refused |= tk_move_is_threaded(&script->moves[i]) && was_refused(take);
        judgement.conflict[i] = true;
    }
    size_t mark = tk_test_mark(campaign->t);
    judgement.verdict = tk_linearize(campaign->t, .model = &(tk_history_model){.step = step, .context = &now},
                                     .calls = calls, .count = script->count,
                                     .memory_limit = (size_t)TK_JUDGE_MEBIBYTES << 20, .verdict_only = true)
                            .verdict;
    tk_test_unwind(campaign->t, mark);
    if (judgement.verdict == TK_LINEARIZABLE_NO && (now.gave_up || any_refused))
        judgement.verdict = TK_LINEARIZABLE_UNKNOWN;
    return judgement;
}
