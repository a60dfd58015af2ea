/* The life of a test: running its body, its verdict, and its clean-ups. */
#include "core/test.h"

#include "core/own.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

bool tk_seed_from_environment(uint64_t *seed) {
    TK_RUNTIME_SCOPE;
    const char *text = getenv("TESTKIT_SEED");
    *seed = 0;
    if (!text || !*text) return true;
    if (strcmp(text, "random") == 0) return getentropy(seed, sizeof *seed) == 0;
    char *end = NULL;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

static tk_random random_for(const char *name, uint64_t seed) {
    tk_random random = tk_random_from_seed(seed);
    for (; *name; name++) random = tk_random_from_seed(tk_random_next(&random) ^ (unsigned char)*name);
    return random;
}

/* The tests that are running form a list, innermost first. */
static tk_test *_Atomic current;
static pthread_mutex_t current_lock = PTHREAD_MUTEX_INITIALIZER;

tk_test *tk_test_current(void) { return current; }

static void enter(tk_test *t) {
    pthread_mutex_lock(&current_lock);
    t->outer = current;
    current = t;
    pthread_mutex_unlock(&current_lock);
}

/* Tests on different threads may end in any order. */
static void leave(tk_test *t) {
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&current_lock);
    if (current == t) current = t->outer;
    for (tk_test *inner = current; inner; inner = inner->outer)
        if (inner->outer == t) inner->outer = t->outer;
    pthread_mutex_unlock(&current_lock);
}

tk_test *tk_test_new(const char *name, uint64_t seed) {
    TK_RUNTIME_SCOPE;
    tk_test *t = tk_own_alloc(sizeof *t, 0);
    t->name = tk_own_string(name);
    t->seed = seed;
    t->random = random_for(name, seed);
    t->thread = pthread_self();
    pthread_mutex_init(&t->lock, NULL);
    t->now = t->timers.target = TK_EPOCH;
    enter(t);
    return t;
}

void tk_test_pin(tk_test *t) {
    TK_RUNTIME_SCOPE;
    for (; t; t = t->parent) {
        pthread_mutex_lock(&t->lock);
        t->pinned = true;
        pthread_mutex_unlock(&t->lock);
    }
}

void tk_test_free(tk_test *t) {
    TK_RUNTIME_SCOPE;
    leave(t);
    if (t->pinned) {
        tk_own_keep_reachable(t);
        return;
    }
    tk_arena_clear(&t->arena);
    pthread_mutex_destroy(&t->lock);
    tk_arena_clear(&t->lasting);
    tk_own_free(t->timers.pending);
    tk_text_free(&t->messages);
    tk_text_free(&t->journal);
    tk_text_free(&t->hints);
    tk_own_free(t->name);
    tk_own_free(t);
}

tk_random *tk_test_random(tk_test *t) {
    t->drew_random = true;
    return &t->random;
}

bool tk_test_execute(tk_test *t, tk_test_body *body, const void *context) {
    jmp_buf stop;
    jmp_buf *outer = t->stop;
    bool side = tk_inside_runtime; /* a longjmp skips the scopes that would restore it */
    t->stop = &stop;
    if (setjmp(stop)) {
        t->stop = outer;
        tk_inside_runtime = side;
        return false;
    }
    body(t, context);
    t->stop = outer;
    return true;
}

typedef struct user_call {
    void (*body)(tk_test *t, void *context);
    void *context;
} user_call;

static void call_user(tk_test *t, const void *given) {
    TK_USER_SCOPE;
    const user_call *call = given;
    call->body(t, call->context);
}

bool tk_test_call(tk_test *t, void (*body)(tk_test *t, void *context), void *context) {
    return tk_test_execute(t, call_user, &(user_call){body, context});
}

void tk_test_stop(tk_test *t) {
    TK_RUNTIME_SCOPE;
    if (t->driver && t->verdict != TK_PASSED) t->driver->stop(t);
    if (pthread_equal(t->thread, pthread_self()) && t->stop) longjmp(*t->stop, 1);
}

