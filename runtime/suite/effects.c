/* Contracts about what a call does to the state, and about what it returns over time. */
#include "suite/world.h"

#include "core/own.h"
#include "subject/fixture.h"
#include "subject/sample.h"
#include "value/scalar.h"
#include "value/value.h"

#include <string.h>
#include <testkit/poll.h>

enum { STEPS = 300, OTHER_READS = 8, TRIES = 40 };

void tk_check_idempotent(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    bool taken = false;
    for (tk_key_choice choice = TK_HELD_KEY; choice <= TK_NEW_KEY; choice++) {
        tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
        if (tk_key_is_allowed(world, method, choice)) {
            tk_inputs inputs = tk_world_inputs(world, method, choice);
            taken |= tk_world_takes(world, method, inputs);
            if (!world->instance->alive)
                TK_SKIP_CHECK(t, "'%s' frees the subject, so it cannot be called twice", method->name);
            const char *once = tk_world_require_state(world);
            tk_world_call(world, method, inputs);
            tk_expect_same(t, tk_world_state(world), once,
                           "the state after a second '%s' differs from that after the first", method->name);
        }
        tk_world_close(world);
    }
    if (!taken) tk_skip_as_refused(t, method);
}

/* Returns the outcome, which a second instance must give too. */
static const char *call_purely(tk_test *t, const tk_trial *trial, size_t other_reads) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_open(t, trial, TK_SEEDED);
    for (int i = 0; i < TK_SEEDED && !world->map_count; i++) tk_world_step(world, false);
    tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
    const char *before = tk_world_state(world),
               *first = tk_outcome_text(method, tk_world_call(world, method, inputs));
    tk_expect_same(t, tk_world_state(world), before, "'%s' changed the state", method->name);
    for (size_t i = 0; i <= other_reads; i++) {
        if (i) tk_world_step(world, true);
        if (i) tk_world_call(world, method, tk_world_inputs(world, method, TK_HELD_KEY));
        tk_expect_same(t, tk_outcome_text(method, tk_world_call(world, method, inputs)), first,
                       "'%s' gave another answer to the same call", method->name);
    }
    tk_world_close(world);
    return first;
}

static void check_purity(tk_test *t, const tk_trial *trial, size_t other_reads) {
    const char *first = call_purely(t, trial, other_reads);
    tk_expect_same(t, call_purely(t, trial, 0), first,
                   "'%s' gave another answer on a second instance with the same history",
                   trial->check->method->name);
}

void tk_check_pure(tk_test *t, const tk_trial *trial) { check_purity(t, trial, 0); }

void tk_check_cacheable(tk_test *t, const tk_trial *trial) { check_purity(t, trial, OTHER_READS); }

static void judge_order(tk_test *t, const tk_check *check, long double number, const long double *last) {
    if (last && !(number >= *last))
        TK_FAIL_CHECK(t, "'%s' went down from %.20Lg to %.20Lg", check->method->name, *last, number);
}

/* 0.1f is above 0.1. */
static bool is_bound(const tk_check *check, long double number, long double bound) {
    const tk_role *role = tk_callable_role(&check->method->call, "out");
    return role && role->type->kind == TK_KIND_FLOAT && role->type->size == sizeof(float) &&
           number == (float)bound;
}

static void judge_range(tk_test *t, const tk_check *check, long double number, const long double *last) {
    (void)last;
    const long double *bounds = check->terms->numbers;
    if (!(number >= bounds[0] && number <= bounds[1]) && !is_bound(check, number, bounds[0]) &&
        !is_bound(check, number, bounds[1]))
        TK_FAIL_CHECK(t, "'%s' gave %.20Lg, outside %.20Lg..%.20Lg", check->method->name, number, bounds[0],
                      bounds[1]);
}

/* Calls the method between the steps of a workload, and has each number judged against the one before. */
static void watch_numbers(tk_instance *instance, const tk_check *check,
                          void (*judge)(tk_test *, const tk_check *, long double, const long double *)) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), method->verb == TK_VERB_GET);
    tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
    long double number = 0, last = 0;
    size_t judged = 0;
    for (int step = 0; step < STEPS; step++) {
        if (judge != judge_order) inputs = tk_world_inputs(world, method, TK_HELD_KEY);
        tk_outcome outcome = tk_world_call(world, method, inputs);
        if (outcome.status == TK_STATUS_OK && tk_outcome_number(outcome, &number)) {
            judge(instance->t, check, number, judged++ ? &last : NULL);
            last = number;
        }
        tk_world_step(world, false);
    }
    if (judged < 2)
        TK_SKIP_CHECK(instance->t, "'%s' did not give a number twice in %d calls", method->name, STEPS);
}

