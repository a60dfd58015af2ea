/* The level in process: a thread for the application's loop, a queue of events, and a list of frames. */
#include "core/own.h"
#include "term/term.h"

#include <errno.h>
#include <string.h>
#include <testkit/host.h>
#include <testkit/poll.h>
#include <time.h>

/* Rendering in portions keeps a wait to its deadline. */
enum { MOST_FRAMES = 50000, FRAMES_AT_A_TIME = 256 };

typedef struct queued {
    struct queued *next;
    tk_term_event event;
    char text[];
} queued;

typedef struct {
    char *source; /* until it is rendered */
    int columns, rows;
    const char *text; /* from then on */
} frame;

struct tk_host {
    tk_term term;
    tk_host_options options;
    pthread_t thread;
    bool started, abandoned;
    tk_arena blocks; /* events and rendered frames; the test's own would be freed before the loop ends */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    queued *unread, *newest;
    frame *frames;
    size_t count, capacity, bytes;
    int columns, rows;
    bool idle;    /* the loop has reacted to all that was sent */
    bool drained; /* it has found the queue empty, and nothing has been sent since */
    bool closing, returned, drew_null;
};

static const tk_term_level level;

static tk_host *host_of(tk_term *term) { return (tk_host *)term; }

static void unlock(tk_host *const *host) { pthread_mutex_unlock(&(*host)->lock); }

/* The rest of the block is the runtime's work, under the host's lock. */
#define LOCKED(host)                   \
    TK_RUNTIME_SCOPE;                  \
    pthread_mutex_lock(&(host)->lock); \
    __attribute__((cleanup(unlock), unused)) tk_host *const held = (host)

tk_term_event tk_host_read(tk_host *host, tk_time timeout) {
    LOCKED(host);
    tk_time now = tk_monotonic_now();
    bool forever = timeout < 0 || timeout > INT64_MAX - now;
    struct timespec deadline = tk_time_to_timespec(forever ? 0 : now + timeout);
    while (!host->unread && !host->closing) {
        /* A loop that polls until there is no event has yet to draw. */
        host->idle = timeout || host->drained;
        host->drained = true;
        if (forever)
            pthread_cond_wait(&host->changed, &host->lock);
        else if (pthread_cond_clockwait(&host->changed, &host->lock, CLOCK_MONOTONIC, &deadline) == ETIMEDOUT)
            return (tk_term_event){.kind = TK_TERM_TIMEOUT};
    }
    if (!host->unread) return (tk_term_event){.kind = TK_TERM_CLOSED};
    tk_term_event event = host->unread->event;
    host->unread = host->unread->next;
    if (event.kind == TK_TERM_RESIZE) host->columns = event.columns, host->rows = event.rows;
    return event;
}

static bool is_full(const tk_host *host) {
    return host->count > MOST_FRAMES || host->bytes > TK_TERM_MOST_BYTES;
}

void tk_host_draw(tk_host *host, const char *source) {
    LOCKED(host);
    host->drew_null |= !source;
    if (!source || is_full(host)) return;
    host->bytes += strlen(source);
    if (host->count == host->capacity) {
        host->capacity = 2 * host->capacity + 16;
        host->frames = tk_own_resize(host->frames, host->capacity * sizeof *host->frames);
    }
    host->frames[host->count++] = (frame){tk_own_string(source), host->columns, host->rows, NULL};
}

int tk_host_columns(tk_host *host) {
    LOCKED(host);
    return host->columns;
}

int tk_host_rows(tk_host *host) {
    LOCKED(host);
    return host->rows;
}

void *tk_host_find(const tk_host *host, const char *name) {
    for (const tk_host_capability *each = host->options.capabilities; name && each->name; each++)
        if (strcmp(each->name, name) == 0) return each->implementation;
    return NULL;
}

/* A newline ends a line, so the one after the last row does not scroll. */
static void render(tk_term *term, frame *next) {
    tk_screen *screen = &term->screen;
    const char *const *ignored = screen->ignored;
    tk_screen_destroy(screen);
    tk_screen_init(screen, term->t, next->columns, next->rows, ignored);
    tk_screen_tell_both(screen, "\033[20h");
    size_t length = strlen(next->source);
    tk_screen_feed(screen, next->source, length - (length && next->source[length - 1] == '\n'));
    tk_screen_finish(screen);
    if (screen->problem.length) tk_text_format(&screen->problem, ", in frame %zu", term->drawn);
    tk_term_take_problem(term);
    tk_text rows = {0};
    tk_screen_print_all(screen, TK_ROWS_TRIMMED, &rows);
    next->text = tk_arena_string(&host_of(term)->blocks, rows.data);
    tk_text_free(&rows);
    tk_own_free(next->source);
    next->source = NULL;
}

static void render_some(tk_term *term, size_t most) {
    if (term->finished) return;
    tk_host *host = host_of(term);
    LOCKED(host);
    if (is_full(host)) {
        tk_text_format(&term->problem, "the loop drew too much: the limits are %d frames and %d MB",
                       MOST_FRAMES, TK_TERM_MOST_MEGABYTES);
        term->finished = true;
        return;
    }
    if (host->drew_null && !term->problem.length) tk_text_add(&term->problem, "the loop drew NULL");
    host->drew_null = false;
    for (; most && term->drawn < host->count; term->drawn++, most--) {
        render(term, &host->frames[term->drawn]);
        tk_test_progress(term->t);
    }
    term->finished = host->returned && term->drawn == host->count;
}

