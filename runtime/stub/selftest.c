/* The self-test of a stub: each method's arguments and result make their way through it, by each kind of
 * answer. */
#include "stub/parts.h"

#include "core/cases.h"
#include "value/value.h"

#include <string.h>

typedef struct {
    const tk_selftest *selftest;
    size_t index;
} subject;

/* One call, as the test makes it and as each party saw it. */
typedef struct {
    tk_test *t;
    tk_method_stub *method;
    const tk_stub_probe *probe;
    tk_function function, echo;
    char *call, *echoed, *planned;
} trial;

static const trial *running;

bool tk_selftest_is_running(void) { return running; }

void tk_selftest_echo(void *call) {
    TK_RUNTIME_SCOPE;
    const tk_method_stub *method = running->method;
    memcpy(running->echoed, call, method->info->call_size);
    memcpy((char *)call + method->result_offset, running->planned + method->result_offset,
           method->result_size);
}

static void expect_member(const trial *now, const tk_parameter *member, const char *got, const char *wanted,
                          const char *where) {
    const tk_type *type = member->type->kind == TK_KIND_STRING ? &tk_type_address : member->type;
    if (tk_value_equal(type, got + member->offset, wanted + member->offset)) return;
    tk_text difference = {0};
    tk_value_diff(type, got + member->offset, wanted + member->offset, member->name, &difference);
    tk_defer(now->t, NULL, difference.data);
    tk_fail_at(now->t, now->t->origin, "%s of '%s' differs: %s", where, now->method->info->name,
               difference.data);
}

static void invoke(void *context) {
    const trial *now = context;
    TK_USER_SCOPE;
    now->probe->invoke(now->function, now->call);
}

/* Calls with the planned arguments; the result must be that of `answer`. */
static void call_and_compare(trial *now, const char *answer, const char *how) {
    tk_method_stub *method = now->method;
    const tk_stub_method *info = method->info;
    tk_filter all = {.usage = {now->t->origin, ""}};
    size_t before = tk_stub_count(method, 0, &all);
    memcpy(now->call, now->planned, info->call_size);
    memset(now->call + method->result_offset, 0, method->result_size);
    if (tk_catch_noreturn(invoke, now) != info->never_returns)
        tk_fail_at(now->t, now->t->origin, "'%s' %s", info->name,
                   info->never_returns ? "returned" : "did not return");
    if (tk_stub_count(method, 0, &all) != before + 1)
        tk_fail_at(now->t, now->t->origin,
                   "a call of '%s' did not reach its stub; is another definition linked first?", info->name);
    const char *record = tk_stub_call_as_passed(method, before, &all);
    for (size_t i = 0; i < info->parameter_count; i++)
        expect_member(now, &info->parameters[i], record, now->planned, "the recorded call");
    if (!info->has_result || info->never_returns) return;
    expect_member(now, tk_result_of(info), now->call, answer, how);
    expect_member(now, tk_result_of(info), record, answer, "the recorded result");
}

static void plan_call(trial *now, void *receiver) {
    const tk_stub_method *info = now->method->info;
    for (size_t i = 0; i < (size_t)info->parameter_count + info->has_result; i++) {
        const tk_parameter *member = &info->parameters[i];
        tk_value_plain(&(tk_generator){member->type, NULL, tk_test_random(now->t), &now->method->stub->arena},
                       now->planned + member->offset);
    }
    if (now->probe->receiver)
        memcpy(now->planned + info->parameters[now->probe->receiver - 1].offset, &receiver, sizeof receiver);
}

