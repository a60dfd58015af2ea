/* Narrows a history that is not linearizable to the calls that make it so.
 *
 * Simply dropping calls would prove nothing: without its write, any read is wrong. A call is made optional
 * instead, so that the search may still use it. That only adds orders, so a no that survives it is a fact
 * about the whole history. */
#include "linearize/search.h"

/* The work that it may spend, beyond a multiple of what the verdict took. */
enum { SPARE_WORK_FOR_ONE = 100000, SPARE_WORK_FOR_ALL = 2000000, TIMES_FOR_ONE = 4, TIMES_FOR_ALL = 32 };

typedef struct {
    tk_checker *checker;
    tk_member *members, *trial;
    size_t count;
    size_t work_for_one, work_left;
    bool gave_up;
} narrowing;

static bool is_candidate(const tk_member *member, bool reads_only) {
    return !member->optional && (member->call->reads_only || !reads_only);
}

/* Keeps the trial if the conflict is still there. */
static void attempt(narrowing *now) {
    tk_finding finding = tk_search(now->checker, now->trial, now->count, now->work_for_one);
    now->work_left -= finding.work < now->work_left ? finding.work : now->work_left;
    now->gave_up |= finding.verdict == TK_LINEARIZABLE_UNKNOWN;
    bool holds = finding.verdict == TK_LINEARIZABLE_NO;
    for (size_t i = 0; i < now->count; i++) {
        if (holds) now->members[i] = now->trial[i];
        now->trial[i] = now->members[i];
    }
}

/* Tries to do without each run of `length` candidates in turn. */
static void sweep(narrowing *now, size_t length, bool reads_only) {
    now->gave_up = false;
    for (size_t next = 0, chosen = 0; next < now->count; chosen = 0) {
        if (!now->work_left) {
            now->gave_up = true;
            return;
        }
        for (; next < now->count && chosen < length; next++) {
            if (!is_candidate(&now->members[next], reads_only)) continue;
            now->trial[next].optional = true;
            chosen++;
        }
        if (chosen) attempt(now);
    }
}

static void halve(narrowing *now, bool reads_only) {
    for (size_t length = now->count; length;) {
        size_t candidates = 0;
        for (size_t i = 0; i < now->count; i++) candidates += is_candidate(&now->members[i], reads_only);
        length = ((candidates < length ? candidates : length) + 1) / 2;
        if (length) sweep(now, length, reads_only);
        if (length == 1) return;
    }
}

bool tk_narrow_conflict(tk_checker *checker, tk_member *members, tk_member *trial, size_t count,
                        tk_finding finding) {
    narrowing now = {checker,
                     members,
                     trial,
                     count,
                     SPARE_WORK_FOR_ONE + TIMES_FOR_ONE * finding.work,
                     SPARE_WORK_FOR_ALL + TIMES_FOR_ALL * finding.work,
                     .gave_up = false};
    /* What began after every order had failed played no part. */
    for (size_t i = 0; i < count; i++) {
        members[i].optional = members[i].call->pending || members[i].call->called > finding.stuck_at;
        trial[i] = members[i];
    }
    /* Reads first: doing without one makes the later searches no wider. */
    halve(&now, true);
    halve(&now, false);
    return !now.gave_up;
}
