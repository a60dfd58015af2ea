/* The sequential models of maps, sets, caches, queues and stacks, as lenient as the directives require. */
#include "concurrent/campaign.h"

#include "suite/map.h"

#include <string.h>

/* What a key holds: nothing, a value's number, a value that is not known, or any of those. */
enum { ABSENT = 0, SOME_VALUE = TK_VALUE_UNSEEN, ANYTHING = TK_VALUE_FOREIGN + 1 };

typedef struct {
    const tk_campaign *campaign;
    const tk_interface *interface;
    bool is_whole; /* the state has every key, and not just the call's */
} setting;

/* Where no status says so, a plain failure is how a method tells of nothing there, or of no room. */
static bool says(const tk_take *take, tk_status wanted) {
    return take->status == wanted ||
           (take->status == TK_STATUS_FAILURE && !tk_callable_gives(&take->actor->method->call, wanted));
}

static bool found_nothing(const tk_take *take) {
    const tk_method *method = take->actor->method;
    if (method->verb != TK_VERB_POP && method->verb != TK_VERB_PEEK) return says(take, TK_STATUS_MISS);
    return take->status == TK_STATUS_MISS || take->status == TK_STATUS_END ||
           (says(take, TK_STATUS_MISS) && says(take, TK_STATUS_END));
}

static bool may_be_absent(const setting *in, uint16_t held) {
    return held == ABSENT || held == ANYTHING || in->interface->evicts;
}

static bool may_hold(uint16_t held, uint16_t seen) {
    return held != ABSENT &&
           (held == seen || held == SOME_VALUE || held == ANYTHING || seen == TK_VALUE_UNSEEN);
}

/* A write that fails may have been made, undone or left half done, so its key is not judged until the next.
 */
static bool write_key(const setting *in, uint16_t *held, const tk_take *take) {
    const tk_actor *actor = take->actor;
    bool replaces = actor->method->verb == TK_VERB_PUT, judged = !actor->unjudged;
    uint16_t value = take->written ? take->written : SOME_VALUE, before = *held;
    if (take->status == TK_STATUS_OK) {
        bool tells_if_new = judged && actor->when_present != TK_STATUS_OK;
        *held = replaces || tells_if_new || before == ABSENT ? value : SOME_VALUE;
        return !tells_if_new || may_be_absent(in, before);
    }
    if (take->status == TK_STATUS_NOMEM && actor->is_atomic) return true;
    bool was_there =
        take->status == TK_STATUS_EXISTS || (take->status == actor->when_present && before != ABSENT &&
                                             before != ANYTHING && !in->interface->evicts);
    if (!was_there) *held = ANYTHING;
    if (was_there && replaces) *held = take->status == TK_STATUS_EXISTS ? value : SOME_VALUE;
    return !was_there || before != ABSENT || !judged;
}

static bool delete_key(const setting *in, uint16_t *held, const tk_take *take) {
    uint16_t before = *held;
    bool judged = !take->actor->unjudged, missed = found_nothing(take);
    if (take->status == TK_STATUS_NOMEM && take->actor->is_atomic) return true;
    *held = take->status == TK_STATUS_OK || missed ? ABSENT : ANYTHING;
    if (judged && missed) return may_be_absent(in, before);
    return !judged || take->status != TK_STATUS_OK || before != ABSENT || take->actor->method->absent_ok;
}

static bool counts_keys(const setting *in, const uint16_t *cells, size_t count, size_t number) {
    size_t least = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        least += !may_be_absent(in, cells[i]);
        most += cells[i] != ABSENT;
    }
    return least <= number && number <= most;
}

static bool step_map(tk_history_state *state, const tk_history_call *call, void *context) {
    const setting *in = context;
    const tk_take *take = call->operation;
    uint16_t *cells = state->data, *held = &cells[in->is_whole ? take->key : 0];
    size_t count = state->size / sizeof *cells;
    switch (take->actor->method->verb) {
    case TK_VERB_PUT:
    case TK_VERB_ADD: return write_key(in, held, take);
    case TK_VERB_DEL: return delete_key(in, held, take);
    case TK_VERB_COUNT: return counts_keys(in, cells, count, take->number);
    case TK_VERB_CLEAR:
        for (size_t i = 0; i < count; i++) cells[i] = take->status == TK_STATUS_OK ? ABSENT : ANYTHING;
        return true;
    case TK_VERB_GET: return found_nothing(take) ? may_be_absent(in, *held) : may_hold(*held, take->seen);
    default: return found_nothing(take) ? may_be_absent(in, *held) : *held != ABSENT;
    }
}

