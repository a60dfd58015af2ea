/* The harness in process. */
#include "support.h"

#include <sched.h>
#include <semaphore.h>
#include <stdio.h>

/* Draws each event. `q` ends it. */
static void echo(tk_host *host, void *unused) {
    (void)unused;
    tk_host_draw(host, tk_host_find(host, "bell") ? "ready, with a bell" : "ready");
    for (tk_term_event event; (event = tk_host_read(host, TK_HOST_FOREVER)).kind && event.key != 'q';) {
        char frame[64];
        if (event.kind == TK_TERM_KEY) (void)sprintf(frame, "key %x", event.key);
        if (event.kind == TK_TERM_RESIZE)
            (void)sprintf(frame, "%dx%d", tk_host_columns(host), tk_host_rows(host));
        tk_host_draw(host, event.kind == TK_TERM_PASTE ? event.text : frame);
    }
}

static tk_term *start(tk_test *t) { return tk_host_start(t, .loop = echo, .columns = 20, .rows = 1); }

TK_TEST(host, delivers_events_in_order_and_keeps_every_frame) {
    tk_term *term = start(t);
    tk_term_type(term, "é\n");
    tk_term_resize(term, 9, 2);
    tk_term_send(term, .kind = TK_TERM_PASTE, .text = "one\n\033[1mtwo\n");
    tk_term_shows(term, "one\ntwo");
    tk_term_hides(term, "ready");
    tk_true(t, tk_screen_get_cell(tk_term_screen(term), 0, 1).bold);
    const char *const frames[] = {"ready\n", "key e9\n", "key 110000\n", "9x2\n\n", "one\ntwo\n"};
    tk_equal(t, tk_host_frame_count(term), 5);
    EACH (frame, frames) tk_equal(t, tk_host_frame(term, (size_t)(frame - frames)), *frame);
    tk_term_silent(term, BRIEF);
}

TK_TEST(host, has_only_the_capabilities_that_it_is_given) {
    static int bell;
    tk_term *with =
        tk_host_start(t, .loop = echo, .capabilities = (tk_host_capability[]){{"bell", &bell}, {0}});
    tk_term_shows(with, "with a bell");
    tk_term_hides(start(t), "bell");
}

TK_TEST(host, closes_twice_after_the_loop_has_read_everything) {
    tk_term *term = start(t);
    tk_term_type(term, "abc");
    tk_true(t, tk_term_close(term));
    tk_true(t, tk_term_close(term));
    tk_equal(t, tk_screen_text(tk_term_screen(term)), "key 63\n");
}

TK_TEST(host, keeps_unread_events_for_a_loop_that_outlives_the_body) {
    tk_term *term = start(t);
    for (int i = 0; i < 20; i++) tk_true(t, tk_term_send(term, .kind = TK_TERM_PASTE, .text = "pasted"));
}

typedef struct {
    tk_term_event event;
    const char *error;
} refusal;

static void send_event(tk_test *t, void *row) { tk_term_send_at(start(t), TK_HERE, ((refusal *)row)->event); }

TK_TEST(host, checks_every_event) {
    refusal refused[] = {
        {{.kind = TK_TERM_RESIZE, .columns = 0, .rows = 5}, "not 0 by 5"},
        {{.kind = TK_TERM_RESIZE, .columns = 5, .rows = 1001}, "not 5 by 1001"},
        {{.kind = TK_TERM_KEY, .key = 3}, "0x3 is no key"},
        {{.kind = TK_TERM_KEY, .key = TK_KEY_F(13)}, "is no key"},
        {{.kind = TK_TERM_KEY, .key = 'a', .text = "a"}, "a field of another kind"},
        {{.kind = TK_TERM_PASTE}, "a paste needs a text"},
        {{.key = 'a'}, "an event's kind is"},
    };
    EACH (row, refused) tk_rejects(t, send_event, row, row->error);
}

REJECTED(host, refuses_a_resize_after_close, "the terminal is closed") {
    tk_term *term = start(t);
    tk_term_close(term);
    tk_term_resize(term, 9, 9);
}

