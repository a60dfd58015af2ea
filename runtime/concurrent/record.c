/* Runs a script on a fresh instance, and keeps what came of each move. */
#include "concurrent/campaign.h"

#include "concurrent/observer.h"
#include "core/own.h"
#include "interpose/faults.h"
#include "subject/journal.h"
#include "subject/sample.h"
#include "suite/world.h"
#include "value/value.h"

#include <string.h>
#include <time.h>

enum {
    DRAWS_FOR_A_NEW_VALUE = 16,
    /* Without `op free`, every instance stays. */
    MOST_UNFREED_INSTANCES = 1000,
};

typedef struct {
    tk_inputs inputs;
    const tk_type *value_type;
    tk_outcome outcome;
} prepared;

typedef struct {
    tk_campaign *campaign;
    tk_recording *recording;
    tk_instance *instance;
    tk_map *map;
    tk_instance views[TK_MOST_LANES]; /* of the instance, each with its own memory */
    prepared calls[];                 /* by move */
} run;

static void free_text(void *recording) { tk_text_free(&((tk_recording *)recording)->text); }

tk_recording *tk_recording_new(tk_test *t) {
    tk_recording *recording = tk_alloc(t, sizeof *recording);
    tk_defer(t, free_text, recording);
    return recording;
}

void tk_recording_order(const tk_recording *recording, tk_order *by_return) {
    const tk_take *takes = recording->takes;
    by_return->count = recording->script.count;
    for (size_t move = 0; move < by_return->count; move++) {
        size_t place = move;
        for (; place && takes[by_return->moves[place - 1]].returned > takes[move].returned; place--)
            by_return->moves[place] = by_return->moves[place - 1];
        by_return->moves[place] = (uint16_t)move;
    }
}

/* Ends the string before, and returns where the next starts. */
static size_t next_string(tk_text *text) {
    tk_text_add_span(text, "", 1);
    return text->length;
}

/* One more than the first of `count` moves that writes this value. */
static uint16_t number_of(const run *now, size_t count, const tk_type *type, const void *value) {
    for (size_t i = 0; i < count; i++) {
        const tk_type *written = now->calls[i].value_type;
        if (written && (written->kind != type->kind || written->size != type->size)) return TK_VALUE_UNSEEN;
        if (written && tk_value_equal(written, now->calls[i].inputs.value, value)) return (uint16_t)(i + 1);
    }
    return TK_VALUE_FOREIGN;
}

/* Values differ where the type allows, so that a read names its write and no node is queued twice. */
static const void *draw_value(run *now, size_t index, const tk_role *role, const tk_entry *entry) {
    tk_take *take = &now->recording->takes[index];
    const void *value = NULL;
    for (int draw = 0; draw < DRAWS_FOR_A_NEW_VALUE && take->written != TK_VALUE_FOREIGN; draw++) {
        void *drawn = tk_sample_plain(now->instance, take->actor->method, role);
        value = entry && role->type == now->map->value_role->type ? tk_map_value_for(now->map, entry, drawn)
                                                                  : drawn;
        take->written = number_of(now, index, role->type, value);
    }
    if (take->written == TK_VALUE_FOREIGN) take->written = (uint16_t)(index + 1);
    now->calls[index].value_type = role->type;
    return value;
}

/* Without a map, the first input stands for the key, so that calls meet on it. */
static const void *draw_key(run *now, const tk_move *move, const tk_role *role, const tk_entry *entry) {
    const tk_method *method = move->actor->method;
    bool is_the_maps = entry && (method->verb != TK_VERB_OTHER ||
                                 (role->type == now->map->key_role->type && !role->domain && !role->sample));
    if (is_the_maps) return entry->key;
    tk_random own = *now->instance->random;
    *now->instance->random = tk_random_from_seed(now->recording->script.seed + move->key);
    const void *key = tk_sample_plain(now->instance, method, role);
    *now->instance->random = own;
    return key;
}

