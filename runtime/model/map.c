/* Holds a subject to a map's reads, writes and transactions. */
#include "model/map.h"

#include "suite/map.h"
#include "value/value.h"

#include <string.h>

enum { SAFE_ENTRIES = 56 };

static void begin(tk_map_reference *map) {
    tk_machine *machine = map->reference.machine;
    tk_outcome outcome = tk_machine_call(machine, map->opener, (tk_inputs){0});
    if (outcome.status != TK_STATUS_OK && outcome.status != TK_STATUS_NOMEM)
        tk_machine_diverge(machine, map->opener, outcome, "ok, with no transaction open");
    map->in_transaction = outcome.status == TK_STATUS_OK;
    map->transaction = outcome.handle;
    if (map->in_transaction) tk_entries_begin(&map->entries);
}

/* A commit may fail, as when the disk is full. Whether the transaction is then open, nothing says. */
static void end(tk_map_reference *map, const tk_method *method) {
    tk_machine *machine = map->reference.machine;
    if (!map->in_transaction) return;
    map->in_transaction = false;
    tk_outcome outcome = tk_machine_call(machine, method, (tk_inputs){.handle = map->transaction});
    tk_entries_end(&map->entries, method->verb == TK_VERB_COMMIT);
    machine->is_over |= outcome.status != TK_STATUS_OK;
}

static void let_go(tk_reference *reference) {
    tk_map_reference *map = (tk_map_reference *)reference;
    end(map, map->aborter ? map->aborter : map->committer);
    if (!reference->machine->keeps_leftovers) return;
    for (const tk_slot *slot = map->entries.newest; slot; slot = slot->older)
        if (slot->belief.may_be_present) tk_map_call(map, map->remover, (tk_inputs){.key = slot->key});
    end(map, map->committer ? map->committer : map->aborter);
}

tk_outcome tk_map_call(tk_map_reference *map, const tk_method *method, tk_inputs inputs) {
    tk_machine *machine = map->reference.machine;
    if (method->in_transaction && !map->in_transaction) {
        size_t doomed = machine->doomed;
        machine->doomed = 0;
        begin(map);
        machine->doomed = doomed;
    }
    if (method->in_transaction && !inputs.handle && method->shares_handle) inputs.handle = map->transaction;
    return tk_machine_call(machine, method, inputs);
}

bool tk_map_confirm(tk_map_reference *map, tk_slot *slot, const void *value) {
    tk_belief belief = slot->belief;
    const tk_type *type = map->value_role ? map->value_role->type : NULL;
    if (!belief.may_be_present) return false;
    if (value && type) {
        if (!belief.is_any_value && !tk_value_equal(type, value, belief.value) &&
            !(belief.other && tk_value_equal(type, value, belief.other)))
            return false;
        if (belief.other || belief.is_any_value) {
            /* What a visitor is shown lasts only as long as the visit. */
            tk_arena *arena = &map->reference.machine->stream->arena;
            void *kept = tk_value_new(type, arena);
            tk_value_copy(type, NULL, value, kept, arena);
            belief = (tk_belief){.may_be_present = true, .value = kept};
        }
    }
    belief.may_be_absent = false;
    /* A cache may evict as it reads. */
    if (!map->reference.machine->interface->evicts) belief.era = map->entries.era;
    if (belief.value != slot->belief.value || !tk_entries_is_sure(&map->entries, slot))
        tk_entries_believe(&map->entries, slot, belief);
    return true;
}

void tk_map_confirm_absent(tk_map_reference *map, tk_slot *slot) {
    if (slot->belief.may_be_present)
        tk_entries_believe(&map->entries, slot, (tk_belief){.may_be_absent = true});
}

const char *tk_map_wanted(tk_map_reference *map, const tk_slot *slot) {
    tk_machine *machine = map->reference.machine;
    if (!slot->belief.may_be_present) return "miss";
    return map->value_role ? tk_machine_show(machine, map->value_role->type, slot->belief.value) : "ok";
}

