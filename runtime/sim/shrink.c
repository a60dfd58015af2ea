/* Delta debugging, a kind of decision at a time. A race seldom survives the loss of an operation under the
 * same switches and delays, so new ones are tried too. */
#include "sim/shrink.h"

#include "core/interrupt.h"

#include <string.h>

enum { MOST_ATTEMPTS = 6000, SECONDS = 20, NEW_SCHEDULES = 12, FEWER_SWITCHES = 150 };
enum { SCHEDULING = 1 << TK_DECIDE_SWITCH | 1 << TK_DECIDE_WAKE };

typedef struct {
    tk_watcher watcher;
    tk_decisions *best, candidate;
    tk_ending ending;
    char *sign; /* what the message must start with */
    tk_time deadline;
    unsigned attempts, successes;
    bool may_reschedule;
} shrinker;

size_t tk_decisions_count(tk_decisions decisions, tk_decision_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < decisions.count; i++) count += decisions.each[i].kind == kind;
    return count;
}

static bool may_go_on(const shrinker *s) {
    return s->attempts < MOST_ATTEMPTS && tk_monotonic_now() < s->deadline && !tk_is_interrupted();
}

static int compare_sizes(tk_decisions one, tk_decisions other) {
    for (tk_decision_kind kind = 0; kind < TK_DECISION_KINDS; kind++) {
        size_t left = tk_decisions_count(one, kind), right = tk_decisions_count(other, kind);
        if (left != right) return left < right ? -1 : 1;
    }
    return 0;
}

static bool attempt(shrinker *s, unsigned invents) {
    if (!may_go_on(s)) return false;
    const tk_run_record *record = s->watcher.record;
    tk_ending ending =
        tk_watcher_run(&s->watcher, (tk_run_plan){++s->attempts, invents, s->candidate, .chaos = 0});
    if (ending != s->ending || strncmp(record->message, s->sign, strlen(s->sign)) != 0) return false;
    if (invents && compare_sizes(record->made, *s->best) >= 0) return false;
    tk_decisions_copy(s->best, record->made);
    s->successes++;
    return true;
}

static void drop_delays(tk_decisions *decisions) {
    size_t kept = 0;
    for (size_t i = 0; i < decisions->count; i++)
        if (decisions->each[i].kind != TK_DECIDE_DELAY) decisions->each[kept++] = decisions->each[i];
    decisions->count = kept;
}

static bool reschedule(shrinker *s, tk_decision_kind removed) {
    unsigned switches = tk_decisions_count(*s->best, TK_DECIDE_SWITCH) ? SCHEDULING : 0;
    for (unsigned i = 0; switches && i < NEW_SCHEDULES; i++)
        if (attempt(s, switches)) return true;
    if (removed != TK_DECIDE_OPERATION || !tk_decisions_count(*s->best, TK_DECIDE_DELAY)) return false;
    /* An operation may be needed only for the time that it takes. */
    drop_delays(&s->candidate);
    for (unsigned i = 0; i < NEW_SCHEDULES; i++)
        if (attempt(s, switches | (i && (!switches || i % 3 == 0) ? 1U << TK_DECIDE_DELAY : 0))) return true;
    return false;
}

static bool try_without(shrinker *s, tk_decision_kind kind, size_t first, size_t count) {
    s->candidate.count = 0;
    for (size_t i = 0, seen = 0; i < s->best->count; i++)
        if (s->best->each[i].kind != kind || seen++ - first >= count)
            s->candidate.each[s->candidate.count++] = s->best->each[i];
    return attempt(s, 0) || (s->may_reschedule && kind < TK_DECIDE_SWITCH && reschedule(s, kind));
}

static void leave_out(shrinker *s, tk_decision_kind kind, size_t smallest) {
    for (size_t size = tk_decisions_count(*s->best, kind); size >= smallest;
         size = size > 3 ? size / 2 : size - 1) {
        /* A switch away and the one back may stand anywhere. */
        size_t stride = size == 2 && kind == TK_DECIDE_SWITCH ? 1 : size;
        for (size_t first = 0; first < tk_decisions_count(*s->best, kind) && may_go_on(s);)
            if (!try_without(s, kind, first, size)) first += stride;
    }
}

static void lower_values(shrinker *s) {
    for (size_t i = 0; i < s->best->count && may_go_on(s); i++) {
        tk_decision original = s->best->each[i];
        if (original.kind != TK_DECIDE_DRAW && original.kind != TK_DECIDE_DELAY &&
            original.kind != TK_DECIDE_FAULT)
            continue;
        for (uint64_t low = 0, high = original.value;
             high - low > 1 && i < s->best->count && s->best->each[i].key == original.key && may_go_on(s);) {
            uint64_t middle = low ? low + (high - low) / 2 : 1;
            tk_decisions_copy(&s->candidate, *s->best);
            s->candidate.each[i].value = middle;
            *(attempt(s, 0) ? &high : &low) = middle;
        }
    }
}

static void leave_out_all(shrinker *s) {
    /* Large steps come first, since they make the others' runs short. */
    for (tk_decision_kind kind = 0; kind < TK_DECISION_KINDS; kind++)
        leave_out(s, kind, 1 + tk_decisions_count(*s->best, kind) / 4);
    for (tk_decision_kind kind = 0; kind < TK_DECISION_KINDS; kind++) leave_out(s, kind, 1);
}

static void find_fewer_switches(shrinker *s) {
    for (unsigned i = 0; i < FEWER_SWITCHES && tk_decisions_count(*s->best, TK_DECIDE_SWITCH) > 2; i++) {
        tk_decisions_copy(&s->candidate, *s->best);
        attempt(s, SCHEDULING);
    }
}

/* The place of a failure, or else its first words. */
static char *sign_of(tk_test *t, const char *message) {
    size_t length = strcspn(message, ":\n");
    length = message[length] == ':' ? length + 1 + strspn(message + length + 1, "0123456789")
                                    : strcspn(message, "0123456789\n");
    return memcpy(tk_alloc(t, length + 1), message, length);
}

bool tk_run_shrink(tk_watcher watcher, tk_decisions *best) {
    tk_ending ending = watcher.record->state.ending;
    if (ending == TK_ENDING_HANG)
        watcher.patience /= 20;
    else if (watcher.patience > TK_SECONDS(2))
        watcher.patience = TK_SECONDS(2);
    shrinker s = {watcher,
                  best,
                  tk_decisions_new(watcher.t),
                  ending,
                  sign_of(watcher.t, watcher.record->message),
                  .deadline =
                      tk_monotonic_now() + TK_SECONDS(ending == TK_ENDING_HANG ? SECONDS / 4 : SECONDS)};
    leave_out_all(&s);
    s.may_reschedule = true;
    for (unsigned before = s.successes - 1; before != s.successes && may_go_on(&s);) {
        before = s.successes;
        find_fewer_switches(&s);
        leave_out_all(&s);
        lower_values(&s);
    }
    return may_go_on(&s);
}