static void pump(tk_term *term) { render_some(term, FRAMES_AT_A_TIME); }

static bool deliver(tk_term *term, tk_origin origin, tk_term_event event) {
    (void)origin;
    size_t size = event.text ? strlen(event.text) + 1 : 0;
    tk_host *host = host_of(term);
    queued *entry = tk_arena_alloc(&host->blocks, sizeof *entry + size, 0);
    entry->event = event;
    if (event.text) entry->event.text = memcpy(entry->text, event.text, size);
    LOCKED(host);
    *(host->unread ? &host->newest->next : &host->unread) = entry;
    host->newest = entry;
    host->idle = host->drained = false;
    pthread_cond_broadcast(&host->changed);
    return true;
}

static bool is_idle(tk_term *term) {
    tk_host *host = host_of(term);
    LOCKED(host);
    return host->idle && term->drawn == host->count;
}

static void print_since(const tk_term *term, size_t drawn, tk_text *into) {
    (void)term;
    tk_text_format(into, "it drew frame %zu", drawn);
}

static void print_state(tk_term *term, tk_text *into) {
    tk_host *host = host_of(term);
    LOCKED(host);
    size_t unread = 0;
    for (const queued *each = host->unread; each; each = each->next) unread++;
    tk_text_format(into, "\nthe loop %s; frames drawn: %zu; events unread: %zu",
                   host->returned ? "has returned" : "is running", host->count, unread);
}

static bool has_returned(void *context) {
    tk_host *host = context;
    LOCKED(host);
    return host->returned;
}

static void ask_to_return(tk_host *host) {
    LOCKED(host);
    host->closing = true;
    pthread_cond_broadcast(&host->changed);
}

static void close_host(tk_term *term, tk_text *problems) {
    tk_host *host = host_of(term);
    if (!host->started) return;
    ask_to_return(host);
    if (tk_poll(term->t, term->timeout, has_returned, host)) {
        pthread_join(host->thread, NULL);
    } else {
        host->abandoned = true;
        tk_test_pin(term->t);
        pthread_detach(host->thread);
        tk_text_add(problems, "\n  the loop did not return within ");
        tk_duration_print(term->timeout, problems);
        tk_text_add(problems, "; it must when it reads TK_TERM_CLOSED");
    }
    render_some(term, SIZE_MAX);
}

static void destroy(tk_term *term) {
    tk_host *host = host_of(term);
    if (host->abandoned) return;
    for (size_t i = 0; i < host->count; i++) tk_own_free(host->frames[i].source);
    tk_own_free(host->frames);
    tk_arena_clear(&host->blocks);
    pthread_cond_destroy(&host->changed);
    pthread_mutex_destroy(&host->lock);
}

static const tk_term_level level = {"tk_host_start", pump,        deliver,    is_idle,
                                    print_since,     print_state, close_host, destroy};

static void *run_loop(void *context) {
    tk_host *host = context;
    host->options.loop(host, host->options.context);
    LOCKED(host);
    host->returned = true;
    return NULL;
}

static bool copy_capabilities(tk_host *host, tk_origin origin, const tk_host_capability *given) {
    tk_test *t = host->term.t;
    size_t count = 0;
    while (given && given[count].name) count++;
    tk_host_capability *copy = tk_alloc(t, (count + 1) * sizeof *copy);
    host->options.capabilities = copy;
    for (size_t i = 0; i < count; i++) {
        if (!given[i].implementation || tk_host_find(host, given[i].name)) {
            tk_fail_at(t, origin, "the capability '%s' needs exactly one implementation", given[i].name);
            return false;
        }
        size_t size = strlen(given[i].name) + 1;
        copy[i] =
            (tk_host_capability){memcpy(tk_alloc(t, size), given[i].name, size), given[i].implementation};
    }
    return true;
}

tk_term *tk_host_start_at(tk_test *t, tk_origin origin, tk_host_options options) {
    TK_RUNTIME_SCOPE;
    if (!options.loop) {
        tk_fail_at(t, origin, "tk_host_start needs a .loop");
        return NULL;
    }
    tk_host *host = tk_alloc(t, sizeof *host);
    *host = (tk_host){.term.t = t,
                      .options = options,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .changed = PTHREAD_COND_INITIALIZER};
    if (!copy_capabilities(host, origin, options.capabilities) ||
        !tk_term_init(&host->term, &level, t, origin, options.columns, options.rows, options.ignored))
        return NULL;
    host->columns = host->term.screen.columns;
    host->rows = host->term.screen.rows;
    int error = pthread_create(&host->thread, NULL, run_loop, host);
    host->started = !error;
    if (error) tk_fail_at(t, origin, "cannot start a thread for the loop: %s", strerror(error));
    return error ? NULL : &host->term;
}

size_t tk_host_frame_count_at(tk_term *term, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    if (!tk_term_require_level(term, origin, &level)) return 0;
    render_some(term, SIZE_MAX);
    return tk_term_refresh(term, origin) ? term->drawn : 0;
}

const char *tk_host_frame_at(tk_term *term, tk_origin origin, size_t index) {
    size_t count = tk_host_frame_count_at(term, origin);
    if (index >= count) {
        tk_fail_at(term->t, origin, "there is no frame %zu: the loop has drawn %zu", index, count);
        return NULL;
    }
    tk_host *host = host_of(term);
    LOCKED(host);
    return host->frames[index].text;
}
