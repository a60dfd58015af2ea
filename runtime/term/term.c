/* Sending, waiting and closing, for both levels. */
#include "term/term.h"

#include "core/own.h"

#include <string.h>
#include <testkit/golden.h>
#include <testkit/poll.h>

enum { DEFAULT_COLUMNS = 80, DEFAULT_ROWS = 24 };
static const tk_time DEFAULT_TIMEOUT = TK_SECONDS(10);

static bool refuse(const tk_term *term, tk_origin origin, const char *why) {
    tk_fail_at(term->t, origin, "%s", why);
    return false;
}

bool tk_term_require_level(tk_term *term, tk_origin origin, const tk_term_level *level) {
    if (term->level == level) return true;
    tk_fail_at(term->t, origin, "this needs a terminal from %s, not from %s", level->starter,
               term->level->starter);
    return false;
}

bool tk_term_require_open(tk_term *term, tk_origin origin) {
    return !term->closed || refuse(term, origin, "the terminal is closed");
}

bool tk_term_require_text(tk_term *term, tk_origin origin, const char *text) {
    return (text && *text) || refuse(term, origin, "the text to look for is empty");
}

bool tk_term_require_visible(tk_term *term, tk_origin origin, const char *text) {
    if (!tk_term_require_text(term, origin, text)) return false;
    int32_t key;
    for (size_t at = 0, length; text[at]; at += length) {
        if (text[at] != '\t' && (length = tk_key_read(text + at, &key))) continue;
        tk_fail_at(term->t, origin, "byte %zu of the text is no printable UTF-8, so no screen can show it",
                   at);
        return false;
    }
    return true;
}

bool tk_term_fail(tk_term *term, tk_origin origin, tk_text *message) {
    term->level->print_state(term, message);
    tk_screen_print_framed(&term->screen, message);
    return tk_test_fail_with(term->t, origin, message);
}

void tk_term_take_problem(tk_term *term) {
    if (!term->problem.length) tk_text_add(&term->problem, tk_text_string(&term->screen.problem));
    tk_text_free(&term->screen.problem);
}

static bool is_sound(tk_term *term, tk_origin origin) {
    return !term->problem.length || tk_term_fail(term, origin, &term->problem);
}

bool tk_term_refresh(tk_term *term, tk_origin origin) {
    term->level->pump(term);
    return is_sound(term, origin);
}

typedef struct {
    tk_term *term;
    tk_term_wish wish;
    bool granted;
} waiting;

static bool is_over(void *context) {
    TK_RUNTIME_SCOPE;
    waiting *wait = context;
    tk_term *term = wait->term;
    term->level->pump(term);
    wait->granted = wait->wish.holds(term, wait->wish.text);
    return wait->granted || term->problem.length || (term->finished && !wait->wish.outlasts_output);
}

bool tk_term_await(tk_term *term, tk_origin origin, tk_term_wish wish) {
    waiting wait = {term, wish, false};
    bool in_time = tk_poll(term->t, term->timeout, is_over, &wait);
    if (!is_sound(term, origin)) return false;
    if (wait.granted) return true;
    tk_text message = {0};
    tk_text_add(&message, in_time ? "the output ended while waiting" : "waited ");
    if (!in_time) tk_duration_print(term->timeout, &message);
    tk_text_format(&message, " for %s", wish.goal);
    if (wish.text) tk_sequence_quote(wish.text, strlen(wish.text), &message);
    return tk_term_fail(term, origin, &message);
}

static bool check_event(tk_term_event event, tk_text *problem) {
    bool sized = event.columns || event.rows;
    if (event.kind < TK_TERM_KEY || event.kind > TK_TERM_RESIZE)
        tk_text_add(problem, "an event's kind is TK_TERM_KEY, TK_TERM_PASTE or TK_TERM_RESIZE");
    else if ((event.key && event.kind != TK_TERM_KEY) || (event.text && event.kind != TK_TERM_PASTE) ||
             (sized && event.kind != TK_TERM_RESIZE))
        tk_text_add(problem, "the event has a field of another kind of event");
    else if (event.kind == TK_TERM_KEY && !tk_key_is_valid(event.key))
        tk_text_format(problem, "0x%x is no key: give a printable character or a TK_KEY_ name", event.key);
    else if (event.kind == TK_TERM_PASTE && !event.text)
        tk_text_add(problem, "a paste needs a text");
    else if (event.kind == TK_TERM_RESIZE)
        tk_screen_check_size(event.columns, event.rows, problem);
    return !problem->length;
}

bool tk_term_send_at(tk_term *term, tk_origin origin, tk_term_event event) {
    TK_RUNTIME_SCOPE;
    tk_text problem = {0};
    if (!check_event(event, &problem)) return tk_test_fail_with(term->t, origin, &problem);
    return tk_term_require_open(term, origin) && tk_term_refresh(term, origin) &&
           term->level->deliver(term, origin, event);
}