void tk_check_monotonic(tk_instance *instance, const tk_check *check) {
    watch_numbers(instance, check, judge_order);
}

void tk_check_bounded(tk_instance *instance, const tk_check *check) {
    watch_numbers(instance, check, judge_range);
}

/* One call may set what is set already, or clear what is empty, so a workload runs between the tries. */
static bool changes(tk_test *t, const tk_trial *trial, const tk_method *witness, tk_key_choice choice,
                    size_t seeded, bool *succeeded) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_restart(t, trial, seeded);
    tk_instance_require(world->instance, witness);
    bool changed = false, repeats = method->verb == TK_VERB_OTHER
                                        ? tk_world_nature(world, method) != TK_NATURE_UNKNOWN
                                        : tk_method_can_fail(method);
    size_t opening = t->journal.length;
    int tries = !tk_key_is_allowed(world, method, choice) ? 0 : repeats ? TRIES : 1;
    for (int i = 0; i < tries && !changed; i++) {
        if (i > 1) tk_text_truncate(&t->journal, opening);
        if (i > 1) tk_text_format(&t->journal, "    /* %d tries, with other calls between */\n", i);
        if (i) tk_world_step(world, false);
        tk_inputs inputs = tk_world_inputs(world, method, choice),
                  asked = tk_world_link(world, method, inputs, NULL, witness);
        const char *before = tk_outcome_text(witness, tk_world_call(world, witness, asked));
        *succeeded |= tk_world_call(world, method, inputs).status == TK_STATUS_OK;
        if (!world->instance->alive)
            TK_SKIP_CHECK(t, "'%s' frees the subject, so '%s' cannot follow", method->name, witness->name);
        changed = strcmp(before, tk_outcome_text(witness, tk_world_call(world, witness, asked))) != 0;
    }
    tk_world_close(world);
    return changed;
}

void tk_check_sideeffect(tk_test *t, const tk_trial *trial) {
    const tk_check *check = trial->check;
    tk_key_choice usual = tk_usual_key(check->method), other = usual == TK_NEW_KEY ? TK_HELD_KEY : TK_NEW_KEY;
    for (size_t i = 0; i < check->terms->count; i++) {
        const tk_method *witness = check->terms->methods[i];
        bool succeeded = false;
        if (changes(t, trial, witness, usual, TK_SEEDED, &succeeded) ||
            changes(t, trial, witness, other, TK_SEEDED, &succeeded) ||
            changes(t, trial, witness, usual, 1, &succeeded))
            continue;
        if (!succeeded) tk_skip_as_refused(t, check->method);
        tk_test_hint(t, "if it needs contents to work on, give them in a 'seed' hook");
        TK_FAIL_CHECK(t, "'%s' gives the same before and after '%s'", witness->name, check->method->name);
    }
}

static bool is_text(const tk_type *type) {
    return type->kind == TK_KIND_STRING || type->kind == TK_KIND_BYTES;
}

static tk_bytes text_of(const tk_type *type, const void *value) {
    if (type->kind == TK_KIND_BYTES) return *(const tk_bytes *)value;
    char *string = *(char *const *)value;
    return (tk_bytes){.ptr = string, .len = string ? strlen(string) : 0};
}

/* A string that is read into a buffer may come with its terminator. */
static bool shows(const tk_type *type, const void *output, const tk_type *input_type, const void *input) {
    if (type == input_type) return tk_value_equal(type, output, input);
    tk_bytes got = text_of(type, output), wanted = text_of(input_type, input);
    if (got.len == wanted.len + 1 && !((const char *)got.ptr)[wanted.len]) got.len--;
    return got.len == wanted.len && (!got.len || memcmp(got.ptr, wanted.ptr, got.len) == 0);
}

/* The number, from 1, of the last input of the type among the writer's first roles; 0 if there is none.
 * Where the writer takes one text and no more, a string and bytes count as one type. */
static size_t last_input(const tk_method *writer, size_t count, const tk_type *type) {
    const tk_role *roles = writer->call.roles;
    for (size_t i = count; i; i--)
        if (roles[i - 1].passing == TK_PASS_INPUT && roles[i - 1].type == type) return i;
    return count == 1 && roles->passing == TK_PASS_INPUT && is_text(roles->type) && is_text(type) &&
           writer->call.role_count == 1;
}