/* Whether copying an output reads memory that another thread's call may have ended. */
static bool follows_what_is_lent(const tk_method *method) {
    for (const tk_role *role = method->call.roles; role < method->call.roles + method->call.role_count;
         role++) {
        bool is_bare_address =
            role->passing == TK_PASS_OUTPUT && role->type->kind == TK_KIND_POINTER && !role->type->hooks;
        if (method->lends && role->passing != TK_PASS_INPUT && !is_bare_address) return true;
    }
    return false;
}

static void prepare(run *now, size_t index) {
    const tk_move *move = &now->recording->script.moves[index];
    const tk_method *method = move->actor->method;
    tk_instance *instance = now->instance;
    tk_take *take = &now->recording->takes[index];
    *take = (tk_take){move->actor, .key = now->map ? move->key % (unsigned)now->map->count : move->key};
    const tk_entry *entry = now->map ? &now->map->entries[take->key] : NULL;
    const void **all = tk_arena_alloc(&instance->arena, method->call.role_count * sizeof(void *), 0);
    tk_inputs *inputs = &now->calls[index].inputs;
    *inputs =
        (tk_inputs){.all = all, .drops_outputs = tk_move_is_threaded(move) && follows_what_is_lent(method)};
    *instance->random = tk_random_from_seed(move->seed);
    bool keyed = method->verb != TK_VERB_OTHER || tk_callable_role(&method->call, "key");
    for (size_t i = 0; i < method->call.role_count; i++) {
        const tk_role *role = &method->call.roles[i];
        if (role->passing != TK_PASS_INPUT) continue;
        if (role->partitions) {
            if (!instance->partition) instance->partition = tk_sample_plain(instance, method, role);
            all[i] = instance->partition;
        } else if (strcmp(role->name, "val") == 0 && method->verb != TK_VERB_OTHER) {
            all[i] = inputs->value =
                draw_value(now, index, role, entry && now->map->value_role ? entry : NULL);
        } else if (strcmp(role->name, "key") == 0 || !keyed) {
            all[i] = draw_key(now, move, role, entry);
            keyed = true;
        } else {
            all[i] = tk_sample_plain(instance, method, role);
        }
    }
    take->call = next_string(&now->recording->text);
    tk_journal_call(&now->recording->text, &method->call, (void *const *)all, 0);
}

static void prepare_all(run *now) {
    const tk_script *script = &now->recording->script;
    tk_instance *instance = now->instance;
    if (script->writer && now->campaign->family == TK_FAMILY_MAP) {
        now->map = tk_map_view(instance, script->writer, NULL);
        while (now->map->key_role && now->map->count < script->keys && tk_map_plain_entry(now->map)) continue;
        if (!now->map->count)
            TK_SKIP_CHECK(instance->t, "no ordinary key fits '%s'; add 'domain key len=A..B'",
                          script->writer->name);
    }
    for (size_t i = 0; i < script->count; i++) {
        const tk_method *after = script->moves[i].actor->method->after;
        if (after && !instance->called[after - instance->source.interface->methods])
            tk_instance_call(instance, after, (tk_inputs){0});
    }
    tk_text_truncate(&now->recording->text, 0);
    for (size_t i = 0; i < script->count; i++) prepare(now, i);
}

static void note_place_in_trace(tk_take *take) {
    if (!tk_simulated_test()) return;
    take->lane = tk_observer_lane();
    take->link = tk_observer_link();
}

static void call_alone(run *now, size_t index) {
    tk_take *take = &now->recording->takes[index];
    tk_allocation_fault counter = {0};
    tk_inputs inputs = now->calls[index].inputs;
    inputs.fault = &counter;
    if (tk_simulated_test()) tk_simulated_move_begin(&now->recording->script.moves[index]);
    take->called = tk_turns_now();
    now->calls[index].outcome = tk_instance_call(now->instance, take->actor->method, inputs);
    take->returned = tk_turns_now();
    note_place_in_trace(take);
    now->recording->script.moves[index].actor->allocates |= counter.seen > 0;
    if (!now->instance->alive)
        TK_SKIP_CHECK(now->instance->t, "'%s' freed the subject; mark it 'op free'",
                      take->actor->method->name);
}