REJECTED(host, refuses_to_type_a_control, "byte 1 of the text") { tk_term_type(start(t), "a\033"); }
REJECTED(host, cannot_hide_what_no_screen_shows, "byte 1 of the text") { tk_term_hides(start(t), "a\tb"); }
REJECTED(host, is_no_pty, "needs a terminal from tk_pty_start") { tk_pty_drain(start(t)); }
REJECTED(host, has_no_future_frame, "there is no frame 1") { tk_host_frame(start(t), 1); }

REJECTED(host, refuses_an_unknown_sequence, "\"\\e[5y\" at byte 0 of the output, in frame 1") {
    tk_term_send(start(t), .kind = TK_TERM_PASTE, .text = "\033[5y");
}

REJECTED(
    host, shows_the_screen_at_the_deadline,
    "waited 5 ms for a screen without \"ready\"\nthe loop is running; frames drawn: 1; events unread: 0\n"
    "the screen, 20 by 1, with the cursor in column 5 of row 0:\n   0 |ready") {
    tk_term *term = start(t);
    tk_term_settle(term);
    tk_term_set_timeout(term, BRIEF);
    tk_term_hides(term, "ready");
}

REJECTED(host, stops_waiting_when_the_loop_returns,
         "the output ended while waiting for the screen to show \"x\"") {
    tk_term *term = start(t);
    tk_term_set_timeout(term, ENDLESS);
    tk_term_type(term, "q");
    tk_term_shows(term, "x");
}

static void tick(tk_host *host, void *unused) {
    (void)unused;
    while (tk_host_read(host, BRIEF).kind == TK_TERM_TIMEOUT) tk_host_draw(host, "tick");
}

REJECTED(host, hears_a_loop_that_draws_while_idle, "not silent while idle: it drew frame") {
    tk_term_silent(tk_host_start(t, .loop = tick), ENDLESS);
}

typedef struct {
    tk_term *term;
    sem_t has_polled, may_draw;
} game;

/* It takes what has come without waiting, and then draws. */
static void poll_then_draw(tk_host *host, void *context) {
    game *self = context;
    while (tk_host_read(host, 0).kind == TK_TERM_KEY) continue;
    sem_post(&self->has_polled);
    sem_wait(&self->may_draw);
    tk_host_draw(host, "late");
    while (tk_host_read(host, 0).kind != TK_TERM_CLOSED) sched_yield();
}

static void let_draw(void *context) {
    game *self = context;
    tk_term_set_timeout(self->term, ENDLESS);
    sem_post(&self->may_draw);
}

static game *start_game(tk_test *t) {
    game *self = tk_alloc(t, sizeof *self);
    sem_init(&self->has_polled, 0, 0);
    sem_init(&self->may_draw, 0, 0);
    self->term = tk_host_start(t, .loop = poll_then_draw, .context = self, .rows = 1);
    tk_defer(t, let_draw, self);
    sem_wait(&self->has_polled);
    return self;
}

REJECTED(host, one_empty_poll_is_no_idleness, "waited 5 ms for the program to be idle") {
    tk_term *term = start_game(t)->term;
    tk_term_set_timeout(term, BRIEF);
    tk_term_settle(term);
}

TK_TEST(host, a_loop_that_polls_settles_after_it_has_drawn) {
    game *self = start_game(t);
    let_draw(self);
    tk_term_settle(self->term);
    tk_equal(t, tk_screen_text(tk_term_screen(self->term)), "late\n");
}

static void stick(tk_host *host, void *gate) {
    (void)host;
    sem_wait(gate);
}

REJECTED(host, reports_a_loop_that_does_not_return, "the loop did not return within 5 ms") {
    static sem_t gate;
    sem_init(&gate, 0, 0);
    tk_term_set_timeout(tk_host_start(t, .loop = stick, .context = &gate), BRIEF);
}

REJECTED(host, shows_how_a_golden_differs, "- steady\n  + ready") {
    tk_term_golden(start(t), tk_write_file(t, tk_path(t, tk_tmpdir(t), "frame"), "steady\n"));
}

static void flood(tk_host *host, void *drawn) {
    for (int i = 0; i < 60000; i++) tk_host_draw(host, "again");
    sem_post(drawn);
}

REJECTED(host, stops_a_loop_that_draws_without_end, "the loop drew too much") {
    sem_t *drawn = tk_alloc(t, sizeof *drawn);
    sem_init(drawn, 0, 0);
    tk_host_start(t, .loop = flood, .context = drawn);
    sem_wait(drawn);
}