/* Each output is held against the last input of its type that a later output has not claimed. Returns how
 * many were, or -1 at one that differs. */
static int compare_outputs(const tk_method *writer, tk_inputs inputs, const tk_method *reader,
                           tk_outcome read) {
    int compared = 0;
    size_t limit = writer->call.role_count;
    for (size_t i = reader->call.role_count; i-- > 0;) {
        const tk_role *output = &reader->call.roles[i];
        size_t j = output->passing == TK_PASS_INPUT ? 0 : last_input(writer, limit, output->type);
        if (!j) continue;
        limit = j - 1;
        if (!read.outputs[i] ||
            !shows(output->type, read.outputs[i], writer->call.roles[limit].type, inputs.all[limit]))
            return -1;
        compared++;
    }
    return compared;
}

static bool is_visible(tk_world *world, const tk_method *writer, tk_inputs inputs, const tk_method *reader,
                       tk_outcome *read) {
    *read = tk_world_call(world, reader, tk_world_link(world, writer, inputs, NULL, reader));
    return read->status == TK_STATUS_OK && compare_outputs(writer, inputs, reader, *read) >= 0;
}

void tk_check_visible(tk_instance *instance, const tk_check *check) {
    const tk_method *writer = check->method, *reader = check->partner;
    tk_world *world = tk_world_of(instance, writer);
    tk_instance_require(instance, reader);
    const void *key = NULL;
    bool is_keyed = reader->call.role_count && reader->call.roles[0].passing == TK_PASS_INPUT &&
                    writer->call.role_count > 1;
    for (int i = 0; i < TK_SEEDED; i++) {
        tk_inputs inputs = tk_world_inputs(world, writer, TK_NEW_KEY);
        if (is_keyed && i % 2)
            ((const void **)inputs.all)[0] = key; /* every output must be that of the later write */
        if (is_keyed) key = inputs.all[0];
        tk_outcome read, wrote = tk_world_call(world, writer, inputs);
        if (wrote.status != TK_STATUS_OK && i) return;
        if (wrote.status != TK_STATUS_OK)
            TK_FAIL_CHECK(instance->t, "'%s' gave %s, want ok", writer->name, tk_outcome_text(writer, wrote));
        if (instance->settles) tk_instance_advance(instance, instance->source.interface->settles_in);
        if (!is_visible(world, writer, inputs, reader, &read))
            TK_FAIL_CHECK(instance->t, "'%s' does not show what '%s' wrote: it gave %s", reader->name,
                          writer->name, tk_outcome_text(reader, read));
        if (read.type && !compare_outputs(writer, inputs, reader, read))
            TK_SKIP_CHECK(instance->t, "no input of '%s' has the type of what '%s' gives", writer->name,
                          reader->name);
    }
}

typedef struct {
    tk_world *world;
    const tk_method *writer, *reader;
    tk_inputs inputs;
    tk_outcome read;
    size_t journal_length;
} watch;

static bool has_appeared(void *context) {
    TK_RUNTIME_SCOPE;
    watch *now = context;
    tk_text_truncate(&now->world->t->journal, now->journal_length);
    return is_visible(now->world, now->writer, now->inputs, now->reader, &now->read);
}

void tk_check_eventually(tk_instance *instance, const tk_check *check) {
    tk_time limit = (tk_time)check->terms->numbers[0];
    watch now = {tk_world_of(instance, check->terms->methods[0]), check->terms->methods[0], check->partner,
                 .journal_length = 0};
    tk_instance_require(instance, now.reader);
    instance->settles = false;
    now.inputs = tk_world_inputs(now.world, now.writer, TK_NEW_KEY);
    tk_outcome wrote = tk_world_call(now.world, now.writer, now.inputs);
    if (wrote.status != TK_STATUS_OK)
        TK_FAIL_CHECK(instance->t, "'%s' gave %s, want ok", now.writer->name,
                      tk_outcome_text(now.writer, wrote));
    tk_instance_advance(instance, limit);
    now.journal_length = instance->t->journal.length;
    /* A subject that no hook tells the time has its own clock. It gets a second more, for a busy machine. */
    bool is_virtual = tk_fixture_hook(instance->source.interface, "advance");
    if (!is_virtual && limit > TK_SECONDS(30) && !has_appeared(&now)) TK_REQUIRE_HOOKS(instance, "advance");
    if (!has_appeared(&now) &&
        (is_virtual || !tk_poll(instance->t, limit + TK_SECONDS(1), has_appeared, &now)))
        TK_FAIL_CHECK(instance->t, "'%s' still gives %s after %g seconds", now.reader->name,
                      tk_outcome_text(now.reader, now.read), (double)limit / 1e9);
}