/* Fails the case, where the call has not given what the slot holds. */
static _Noreturn void diverge_from(tk_map_reference *map, const tk_method *method, tk_outcome outcome,
                                   const tk_slot *slot) {
    tk_belief belief = slot->belief;
    bool gives_value = method->verb == TK_VERB_GET && map->value_role;
    if (method->verb == TK_VERB_HAS && method->call.status_inherited &&
        (outcome.status == TK_STATUS_OK ? outcome.result == 0 : outcome.result == 1))
        tk_test_hint(map->reference.machine->t,
                     "'%s' has the interface's 'status'; if it returns 1 and 0, give it 'status ok=1 miss=0'",
                     method->name);
    if (!belief.may_be_present && !map->has_written)
        tk_test_hint(map->reference.machine->t, "nothing was written yet, and a subject must start empty");
    if (!belief.may_be_present)
        tk_transcript_expect((tk_wanted){.status = TK_STATUS_MISS});
    else if (!belief.other && !belief.is_any_value)
        tk_transcript_expect((tk_wanted){TK_STATUS_OK, gives_value ? belief.value : NULL,
                                         .may_miss = !tk_entries_is_sure(&map->entries, slot)});
    tk_machine_diverge(map->reference.machine, method, outcome, "%s",
                       gives_value || !belief.may_be_present ? tk_map_wanted(map, slot) : "ok");
}

static bool is_text_key(const tk_map_reference *map) {
    return map->key_field && map->key_field->type->kind == TK_KIND_TEXT &&
           map->key_role->type->kind == TK_KIND_STRING;
}

static tk_slot *draw_slot(tk_map_reference *map) {
    void *key = tk_machine_draw(map->reference.machine, map->writer, map->key_role, TK_POOL_KEYS);
    if (is_text_key(map) && strlen(*(char **)key) >= map->key_field->type->size) return NULL;
    return tk_entries_slot(&map->entries, key, true);
}

static const void *draw_value(tk_map_reference *map, const tk_method *method, const tk_slot *slot) {
    const tk_role *role = tk_callable_role(&method->call, "val");
    char *value = role ? tk_machine_draw(map->reference.machine, method, role, TK_POOL_VALUES) : NULL;
    if (value && is_text_key(map))
        strncpy(value + map->key_field->offset, *(char *const *)slot->key, map->key_field->type->size);
    else if (value && map->key_field)
        memcpy(value + map->key_field->offset, slot->key, map->key_field->type->size);
    return value;
}

/* Any write may be refused. Unless something says that a failure has no effect, the key may then hold the old
 * value, the new one or none, until a read tells. A transaction may be beyond use. */
static void doubt_write(tk_map_reference *map, const tk_method *method, tk_slot *slot, const void *value,
                        tk_status status) {
    tk_machine *machine = map->reference.machine;
    tk_belief belief = slot->belief;
    bool may_have_replaced = method->verb == TK_VERB_PUT && belief.may_be_present &&
                             (status == TK_STATUS_EXISTS || method->call.status_assumed);
    bool is_clean =
        status == TK_STATUS_FULL || status == TK_STATUS_INVALID || tk_machine_law(machine, method, "atomic");
    if (machine->interface->evicts) tk_entries_doubt(&map->entries);
    if (may_have_replaced || !is_clean) {
        belief.may_be_absent |= !may_have_replaced;
        if (method->verb != TK_VERB_DEL) {
            belief.is_any_value |= belief.other != NULL;
            *(belief.may_be_present ? &belief.other : &belief.value) = value;
            belief.may_be_present = true;
        }
        tk_entries_believe(&map->entries, slot, belief);
    }
    if (!may_have_replaced && map->aborter) end(map, map->aborter);
    machine->is_over |= !may_have_replaced && map->in_transaction;
}

static void write_key(tk_map_reference *map, const tk_method *method, tk_slot *slot) {
    tk_machine *machine = map->reference.machine;
    const void *value = draw_value(map, method, slot);
    bool adds = method->verb == TK_VERB_ADD, is_sure = tk_entries_is_sure(&map->entries, slot);
    if (!is_sure && !machine->interface->evicts &&
        !tk_machine_has_room(machine, method, map->entries.most, SAFE_ENTRIES))
        return;
    /* An add that cannot say which it did is only given what it must add. */
    if (adds && map->value_role && slot->belief.may_be_present && !tk_method_can_fail(method)) return;
    tk_outcome outcome = tk_map_call(map, method, (tk_inputs){.key = slot->key, .value = value});
    map->has_written = true;
    bool is_written = outcome.status == TK_STATUS_OK;
    if (outcome.status == TK_STATUS_EXISTS && !slot->belief.may_be_present && slot->is_valid)
        tk_machine_diverge(machine, method, outcome, "ok, since the key is absent");
    /* Adding to a set twice is harmless, so only a declared `exists` must be reported. */
    if (adds && is_sure && is_written &&
        (map->value_role || tk_callable_gives(&method->call, TK_STATUS_EXISTS))) {
        tk_transcript_expect((tk_wanted){.status = TK_STATUS_EXISTS});
        tk_machine_diverge(machine, method, outcome, "exists");
    }
    if (adds && is_sure && outcome.status != TK_STATUS_NOMEM &&
        (is_written || tk_map_is_class(method, outcome.status, TK_STATUS_EXISTS)))
        return;
    if (adds && outcome.status == TK_STATUS_EXISTS) return;
    size_t needed = map->entries.most + !slot->belief.may_be_present;
    if (outcome.status == TK_STATUS_FULL || !slot->belief.may_be_present)
        tk_machine_expect_room(machine, method, outcome, needed);
    if (!is_written) {
        doubt_write(map, method, slot, value, outcome.status);
        return;
    }
    slot->is_valid = true;
    if (machine->interface->evicts && needed > machine->trial->suite->room) tk_entries_doubt(&map->entries);
    tk_entries_believe(&map->entries, slot,
                       (tk_belief){false, true, .value = value, .era = map->entries.era});
}

