/* Runs one case, and tells whether it leaks. */
#include "engine/search.h"

#include "core/own.h"
#include "interpose/heap.h"
#include "process/child.h"

/* As in tier 1, only growth in every repeat is a leak: a library may keep a cache for good. */
enum { FEWEST_REPEATS = 8, MOST_REPEATS = 128, MOST_BLOCKS = 1024, SHOWN_BLOCKS = 5, CHOICES_A_STEP = 256 };

const char *tk_failure_name(tk_failure failure) {
    static const char *const names[] = {"pass",  "divergence", "law",  "invariant",
                                        "crash", "hang",       "leak", "harness error"};
    return names[failure];
}

tk_tape tk_tape_new(tk_test *t, size_t capacity) {
    return (tk_tape){tk_child_share(t, capacity * sizeof(tk_choice)), .capacity = capacity};
}

tk_window *tk_window_new(tk_test *t, const tk_property *property) {
    tk_window *window = tk_child_share(t, sizeof *window);
    window->made = tk_tape_new(t, (property->steps + TK_USUAL_STEPS) * CHOICES_A_STEP);
    return window;
}

typedef struct {
    const tk_property *property;
    tk_stream *stream;
} entry;

static void enter_body(tk_test *t, const void *context) {
    (void)t;
    const entry *given = context;
    given->property->body(given->stream, given->property->context);
}

static tk_failure run_once(tk_test *t, const tk_property *property, tk_window *window, tk_case_setup setup,
                           bool is_counted) {
    static tk_coverage uncounted;
    tk_stream stream = {t,
                        &window->made,
                        setup.given,
                        .random = tk_random_from_seed(setup.seed),
                        .odometer = setup.odometer,
                        .length = setup.length,
                        .deadline = setup.deadline,
                        .coverage = is_counted ? &window->coverage : &uncounted,
                        .pulse = &window->pulse,
                        .actions = &window->actions,
                        .blame = TK_FAILURE_LAW,
                        .narrates = setup.narrates};
    tk_stream *outer = tk_stream_switch(&stream);
    const tk_random random = t->random;
    t->random = tk_random_from_seed(0); /* so that a tape alone repeats a case, under any name and seed */
    size_t mark = tk_test_mark(t);
    window->made.count = 0;
    tk_stream_beat(&stream);
    tk_text_truncate(&t->journal, 0);
    tk_text_truncate(&t->hints, 0);
    tk_clock_restart(t);
    tk_test_execute(t, enter_body, &(entry){property, &stream});
    tk_test_unwind(t, mark);
    tk_stream_switch(outer);
    t->random = random;
    tk_arena_clear(&stream.arena);
    *(stream.is_dropped ? &stream.coverage->dropped : &stream.coverage->cases) += 1;
    stream.coverage->steps += stream.steps;
    if (stream.steps > stream.coverage->longest) stream.coverage->longest = stream.steps;
    return t->verdict == TK_FAILED ? stream.blame : TK_FAILURE_NONE;
}

static void report_leak(tk_test *t, const tk_property *property, tk_heap_totals before, long descriptors) {
    tk_text message = {0};
    tk_heap_block blocks[SHOWN_BLOCKS];
    tk_heap_totals after = tk_heap_live();
    if (descriptors > 0)
        tk_text_format(&message, "each run leaks %ld file descriptors", descriptors);
    else
        tk_text_format(&message, "each run leaks %zu bytes in %zu blocks", after.bytes - before.bytes,
                       after.blocks - before.blocks);
    for (size_t i = 0, count = descriptors > 0 ? 0 : tk_heap_blocks(0, blocks, SHOWN_BLOCKS); i < count;
         i++) {
        size_t first = 0; /* every repeat has left its own */
        while (blocks[first].caller != blocks[i].caller) first++;
        if (first < i) continue;
        tk_text_format(&message, "\n  %zu bytes allocated by ", blocks[i].size);
        tk_heap_describe_caller(blocks[i].caller, &message);
    }
    tk_test_record(t, property->origin, "%s", message.data);
    tk_text_free(&message);
}

/* The case has just left something behind. */
static tk_failure repeat_for_leak(tk_test *t, const tk_property *property, tk_window *window, bool narrates) {
    tk_tape tape = {tk_own_alloc(window->made.count * sizeof(tk_choice), 0), .capacity = window->made.count};
    tk_tape_copy(&tape, &window->made);
    tk_failure failure = TK_FAILURE_NONE;
    bool heap_grows = true, descriptors_grow = true;
    for (unsigned repeat = 1; !failure && t->verdict == TK_PASSED; repeat++) {
        tk_heap_totals before = tk_heap_live();
        long descriptors = tk_descriptors_open();
        failure = run_once(t, property, window, (tk_case_setup){&tape, .narrates = narrates}, false);
        tk_heap_totals after = tk_heap_live();
        descriptors = tk_descriptors_open() - descriptors;
        heap_grows &= after.bytes > before.bytes || after.blocks > before.blocks;
        descriptors_grow &= descriptors > 0;
        if (failure || (!heap_grows && !descriptors_grow)) break;
        if (repeat < MOST_REPEATS &&
            (repeat < FEWEST_REPEATS || (!descriptors_grow && after.blocks <= MOST_BLOCKS)))
            continue;
        report_leak(t, property, before, descriptors_grow ? descriptors : 0);
        failure = TK_FAILURE_LEAK;
    }
    tk_own_free(tape.choices);
    return failure;
}

tk_failure tk_case_run(tk_test *t, const tk_property *property, tk_window *window, tk_case_setup setup) {
    TK_RUNTIME_SCOPE;
    bool is_watched = property->watches_leaks && tk_heap_watch();
    /* Counting descriptors takes longer than most cases do, so exhaustive searches leave it to the others. */
    bool counts_descriptors = is_watched && !setup.odometer && !setup.is_batched;
    long descriptors = counts_descriptors ? tk_descriptors_open() : 0;
    tk_failure failure = run_once(t, property, window, setup, true);
    if (is_watched && t->verdict == TK_PASSED &&
        (tk_heap_live().blocks || (counts_descriptors && tk_descriptors_open() > descriptors)))
        failure = repeat_for_leak(t, property, window, setup.narrates);
    if (is_watched) tk_heap_unwatch();
    return failure;
}
