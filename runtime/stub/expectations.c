/* Expectations: how often a method is called, with what, and in which order. */
#include "stub/parts.h"

/* Like its stub it is never freed, since an expectation of another stub may be verified against it later. */
struct tk_expectation {
    tk_expectation *next;
    tk_method_stub *method;
    tk_origin origin;
    size_t least, most, count;
    _Atomic uint64_t first_order, last_order;
    tk_clauses where;
    struct predecessor *predecessors;
};

typedef struct predecessor {
    struct predecessor *next;
    const tk_expectation *expectation;
    tk_origin origin;
} predecessor;

/* What a failed call returns on a thread that the failure does not stop. */
static tk_expectation refused;

static void *keep(size_t size) {
    void *block = tk_own_alloc(size, 0);
    tk_own_keep_reachable(block);
    return block;
}

static void add_predecessor(tk_expectation *expectation, const tk_expectation *earlier, tk_origin origin) {
    if (earlier == &refused) return;
    predecessor *added = keep(sizeof *added);
    *added = (predecessor){expectation->predecessors, earlier, origin};
    expectation->predecessors = added;
}

tk_expectation *tk_stub_expect(tk_method_stub *method, const tk_expect_options *options) {
    TK_RUNTIME_SCOPE;
    tk_usage usage = options->usage;
    if (!tk_stub_open(method, usage.origin)) return &refused;
    bool exact = options->times || tk_option_given(usage, "times"),
         capped = options->at_most || tk_option_given(usage, "at_most");
    bool floored = options->at_least || tk_option_given(usage, "at_least");
    size_t least = exact ? options->times : floored || capped ? options->at_least : 1;
    size_t most = exact ? options->times : capped ? options->at_most : SIZE_MAX;
    if ((exact && (capped || floored)) || least > most) {
        tk_stub_refuse(method->stub, usage.origin,
                       exact ? ".times excludes .at_least and .at_most" : ".at_least is above .at_most");
        return &refused;
    }
    tk_expectation *expectation = keep(sizeof *expectation);
    *expectation = (tk_expectation){
        .next = method->expectations, .method = method, .origin = usage.origin, .least = least, .most = most};
    if (!tk_clauses_bind(method, usage.origin, options->where, TK_ON_CALLS, &method->stub->arena,
                         &expectation->where))
        return &refused;
    if (options->after) add_predecessor(expectation, options->after, usage.origin);
    method->expectations = expectation;
    tk_stub_close(method);
    return expectation;
}

void tk_stub_in_order(tk_origin origin, tk_expectation *const *expectations) {
    TK_RUNTIME_SCOPE;
    for (size_t i = 1; expectations[i - 1] && expectations[i]; i++) {
        if (expectations[i] == &refused || !tk_stub_open(expectations[i]->method, origin)) continue;
        add_predecessor(expectations[i], expectations[i - 1], origin);
        tk_stub_close(expectations[i]->method);
    }
}

bool tk_expectations_count(tk_method_stub *method, tk_call_view view) {
    bool expected = false;
    for (tk_expectation *expectation = method->expectations; expectation; expectation = expectation->next) {
        if (!tk_clauses_match(method, expectation->where, view)) continue;
        uint64_t order = ((const tk_call_info *)view.copied)->order;
        if (!expectation->count++) expectation->first_order = order;
        expectation->last_order = order;
        expected = true;
    }
    return expected;
}

static void report_count(tk_test *t, const tk_expectation *expectation) {
    size_t wanted = expectation->count < expectation->least ? expectation->least : expectation->most;
    const char *bound = expectation->least == expectation->most   ? ""
                        : expectation->count < expectation->least ? "at least "
                                                                  : "at most ";
    tk_text text = {0};
    tk_text_format(&text, "expected %s%zu call%s of '%s'", bound, wanted, wanted == 1 ? "" : "s",
                   expectation->method->info->name);
    tk_clauses_show(&text, expectation->where);
    tk_text_format(&text, ", got %zu", expectation->count);
    tk_show_calls(&text, expectation->method);
    tk_test_record(t, expectation->origin, "%s", text.data);
    tk_text_free(&text);
}

/* An expectation that had no call passes the order on from those before it. */
static const tk_expectation *later_than(const tk_expectation *earlier, uint64_t order, unsigned depth) {
    if (earlier->last_order) return earlier->last_order > order ? earlier : NULL;
    const tk_expectation *found = NULL;
    for (const predecessor *link = earlier->predecessors; link && !found && depth; link = link->next)
        found = later_than(link->expectation, order, depth - 1);
    return found;
}

enum { LONGEST_CHAIN = 16 };

void tk_expectations_verify(tk_test *t, const tk_method_stub *method, bool completed) {
    for (const tk_expectation *expectation = method->expectations; expectation;
         expectation = expectation->next) {
        if ((completed && expectation->count < expectation->least) || expectation->count > expectation->most)
            report_count(t, expectation);
        for (const predecessor *link = expectation->predecessors; link && expectation->count;
             link = link->next) {
            const tk_expectation *late =
                later_than(link->expectation, expectation->first_order, LONGEST_CHAIN);
            if (late)
                tk_test_record(t, link->origin,
                               "'%s' (expected at line %u) was called before '%s' (line %u) was over",
                               method->info->name, expectation->origin.line, late->method->info->name,
                               late->origin.line);
        }
    }
}
