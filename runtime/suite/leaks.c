/* Finds leaks without a sanitizer.
 *
 * A library may keep a cache, a pool or its last error for good, so what one instance leaves behind proves
 * nothing. The same calls are repeated on fresh instances instead, and only growth in every round is a leak.
 */
#include "suite/checks.h"

#include "interpose/heap.h"

#include <string.h>
#include <time.h>

enum {
    /* The rounds go on until a cache of any likely size would be full, or a slow subject has had its time. */
    FEWEST_ROUNDS = 8,
    MOST_ROUNDS = 128,
    MOST_BLOCKS = 1024,
    PATIENCE_SECONDS = 60,
    SHOWN_BLOCKS = 5,
    SHOWN_CALLS = 12,
};

typedef struct {
    tk_heap_totals heap;
    long descriptors;
} holdings;

static holdings measure(void) { return (holdings){tk_heap_live(), tk_descriptors_open()}; }

static void stop_watching(void *context) {
    (void)context;
    tk_heap_unwatch();
}

static void describe_blocks(tk_test *t, unsigned step_base, tk_text *into) {
    tk_heap_block blocks[SHOWN_BLOCKS];
    size_t count = tk_heap_blocks(step_base, blocks, SHOWN_BLOCKS);
    for (size_t i = 0; i < count; i++) {
        size_t offset = blocks[i].step - step_base;
        const char *call = offset < t->journal.length ? t->journal.data + offset : "";
        call += strspn(call, " ");
        tk_text_format(into, "\n  %zu bytes allocated by ", blocks[i].size);
        tk_heap_describe_caller(blocks[i].caller, into);
        tk_text_format(into, " during %.*s", (int)strcspn(call, "\n"), call);
    }
}

/* The calls that allocated have been named; the rest would bury them. */
static void shorten_journal(tk_test *t) {
    size_t lines = 0, kept = 0;
    for (size_t i = 0; i < t->journal.length; i++)
        if (t->journal.data[i] == '\n' && ++lines == SHOWN_CALLS) kept = i + 1;
    if (lines <= SHOWN_CALLS) return;
    tk_text_truncate(&t->journal, kept);
    tk_text_format(&t->journal, "    /* and %zu more calls */\n", lines - SHOWN_CALLS);
}

static void report(tk_test *t, const tk_check *check, holdings before, holdings after, bool heap,
                   unsigned step_base) {
    tk_text message = {0};
    if (heap) {
        tk_text_format(&message, "each instance leaks %zd bytes in %zd blocks",
                       (ptrdiff_t)(after.heap.bytes - before.heap.bytes),
                       (ptrdiff_t)(after.heap.blocks - before.heap.blocks));
        describe_blocks(t, step_base, &message);
    } else {
        tk_text_format(&message, "each instance leaks %ld file descriptors",
                       after.descriptors - before.descriptors);
    }
    shorten_journal(t);
    tk_test_record(t, check->origin, "%s", message.data);
    tk_text_free(&message);
    tk_test_stop(t);
}

const char *tk_expect_no_leak(tk_test *t, const tk_trial *trial, tk_exercise *exercise) {
    tk_source source = trial->source;
    if (!tk_interface_destructor(source.interface))
        return "it needs the method that frees the subject: mark it with 'op free'";
    if (!source.subject && !source.fixture) return "it needs a 'subject' that starts the interface afresh";
    if (!tk_heap_watch())
        return "allocations cannot be counted: valgrind or another malloc has taken Testkit's place";
    tk_defer(t, stop_watching, NULL);
    const tk_random random = t->random;
    const time_t start = time(NULL);
    bool heap_grows = true, descriptors_grow = true;
    unsigned step_base = 0;
    holdings before = measure(), first = before;
    for (unsigned round = 1;; round++) {
        t->random = random;
        step_base += (unsigned)t->journal.length + 1;
        tk_text_truncate(&t->journal, 0);
        source.step_base = step_base;
        tk_instance *instance = tk_instance_open(t, source);
        if (instance->alive) tk_instance_require(instance, tk_interface_destructor(source.interface));
        exercise(instance, trial->check);
        tk_instance_close(instance);
        holdings after = measure();
        if (round == 1) first = after;
        heap_grows &= after.heap.bytes > before.heap.bytes || after.heap.blocks > before.heap.blocks;
        descriptors_grow &= after.descriptors > before.descriptors;
        if (!heap_grows && !descriptors_grow) return NULL;
        /* Descriptors run out long before memory does. */
        bool enough = round >= FEWEST_ROUNDS &&
                      (descriptors_grow || after.heap.blocks - first.heap.blocks > MOST_BLOCKS ||
                       time(NULL) - start >= PATIENCE_SECONDS);
        if (enough || round == MOST_ROUNDS)
            report(t, trial->check, before, after, !descriptors_grow, step_base);
        before = after;
    }
}
