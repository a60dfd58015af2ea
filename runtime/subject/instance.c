/* The life of a subject: constructing it, choosing its methods, and freeing it. */
#include "subject/instance.h"

#include "core/own.h"
#include "interpose/faults.h"
#include "interpose/heap.h"
#include "subject/fixture.h"
#include "subject/taping.h"

#include <stdlib.h>
#include <string.h>

const tk_method *tk_interface_destructor(const tk_interface *interface) {
    for (size_t i = 0; i < interface->method_count; i++)
        if (interface->methods[i].verb == TK_VERB_FREE && interface->methods[i].call.thunk)
            return &interface->methods[i];
    return NULL;
}

static bool integration_wanted(void) {
    const char *setting = getenv("TESTKIT_INTEGRATION");
    return setting && strcmp(setting, "1") == 0;
}

typedef enum { NO_OBSTACLE, UNCALLABLE, INTEGRATION_ONLY, ABSENT, LACKS_SCOPE, LACKS_CONTEXT } obstacle;

static obstacle obstacle_to(tk_instance *instance, const tk_method *method) {
    const tk_interface *interface = instance->source.interface;
    for (; method; method = method->after) {
        const tk_role *context = tk_callable_role(&method->call, "ctx");
        if (!method->call.thunk || (method->needs_model && !instance->source.is_modelled)) return UNCALLABLE;
        if (method->integration_only && !integration_wanted()) return INTEGRATION_ONLY;
        if (method->optional && !method->is_present(&(tk_frame){.self = instance->self})) return ABSENT;
        if (method->scope && !tk_fixture_hook(interface, "enter_scope")) return LACKS_SCOPE;
        if (context && !context->sample && !tk_fixture_sample(interface, method, context))
            return LACKS_CONTEXT;
    }
    return NO_OBSTACLE;
}

bool tk_instance_offers(tk_instance *instance, const tk_method *method) {
    return method && !obstacle_to(instance, method);
}

void tk_instance_require(tk_instance *instance, const tk_method *method) {
    static const char *const reasons[] = {[UNCALLABLE] = "cannot be called",
                                          [INTEGRATION_ONLY] =
                                              "is integration-only; TESTKIT_INTEGRATION=1 runs it",
                                          [ABSENT] = "is optional, and this subject does not have it"};
    obstacle found = obstacle_to(instance, method);
    if (!found) return;
    if (found == LACKS_SCOPE) TK_REQUIRE_HOOKS(instance, "enter_scope");
    if (found == LACKS_CONTEXT)
        tk_skip(instance->t,
                "it needs this in a fixture:\n    TK_SAMPLE(%s, %s, ctx, TYPE) { return a_live_context; }",
                instance->source.interface->name, method->name);
    instance->t->waived = found != UNCALLABLE; /* a directive allows it */
    if (found <= ABSENT) tk_skip(instance->t, "'%s' %s", method->name, reasons[found]);
}

bool tk_source_is_singleton(tk_source source) {
    return source.interface->singleton || !source.interface->self_type ||
           (source.subject && source.subject->singleton);
}

const tk_method *tk_instance_find(tk_instance *instance, tk_verb verb, unsigned group) {
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (method->verb == verb && method->group == group && tk_instance_offers(instance, method))
            return method;
    return NULL;
}

static const void *handle_of(const tk_instance *instance) {
    const void *handle = NULL;
    if (instance->source.interface->self_is_pointer) memcpy(&handle, instance->self, sizeof handle);
    return handle;
}

static void hint_at_guesses(tk_test *t, const tk_method *method) {
    const tk_callable *call = &method->call;
    if (method->verb == TK_VERB_FREE) return;
    if (call->status_assumed && method->verb != TK_VERB_OTHER)
        tk_test_hint(t, "no 'status' says what success is, so it was inferred from the type of the result");
    if (call->inferred)
        tk_test_hint(
            t, "calls were inferred from signatures; if one above is wrong, write its template after 'op'");
}

static void check_invariants(tk_instance *instance) {
    const tk_interface *interface = instance->source.interface;
    for (size_t i = 0; i < interface->invariant_count && instance->alive && instance->checks_invariants; i++)
        tk_instance_assert(instance, &interface->invariants[i], (tk_inputs){0}, NULL);
}

tk_outcome tk_instance_call(tk_instance *instance, const tk_method *method, tk_inputs inputs) {
    const tk_method *methods = instance->source.interface->methods;
    if (method->after && !instance->called[method->after - methods])
        tk_instance_call(instance, method->after, (tk_inputs){0});
    if (method->verb == TK_VERB_FREE && !inputs.nulled) tk_instance_stop(instance);
    instance->called[method - methods] = true;
    if (!instance->source.is_quiet) hint_at_guesses(instance->t, method);
    bool was_live = method->verb == TK_VERB_OTHER && tk_heap_is_live(handle_of(instance));
    tk_outcome outcome = tk_instance_evaluate(instance, &method->call, method, inputs);
    /* A method that is not marked `op free` may still be a destructor; freeing again would be our fault. */
    bool freed = was_live && !tk_heap_is_live(handle_of(instance));
    if (freed || (method->verb == TK_VERB_FREE && !inputs.nulled)) instance->alive = false;
    if (method->phase > instance->phase && outcome.status == TK_STATUS_OK) instance->phase = method->phase;
    if (!method->phase) check_invariants(instance);
    bool writes = method->verb == TK_VERB_PUT || method->verb == TK_VERB_ADD || method->verb == TK_VERB_DEL ||
                  method->verb == TK_VERB_CLEAR;
    if (writes && instance->settles) tk_instance_advance(instance, instance->source.interface->settles_in);
    return outcome;
}