/* A key that the subject has never accepted may be one that it refuses to look for. */
static void expect_miss(tk_map_reference *map, const tk_method *method, tk_slot *slot, tk_outcome outcome) {
    tk_machine *machine = map->reference.machine;
    bool misses = tk_map_is_class(method, outcome.status, TK_STATUS_MISS);
    if (tk_entries_is_sure(&map->entries, slot)) {
        if (misses && map->entries.most > 2)
            tk_test_hint(machine->t, "a map that may evict entries is 'model=cache'");
        diverge_from(map, method, outcome, slot);
    }
    if (!misses && slot->is_valid) tk_machine_diverge(machine, method, outcome, "miss");
    if (misses) tk_map_confirm_absent(map, slot);
}

static void read_key(tk_map_reference *map, const tk_method *method, tk_slot *slot) {
    if (!tk_method_can_fail(method) && !tk_entries_is_sure(&map->entries, slot)) return;
    tk_outcome outcome = tk_map_call(map, method, (tk_inputs){.key = slot->key});
    bool gives_value = method->verb == TK_VERB_GET && map->value_role;
    /* Where the value is the result, a stored 0 or -1 may be what `status` calls a miss. */
    if (gives_value && outcome.status != TK_STATUS_OK && slot->belief.may_be_present && outcome.type &&
        outcome.type->kind <= TK_KIND_ENUM && strncmp(method->call.text, "$out", 4) == 0 &&
        (!tk_entries_is_sure(&map->entries, slot) || slot->belief.other || slot->belief.is_any_value ||
         tk_may_be_sentinel(outcome.type, slot->belief.value)))
        return;
    if (outcome.status == TK_STATUS_NOMEM) return;
    if (outcome.status != TK_STATUS_OK)
        expect_miss(map, method, slot, outcome);
    else if ((gives_value && !outcome.value) ||
             !tk_map_confirm(map, slot, gives_value ? outcome.value : NULL))
        diverge_from(map, method, outcome, slot);
}

static void delete_key(tk_map_reference *map, const tk_method *method, tk_slot *slot) {
    tk_machine *machine = map->reference.machine;
    if (!tk_method_can_fail(method) && !method->absent_ok && !tk_entries_is_sure(&map->entries, slot)) return;
    tk_outcome outcome = tk_map_call(map, method, (tk_inputs){.key = slot->key});
    /* A log may need room even to delete. */
    if (outcome.status == TK_STATUS_NOMEM || outcome.status == TK_STATUS_FULL)
        doubt_write(map, method, slot, NULL, outcome.status);
    else if (outcome.status != TK_STATUS_OK && method->absent_ok && slot->is_valid)
        tk_machine_diverge(machine, method, outcome, "ok");
    else if (outcome.status != TK_STATUS_OK)
        expect_miss(map, method, slot, outcome);
    else if (!slot->belief.may_be_present && !method->absent_ok)
        diverge_from(map, method, outcome, slot);
    else
        tk_map_confirm_absent(map, slot);
}

static void count(tk_map_reference *map, const tk_method *method) {
    const tk_entries *entries = &map->entries;
    tk_outcome outcome = tk_map_call(map, method, (tk_inputs){0});
    size_t counted = 0;
    if (outcome.status == TK_STATUS_NOMEM) return;
    if (!outcome.value || !tk_value_to_size(outcome.type, outcome.value, &counted) ||
        counted < entries->least || counted > entries->most) {
        tk_transcript_expect((tk_wanted){TK_STATUS_OK, .is_count = true, entries->least, entries->most});
        tk_machine_diverge(map->reference.machine, method, outcome, "%s%zu",
                           entries->least == entries->most ? ""
                           : counted < entries->least      ? "at least "
                                                           : "at most ",
                           counted < entries->least ? entries->least : entries->most);
    }
}