static TK_PRINTF(4, 0) void conclude(tk_test *t, tk_verdict verdict, tk_origin origin, const char *format,
                                     va_list arguments) {
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&t->lock);
    if (verdict == TK_FAILED || t->verdict == TK_PASSED) {
        t->verdict = verdict;
        t->failures += verdict == TK_FAILED;
        if (origin.file) tk_text_format(&t->messages, "%s:%u: ", origin.file, origin.line);
        tk_text_vformat(&t->messages, format, arguments);
        tk_text_add(&t->messages, "\n");
    }
    pthread_mutex_unlock(&t->lock);
}

void tk_test_record(tk_test *t, tk_origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    conclude(t, TK_FAILED, origin, format, arguments);
    va_end(arguments);
}

void tk_fail_at(tk_test *t, tk_origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    conclude(t, TK_FAILED, origin, format, arguments);
    va_end(arguments);
    tk_test_stop(t);
}

bool tk_test_fail_with(tk_test *t, tk_origin origin, tk_text *text) {
    tk_test_record(t, origin, "%s", tk_text_string(text));
    tk_text_free(text);
    tk_test_stop(t);
    return false;
}

void tk_skip(tk_test *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    conclude(t, TK_SKIPPED, (tk_origin){0}, format, arguments);
    va_end(arguments);
    tk_test_stop(t);
}

void tk_test_hint(tk_test *t, const char *format, ...) {
    TK_RUNTIME_SCOPE;
    tk_text line = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_add(&line, "note: ");
    tk_text_vformat(&line, format, arguments);
    tk_text_add(&line, "\n");
    va_end(arguments);
    if (!strstr(tk_text_string(&t->hints), line.data)) tk_text_add(&t->hints, line.data);
    tk_text_free(&line);
}

void tk_test_report(const tk_test *t, tk_text *into) {
    tk_text_add(into, tk_text_string(&t->messages));
    if (t->verdict != TK_FAILED) return;
    tk_text_add(into, tk_text_string(&t->journal));
    if (t->journal.length && t->journal.data[t->journal.length - 1] != '\n') tk_text_add(into, "\n");
    tk_text_add(into, tk_text_string(&t->hints));
    if (t->drew_random)
        tk_text_format(into, "note: the random numbers came from TESTKIT_SEED=%" PRIu64 "\n", t->seed);
}

tk_verdict tk_test_conclude(tk_test *t, tk_text *report) {
    TK_RUNTIME_SCOPE;
    tk_test_finish(t);
    pthread_mutex_lock(&t->lock);
    tk_verdict verdict = t->verdict;
    tk_test_report(t, report);
    pthread_mutex_unlock(&t->lock);
    return verdict;
}

void tk_defer(tk_test *t, void (*cleanup)(void *context), void *context) {
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&t->lock);
    tk_arena_defer(&t->arena, cleanup, context);
    pthread_mutex_unlock(&t->lock);
}

void *tk_alloc(tk_test *t, size_t size) {
    void *block = tk_own_alloc(size, 0);
    tk_defer(t, NULL, block);
    return block;
}

size_t tk_test_mark(tk_test *t) {
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&t->lock);
    size_t mark = t->arena.count;
    pthread_mutex_unlock(&t->lock);
    return mark;
}

static bool take_newest(tk_test *t, size_t mark, tk_arena_entry *entry) {
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&t->lock);
    while (t->pinned && t->arena.count > mark && !t->arena.entries[t->arena.count - 1].cleanup)
        tk_arena_defer(&t->lasting, NULL, t->arena.entries[--t->arena.count].context);
    bool any = t->arena.count > mark;
    if (any) *entry = t->arena.entries[--t->arena.count];
    pthread_mutex_unlock(&t->lock);
    return any;
}

static void end_entry(tk_test *t, const void *entry) {
    TK_USER_SCOPE;
    tk_test_progress(t);
    tk_arena_entry_end(*(const tk_arena_entry *)entry);
}

void tk_test_unwind(tk_test *t, size_t mark) {
    for (tk_arena_entry entry; take_newest(t, mark, &entry);) tk_test_execute(t, end_entry, &entry);
}

void tk_test_finish(tk_test *t) {
    t->stop = NULL;
    tk_test_unwind(t, 0);
    leave(t);
}
