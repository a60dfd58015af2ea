/* Contracts about limits: of time, and of what is a valid input. */
#include "suite/world.h"

#include "subject/fixture.h"
#include "value/scalar.h"
#include "value/value.h"

#include <string.h>

enum { MEASUREMENTS = 3, MOST_OUTSIDERS = 8, LONGEST_OUTSIDER = 1 << 20 };

/* On the real clock or the virtual one, whichever moved more. */
static tk_time measure(tk_test *t, const tk_trial *trial, bool stalled) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
    tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
    if (stalled)
        tk_instance_hook(
            world->instance, "stall",
            &(tk_hook){.method = method->name, .duration = (tk_time)trial->check->terms->numbers[0] * 10});
    world->instance->settles = false;
    tk_time real = tk_monotonic_now(), virtual = tk_clock_now(t);
    tk_world_call(world, method, inputs);
    real = tk_monotonic_now() - real;
    virtual = tk_clock_now(t) - virtual;
    if (stalled) tk_instance_hook(world->instance, "heal", &(tk_hook){.method = method->name});
    tk_world_close(world);
    return real > virtual ? real : virtual;
}

void tk_check_timeout(tk_test *t, const tk_trial *trial) {
    tk_time limit = (tk_time)trial->check->terms->numbers[0];
    for (int stalled = 0; stalled < 2; stalled++) {
        if (stalled) tk_require_hooks(t, trial->source.interface, (const char *const[]){"stall", NULL});
        /* A busy machine makes one call slow, but seldom all. A call that gives up at the limit ends just
         * after. */
        tk_time taken = INT64_MAX, allowed = stalled ? limit + limit / 10 : limit;
        for (int i = 0; i < MEASUREMENTS && taken > allowed; i++) taken = measure(t, trial, stalled);
        if (taken > allowed)
            TK_FAIL_CHECK(t, "'%s' took %g seconds%s, and may take %g", trial->check->method->name,
                          (double)taken / 1e9, stalled ? " while its dependency stalled" : "",
                          (double)limit / 1e9);
    }
}

/* Values of one type just outside a domain. */
typedef struct {
    const tk_type *type;
    tk_arena *arena;
    const void *values[MOST_OUTSIDERS];
    size_t count;
} outsiders;

static void *add_outsider(outsiders *all) {
    return (void *)(all->values[all->count++] = tk_value_new(all->type, all->arena));
}

static void add_number(outsiders *all, const void *bound, int step) {
    const tk_type *type = all->type;
    if (type->kind == TK_KIND_FLOAT) {
        long double edge = tk_float_load(type, bound);
        tk_float_store(type, edge + step * ((edge < 0 ? -edge : edge) / 1024 + 1.0L / 1024),
                       add_outsider(all));
        return;
    }
    tk_wide edge = tk_integer_load(type, bound);
    void *value = add_outsider(all);
    tk_integer_store(type, edge + (tk_wide)step, value);
    if (tk_wide_less(type, tk_integer_load(type, value), edge) != (step < 0))
        all->count--; /* it wrapped round */
}

static void add_text(outsiders *all, size_t length, char last) {
    if (length > LONGEST_OUTSIDER || (all->type->kind == TK_KIND_TEXT && length >= all->type->size)) return;
    char *text = memset(tk_arena_alloc(all->arena, length + 1, 0), 'q', length);
    if (length) text[length - 1] = last;
    void *value = add_outsider(all);
    if (all->type->kind == TK_KIND_TEXT) memcpy(value, text, length);
    if (all->type->kind == TK_KIND_STRING) tk_pointer_store(text, value);
    if (all->type->kind == TK_KIND_BYTES) *(tk_bytes *)value = (tk_bytes){text, length, 0};
}

static void drop_listed(outsiders *all, const tk_domain *domain) {
    for (size_t i = 0; i < domain->oneof_count && all->count; i++)
        if (tk_value_equal(all->type, all->values[all->count - 1],
                           (const char *)domain->oneof + i * all->type->size))
            all->count--;
}

