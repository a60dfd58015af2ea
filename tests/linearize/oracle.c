/* Tries each call that nothing unplaced precedes, and remembers the pairs of placed calls and state. */
#include "oracle.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS_PER_CALL = 512 };

/* A bit for each placed call, and then the state. */
typedef struct memo {
    struct memo *next;
    uint64_t hash;
    size_t size;
    unsigned char bytes[];
} memo;

typedef struct {
    oracle_step *step;
    const tk_history_call **calls; /* by the time of the call */
    size_t count, set_size, steps_left;
    memo **buckets;
    size_t bucket_count;
    unsigned char *scratch;
} search;

static const memo *remember(search *now, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++) hash = (hash ^ now->scratch[i]) * 0x100000001b3;
    memo **bucket = &now->buckets[hash % now->bucket_count];
    for (const memo *seen = *bucket; seen; seen = seen->next)
        if (seen->hash == hash && seen->size == size && memcmp(seen->bytes, now->scratch, size) == 0)
            return NULL;
    memo *added = malloc(sizeof *added + size);
    if (!added) abort();
    *added = (memo){*bucket, hash, size};
    memcpy(added->bytes, now->scratch, size);
    return *bucket = added;
}

static bool can_finish(search *now, const memo *from) {
    bool finished = true;
    uint64_t first_return = UINT64_MAX;
    for (size_t i = 0; i < now->count && now->calls[i]->called <= first_return; i++) {
        if (from->bytes[i / 8] >> i % 8 & 1 || now->calls[i]->pending) continue;
        finished = false;
        if (now->calls[i]->returned < first_return) first_return = now->calls[i]->returned;
    }
    for (size_t i = 0; !finished && i < now->count && now->calls[i]->called <= first_return; i++) {
        if (from->bytes[i / 8] >> i % 8 & 1) continue;
        if (!now->steps_left) return false;
        now->steps_left--;
        size_t size = from->size - now->set_size;
        memcpy(now->scratch, from->bytes, from->size);
        if (!now->step(now->scratch + now->set_size, &size, now->calls[i])) continue;
        now->scratch[i / 8] |= 1 << i % 8;
        const memo *next = remember(now, now->set_size + size);
        finished = next && can_finish(now, next);
    }
    return finished;
}

static tk_linearizability verdict_on_key(search now) {
    now.set_size = now.count / 8 + 1;
    now.bucket_count = now.count * BUCKETS_PER_CALL + 1;
    now.buckets = calloc(now.bucket_count, sizeof *now.buckets);
    now.scratch = malloc(now.set_size + ORACLE_ROOM);
    if (!now.buckets || !now.scratch) abort();
    memset(now.scratch, 0, now.set_size);
    bool finished = can_finish(&now, remember(&now, now.set_size));
    for (size_t i = 0; i < now.bucket_count; i++)
        for (memo *seen = now.buckets[i], *next; seen; seen = next) {
            next = seen->next;
            free(seen);
        }
    free(now.buckets);
    free(now.scratch);
    return finished ? TK_LINEARIZABLE_YES : now.steps_left ? TK_LINEARIZABLE_NO : TK_LINEARIZABLE_UNKNOWN;
}

static int by_key_and_call(const void *left, const void *right) {
    const tk_history_call *one = *(const tk_history_call *const *)left,
                          *other = *(const tk_history_call *const *)right;
    if (one->key != other->key) return one->key < other->key ? -1 : 1;
    return (one->called > other->called) - (one->called < other->called);
}

tk_linearizability oracle_verdict(oracle_step *step, const tk_history_call *calls, size_t count,
                                  size_t most_steps) {
    const tk_history_call **sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted) abort();
    for (size_t i = 0; i < count; i++) sorted[i] = &calls[i];
    qsort(sorted, count, sizeof *sorted, by_key_and_call);
    tk_linearizability verdict = TK_LINEARIZABLE_YES;
    for (size_t first = 0, end = 0; first < count && verdict != TK_LINEARIZABLE_NO; first = end) {
        while (end < count && sorted[end]->key == sorted[first]->key) end++;
        tk_linearizability of_key =
            verdict_on_key((search){step, sorted + first, end - first, .steps_left = most_steps});
        if (of_key != TK_LINEARIZABLE_YES) verdict = of_key;
    }
    free(sorted);
    return verdict;
}
