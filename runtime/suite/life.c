/* The steps in a subject's life that the lifecycle checks share. */
#include "suite/lifecycle.h"

#include "interpose/heap.h"
#include "subject/fixture.h"

#include <string.h>

enum { STEPS = 16 };

tk_source tk_life_home(tk_test *t, const tk_trial *trial) {
    tk_source source = trial->source;
    source.directory = tk_tmpdir(t);
    return source;
}

bool tk_life_try(tk_test *t, tk_source source, tk_instance **instance) {
    source.may_fail = source.unstarted = true;
    *instance = tk_instance_open(t, source);
    return (*instance)->alive && !tk_instance_start(*instance);
}

tk_world *tk_life_begin(tk_test *t, tk_source source, const char *when) {
    tk_instance *instance = NULL;
    if (!tk_life_try(t, source, &instance))
        TK_FAIL_CHECK(t, "the subject could not be %s %s", instance->alive ? "started" : "constructed", when);
    return tk_world_of(instance, NULL);
}

tk_world *tk_life_fresh(tk_test *t, const tk_trial *trial) {
    return tk_life_begin(t, tk_life_home(t, trial), "in an empty directory");
}

void tk_life_end(tk_instance *instance) {
    const tk_method *destructor = tk_interface_destructor(instance->source.interface);
    tk_instance_stop(instance);
    if (instance->alive && tk_instance_offers(instance, destructor))
        tk_instance_call(instance, destructor, (tk_inputs){0});
}

void tk_life_work(tk_world *world) {
    tk_world_seed(world, TK_SEEDED);
    for (int i = 0; i < STEPS; i++) tk_world_step(world, false);
}

static bool may_stand_alone(const tk_method *method) {
    return method->call.thunk && !method->never_alone && !method->in_pair && !method->phase &&
           !method->call.callback && method->nature != TK_NATURE_BATCHES && method->verb != TK_VERB_FREE &&
           method->verb != TK_VERB_FIRST && method->verb != TK_VERB_NEXT;
}

static void stop_watching(void *unused) {
    (void)unused;
    tk_heap_unwatch();
}

void tk_life_tour(tk_test *t, const tk_trial *trial, tk_visit *visit) {
    const tk_interface *interface = trial->source.interface;
    /* The ledger shows when a method that is not marked `op free` has freed the subject. */
    if (tk_heap_watch()) tk_defer(t, stop_watching, NULL);
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        if (!may_stand_alone(method) || tk_source_exemption(trial->source, method).smoke) continue;
        tk_world *world = tk_life_fresh(t, trial);
        if (tk_instance_offers(world->instance, method)) {
            tk_world_seed(world, 1);
            tk_outcome outcome =
                tk_world_call(world, method, tk_world_inputs(world, method, tk_usual_key(method)));
            if (visit) visit(world->instance, method, outcome);
        }
        tk_world_close(world);
    }
}

void tk_life_acknowledge(tk_instance *instance) {
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        if (!method->flushes || !tk_instance_offers(instance, method)) continue;
        tk_outcome outcome = tk_instance_call(instance, method, (tk_inputs){0});
        if (outcome.status != TK_STATUS_OK)
            TK_FAIL_CHECK(instance->t, "'%s' gave %s, want ok", method->name,
                          tk_outcome_text(method, outcome));
    }
}

bool tk_life_hook(tk_test *t, tk_source source, const char *name, tk_hook *hook) {
    tk_instance none = {.t = t,
                        .source = source,
                        .self = tk_alloc(t, source.interface->self_size),
                        .tmpdir = source.directory};
    return tk_instance_hook(&none, name, hook);
}

const char *tk_life_lines(tk_instance *instance, const char *hook) {
    static tk_text seen; /* static, so that a hook that fails does not leak it */
    tk_text copy = {0};
    tk_text_truncate(&seen, 0);
    tk_fixture_observe_into(&seen);
    tk_instance_hook(instance, hook, NULL);
    tk_fixture_observe_into(NULL);
    tk_text_add(&copy, tk_text_string(&seen));
    return tk_kept(&copy);
}

const char *tk_life_state(tk_world *world) {
    const char *state = tk_world_require_state(world);
    if (!tk_same_text(tk_world_state(world), state))
        TK_SKIP_CHECK(world->t, "the state changes by itself; an 'observe' hook can leave out what does");
    return state;
}

void tk_life_hand_on(tk_test *t, const char *state, char *shared) {
    size_t length = strlen(state);
    if (length >= TK_STATE_BYTES) TK_SKIP_CHECK(t, "the 'observe' hook shows too much to compare");
    memcpy(shared, state, length + 1);
}

bool tk_life_source_at(const tk_interface *interface, size_t index, tk_source *source) {
    *source = (tk_source){.interface = interface};
    if (index < interface->subject_count)
        source->subject = &interface->subjects[index];
    else
        source->fixture = tk_fixture_of(interface, TK_ENTRY_SUBJECT, index - interface->subject_count);
    return source->subject || source->fixture;
}

static bool is_durable(tk_source source) {
    return source.subject
               ? source.subject->durable
               : source.fixture && source.fixture->detail && strcmp(source.fixture->detail, "durable") == 0;
}

void tk_life_require_durable(tk_test *t, const tk_trial *trial) {
    if (is_durable(trial->source)) return;
    tk_source other;
    for (size_t i = 0; tk_life_source_at(trial->source.interface, i, &other); i++)
        t->waived |= is_durable(other);
    TK_SKIP_CHECK(t, "this subject is not durable; if it is, add 'durable', or use TK_DURABLE_SUBJECT");
}

void tk_life_remark(tk_test *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_text_add(&t->journal, "    /* ");
    tk_text_vformat(&t->journal, format, arguments);
    tk_text_add(&t->journal, " */\n");
    va_end(arguments);
}
