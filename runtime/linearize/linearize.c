/* The public checker: splits a history by key, shares the work between the keys, and gives the result. */
#include <testkit/linearize.h>

#include "core/own.h"
#include "linearize/report.h"
#include "linearize/search.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MEMORY = 256 << 20, FIRST_WORK_PER_CALL = 256, WORK_GROWTH = 8 };

/* The calls on one key. */
typedef struct {
    tk_member *members;
    size_t count;
} part;

/* The test owns it, because the model may fail the test in the middle of a search. */
typedef struct {
    tk_checker checker;
    tk_member *members, *trial;
    part *undecided;
    size_t undecided_count;
} session;

uint64_t tk_history_now(void) {
    static _Atomic uint64_t last;
    return ++last;
}

static void end_session(void *context) {
    session *now = context;
    tk_search_memory_clear(&now->checker.memory);
    tk_own_free(now->checker.scratch.block);
    tk_own_free(now->members);
    tk_own_free(now->trial);
    tk_own_free(now->undecided);
    *now = (session){0};
}

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

static int by_key_and_return(const void *left, const void *right) {
    const tk_history_call *one = ((const tk_member *)left)->call, *other = ((const tk_member *)right)->call;
    if (one->key != other->key) return COMPARE(one->key, other->key);
    if (one->pending != other->pending) return COMPARE(one->pending, other->pending);
    if (!one->pending && one->returned != other->returned) return COMPARE(one->returned, other->returned);
    return COMPARE(one, other);
}

static void split(session *now, const tk_history_call *calls, size_t count) {
    now->members = tk_own_alloc(count * sizeof *now->members, 0);
    now->undecided = tk_own_alloc(count * sizeof *now->undecided, 0);
    for (size_t i = 0; i < count; i++) now->members[i].call = &calls[i];
    qsort(now->members, count, sizeof *now->members, by_key_and_return);
    for (size_t i = 0; i < count; i++) {
        if (!i || now->members[i].call->key != now->members[i - 1].call->key)
            now->undecided[now->undecided_count++].members = &now->members[i];
        now->undecided[now->undecided_count - 1].count++;
    }
}

/* The keys take turns with a growing allowance, so that a hard one does not hide another's plain conflict.
 * `culprit` is the key that the verdict is about. */
static tk_finding decide(session *now, part *culprit) {
    tk_finding overall = {.verdict = TK_LINEARIZABLE_YES};
    for (size_t allowance = FIRST_WORK_PER_CALL; now->undecided_count; allowance *= WORK_GROWTH) {
        size_t kept = 0;
        for (size_t i = 0; i < now->undecided_count; i++) {
            part next = now->undecided[i];
            bool is_last = !kept && i + 1 == now->undecided_count;
            bool unlimited = is_last || allowance > SIZE_MAX / WORK_GROWTH / next.count;
            tk_finding finding = tk_search(&now->checker, next.members, next.count,
                                           unlimited ? SIZE_MAX : allowance * next.count);
            if (finding.verdict == TK_LINEARIZABLE_YES) continue;
            if (finding.verdict == TK_LINEARIZABLE_UNKNOWN && !finding.out_of_memory) {
                now->undecided[kept++] = next;
                continue;
            }
            *culprit = next;
            overall = finding;
            if (finding.verdict == TK_LINEARIZABLE_NO) return finding;
        }
        now->undecided_count = kept;
    }
    return overall;
}

static int by_index(const void *left, const void *right) {
    return COMPARE(*(const size_t *)left, *(const size_t *)right);
}

static void find_conflict(session *now, const tk_history_call *calls, part culprit, tk_finding finding,
                          tk_linearize_result *result) {
    now->trial = tk_own_alloc(culprit.count * sizeof *now->trial, 0);
    result->conflict_is_minimal =
        tk_narrow_conflict(&now->checker, culprit.members, now->trial, culprit.count, finding);
    size_t *indices = tk_alloc(now->checker.t, culprit.count * sizeof *indices);
    for (const tk_member *member = culprit.members; member < culprit.members + culprit.count; member++)
        if (!member->optional) indices[result->conflict_count++] = (size_t)(member->call - calls);
    qsort(indices, result->conflict_count, sizeof *indices, by_index);
    result->conflict = indices;
}

