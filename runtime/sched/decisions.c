/* Makes, looks up and records decisions. */
#include "sched/sched.h"

#include <stdlib.h>

static int by_key(const void *left, const void *right) {
    const tk_decision *one = left, *other = right;
    return (one->key > other->key) - (one->key < other->key);
}

void tk_decisions_sort(tk_decisions decisions) {
    if (decisions.count) qsort(decisions.each, decisions.count, sizeof(tk_decision), by_key);
}

static uint64_t given(uint64_t key) {
    tk_decisions all = tk_sched.plan.given;
    const tk_decision *found =
        all.count ? bsearch(&(tk_decision){.key = key}, all.each, all.count, sizeof *found, by_key) : NULL;
    return found ? found->value : 0;
}

uint64_t tk_decide(tk_decision_kind kind, uint64_t proposal) {
    tk_context *context = &tk_sched.running->context;
    tk_decisions *made = &tk_sched.record->made;
    uint64_t ordinal = context->counts[kind]++;
    if ((tk_invents(kind) && !proposal) || made->count == TK_MOST_DECISIONS) return 0;
    uint64_t key = tk_key_of(context->key, ordinal << 3 | kind),
             value = tk_invents(kind) ? proposal : given(key);
    if (value) made->each[made->count++] = (tk_decision){key, value, kind};
    return value;
}

uint64_t tk_dice(uint64_t count) {
    uint64_t bits = tk_splitmix(&tk_sched.dice);
    return count ? bits % count : bits;
}

uint64_t tk_key_new(void) {
    tk_context *context = &tk_sched.running->context;
    return tk_key_of(context->key, context->offspring++ << 3 | TK_DECISION_KINDS);
}

tk_context tk_context_enter(void) {
    uint64_t key = tk_key_new();
    tk_context outer = tk_sched.running->context;
    tk_sched.running->context = (tk_context){.key = key};
    return outer;
}

void tk_context_leave(const tk_context *outer) { tk_sched.running->context = *outer; }
