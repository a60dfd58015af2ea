/* A change is possible from just before its call, and is the only possibility once it has been acknowledged.
 */
#include "chaos/promises.h"

#include "sched/sched.h"
#include "subject/sample.h"
#include "value/value.h"

#include <string.h>

enum { ABSENT, QUEUED };
enum { LONGEST_VALUE = 4096, LONGEST_TRANSACTION = 3, CLEAR_ODDS = 12, DELETE_ODDS = 4, FLUSH_ODDS = 3 };

typedef struct {
    tk_map *map;
    tk_cell *cells;
    const tk_method *prober; /* it can say that a key is absent */
    const tk_method *opener, *committer, *aborter;
    const void *values[TK_PROMISED_KEYS][1 + TK_PROMISED_VALUES];
    void *transaction;
} table;

struct tk_debtor {
    tk_instance *instance;
    tk_promises *promises;
    tk_random random; /* for the inputs that are neither key nor value */
    table tables[TK_MOST_MAPS];
    size_t table_count;
    const tk_method *pusher, *popper; /* both or neither */
    const void *items[TK_PROMISED_ITEMS];
    bool needs_flush;
};

static unsigned bit(unsigned state) { return 1U << state; }

uint64_t tk_draw_below(uint64_t count) {
    TK_SCHEDULER_SCOPE(NULL);
    return tk_decide(TK_DECIDE_DRAW, tk_dice(count)) % count;
}

static bool one_in(uint64_t odds) { return tk_draw_below(odds) == odds - 1; }

/* Ordinary values are so short that they would seldom be torn. */
static void *long_value(tk_instance *instance, const tk_method *writer, const tk_role *role) {
    if (role->type->kind != TK_KIND_STRING && role->type->kind != TK_KIND_BYTES) return NULL;
    void *longest = NULL, *edge = NULL;
    for (size_t i = 0, most = 0; (edge = tk_sample_edge(instance, writer, role, i)); i++) {
        size_t length = role->type->kind == TK_KIND_STRING ? strlen(*(char **)edge) : ((tk_bytes *)edge)->len;
        if (length <= most || length > LONGEST_VALUE) continue;
        most = length;
        longest = edge;
    }
    return longest;
}

static void add_table(tk_debtor *debtor, tk_map *map, tk_cell *cells) {
    tk_instance *instance = debtor->instance;
    unsigned group = map->writer->group;
    table made = {map, cells, tk_method_can_fail(map->reader) ? map->reader : map->asker,
                  .committer = tk_instance_find(instance, TK_VERB_COMMIT, group),
                  .aborter = tk_instance_find(instance, TK_VERB_ABORT, group)};
    made.opener = made.committer ? tk_instance_find(instance, TK_VERB_BEGIN, group) : NULL;
    const tk_method *used[] = {map->writer,  map->reader,  map->asker,
                               map->deleter, map->counter, map->clearer};
    for (size_t i = 0; i < TK_COUNT(used); i++)
        if (used[i] && used[i]->in_transaction && !made.opener) return;
    if (!tk_method_can_fail(made.prober)) return;
    for (size_t key = 0; key < TK_PROMISED_KEYS && tk_map_plain_entry(map); key++) {
        tk_entry *entry = &map->entries[key];
        for (size_t i = 1; i <= TK_PROMISED_VALUES; i++) {
            bool is_long = i == TK_PROMISED_VALUES && map->value_role && !map->key_field;
            entry->value = made.values[key][i] = tk_map_value_for(
                map, entry, is_long ? long_value(instance, map->writer, map->value_role) : NULL);
        }
        if (!cells[key].possible) cells[key].possible = bit(ABSENT);
    }
    if (map->count) debtor->tables[debtor->table_count++] = made;
}

/* Bytes may be a stream, which comes out in other pieces than it went in. */
static void add_queue(tk_debtor *debtor) {
    const tk_method *pusher = tk_instance_find(debtor->instance, TK_VERB_PUSH, 0),
                    *popper = tk_instance_find(debtor->instance, TK_VERB_POP, 0);
    const tk_role *item =
                      pusher && tk_method_can_fail(popper) ? tk_callable_role(&pusher->call, "val") : NULL,
                  *out = item ? tk_callable_role(&popper->call, "out") : NULL;
    if (!out || out->type != item->type || item->type->kind == TK_KIND_BYTES || pusher->in_transaction)
        return;
    debtor->pusher = pusher;
    debtor->popper = popper;
    for (size_t i = 0; i < TK_PROMISED_ITEMS; i++)
        debtor->items[i] = tk_sample_plain(debtor->instance, pusher, item);
}