static void find_outsiders(outsiders *all, const tk_domain *domain) {
    tk_kind kind = all->type->kind;
    size_t usual = domain->has_length && domain->min_length ? domain->min_length : 1;
    if (kind >= TK_KIND_STRING && kind <= TK_KIND_BYTES) {
        if (domain->has_length && domain->min_length) add_text(all, domain->min_length - 1, 'q');
        if (domain->has_length && domain->max_length < SIZE_MAX) add_text(all, domain->max_length + 1, 'q');
        if (domain->ascii || domain->utf8) add_text(all, usual, '\xff');
        if (domain->align > 1) add_text(all, domain->align + 1, 'q');
        if (domain->oneof_count) add_text(all, usual + 2, '7');
    } else if (kind <= TK_KIND_ENUM) {
        if (domain->min) add_number(all, domain->min, -1);
        if (domain->max) add_number(all, domain->max, 1);
        if (domain->align > 1 && kind != TK_KIND_FLOAT)
            tk_integer_store(all->type, domain->align + 1, add_outsider(all));
        for (size_t i = 0; i < domain->oneof_count && all->count < MOST_OUTSIDERS; i++) {
            add_number(all, (const char *)domain->oneof + i * all->type->size, 1);
            drop_listed(all, domain);
        }
    }
}

/* `path` is a role, and then its fields. Returns the offset of what it names. */
static size_t follow(const char *path, const tk_type **type, const tk_domain **domain) {
    size_t offset = 0;
    while ((path = strchr(path, '.'))) {
        size_t length = strcspn(++path, ".");
        const tk_field *field = (*type)->fields;
        const tk_domain *inner = (*domain)->fields;
        while (strncmp(field->name, path, length) != 0 || field->name[length]) field++;
        while (strcmp(inner->field, field->name) != 0) inner++;
        offset += field->offset;
        *type = field->type;
        *domain = inner;
    }
    return offset;
}

static void offer_outsiders(tk_world *world, const tk_method *method, size_t index, const char *path) {
    const tk_role *role = &method->call.roles[index];
    const tk_domain *domain = role->domain;
    outsiders all = {role->type, &world->instance->arena, .count = 0};
    size_t offset = follow(path, &all.type, &domain);
    find_outsiders(&all, domain);
    if (!all.count) TK_SKIP_CHECK(world->t, "the domain of %s leaves no value of its type outside", path);
    for (size_t i = 0; i < all.count; i++) {
        tk_inputs inputs = tk_world_inputs(world, method, tk_usual_key(method));
        char *value = memcpy(tk_value_new(role->type, all.arena), inputs.all[index], role->type->size);
        memcpy(value + offset, all.values[i], all.type->size);
        ((const void **)inputs.all)[index] = value;
        const char *before = tk_world_state(world);
        tk_outcome outcome = tk_instance_call(world->instance, method, (tk_inputs){.all = inputs.all});
        if (!tk_map_is_class(method, outcome.status, TK_STATUS_INVALID))
            TK_FAIL_CHECK(world->t, "'%s' gave %s with %s outside its domain, want invalid", method->name,
                          tk_outcome_text(method, outcome), path);
        tk_expect_same(world->t, tk_world_state(world), before,
                       "'%s' refused a value of %s, and yet changed the state", method->name, path);
    }
}

void tk_check_validates(tk_instance *instance, const tk_check *check) {
    tk_world *world = tk_world_seed(tk_world_of(instance, check->method), TK_SEEDED);
    for (size_t i = 0; i < check->terms->count; i++)
        offer_outsiders(world, check->method, (size_t)check->terms->numbers[i], check->terms->words[i]);
    const tk_method *method = check->method;
    tk_outcome valid = tk_world_call(world, method, tk_world_inputs(world, method, tk_usual_key(method)));
    if (tk_map_is_class(method, valid.status, TK_STATUS_INVALID)) tk_skip_as_refused(instance->t, method);
}
