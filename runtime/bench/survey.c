/* Trying a subject out, to learn how much it takes and what the results of its methods mean. */
#include "bench/stage.h"

#include "codec/catalogue.h"
#include "interpose/heap.h"
#include "model/amounts.h"

#include <string.h>

enum { SAFE_KEYS = 24, SAFE_ITEMS = 2, SAFE_PIECE = 4, LOWEST_ERROR = -4095, CONVINCING_ERRORS = 8 };

static bool writes_data(const tk_method *method) {
    return method->verb == TK_VERB_PUSH || method->verb == TK_VERB_WRITE;
}

static bool takes_data_out(const tk_method *method) {
    return method->verb == TK_VERB_POP || method->verb == TK_VERB_PEEK || method->verb == TK_VERB_SKIP ||
           method->verb == TK_VERB_READ;
}

/* Calls a method that may move bytes, where it has every reason to succeed. False if it moves less than a
 * whole piece. */
static bool try_moving(tk_stage *stage, const tk_method *method) {
    bool writes = writes_data(method), tells_length = strncmp(method->call.text, "$out.len", 8) == 0;
    size_t *count = tk_stage_count(stage, method);
    *count = tells_length;
    tk_stage_open(stage, method, !writes, 0);
    if (!writes && !tk_stage_is_matched(stage, method)) return true;
    if (!stage->data && (method->verb != TK_VERB_SKIP || !stage->held)) return true;
    if (method->verb == TK_VERB_PUSH ? !tk_stage_has_room(stage, method)
                                     : tk_stage_filler(stage, method) && !stage->held)
        return false;
    tk_outcome outcome = tk_instance_call(stage->world->instance, method, tk_stage_inputs(stage, method, 0));
    size_t amount = tk_stage_amount(stage), length = stage->data ? stage->data->len : 1, number = 0;
    bool is_ok = outcome.status == TK_STATUS_OK, is_assumed = method->call.status_assumed;
    if (outcome.has_result && outcome.result > 0 && !method->call.result) number = (size_t)outcome.result;
    /* An `int` is taken for a status until it is seen to count. A 1 may be either. */
    bool echoes = (number == amount || number == length) && (is_assumed || (is_ok && number > 1));
    if (number && (echoes || (is_ok && is_assumed))) *count = tk_least(number, length);
    return echoes || (is_ok && !(is_assumed && number > 1 && number < length));
}

static void find_counts(tk_stage *stage) {
    const tk_interface *interface = stage->trial.source.interface;
    for (int writers = 1; writers >= 0; writers--)
        for (const tk_method *method = interface->methods;
             method < interface->methods + interface->method_count; method++) {
            if (!(writers ? writes_data(method) : takes_data_out(method)) ||
                !tk_instance_offers(stage->world->instance, method) || !tk_stage_knows_extent(stage, method))
                continue;
            bool is_whole = try_moving(stage, method);
            for (size_t piece = 2; writers && !is_whole && piece; piece--) {
                stage->habits.piece = stage->habits.piece ? tk_least(stage->habits.piece, piece) : piece;
                is_whole = try_moving(stage, method);
            }
        }
}

/* Nothing judges the result of a method without a `status`, but one that turns to error numbers for good has
 * left its hot path. */
static size_t find_lifetime(tk_stage *stage, const tk_method *method) {
    tk_time deadline = tk_monotonic_now() + TK_SECONDS(1) / 4;
    size_t errors = 0;
    tk_stage_open(stage, method, stage->habits.room, 0);
    for (size_t calls = 1; calls <= TK_USUAL_LIFETIME && tk_monotonic_now() < deadline; calls++) {
        tk_outcome outcome =
            tk_instance_call(stage->world->instance, method, tk_stage_inputs(stage, method, 0));
        if (!outcome.has_result) break;
        errors = outcome.result < 0 && outcome.result >= LOWEST_ERROR ? errors + 1 : 0;
        if (errors == CONVINCING_ERRORS) return calls - errors;
    }
    return 0;
}

/* A writer that cannot refuse gets no more than a model would give it. */
static size_t limit_room(tk_stage *stage, const tk_method *filler, bool grows) {
    size_t capacity = stage->trial.suite->capacity;
    bool is_blind = filler && !tk_method_can_fail(filler) && !tk_stage_find(stage, filler, TK_VERB_SPACE);
    if (capacity && is_blind && stage->data) {
        stage->habits.piece = 1;
        capacity /= tk_lengths_fit(tk_flow_lengths(filler), 1);
    }
    if (stage->trial.suite->capacity) return tk_least(capacity, TK_USUAL_ROOM);
    if (!is_blind || grows || stage->trial.source.interface->evicts) return TK_USUAL_ROOM;
    if (stage->map) return SAFE_KEYS;
    stage->habits.piece = SAFE_PIECE;
    return stage->data && tk_lengths_fit(tk_flow_lengths(filler), 1) > SAFE_PIECE ? 1 : SAFE_ITEMS;
}

static void find_room(tk_stage *stage, const tk_method *filler, size_t most) {
    tk_stage_open(stage, NULL, most, 0);
    stage->habits.room = filler ? stage->held : most;
    const tk_method *spacer = tk_stage_find(stage, filler, TK_VERB_SPACE),
                    *remover = tk_stage_remover(stage, filler);
    if (!filler || tk_method_can_fail(filler) || !spacer || !remover || !stage->held) return;
    tk_inputs none = {0};
    size_t before = 0, after = 0;
    tk_flow_number(spacer, tk_instance_call(stage->world->instance, spacer, none), &before);
    tk_stage_succeeds(stage, remover, 0);
    tk_flow_number(spacer, tk_instance_call(stage->world->instance, spacer, none), &after);
    stage->habits.is_one_way = after <= before;
}

tk_stage tk_stage_survey(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    tk_stage stage = {
        t, *trial,
        .habits = {.counts = tk_alloc(t, trial->source.interface->method_count * sizeof(size_t)),
                   .frees = method && method->verb == TK_VERB_FREE}};
    stage.trial.source.is_modelled = stage.trial.source.is_quiet = true;
    if (method && tk_is_codec_method(method)) {
        stage.codec_inputs = tk_codec_bench_inputs(t, trial);
        return stage;
    }
    bool grows = tk_subject_grows(t, trial);
    tk_stage_open(&stage, method, 0, 0);
    if (method && !tk_stage_knows_extent(&stage, method))
        TK_SKIP_CHECK(t, "nothing says how many bytes '%s' moves; add 'domain val len=N..N'", method->name);
    const tk_method *filler = tk_stage_filler(&stage, method);
    size_t most = limit_room(&stage, filler, grows);
    find_counts(&stage);
    bool is_unknown = method && method->verb == TK_VERB_OTHER && !method->nature && !method->in_pair;
    if (is_unknown) {
        tk_stage_close(&stage);
        tk_heap_watch(); /* which shows when a method frees the subject */
        tk_stage_open(&stage, method, 1, 0);
        tk_stage_succeeds(&stage, method, 0);
        stage.habits.frees = !stage.world->instance->alive;
        tk_heap_unwatch();
    }
    find_room(&stage, filler, most);
    if (is_unknown && method->has_budget && !method->phase && !stage.habits.frees &&
        !tk_method_can_fail(method))
        stage.habits.lifetime = find_lifetime(&stage, method);
    tk_stage_close(&stage);
    return stage;
}