tk_debtor *tk_debtor_new(tk_world *world, tk_promises *promises) {
    tk_test *t = world->t;
    const tk_interface *interface = world->instance->source.interface;
    tk_debtor *debtor = tk_alloc(t, sizeof *debtor);
    *debtor = (tk_debtor){world->instance, .promises = promises};
    tk_time now = t->now;
    t->now = TK_EPOCH; /* a sample may read the clock */
    tk_world_rewind(t);
    for (size_t i = 0; i < world->map_count; i++) add_table(debtor, world->maps[i], promises->keys[i]);
    add_queue(debtor);
    t->now = now;
    debtor->random = t->random;
    for (size_t i = 0; i < interface->method_count; i++)
        debtor->needs_flush |= interface->methods[i].flushes && interface->methods[i].verb != TK_VERB_COMMIT;
    if (!debtor->table_count && !debtor->pusher)
        TK_SKIP_CHECK(t, "it needs a map that can say that a key is absent, a queue that can say that it is "
                         "empty, or a device that can be read");
    return debtor;
}

static tk_outcome call(tk_debtor *debtor, const table *in, const tk_method *method, tk_inputs inputs) {
    if (in && (method->shares_handle || method == in->committer || method == in->aborter))
        inputs.handle = in->transaction;
    debtor->instance->t->random = debtor->random;
    return tk_instance_call(debtor->instance, method, inputs);
}

static bool succeeds(tk_debtor *debtor, const table *in, const tk_method *method, tk_inputs inputs) {
    return call(debtor, in, method, inputs).status == TK_STATUS_OK;
}

static void acknowledge(tk_debtor *debtor) {
    tk_promises *promises = debtor->promises;
    for (const table *in = debtor->tables; in < debtor->tables + debtor->table_count; in++)
        for (tk_cell *cell = in->cells; cell < in->cells + in->map->count; cell++)
            *cell = (tk_cell){cell->now, .possible = bit(cell->now)};
    for (tk_cell *cell = promises->items; cell < promises->items + promises->pushed; cell++)
        cell->possible = bit(cell->now);
    promises->is_committing = false;
}

static bool flush(tk_debtor *debtor) {
    const tk_interface *interface = debtor->instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (method->flushes && method->verb != TK_VERB_COMMIT &&
            (!tk_instance_offers(debtor->instance, method) ||
             !succeeds(debtor, NULL, method, (tk_inputs){0})))
            return false;
    acknowledge(debtor);
    return true;
}

static void intend(tk_cell *cell, unsigned state, bool is_in_transaction) {
    if (is_in_transaction && !cell->is_in_transaction) cell->before = cell->now;
    cell->is_in_transaction = is_in_transaction;
    cell->now = state;
    if (!is_in_transaction) cell->possible |= bit(state);
}

static bool change_key(tk_debtor *debtor, table *in, bool is_in_transaction) {
    tk_map *map = in->map;
    size_t key = (size_t)tk_draw_below(map->count);
    tk_cell *cell = &in->cells[key];
    tk_inputs inputs = {.key = map->entries[key].key};
    bool is_present = cell->now != ABSENT, replaces = map->writer->verb == TK_VERB_PUT && map->value_role;
    unsigned value = map->value_role ? 1 + (unsigned)tk_draw_below(TK_PROMISED_VALUES) : 1;
    if (map->clearer && one_in(CLEAR_ODDS)) {
        for (size_t i = 0; i < map->count; i++) intend(&in->cells[i], ABSENT, is_in_transaction);
        return succeeds(debtor, in, map->clearer, (tk_inputs){0});
    }
    if (is_present && map->deleter && (one_in(DELETE_ODDS) || !replaces)) {
        intend(cell, ABSENT, is_in_transaction);
        return succeeds(debtor, in, map->deleter, inputs);
    }
    if (is_present && !replaces) return true;
    intend(cell, value, is_in_transaction);
    inputs.value = in->values[key][value];
    tk_status status = call(debtor, in, map->writer, inputs).status;
    if (status == TK_STATUS_OK) return true;
    /* A refusal may leave the old value, the new one or none. A put may also report so that it has replaced.
     */
    cell->possible |= bit(value) | bit(ABSENT);
    return false;
}

static bool begin(tk_debtor *debtor, table *in) {
    tk_outcome outcome = call(debtor, NULL, in->opener, (tk_inputs){0});
    in->transaction = outcome.handle;
    return outcome.status == TK_STATUS_OK;
}

static bool needs_transaction(const tk_map *map) {
    return map->writer->in_transaction || (map->deleter && map->deleter->in_transaction) ||
           (map->clearer && map->clearer->in_transaction);
}