static void release_memory(void *context) {
    tk_instance *instance = context;
    TK_RUNTIME_SCOPE;
    if (instance->alive) {
        tk_own_keep_reachable(instance); /* the subject may still point into its inputs */
        return;
    }
    tk_arena_clear(&instance->arena);
    tk_own_free(instance);
}

/* After a failure the subject may be corrupt, and a crash in its destructor would hide the cause. */
static void release_subject(void *context) {
    tk_instance *instance = context;
    TK_RUNTIME_SCOPE;
    const tk_method *destructor = tk_interface_destructor(instance->source.interface);
    if (instance->alive && instance->t->verdict != TK_FAILED && tk_instance_offers(instance, destructor))
        tk_instance_call(instance, destructor, (tk_inputs){0});
}

static bool construct_by_directive(tk_instance *instance, const tk_subject *subject) {
    if (subject->storage_size) {
        void *storage = tk_arena_alloc(&instance->arena, subject->storage_size, subject->storage_alignment);
        memcpy(instance->self, &storage, sizeof storage);
    }
    if (instance->source.fault) instance->source.fault->seen = 0;
    tk_status status =
        tk_instance_evaluate(instance, &subject->call, NULL, (tk_inputs){.fault = instance->source.fault})
            .status;
    if (status == TK_STATUS_OK || instance->source.may_fail) return status == TK_STATUS_OK;
    if (subject->call.status_assumed || subject->call.status_inherited)
        tk_test_hint(instance->t,
                     "if it did succeed, follow the 'subject' with 'status ok=...', or 'status ok=any'");
    tk_fail_at(instance->t, subject->origin, "the subject '%s' could not be constructed", subject->name);
    return false;
}

static bool construct_by_fixture(tk_instance *instance, const tk_fixture_entry *fixture) {
    tk_instance_run_entry(instance, fixture, &(tk_hook){.argument = instance->source.configuration});
    if (!instance->source.interface->self_is_pointer || handle_of(instance)) return true;
    if (!instance->source.may_fail)
        tk_fail_at(instance->t, fixture->origin, "the subject '%s' could not be constructed: *self is NULL",
                   fixture->name);
    return false;
}

static bool needs_directory(tk_source source) {
    bool needed =
        source.fixture || source.directory || (source.subject && source.subject->call.needs_directory);
    for (size_t i = 0; i < source.interface->method_count; i++)
        needed |= source.interface->methods[i].call.needs_directory;
    return needed;
}

static void enter_scopes(tk_instance *instance) {
    const tk_interface *interface = instance->source.interface;
    for (size_t i = 0; i < interface->method_count; i++) {
        const char *scope = interface->methods[i].scope;
        for (size_t earlier = 0; scope && earlier < i; earlier++)
            if (interface->methods[earlier].scope && strcmp(interface->methods[earlier].scope, scope) == 0)
                scope = NULL;
        if (scope) tk_instance_hook(instance, "enter_scope", &(tk_hook){.name = scope});
    }
}

static unsigned open_instances;

static void count_closed(void *context) {
    (void)context;
    open_instances--;
}

tk_instance *tk_instance_open(tk_test *t, tk_source source) {
    const tk_interface *interface = source.interface;
    tk_instance *instance = tk_own_alloc(sizeof *instance, 0);
    *instance = (tk_instance){.t = t,
                              .source = source,
                              .mark = tk_test_mark(t),
                              .journal = &t->journal,
                              .random = &t->random,
                              .checks_invariants = true,
                              .settles = interface->settles_in > 0};
    tk_defer(t, release_memory, instance);
    tk_defer(t, count_closed, NULL);
    /* A subject that is opened again over its directory goes on in time. */
    if (!open_instances++ && !source.directory) tk_clock_restart(t);
    instance->self = tk_arena_alloc(&instance->arena, interface->self_size, interface->self_alignment);
    instance->called = tk_arena_alloc(&instance->arena, interface->method_count * sizeof(bool), 0);
    if (needs_directory(source)) {
        tk_text path = {0};
        instance->tmpdir = source.directory ? source.directory : tk_tmpdir(t);
        tk_text_format(&path, "%s/subject", instance->tmpdir);
        tk_arena_defer(&instance->arena, NULL, path.data);
        instance->tmpfile = path.data;
    }
    instance->alive =
        true; /* so that what a constructor leaves as it fails the test is not also called a leak */
    if (source.subject) instance->alive = construct_by_directive(instance, source.subject);
    if (source.fixture) instance->alive = construct_by_fixture(instance, source.fixture);
    tk_defer(t, release_subject, instance);
    if (instance->alive) enter_scopes(instance);
    const tk_method *refuser = instance->alive && !source.unstarted ? tk_instance_start(instance) : NULL;
    if (refuser) tk_fail_at(t, refuser->origin, "'%s' failed on a fresh subject", refuser->name);
    if (instance->alive) tk_taping_open(instance);
    return instance;
}

void tk_instance_close(tk_instance *instance) {
    tk_test *t = instance->t;
    tk_test_unwind(t, instance->mark);
    if (t->verdict != TK_PASSED) tk_test_stop(t);
}