static bool step_queue(tk_history_state *state, const tk_history_call *call, void *context) {
    const setting *in = context;
    const tk_take *take = call->operation;
    uint16_t *items = state->data;
    size_t count = state->size / sizeof *items, next = in->interface->is_stack && count ? count - 1 : 0;
    tk_verb verb = take->actor->method->verb;
    switch (verb) {
    case TK_VERB_PUSH:
        items = tk_history_state_resize(state, state->size + sizeof *items);
        items[count] = take->written ? take->written : SOME_VALUE;
        return true;
    case TK_VERB_COUNT: return take->number == count;
    case TK_VERB_SPACE: return take->number + count == in->campaign->capacity;
    case TK_VERB_CLEAR: tk_history_state_resize(state, 0); return true;
    default:
        if (found_nothing(take)) return count == 0;
        if (!count || !may_hold(items[next], take->seen)) return false;
        if (verb == TK_VERB_PEEK) return true;
        memmove(items + next, items + next + 1, (count - next - 1) * sizeof *items);
        tk_history_state_resize(state, state->size - sizeof *items);
        return true;
    }
}

/* Whether it says nothing about the state and leaves it alone. A queue may always say that it is full. */
static bool is_idle(const tk_take *take, tk_family family) {
    const tk_method *method = take->actor->method;
    bool answered = take->status == TK_STATUS_OK || found_nothing(take);
    if (method->verb == TK_VERB_COUNT || method->verb == TK_VERB_SPACE) answered = take->has_number;
    if (tk_method_only_reads(method)) return !answered || take->actor->unjudged;
    if (family == TK_FAMILY_MAP) return false;
    return take->status == TK_STATUS_BUSY || take->status == TK_STATUS_TIMEOUT ||
           (method->verb == TK_VERB_PUSH && says(take, TK_STATUS_FULL));
}

static tk_history_call call_of(const setting *in, const tk_take *take) {
    const tk_method *method = take->actor->method;
    bool is_queue = in->campaign->family == TK_FAMILY_QUEUE,
         found_empty = method->verb == TK_VERB_POP && found_nothing(take);
    return (tk_history_call){take,
                             take->called,
                             take->returned,
                             .key = in->is_whole ? 0 : take->key,
                             .pending = is_queue && take->status != TK_STATUS_OK && !found_empty &&
                                        !tk_method_only_reads(method),
                             .reads_only = tk_method_only_reads(method) || found_empty};
}

tk_judgement tk_judge_by_model(tk_campaign *campaign, const tk_recording *recording, bool narrowed) {
    const tk_script *script = &recording->script;
    bool is_map = campaign->family == TK_FAMILY_MAP;
    setting in = {campaign, campaign->trial->source.interface, .is_whole = !is_map};
    for (const tk_take *take = recording->takes; take < recording->takes + script->count; take++)
        in.is_whole |= take->actor->method->verb == TK_VERB_CLEAR ||
                       (take->actor->method->verb == TK_VERB_COUNT && !is_idle(take, campaign->family));
    tk_judgement judgement = {0};
    tk_history_call calls[TK_MOST_MOVES];
    size_t count = 0, mark = tk_test_mark(campaign->t);
    for (size_t i = 0; i < script->count; i++) {
        bool idle = is_idle(&recording->takes[i], campaign->family);
        if (!idle) calls[count++] = call_of(&in, &recording->takes[i]);
        judgement.reads[i] = idle || calls[count - 1].reads_only;
    }
    tk_history_model model = {.initial_size =
                                  is_map ? (in.is_whole ? script->keys : 1) * sizeof(uint16_t) : 0,
                              .step = is_map ? step_map : step_queue,
                              .context = &in};
    tk_linearize_result result =
        tk_linearize(campaign->t, .model = &model, .calls = calls, .count = count,
                     .memory_limit = (size_t)TK_JUDGE_MEBIBYTES << 20, .verdict_only = !narrowed);
    judgement.verdict = result.verdict;
    for (size_t i = 0; i < result.conflict_count; i++)
        judgement.conflict[(const tk_take *)calls[result.conflict[i]].operation - recording->takes] = true;
    tk_test_unwind(campaign->t, mark);
    return judgement;
}