static const tk_role *partition_role(const tk_method *method) {
    for (size_t i = 0; i < method->call.role_count; i++)
        if (method->call.roles[i].partitions) return &method->call.roles[i];
    return NULL;
}

/* A key like the entry's, but for the field. */
static const void *key_elsewhere(tk_map *map, const tk_entry *entry, const char *name) {
    const tk_type *type = map->key_role->type;
    const tk_entry *donor = tk_map_plain_entry(map);
    const tk_field *field = type->fields;
    while (*name && strcmp(field->name, name) != 0) field++;
    if (!donor) return NULL;
    map->count--;
    if (!*name) return donor->key;
    char *key = memcpy(tk_value_new(type, &map->instance->arena), entry->key, type->size);
    memcpy(key + field->offset, (const char *)donor->key + field->offset, field->type->size);
    return key;
}

void tk_check_partition(tk_instance *instance, const tk_check *check) {
    tk_map *here = tk_map_for_check(instance, check), *there = tk_map_for_check(instance, check);
    tk_entry *entry = tk_map_fill(here, 1), *twin = NULL;
    const tk_role *role = partition_role(here->writer);
    const void *first = instance->partition, *second = first;
    for (int draw = 0; draw < STEPS && !twin; draw++) {
        const void *key = role ? entry->key : key_elsewhere(here, entry, check->terms->words[0]);
        if (role) second = tk_sample_plain(instance, here->writer, role);
        bool differs = role ? !tk_value_equal(role->type, first, second)
                            : key && !tk_value_equal(here->key_role->type, key, entry->key);
        if (differs) twin = tk_map_unusual_entry(there, key);
    }
    if (!twin) TK_SKIP_CHECK(instance->t, "the domain leaves only one partition");
    if (!twin) return;
    twin->unusual = false;
    twin->value = entry->value;
    instance->partition = second;
    tk_map_expect(there, twin, "though it was written in another partition");
    tk_map_write(there, twin, tk_map_value_for(there, twin, NULL));
    if (there->deleter && check->method == there->deleter) tk_map_delete(there, twin);
    instance->partition = first;
    tk_map_expect(here, entry, "after a write in another partition");
    if (!tk_fixture_hook(instance->source.interface, "break") || !role) return;
    tk_hook broken = {.method = check->method->name, .argument = (void *)second};
    tk_instance_hook(instance, "break", &broken);
    if (broken.done) tk_map_expect(here, entry, "while another partition was broken");
    tk_instance_hook(instance, "heal", NULL);
}

void tk_check_invariant(tk_instance *instance, const tk_check *check) {
    const tk_assertion *assertion = check->terms->assertion;
    if (!assertion->function) TK_REQUIRE_HOOKS(instance, assertion->name);
    tk_world *world = tk_world_of(instance, check->method);
    tk_instance_assert(instance, assertion, (tk_inputs){0}, NULL);
    tk_world_seed(world, TK_SEEDED);
    for (int step = 0; step < STEPS; step++) tk_world_step(world, false);
    if (check->method)
        tk_world_call(world, check->method,
                      tk_world_inputs(world, check->method, tk_usual_key(check->method)));
}

/* `cross` and `each` */
void tk_check_function(tk_instance *instance, const tk_check *check) {
    const tk_terms *terms = check->terms;
    const tk_method *function = terms->assertion->function;
    if (!function) TK_REQUIRE_HOOKS(instance, terms->assertion->name);
    for (size_t i = 0; terms->methods && i < terms->count; i++)
        tk_instance_require(instance, terms->methods[i]);
    tk_instance_hook(instance, "seed", NULL);
    tk_hook hook = {.method = check->method ? check->method->name : NULL};
    tk_inputs inputs = {0};
    if (terms->words) hook.name = terms->words[0], hook.value = (long long)terms->numbers[0];
    if (terms->words && function) {
        const void **all = tk_arena_alloc(&instance->arena, function->call.role_count * sizeof(void *), 0);
        const tk_role *role = tk_callable_role(&function->call, "in");
        void *value = tk_value_new(role->type, &instance->arena);
        tk_integer_store(role->type, (tk_wide)hook.value, value);
        all[role - function->call.roles] = value;
        inputs.all = all;
    }
    tk_instance_assert(instance, terms->assertion, inputs, &hook);
}