static void try_function(trial *now, char *held) {
    tk_method_stub *method = now->method;
    const tk_stub_method *info = method->info;
    tk_origin origin = now->t->origin;
    char **buffers[] = {&now->call, &now->echoed, &now->planned};
    for (size_t i = 0; i < TK_COUNT(buffers); i++)
        *buffers[i] = tk_arena_alloc(&method->stub->arena, info->call_size, TK_STUB_ALIGNMENT);
    plan_call(now, held);
    tk_stub_reset(method, origin);
    call_and_compare(now, now->echoed, "the default result");
    if (info->has_result)
        tk_stub_script(method, now->planned + method->result_offset,
                       &(tk_answer_options){.usage = {origin, ""}, .times = 1});
    call_and_compare(now, now->planned, "the scripted result");
    tk_stub_override(method, origin, now->echo);
    call_and_compare(now, now->planned, "the override's result");
    for (size_t i = 0; i < info->parameter_count; i++)
        expect_member(now, &info->parameters[i], now->echoed, now->planned, "the override's call");
}

/* A second stub, in bench mode, answers without a record, and takes no call of the first. */
static void try_bench_mode(trial *now, const tk_stub_class *type, size_t index) {
    trial bench = *now;
    char *held = tk_stub_new(now->t, type, tk_stub_default_options(now->t, type));
    bench.method = ((tk_method_stub **)(held + type->handles_offset))[index];
    bench.method->bench = bench.method->stub->keeps_arena = true;
    bench.method->is_watched = false;
    const char *result = now->planned + bench.method->result_offset;
    tk_stub_script(bench.method, result, &(tk_answer_options){.usage = {now->t->origin, ""}});
    if (type->functions) call_and_compare(now, now->planned, "the result beside a stub in bench mode");
    if (now->probe->receiver)
        memcpy(bench.call + bench.method->info->parameters[now->probe->receiver - 1].offset, &held,
               sizeof held);
    memset(bench.call + bench.method->result_offset, 0, bench.method->result_size);
    invoke(&bench);
    expect_member(&bench, tk_result_of(bench.method->info), bench.call, now->planned,
                  "the result in bench mode");
}

static void stop_running(void *context) {
    (void)context;
    running = NULL;
}

static void run_case(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const subject *tested = context;
    const tk_stub_class *type = tested->selftest->type;
    const tk_stub_probe *probe = &tested->selftest->probes[tested->index];
    trial *now = tk_alloc(t, sizeof *now);
    running = now;
    tk_defer(t, stop_running, NULL);
    for (size_t instance = 0; instance < (type->has_slots ? TK_STUB_SLOTS : 1); instance++) {
        char *held = tk_stub_new(t, type, tk_stub_default_options(t, type));
        *now = (trial){t, ((tk_method_stub **)(held + type->handles_offset))[tested->index],
                       .echo = probe->echo};
        for (now->probe = probe; now->probe; now->probe = now->probe->twin) {
            now->function = now->probe->function;
            if (type->functions)
                memcpy(&now->function, held + type->table_offset + now->method->info->offset,
                       sizeof(tk_function));
            try_function(now, held);
            const tk_stub_method *info = now->method->info;
            size_t mark = tk_test_mark(t);
            if (info->has_result && !info->never_returns && !type->has_slots)
                try_bench_mode(now, type, tested->index);
            tk_test_unwind(t, mark);
        }
    }
}

static void list_cases(tk_case_list *list, const void *context) {
    const tk_selftest *selftest = context;
    const char **labels = tk_arena_alloc(&list->arena, 3 * sizeof(const char *), 0);
    labels[0] = "selftest";
    labels[1] = selftest->label;
    for (size_t i = 0; i < selftest->type->method_count; i++) {
        subject *tested = tk_arena_alloc(&list->arena, sizeof *tested, 0);
        *tested = (subject){selftest, i};
        tk_text name = {0};
        tk_text_format(&name, "stub/%s/%s", selftest->label, selftest->type->methods[i].name);
        tk_arena_defer(&list->arena, NULL, name.data);
        tk_case_list_add(
            list,
            (tk_case){
                name.data, labels, {selftest->type->header, selftest->probes[i].line}, run_case, tested});
    }
}

void tk_selftest_register(const tk_selftest *selftest) { tk_cases_register(list_cases, selftest); }
