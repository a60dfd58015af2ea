/* The life of a subject: constructing it, choosing its methods, and freeing it. */
#include "subject/instance.h"

#include "core/own.h"
#include "interpose/heap.h"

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

static const char *obstacle(tk_instance *instance, const tk_method *method) {
    for (; method; method = method->after) {
        if (!method->call.thunk) return "cannot be called";
        if (method->integration_only && !integration_wanted())
            return "is integration-only; TESTKIT_INTEGRATION=1 runs it";
        if (method->is_present && !method->is_present(&(tk_frame){.self = instance->self}))
            return "is optional, and this subject does not have it";
    }
    return NULL;
}

bool tk_instance_offers(tk_instance *instance, const tk_method *method) {
    return method && !obstacle(instance, method);
}

void tk_instance_require(tk_instance *instance, const tk_method *method) {
    const char *why = obstacle(instance, method);
    if (!why) return;
    instance->t->waived = true; /* a directive allows it */
    tk_skip(instance->t, "'%s' %s", method->name, why);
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

tk_outcome tk_instance_call(tk_instance *instance, const tk_method *method, tk_inputs inputs) {
    const tk_method *methods = instance->source.interface->methods;
    if (method->after && !instance->called[method->after - methods])
        tk_instance_call(instance, method->after, (tk_inputs){0});
    instance->called[method - methods] = true;
    hint_at_guesses(instance->t, method);
    bool was_live = tk_heap_is_live(handle_of(instance));
    tk_outcome outcome = tk_instance_evaluate(instance, &method->call, inputs, method->may_leak);
    /* A method that is not marked `op free` may still be a destructor; freeing again would be our fault. */
    if (method->verb == TK_VERB_FREE ||
        (method->verb == TK_VERB_OTHER && was_live && !tk_heap_is_live(handle_of(instance))))
        instance->alive = false;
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

static void construct_by_directive(tk_instance *instance, const tk_subject *subject) {
    if (subject->storage_size) {
        void *storage = tk_arena_alloc(&instance->arena, subject->storage_size, subject->storage_alignment);
        memcpy(instance->self, &storage, sizeof storage);
    }
    if (tk_instance_evaluate(instance, &subject->call, (tk_inputs){0}, false).status == TK_STATUS_OK) return;
    if (subject->call.status_assumed || subject->call.status_inherited)
        tk_test_hint(instance->t,
                     "if it did succeed, follow the 'subject' with 'status ok=...', or 'status ok=any'");
    tk_fail_at(instance->t, subject->origin, "the subject '%s' could not be constructed", subject->name);
}

static void construct_by_fixture(tk_instance *instance, const tk_fixture_subject *fixture) {
    const tk_interface *interface = instance->source.interface;
    tk_test *t = instance->t;
    if (interface->self_type && fixture->self_size != interface->self_size)
        tk_fail_at(t, fixture->origin, "the subject '%s' is declared as '%s', but the self of %s is '%s'",
                   fixture->name, fixture->self_type, interface->name, interface->self_type);
    tk_heap_set_step(instance->step_base + (unsigned)t->journal.length);
    tk_text_format(&t->journal, "    /* the subject '%s', from %s:%u */", fixture->name, fixture->origin.file,
                   fixture->origin.line);
    tk_test_progress(t);
    {
        TK_USER_SCOPE;
        fixture->construct(t, instance->self);
    }
    tk_text_add(&t->journal, "\n");
    if (interface->self_is_pointer && !handle_of(instance))
        tk_fail_at(t, fixture->origin, "the subject '%s' could not be constructed: *self is NULL",
                   fixture->name);
}

static bool needs_directory(tk_source source) {
    bool needed = source.subject && source.subject->call.needs_directory;
    for (size_t i = 0; i < source.interface->method_count; i++)
        needed |= source.interface->methods[i].call.needs_directory;
    return needed;
}

tk_instance *tk_instance_open(tk_test *t, tk_source source, unsigned step_base) {
    const tk_interface *interface = source.interface;
    tk_instance *instance = tk_own_alloc(sizeof *instance, 0);
    *instance = (tk_instance){.t = t, .source = source, .mark = tk_test_mark(t), .step_base = step_base};
    tk_defer(t, release_memory, instance);
    instance->self = tk_arena_alloc(&instance->arena, interface->self_size, interface->self_alignment);
    instance->called = tk_arena_alloc(&instance->arena, interface->method_count * sizeof(bool), 0);
    if (needs_directory(source)) {
        tk_text path = {0};
        instance->tmpdir = tk_tmpdir(t);
        tk_text_format(&path, "%s/subject", instance->tmpdir);
        tk_arena_defer(&instance->arena, NULL, path.data);
        instance->tmpfile = path.data;
    }
    instance->alive = true; /* so that what a failed constructor leaves is not also called a leak */
    if (source.subject) construct_by_directive(instance, source.subject);
    if (source.fixture) construct_by_fixture(instance, source.fixture);
    tk_defer(t, release_subject, instance);
    return instance;
}

void tk_instance_close(tk_instance *instance) {
    tk_test *t = instance->t;
    tk_test_unwind(t, instance->mark);
    if (t->verdict != TK_PASSED) tk_test_stop(t);
}