static const char *report_of(tk_test *t, const tk_linearize_options *options, part culprit,
                             const tk_linearize_result *result) {
    if (result->verdict == TK_LINEARIZABLE_YES) return "";
    tk_text text = {0};
    size_t count = result->conflict_count;
    if (result->verdict == TK_LINEARIZABLE_UNKNOWN) {
        tk_text_format(&text,
                       "no verdict on the %zu calls with key %" PRIu64
                       " within %zu bytes; raise .memory_limit, or record fewer calls at once",
                       culprit.count, culprit.members->call->key, options->memory_limit);
    } else if (!count) {
        tk_text_format(&text,
                       "not linearizable: no order of the %zu calls with key %" PRIu64 " fits the model",
                       culprit.count, culprit.members->call->key);
    } else {
        tk_text_add(&text, "not linearizable: ");
        if (count == 1) tk_text_add(&text, "this call does not fit the model");
        if (count > 1) tk_text_format(&text, "no order of these %zu calls fits the model", count);
        if (count < options->count)
            tk_text_format(&text, ", with or without any of the other %zu", options->count - count);
        tk_text_add(&text, "\n");
        tk_history_show(options, result->conflict, count, &text);
        tk_text_truncate(&text, text.length - 1);
    }
    tk_defer(t, NULL, text.data);
    return text.data;
}

static bool is_valid(tk_test *t, tk_origin origin, const tk_linearize_options *options) {
    const char *mistake = !options->model || !options->model->step ? "needs a .model with a .step"
                          : options->count && !options->calls      ? "has a .count, but no .calls"
                          : options->count > INT32_MAX             ? "takes at most 2147483647 calls"
                                                                   : NULL;
    if (mistake) {
        tk_fail_at(t, origin, "tk_linearize %s", mistake);
        return false;
    }
    for (size_t i = 0; i < options->count; i++) {
        const tk_history_call *call = &options->calls[i];
        if (call->pending || call->returned >= call->called) continue;
        tk_fail_at(t, origin,
                   "calls[%zu] returned at %" PRIu64 ", before it was called at %" PRIu64
                   "; a call that never returned is .pending",
                   i, call->returned, call->called);
        return false;
    }
    return true;
}

tk_linearize_result tk_linearize_at(tk_test *t, tk_origin origin, tk_linearize_options options) {
    TK_RUNTIME_SCOPE;
    tk_linearize_result result = {.report = "bad input"};
    if (!is_valid(t, origin, &options)) return result;
    if (!options.memory_limit) options.memory_limit = DEFAULT_MEMORY;
    session *now = tk_alloc(t, sizeof *now);
    now->checker = (tk_checker){t, options.model, .memory = {.limit = options.memory_limit}};
    tk_defer(t, end_session, now);
    split(now, options.calls, options.count);
    part culprit = {0};
    tk_finding finding = decide(now, &culprit);
    const tk_history_call *false_reader = now->checker.false_reader;
    if (false_reader) {
        tk_fail_at(t, origin, "calls[%td] is .reads_only, but the model's step changed the state",
                   false_reader - options.calls);
        return result;
    }
    result.verdict = finding.verdict;
    if (finding.verdict == TK_LINEARIZABLE_NO && !options.verdict_only)
        find_conflict(now, options.calls, culprit, finding, &result);
    result.report = report_of(t, &options, culprit, &result);
    result.peak_memory = now->checker.memory.peak;
    end_session(now);
    return result;
}

bool tk_linearizable_at(tk_test *t, tk_origin origin, tk_linearize_options options) {
    TK_RUNTIME_SCOPE;
    tk_linearize_result result = tk_linearize_at(t, origin, options);
    if (result.verdict == TK_LINEARIZABLE_NO) tk_fail_at(t, origin, "%s", result.report);
    if (result.verdict == TK_LINEARIZABLE_UNKNOWN)
        tk_skip(t, "%s:%u: %s", origin.file, origin.line, result.report);
    return result.verdict == TK_LINEARIZABLE_YES;
}