static void clear(tk_map_reference *map, const tk_method *method) {
    tk_outcome outcome = tk_map_call(map, method, (tk_inputs){0});
    if (outcome.status != TK_STATUS_OK) tk_entries_doubt(&map->entries);
    for (tk_slot *slot = map->entries.newest; slot && map->entries.most && outcome.status == TK_STATUS_OK;
         slot = slot->older)
        tk_map_confirm_absent(map, slot);
}

static void step(tk_reference *reference, const tk_method *method) {
    tk_map_reference *map = (tk_map_reference *)reference;
    tk_slot *slot = method->verb <= TK_VERB_DEL ? draw_slot(map) : NULL;
    if (method->verb <= TK_VERB_DEL && !slot) return;
    switch (method->verb) {
    case TK_VERB_PUT:
    case TK_VERB_ADD: write_key(map, method, slot); break;
    case TK_VERB_GET:
    case TK_VERB_HAS: read_key(map, method, slot); break;
    case TK_VERB_DEL: delete_key(map, method, slot); break;
    case TK_VERB_COUNT: count(map, method); break;
    case TK_VERB_CLEAR: clear(map, method); break;
    case TK_VERB_BEGIN: map->in_transaction ? (void)0 : begin(map); break;
    case TK_VERB_COMMIT:
    case TK_VERB_ABORT: end(map, method); break;
    default: tk_map_walk(map, method);
    }
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    const tk_map_reference *map = (const tk_map_reference *)reference;
    if (method->group != map->writer->group) return -1;
    if (method->in_transaction && !map->opener) return 0;
    switch (method->verb) {
    case TK_VERB_PUT: return 40;
    case TK_VERB_ADD:
    case TK_VERB_GET:
    case TK_VERB_DEL: return 20;
    case TK_VERB_HAS: return 10;
    case TK_VERB_COUNT: return 5;
    case TK_VERB_CLEAR: return 1;
    case TK_VERB_EACH: return method->call.callback ? 3 : 0;
    case TK_VERB_FIRST:
    case TK_VERB_SEEK:
        return map->next && tk_method_can_fail(map->next) && tk_method_can_fail(method) ? 5 : 0;
    case TK_VERB_BEGIN:
    case TK_VERB_COMMIT:
    case TK_VERB_ABORT: return map->opener ? 6 : 0;
    default: return -1;
    }
}

static const tk_method *audit(tk_reference *reference, size_t index) {
    const tk_map_reference *map = (const tk_map_reference *)reference;
    tk_stream *stream = reference->machine->stream;
    const tk_pool *keys = &stream->pools[TK_POOL_KEYS];
    size_t count = map->reader ? keys->count : 0;
    if (index < count) stream->repeated = &keys->starts[index];
    return index < count ? map->reader : index == count ? map->counter : NULL;
}

static void pass_time(tk_reference *reference) {
    tk_entries_doubt(&((tk_map_reference *)reference)->entries);
}

static void add_map(tk_machine *machine, const tk_method *writer) {
    const tk_map *view = tk_map_view(machine->instance, writer, NULL);
    if (!view->key_role) return;
    tk_map_reference *map = (tk_map_reference *)tk_machine_add(
        machine, sizeof *map,
        (tk_reference){NULL, weigh, step, audit, let_go, pass_time, .survives_reopening = true});
    unsigned group = writer->group;
    map->writer = writer;
    map->key_role = view->key_role;
    map->key_field = view->key_field;
    map->value_role = view->value_role;
    map->reader = tk_machine_find(machine, TK_VERB_GET, group);
    if (!map->reader) map->reader = tk_machine_find(machine, TK_VERB_HAS, group);
    map->remover = tk_machine_find(machine, TK_VERB_DEL, group);
    tk_machine_require_remover(machine, map->remover);
    map->counter = tk_machine_find(machine, TK_VERB_COUNT, group);
    map->next = tk_machine_find(machine, TK_VERB_NEXT, group);
    map->committer = tk_machine_find(machine, TK_VERB_COMMIT, group);
    map->aborter = tk_machine_find(machine, TK_VERB_ABORT, group);
    map->opener = map->committer || map->aborter ? tk_machine_find(machine, TK_VERB_BEGIN, group) : NULL;
    map->entries = (tk_entries){map->key_role->type, &machine->stream->arena, .buckets = NULL};
}

void tk_add_map_references(tk_machine *machine) {
    const tk_interface *interface = machine->interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        if (method->verb != TK_VERB_PUT && method->verb != TK_VERB_ADD) continue;
        const tk_method *put = tk_machine_find(machine, TK_VERB_PUT, method->group);
        if (method == (put ? put : tk_machine_find(machine, TK_VERB_ADD, method->group)))
            add_map(machine, method);
    }
}