static void call_lane_alone(run *now, int lane) {
    for (size_t i = 0; i < now->recording->script.count; i++)
        if (now->recording->script.moves[i].lane == lane) call_alone(now, i);
}

static void interleave(run *now, uint64_t seed) {
    const tk_script *script = &now->recording->script;
    tk_random random = tk_random_from_seed(seed);
    int turns[TK_MOST_MOVES];
    size_t count = 0, next[TK_MOST_LANES] = {0};
    for (size_t i = script->count; i--;)
        if (tk_move_is_threaded(&script->moves[i])) next[turns[count++] = script->moves[i].lane] = i;
    tk_random_shuffle(&random, turns, count, sizeof *turns);
    for (size_t i = 0; i < count; i++) call_alone(now, next[turns[i]]++);
}

static _Thread_local tk_take *current_take;

/* The times are read as close to the subject as can be, and without ordering the threads for a sanitizer. */
static void timed_thunk(tk_frame *frame) {
    tk_take *take = current_take;
    take->called = tk_turns_now();
    tk_turns_at_call();
    take->actor->method->call.thunk(frame);
    take->returned = tk_turns_now();
}

static void run_lane(unsigned lane, void *context) {
    run *now = context;
    tk_allocation_fault watcher = {.on_each = tk_turns_within_call};
    for (size_t i = 0; i < now->recording->script.count; i++) {
        if (now->recording->script.moves[i].lane != (int)lane) continue;
        current_take = &now->recording->takes[i];
        const tk_method *method = current_take->actor->method;
        tk_callable timed = method->call;
        timed.thunk = timed_thunk;
        tk_inputs inputs = now->calls[i].inputs;
        inputs.fault = &watcher;
        tk_simulated_test() ? tk_simulated_move_begin(&now->recording->script.moves[i])
                            : tk_turns_between_calls();
        now->calls[i].outcome = tk_instance_evaluate(&now->views[lane], &timed, method, inputs);
        note_place_in_trace(current_take);
    }
}

static void free_views(void *context) {
    for (size_t i = 0; i < TK_MOST_LANES; i++) tk_arena_clear(&((run *)context)->views[i].arena);
}

static void journal_wait(tk_text *journal, const tk_turn_wait *waits, int lane) {
    int holder = waits[lane].holder;
    if (holder == lane)
        tk_text_add(journal, "  <- waits for a lock that it holds itself");
    else if (holder != TK_NO_LANE)
        tk_text_format(journal, "  <- waits for a lock that thread %d %s", holder + 1,
                       waits[holder].holder == TK_NO_LANE ? "never released" : "holds");
}

/* With `waits`, it leaves out the calls that were not begun. */
static void journal_lanes(const run *now, const tk_turn_wait *waits) {
    const tk_recording *recording = now->recording;
    tk_text *journal = &now->instance->t->journal;
    size_t calls[TK_MOST_LANES] = {0};
    for (size_t i = 0; i < recording->script.count; i++) {
        int lane = recording->script.moves[i].lane;
        if (!tk_move_is_threaded(&recording->script.moves[i]) || (waits && calls[lane] == waits[lane].calls))
            continue;
        if (!calls[lane]++) tk_text_format(journal, "    /* thread %d: */\n", lane + 1);
        tk_text_format(journal, "    %s", recording->text.data + recording->takes[i].call);
        if (waits && calls[lane] == waits[lane].calls) journal_wait(journal, waits, lane);
        tk_text_add(journal, "\n");
    }
}

