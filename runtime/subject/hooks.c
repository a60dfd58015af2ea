/* Calling a fixture's hooks, and the functions that directives name. */
#include "subject/instance.h"

#include "core/own.h"
#include "interpose/heap.h"
#include "subject/fixture.h"
#include "subject/taping.h"

#include <string.h>

void tk_instance_run_entry(tk_instance *instance, const tk_fixture_entry *entry, tk_hook *hook) {
    const tk_interface *interface = instance->source.interface;
    tk_test *t = instance->t;
    tk_hook unused = {0};
    if (!hook) hook = &unused;
    if (interface->self_type && entry->size != interface->self_size)
        tk_fail_at(t, entry->origin, "'%s' is declared with '%s', but the self of %s is '%s'", entry->name,
                   entry->type, interface->name, interface->self_type);
    hook->subject = instance->source.subject   ? instance->source.subject->name
                    : instance->source.fixture ? instance->source.fixture->name
                                               : "";
    hook->directory = instance->tmpdir;
    tk_heap_set_step(instance->source.step_base + (unsigned)t->journal.length);
    tk_text_format(&t->journal, "    /* %s, from %s:%u */", entry->name, entry->origin.file,
                   entry->origin.line);
    tk_test_progress(t);
    tk_taping_hook(instance, entry, hook);
    if (tk_instance_witness) tk_instance_witness->on_fixture(tk_instance_witness, entry);
    {
        TK_USER_SCOPE;
        entry->run(t, instance->self, hook);
    }
    tk_text_add(&t->journal, "\n");
}

bool tk_instance_hook(tk_instance *instance, const char *name, tk_hook *hook) {
    const tk_fixture_entry *entry = tk_fixture_hook(instance->source.interface, name);
    if (entry && strcmp(name, "seed") == 0 && !tk_instance_has_started(instance)) return false;
    if (entry) tk_instance_run_entry(instance, entry, hook);
    return entry;
}

void tk_require_hooks(tk_test *t, const tk_interface *interface, const char *const *names) {
    tk_text lines = {0};
    for (; *names; names++)
        if (!tk_fixture_hook(interface, *names))
            tk_text_format(&lines, "\n    TK_HOOK(%s, %s, %s) { ... }", interface->name, *names,
                           interface->self_type ? interface->self_type : "void");
    if (!lines.length) return;
    tk_defer(t, NULL, lines.data);
    tk_skip(t, "%s:%u: it needs this in a fixture:%s", t->origin.file, t->origin.line, lines.data);
}

void tk_instance_advance(tk_instance *instance, tk_time duration) {
    tk_text_format(instance->journal, "    tk_clock_advance(t, %lld);\n", (long long)duration);
    tk_clock_advance_at(instance->t, instance->t->origin, duration);
    tk_instance_hook(instance, "advance", &(tk_hook){.duration = duration});
}

void tk_instance_assert(tk_instance *instance, const tk_assertion *assertion, tk_inputs inputs,
                        tk_hook *hook) {
    const tk_method *function = assertion->function;
    if (!function) {
        tk_instance_hook(instance, assertion->name, hook);
        return;
    }
    if (tk_instance_evaluate(instance, &function->call, function, inputs).status == TK_STATUS_OK) return;
    if (function->call.status_assumed || function->call.status_inherited)
        tk_test_hint(instance->t,
                     "'%s' holds if it returns true, or the integer 0; a 'status' on it says otherwise",
                     function->name);
    tk_fail_at(instance->t, assertion->origin, "'%s' does not hold%s%s", assertion->name,
               assertion->text ? ": " : "", assertion->text ? assertion->text : "");
}