bool tk_term_type_at(tk_term *term, tk_origin origin, const char *text) {
    if (!text) return refuse(term, origin, "the text to type is NULL");
    tk_term_event event = {.kind = TK_TERM_KEY};
    for (size_t at = 0, length; text[at]; at += length) {
        if ((length = tk_key_read(text + at, &event.key))) continue;
        tk_fail_at(term->t, origin, "byte %zu of the text is no printable UTF-8; use tk_term_press for keys",
                   at);
        return false;
    }
    while (*text) {
        text += tk_key_read(text, &event.key);
        if (!tk_term_send_at(term, origin, event)) return false;
    }
    return true;
}

static bool shows(tk_term *term, const char *text) { return tk_screen_contains(&term->screen, text); }
static bool hides(tk_term *term, const char *text) { return term->drawn && !shows(term, text); }

bool tk_term_shows_at(tk_term *term, tk_origin origin, const char *text) {
    TK_RUNTIME_SCOPE;
    return tk_term_require_visible(term, origin, text) &&
           tk_term_await(term, origin, (tk_term_wish){shows, "the screen to show ", .text = text});
}

bool tk_term_hides_at(tk_term *term, tk_origin origin, const char *text) {
    TK_RUNTIME_SCOPE;
    return tk_term_require_visible(term, origin, text) &&
           tk_term_await(term, origin, (tk_term_wish){hides, "a screen without ", .text = text});
}

static bool has_settled(tk_term *term, const char *unused) {
    (void)unused;
    if (!term->finished && term->level->is_idle(term)) return true;
    return term->finished; /* which looking for idleness may just have found */
}

bool tk_term_settle_at(tk_term *term, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    return tk_term_await(term, origin, (tk_term_wish){has_settled, .goal = "the program to be idle"});
}

bool tk_term_golden_at(tk_term *term, tk_origin origin, const char *path) {
    return tk_term_settle_at(term, origin) &&
           tk_golden_at(term->t, origin, path, tk_screen_text(&term->screen));
}

typedef struct {
    tk_term *term;
    size_t drawn;
} watch;

static bool has_stirred(void *context) {
    TK_RUNTIME_SCOPE;
    const watch *since = context;
    since->term->level->pump(since->term);
    return since->term->drawn != since->drawn || since->term->finished;
}

bool tk_term_silent_at(tk_term *term, tk_origin origin, tk_time period) {
    TK_RUNTIME_SCOPE;
    if (period <= 0) return refuse(term, origin, "a period of silence must be positive");
    if (!tk_term_settle_at(term, origin)) return false;
    watch since = {term, term->drawn};
    if (!tk_poll(term->t, period, has_stirred, &since)) return is_sound(term, origin);
    tk_text message = {0};
    tk_text_add(&message, term->drawn == since.drawn ? "the program is not idle, but gone"
                                                     : "the program is not silent while idle: ");
    if (term->drawn != since.drawn) term->level->print_since(term, since.drawn, &message);
    return tk_term_fail(term, origin, &message);
}

const tk_screen *tk_term_screen(const tk_term *term) { return &term->screen; }

bool tk_term_set_timeout_at(tk_term *term, tk_origin origin, tk_time timeout) {
    if (timeout <= 0) return refuse(term, origin, "a timeout must be positive");
    term->timeout = timeout;
    return true;
}

bool tk_term_close_at(tk_term *term, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    if (term->closed) return true;
    term->closed = true;
    tk_text problems = {0}, message = {0};
    term->level->close(term, &problems);
    term->finished = true;
    if (term->problem.length) tk_text_format(&problems, "\n  %s", term->problem.data);
    tk_text_free(&term->problem);
    if (!problems.length) return true;
    tk_text_format(&message, "closing the terminal:%s", problems.data);
    tk_text_free(&problems);
    tk_screen_print_framed(&term->screen, &message);
    return tk_test_fail_with(term->t, origin, &message);
}

static void close_at_end(void *context) {
    tk_term *term = context;
    tk_term_close_at(term, term->origin);
}

static void destroy(void *context) {
    TK_RUNTIME_SCOPE;
    tk_term *term = context;
    term->level->destroy(term);
    tk_screen_destroy(&term->screen);
    tk_text_free(&term->problem);
}

static const char *const *copy_strings(tk_test *t, const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count]) count++;
    const char **copy = tk_alloc(t, (count + 1) * sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = memcpy(tk_alloc(t, strlen(strings[i]) + 1), strings[i], strlen(strings[i]));
    return copy;
}

bool tk_term_init(tk_term *term, const tk_term_level *level, tk_test *t, tk_origin origin, int columns,
                  int rows, const char *const *ignored) {
    if (!columns) columns = DEFAULT_COLUMNS;
    if (!rows) rows = DEFAULT_ROWS;
    tk_text problem = {0};
    if (!tk_screen_check_size(columns, rows, &problem)) return tk_test_fail_with(t, origin, &problem);
    *term = (tk_term){.level = level, .t = t, .origin = origin, .timeout = DEFAULT_TIMEOUT};
    tk_screen_init(&term->screen, t, columns, rows, copy_strings(t, ignored));
    tk_defer(t, destroy, term);
    tk_defer(t, close_at_end, term);
    return true;
}
