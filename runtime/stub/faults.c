/* Injected faults and latency. */
#include "stub/watcher.h"

#include <string.h>

typedef struct tk_fault {
    struct tk_fault *next;
    const void *result; /* NULL: it only delays */
    size_t first, after, every, succeeds_on, seen;
    double probability;
    tk_time from, until, latency;
    bool has_first, has_probability, has_window, any, chaos;
    int error;
    tk_random random;
    tk_clauses where;
} tk_fault;

static const char *problem_with(const tk_fault_options *options, const void *result) {
    if (!(options->probability >= 0 && options->probability <= 1)) return ".probability lies between 0 and 1";
    if (options->latency < 0 || options->from < 0 || options->until < 0) return "a time cannot be negative";
    if (options->until && options->until < options->from) return ".until comes before .from";
    if (!options->every && tk_option_given(options->usage, "every")) return ".every is 1 or more";
    if (!options->succeeds_on && tk_option_given(options->usage, "succeeds_on"))
        return ".succeeds_on is 1 or more";
    if (!result && options->error) return "a delay sets no errno; use tk_fault";
    return !result && !options->latency && !tk_option_given(options->usage, "latency")
               ? "a delay needs its .latency"
               : NULL;
}

void tk_stub_fault(tk_method_stub *method, const void *result, const tk_fault_options *options) {
    TK_RUNTIME_SCOPE;
    tk_stub *stub = method->stub;
    tk_usage usage = options->usage;
    if (!tk_stub_open(method, usage.origin)) return;
    const char *problem = problem_with(options, result);
    if (problem) {
        tk_stub_refuse(stub, usage.origin, "%s", problem);
        return;
    }
    tk_test *t = stub->t;
    tk_time now = tk_clock_now(t);
    bool has_until = options->until || tk_option_given(usage, "until");
    tk_fault *fault = TK_STUB_NEW_PART(stub, tk_fault), **end = &method->faults;
    *fault =
        (tk_fault){.first = options->first,
                   .after = options->after,
                   .every = options->every,
                   .succeeds_on = options->succeeds_on,
                   .probability = options->probability,
                   .latency = options->latency,
                   .any = options->any,
                   .chaos = options->chaos,
                   .error = options->error,
                   .from = options->from < INT64_MAX - now ? now + options->from : INT64_MAX,
                   .until = has_until && options->until < INT64_MAX - now ? now + options->until : INT64_MAX,
                   .has_first = options->first || tk_option_given(usage, "first"),
                   .has_probability = options->probability > 0 || tk_option_given(usage, "probability"),
                   .has_window = options->from || has_until,
                   .random = tk_random_from_seed(tk_random_next(&stub->random))};
    if (result)
        fault->result =
            memcpy(tk_arena_alloc(&stub->arena, method->result_size, 0), result, method->result_size);
    if (!tk_clauses_bind(method, usage.origin, options->where, TK_ON_CALLS, &stub->arena, &fault->where))
        return;
    if (fault->has_probability) tk_test_random(t); /* so that a failure shows the seed */
    while (*end) end = &(*end)->next;
    *end = fault;
    tk_stub_close(method);
}

void tk_stub_heal(tk_method_stub *method, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    if (!tk_stub_open(method, origin)) return;
    method->faults = NULL;
    tk_stub_close(method);
}

static bool strikes(tk_fault *fault, tk_time now) {
    if (++fault->seen <= fault->after) return false;
    size_t number = fault->seen - fault->after;
    double draw = (double)(tk_random_next(&fault->random) >> 11) * 0x1p-53;
    const struct {
        bool given, holds;
    } conditions[] = {
        {fault->has_first, number <= fault->first},
        {fault->every > 0, fault->every && number % fault->every == 0},
        {fault->succeeds_on > 0, fault->succeeds_on && number % fault->succeeds_on != 0},
        {fault->has_probability, draw < fault->probability},
        {fault->has_window, now >= fault->from && now < fault->until},
    };
    size_t given = 0, holding = 0;
    for (size_t i = 0; i < TK_COUNT(conditions); i++) {
        given += conditions[i].given;
        holding += conditions[i].given && conditions[i].holds;
    }
    return fault->any && given ? holding > 0 : holding == given;
}

/* Every fault counts every call that it matches, also one that an earlier fault answers. */
bool tk_faults_apply(tk_method_stub *method, tk_call_view view, void *call, int *error, tk_time *latency) {
    const tk_stub_rules *rules = method->info->rules;
    bool answered = false;
    for (tk_fault *fault = method->faults; fault; fault = fault->next) {
        if (!tk_clauses_match(method, fault->where, view) || !strikes(fault, tk_clock_now(method->stub->t)))
            continue;
        if (fault->result && answered) continue;
        if (fault->chaos && !(tk_stubs_watcher && tk_stubs_watcher->chooses_fault(fault->result))) continue;
        if (!fault->chaos && tk_stubs_watcher) tk_stubs_watcher->sees_fault(fault->result);
        *latency += fault->latency;
        if (!fault->result) continue;
        answered = true;
        tk_injected_faults++;
        memcpy((char *)call + method->result_offset, fault->result, method->result_size);
        errno = fault->error ? fault->error : *error;
        if (rules && rules->wrap_fault) rules->wrap_fault(call);
        *error = errno;
    }
    return answered;
}