/* The journal gets the calls beforehand, in case one of them crashes or hangs. */
static void call_on_threads(run *now, tk_timing timing) {
    const tk_script *script = &now->recording->script;
    tk_test *t = now->instance->t;
    size_t journal_before = t->journal.length;
    journal_lanes(now, NULL);
    tk_text_add(&t->journal, "    /* those threads run at once */");
    for (size_t i = 0; i < TK_MOST_LANES; i++) {
        now->views[i] = *now->instance;
        now->views[i].arena = (tk_arena){0};
        now->views[i].journal = NULL;
    }
    tk_arena_defer(&now->instance->arena, free_views, now);
    tk_turn_plan plan = {timing.pace, timing.seed, script->lanes, run_lane, now};
    tk_turn_ending ending = {0};
    if (tk_simulated_test())
        tk_simulated_lanes_run(plan);
    else
        ending = tk_turns_run(now->campaign->crew, plan, &now->campaign->tally);
    tk_text_add(&t->journal, "\n");
    if (ending.deadlocked) {
        tk_test_pin(t);
        tk_text_truncate(&t->journal, journal_before);
        journal_lanes(now, ending.waits);
        TK_FAIL_CHECK(t, "deadlock: each thread that has not ended waits for a lock that is held");
    }
    if (t->verdict != TK_PASSED) tk_test_stop(t);
    for (size_t i = 0; i < script->count; i++)
        if (tk_move_is_threaded(&script->moves[i]) && !now->recording->takes[i].returned)
            TK_FAIL_CHECK(t, "'%s' ended the thread that called it", script->moves[i].actor->method->name);
}

static void keep_outcome(run *now, size_t index) {
    tk_take *take = &now->recording->takes[index];
    const tk_method *method = take->actor->method;
    const tk_outcome *outcome = &now->calls[index].outcome;
    tk_text *text = &now->recording->text;
    take->status = outcome->status;
    take->seen = TK_VALUE_UNSEEN;
    if (method->verb == TK_VERB_COUNT || method->verb == TK_VERB_SPACE) {
        take->has_number = outcome->value && outcome->type->kind <= TK_KIND_ENUM;
        if (take->has_number && !tk_value_to_size(outcome->type, outcome->value, &take->number))
            take->number = SIZE_MAX;
    } else if (outcome->value) {
        take->seen = number_of(now, now->recording->script.count, outcome->type, outcome->value);
    }
    take->outcome = take->answer = next_string(text);
    tk_journal_outcome(text, &method->call, outcome->given, outcome->has_result ? &outcome->result : NULL,
                       outcome->outputs);
    if (!now->recording->script.by_replay || method->verb == TK_VERB_OTHER) return;
    /* A verb promises a class of outcome, and nothing about the number. */
    take->answer = next_string(text);
    tk_journal_outcome(text, &method->call, outcome->status, NULL, outcome->outputs);
}

static void call_all(run *now, tk_timing timing) {
    for (size_t i = 0; timing.order && i < timing.order->count; i++) {
        struct timespec pause = tk_time_to_timespec(timing.pause);
        if (timing.pause) nanosleep(&pause, NULL);
        call_alone(now, timing.order->moves[i]);
    }
    if (timing.order) return;
    call_lane_alone(now, TK_LANE_BEFORE);
    if (timing.pace == TK_PACE_ALONE)
        interleave(now, timing.seed);
    else
        call_on_threads(now, timing);
    call_lane_alone(now, TK_LANE_AFTER);
}

bool tk_record(tk_campaign *campaign, tk_recording *into, tk_timing timing) {
    tk_test *t = campaign->t;
    tk_source source = campaign->trial->source;
    bool stays = !tk_interface_destructor(source.interface) && (source.subject || source.fixture);
    if (stays && campaign->instances == MOST_UNFREED_INSTANCES) return false;
    campaign->instances++;
    source.may_fail = stays;
    tk_text_truncate(&t->journal, 0);
    t->random = tk_random_from_seed(into->script.seed);
    tk_instance *instance = tk_instance_open(t, source);
    bool opened = instance->alive;
    if (opened) {
        instance->settles = false;
        run *now = tk_arena_alloc(&instance->arena, sizeof *now + into->script.count * sizeof(prepared), 0);
        *now = (run){campaign, into, instance, .map = NULL};
        prepare_all(now);
        call_all(now, timing);
        for (size_t i = 0; i < into->script.count; i++)
            if (into->takes[i].returned) keep_outcome(now, i);
    }
    tk_instance_close(instance);
    tk_thread_watch_look(campaign);
    return opened;
}