static bool transact(tk_debtor *debtor, table *in) {
    /* One that is optional and cannot be aborted may only be a batch. */
    bool is_atomic = in->aborter || in->map->writer->in_transaction, was_sure = true;
    if (!begin(debtor, in)) return false;
    for (uint64_t left = 1 + tk_draw_below(LONGEST_TRANSACTION); left; left--)
        if (!change_key(debtor, in, is_atomic)) return false;
    for (tk_cell *cell = in->cells; cell < in->cells + in->map->count; cell++) {
        was_sure &= !cell->is_in_transaction || cell->possible == bit(cell->before);
        cell->possible |= bit(cell->now);
    }
    debtor->promises->is_committing = is_atomic && was_sure && !debtor->instance->source.interface->evicts;
    if (!succeeds(debtor, in, in->committer, (tk_inputs){0})) return false;
    debtor->promises->is_committing = false;
    for (size_t i = 0; i < in->map->count; i++) in->cells[i].is_in_transaction = false;
    return true;
}

/* The place of the item that comes out after so many others. */
static size_t item_at(const tk_debtor *debtor, size_t turn) {
    return debtor->instance->source.interface->is_stack ? debtor->promises->pushed - 1 - turn : turn;
}

static bool change_queue(tk_debtor *debtor) {
    tk_promises *promises = debtor->promises;
    size_t turn = 0;
    while (turn < promises->pushed && promises->items[item_at(debtor, turn)].now == ABSENT) turn++;
    if (turn < promises->pushed && (one_in(DELETE_ODDS) || !tk_method_can_fail(debtor->pusher))) {
        intend(&promises->items[item_at(debtor, turn)], ABSENT, false);
        return succeeds(debtor, NULL, debtor->popper, (tk_inputs){0});
    }
    if (promises->pushed == TK_PROMISED_ITEMS) return true;
    promises->items[promises->pushed] = (tk_cell){QUEUED, .possible = bit(ABSENT) | bit(QUEUED)};
    return succeeds(debtor, NULL, debtor->pusher, (tk_inputs){.value = debtor->items[promises->pushed++]});
}

bool tk_debtor_work(tk_debtor *debtor) {
    size_t part = (size_t)tk_draw_below(debtor->table_count + (debtor->pusher != NULL));
    table *in = part < debtor->table_count ? &debtor->tables[part] : NULL;
    bool transacts = in && in->opener && (needs_transaction(in->map) || one_in(2));
    if (!(transacts ? transact(debtor, in) : in ? change_key(debtor, in, false) : change_queue(debtor)))
        return false;
    return (debtor->needs_flush && tk_draw_below(FLUSH_ODDS)) || flush(debtor);
}

/* A stall has made the subject give up, so there is nothing to judge. */
static tk_outcome ask(tk_debtor *debtor, const table *in, const tk_method *method, tk_inputs inputs) {
    tk_outcome outcome = call(debtor, in, method, inputs);
    if (outcome.status == TK_STATUS_NOMEM && tk_sched.upsets) tk_run_end(TK_ENDING_PASS, "%s", "");
    return outcome;
}

static _Noreturn void accuse(const table *in, size_t key, const tk_method *method, tk_outcome got,
                             const char *after) {
    const tk_role *role = in->map->value_role;
    tk_text wanted = {0};
    for (unsigned state = ABSENT; state <= TK_PROMISED_VALUES; state++) {
        if (!(in->cells[key].possible & bit(state))) continue;
        tk_text_add(&wanted, wanted.length ? " or " : "");
        if (state && role)
            tk_value_print(role->type, in->values[key][state], &wanted);
        else
            tk_text_add(&wanted, state ? "ok" : "miss");
    }
    TK_FAIL_CHECK(in->map->instance->t, "%s(%s) gave %s %s, want %s", method->name,
                  tk_map_key_text(in->map, &in->map->entries[key]), tk_outcome_text(method, got), after,
                  tk_kept(&wanted));
    tk_run_end_by_verdict();
}

/* The states that fit what the subject shows: values may be equal, or impossible to read. */
static unsigned read_key(tk_debtor *debtor, const table *in, size_t key, const char *after) {
    const tk_map *map = in->map;
    const tk_method *method = in->prober;
    tk_inputs inputs = {.key = map->entries[key].key};
    tk_outcome got = ask(debtor, in, method, inputs);
    if (got.status == TK_STATUS_OK && method != map->reader)
        got = ask(debtor, in, method = map->reader, inputs);
    bool shows_value = method->verb == TK_VERB_GET && map->value_role;
    unsigned fitting =
        got.status != TK_STATUS_OK && tk_map_is_class(method, got.status, TK_STATUS_MISS) ? bit(ABSENT) : 0;
    for (unsigned state = 1; state <= TK_PROMISED_VALUES && got.status == TK_STATUS_OK; state++)
        if (!shows_value ||
            (got.value && tk_value_equal(map->value_role->type, got.value, in->values[key][state])))
            fitting |= bit(state);
    fitting &= in->cells[key].possible | (map->instance->source.interface->evicts ? bit(ABSENT) : 0);
    if (!fitting) accuse(in, key, method, got, after);
    return fitting;
}

static void audit_count(tk_debtor *debtor, const table *in, size_t present, const char *after) {
    const tk_method *counter = in->map->counter;
    if (!counter || debtor->instance->source.interface->evicts) return;
    tk_outcome got = ask(debtor, in, counter, (tk_inputs){0});
    size_t counted = 0;
    if (!got.value || !tk_value_to_size(got.type, got.value, &counted) || counted != present)
        TK_FAIL_CHECK(debtor->instance->t, "%s gave %s %s, want %zu", counter->name,
                      tk_outcome_text(counter, got), after, present);
}

static void audit_table(tk_debtor *debtor, table *in, const char *after) {
    tk_test *t = debtor->instance->t;
    if (in->opener && !begin(debtor, in)) TK_FAIL_CHECK(t, "'%s' failed %s", in->opener->name, after);
    size_t present = 0;
    bool may_be_whole = true, may_be_absent = true;
    for (size_t key = 0; key < in->map->count; key++) {
        tk_cell *cell = &in->cells[key];
        unsigned fitting = read_key(debtor, in, key, after);
        may_be_whole &= !cell->is_in_transaction || fitting & bit(cell->now);
        may_be_absent &= !cell->is_in_transaction || fitting & bit(cell->before);
        *cell = (tk_cell){(unsigned)__builtin_ctz(fitting), .possible = fitting};
        present += cell->now != ABSENT;
    }
    if (debtor->promises->is_committing && !may_be_whole && !may_be_absent)
        TK_FAIL_CHECK(t, "a part of the last transaction is there %s, want all or none", after);
    audit_count(debtor, in, present, after);
    const tk_method *closer = in->aborter ? in->aborter : in->committer;
    if (in->opener && !succeeds(debtor, in, closer, (tk_inputs){0}))
        TK_FAIL_CHECK(t, "'%s' failed %s", closer->name, after);
}

/* Items may be equal, so several turns may be the next: `turns` has a bit for each. */
static unsigned past_optional_items(const tk_debtor *debtor, unsigned turns) {
    for (unsigned turn = 0; turn < debtor->promises->pushed; turn++)
        if (turns & bit(turn) && debtor->promises->items[item_at(debtor, turn)].possible & bit(ABSENT))
            turns |= bit(turn + 1);
    return turns;
}

static _Noreturn void accuse_queue(const tk_debtor *debtor, unsigned turns, tk_outcome got,
                                   const char *after) {
    tk_text wanted = {0};
    for (unsigned turn = 0; turn <= debtor->promises->pushed; turn++) {
        bool is_end = turn == debtor->promises->pushed;
        if (!(turns & bit(turn)) ||
            (!is_end && !(debtor->promises->items[item_at(debtor, turn)].possible & bit(QUEUED))))
            continue;
        tk_text_add(&wanted, wanted.length ? " or " : "");
        if (is_end)
            tk_text_add(&wanted, "no more");
        else
            tk_value_print(tk_callable_role(&debtor->pusher->call, "val")->type,
                           debtor->items[item_at(debtor, turn)], &wanted);
    }
    TK_FAIL_CHECK(debtor->instance->t, "%s gave %s %s, want %s", debtor->popper->name,
                  tk_outcome_text(debtor->popper, got), after, tk_kept(&wanted));
    tk_run_end_by_verdict();
}

/* Looking empties the queue. */
static void audit_queue(tk_debtor *debtor, const char *after) {
    tk_promises *promises = debtor->promises;
    for (unsigned turns = past_optional_items(debtor, bit(0));;) {
        tk_outcome got = ask(debtor, NULL, debtor->popper, (tk_inputs){0});
        if (got.status != TK_STATUS_OK && turns & bit((unsigned)promises->pushed)) break;
        unsigned next = 0;
        for (unsigned turn = 0; turn < promises->pushed && got.value; turn++)
            if (turns & bit(turn) && promises->items[item_at(debtor, turn)].possible & bit(QUEUED) &&
                tk_value_equal(got.type, got.value, debtor->items[item_at(debtor, turn)]))
                next |= bit(turn + 1);
        if (!next) accuse_queue(debtor, turns, got, after);
        turns = past_optional_items(debtor, next);
    }
    for (tk_cell *cell = promises->items; cell < promises->items + promises->pushed; cell++) {
        intend(cell, ABSENT, false);
        if (!debtor->needs_flush) cell->possible = bit(ABSENT);
    }
}

void tk_debtor_audit(tk_debtor *debtor, const char *after) {
    for (size_t i = 0; i < debtor->table_count; i++) audit_table(debtor, &debtor->tables[i], after);
    debtor->promises->is_committing = false;
    if (debtor->pusher) audit_queue(debtor, after);
}
