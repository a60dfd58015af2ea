/* The level on a pseudo-terminal: moves bytes both ways, and sees the program's processes to their end. */
#include "term/pty.h"

#include "core/own.h"
#include "term/session.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <testkit/poll.h>
#include <unistd.h>

/* So that a program that never stops writing cannot keep a wait from its deadline. */
enum { READS_AT_A_TIME = 16, UNKNOWN_STATUS = INT_MIN };
static const tk_time HANGUP_GRACE = TK_SECONDS(1), KILL_GRACE = TK_SECONDS(5);

static const tk_term_level level;

static tk_pty *pty_of(tk_term *term) { return (tk_pty *)term; }

tk_pty *tk_pty_of(tk_term *term, tk_origin origin) {
    return tk_term_require_level(term, origin, &level) ? pty_of(term) : NULL;
}

static void take_output(tk_pty *pty, const char *bytes, size_t size) {
    tk_term *term = &pty->term;
    if (pty->transcript.length > TK_TERM_MOST_BYTES) return;
    tk_text_add_span(&pty->transcript, bytes, size);
    term->drawn = pty->transcript.length;
    tk_screen_feed(&term->screen, bytes, size);
    tk_term_take_problem(term);
    if (term->drawn > TK_TERM_MOST_BYTES && !term->problem.length)
        tk_text_format(&term->problem, "the program wrote more than %d MB", TK_TERM_MOST_MEGABYTES);
}

static void write_input(tk_pty *pty) {
    tk_text *input = &pty->term.screen.input;
    ssize_t written = input->length ? write(pty->master, input->data, input->length) : 0;
    if (written <= 0) return;
    memmove(input->data, input->data + written, input->length - (size_t)written);
    tk_text_truncate(input, input->length - (size_t)written);
}

/* EIO says that no process has the terminal open. One may open /dev/tty again while the session lasts. */
static void pump(tk_term *term) {
    tk_pty *pty = pty_of(term);
    if (pty->master < 0) return;
    char bytes[4096];
    for (int reads = 0; reads < READS_AT_A_TIME; reads++) {
        ssize_t size = TEMP_FAILURE_RETRY(read(pty->master, bytes, sizeof bytes));
        term->finished = size == 0 || (size < 0 && errno != EAGAIN);
        if (size > 0) take_output(pty, bytes, (size_t)size);
        if (!term->finished) write_input(pty);
        if (size <= 0) break;
    }
}

static bool has_exited(tk_term *term, const char *unused) {
    (void)unused;
    tk_pty *pty = pty_of(term);
    siginfo_t end = {0};
    if (pty->exited) return true;
    if (waitid(P_PID, (id_t)pty->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0) {
        pty->status = UNKNOWN_STATUS;
        return pty->exited = errno == ECHILD;
    }
    pty->status = end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
    return pty->exited = end.si_pid != 0;
}

static bool is_written(tk_term *term, const char *unused) {
    (void)unused;
    return !term->screen.input.length || term->finished;
}

static bool flush(tk_term *term, tk_origin origin) {
    return tk_term_await(term, origin, (tk_term_wish){is_written, .goal = "the program to read its input"});
}

static bool deliver(tk_term *term, tk_origin origin, tk_term_event event) {
    if (event.kind == TK_TERM_RESIZE) {
        tk_screen_set_size(&term->screen, event.columns, event.rows);
        if (tk_pty_announce_size(pty_of(term))) return true;
        tk_fail_at(term->t, origin, "cannot resize the terminal: %s", strerror(errno));
        return false;
    }
    if (event.kind == TK_TERM_PASTE) {
        tk_screen_paste(&term->screen, event.text);
    } else if (!tk_screen_press(&term->screen, event.key)) {
        tk_fail_at(term->t, origin, "a terminal cannot send that key with those modifiers");
        return false;
    }
    return flush(term, origin);
}

/* The kernel hands input over in the background. Polling the program's side finishes that, and so wakes
 * whoever waits for it. */
static void hand_over_input(const tk_pty *pty) {
    struct pollfd peer = {.fd = tk_pty_open_peer(pty), .events = POLLIN};
    if (peer.fd < 0) return;
    (void)poll(&peer, 1, 0);
    close(peer.fd);
}

/* One look is not enough: a thread that it has passed may be woken by one that then falls asleep. */
static bool is_idle(tk_term *term) {
    const tk_pty *pty = pty_of(term);
    size_t drawn = term->drawn;
    uint64_t before, after;
    if (term->screen.input.length) return false;
    hand_over_input(pty);
    if (!tk_session_is_asleep(pty->pid, &before)) return false;
    pump(term);
    return term->drawn == drawn && tk_session_is_asleep(pty->pid, &after) && before == after;
}

static void print_since(const tk_term *term, size_t drawn, tk_text *into) {
    const tk_text *transcript = &((const tk_pty *)term)->transcript;
    tk_text_add(into, "it wrote ");
    tk_sequence_quote(transcript->data + drawn, transcript->length - drawn, into);
}

static void print_exit(const tk_pty *pty, tk_text *into) {
    if (pty->status == UNKNOWN_STATUS)
        tk_text_add(into, " has ended");
    else if (pty->status >= 0)
        tk_text_format(into, " exited with status %d", pty->status);
    else
        tk_text_format(into, " was killed by signal %d (%s)", -pty->status, strsignal(-pty->status));
}

static void print_state(tk_term *term, tk_text *into) {
    enum { TAIL = 120 };
    tk_pty *pty = pty_of(term);
    tk_text_format(into, "\n%s", pty->command.data);
    if (has_exited(term, NULL)) {
        print_exit(pty, into);
        pty->exit_was_seen = true;
    } else {
        tk_text_add(into, " is running");
    }
    if (pty->exited && !term->closed && !tk_session_is_empty(pty->pid)) {
        tk_text_add(into, ", and left ");
        tk_session_print(pty->pid, into);
    }
    size_t start = term->drawn > TAIL ? term->drawn - TAIL : 0;
    tk_text_add(into, "\nits output ends with ");
    tk_sequence_quote(tk_text_string(&pty->transcript) + start, term->drawn - start, into);
}

static bool all_have_gone(void *context) {
    TK_RUNTIME_SCOPE;
    tk_pty *pty = context;
    pump(&pty->term);
    return has_exited(&pty->term, NULL) && tk_session_is_empty(pty->pid);
}

/* Again and again, since a process may fork while the session is walked. */
static bool all_are_killed(void *context) {
    TK_RUNTIME_SCOPE;
    const tk_pty *pty = context;
    tk_session_signal(pty->pid, SIGKILL);
    return all_have_gone(context);
}

static bool end_with(tk_pty *pty, int number, tk_time grace) {
    tk_session_signal(pty->pid, number);
    tk_session_signal(pty->pid, SIGCONT);
    return tk_poll(pty->term.t, grace, all_have_gone, pty);
}

static void end_session(tk_pty *pty, tk_text *problems) {
    tk_time timeout = pty->term.timeout;
    if (all_have_gone(pty) || end_with(pty, SIGHUP, timeout < HANGUP_GRACE ? timeout : HANGUP_GRACE) ||
        end_with(pty, SIGTERM, timeout))
        return;
    tk_text_add(problems, "\n  still running ");
    tk_duration_print(timeout, problems);
    tk_text_add(problems, " after SIGHUP and SIGTERM, and so killed: ");
    tk_session_print(pty->pid, problems);
    if (tk_poll(pty->term.t, KILL_GRACE, all_are_killed, pty)) return;
    tk_text_add(problems, "\n  not ended even by SIGKILL: ");
    tk_session_print(pty->pid, problems);
}

static bool is_crash(int status) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        if (status == -crashes[i]) return true;
    return false;
}

static void close_pty(tk_term *term, tk_text *problems) {
    tk_pty *pty = pty_of(term);
    if (pty->pid) {
        end_session(pty, problems);
        pump(term);
        if (pty->exited && !pty->exit_was_seen && is_crash(pty->status)) {
            tk_text_format(problems, "\n  %s", pty->command.data);
            print_exit(pty, problems);
        }
        if (pty->exited && pty->status != UNKNOWN_STATUS) waitpid(pty->pid, NULL, WNOHANG);
        tcgetattr(pty->master, &pty->left);
    }
    if (pty->master >= 0) close(pty->master);
    pty->master = -1;
}

static void destroy(tk_term *term) {
    tk_text_free(&pty_of(term)->command);
    tk_text_free(&pty_of(term)->transcript);
}

static const tk_term_level level = {"tk_pty_start", pump,        deliver,   is_idle,
                                    print_since,    print_state, close_pty, destroy};

tk_term *tk_pty_start_at(tk_test *t, tk_origin origin, tk_pty_options options) {
    TK_RUNTIME_SCOPE;
    if (!options.command || !options.command[0]) {
        tk_fail_at(t, origin, "tk_pty_start needs a .command");
        return NULL;
    }
    tk_pty *pty = tk_alloc(t, sizeof *pty);
    pty->master = -1;
    if (!tk_term_init(&pty->term, &level, t, origin, options.columns, options.rows, options.ignored))
        return NULL;
    for (const char *const *word = options.command; *word; word++) {
        if (word != options.command) tk_text_add(&pty->command, " ");
        tk_text_add_shell_word(&pty->command, *word);
    }
    const char *step;
    int error = tk_pty_launch(pty, &options, &step);
    if (error) tk_fail_at(t, origin, "cannot %s %s: %s", step, pty->command.data, strerror(error));
    return error ? NULL : &pty->term;
}

bool tk_pty_write_at(tk_term *term, tk_origin origin, const char *bytes, size_t size) {
    TK_RUNTIME_SCOPE;
    if (!tk_pty_of(term, origin) || !tk_term_require_open(term, origin)) return false;
    if (size && !bytes) {
        tk_fail_at(term->t, origin, "the bytes to write are NULL");
        return false;
    }
    if (size) tk_text_add_span(&term->screen.input, bytes, size);
    return flush(term, origin);
}

bool tk_pty_signal_at(tk_term *term, tk_origin origin, int number) {
    TK_RUNTIME_SCOPE;
    const tk_pty *pty = tk_pty_of(term, origin);
    if (!pty || !tk_term_require_open(term, origin)) return false;
    if (kill(-pty->pid, number) == 0) return true;
    tk_fail_at(term->t, origin, "cannot send signal %d: %s", number, strerror(errno));
    return false;
}

static bool has_written(tk_term *term, const char *text) {
    tk_pty *pty = pty_of(term);
    const char *all = tk_text_string(&pty->transcript);
    const char *found = memmem(all + pty->matched, term->drawn - pty->matched, text, strlen(text));
    if (found) pty->matched = (size_t)(found - all) + strlen(text);
    return found;
}

bool tk_pty_wait_output_at(tk_term *term, tk_origin origin, const char *text) {
    TK_RUNTIME_SCOPE;
    return tk_pty_of(term, origin) && tk_term_require_text(term, origin, text) &&
           tk_term_await(term, origin, (tk_term_wish){has_written, "the output ", .text = text});
}

int tk_pty_wait_exit_at(tk_term *term, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    tk_pty *pty = tk_pty_of(term, origin);
    tk_term_wish wish = {has_exited, "the program to exit", .outlasts_output = true};
    if (!pty || !tk_term_await(term, origin, wish)) return UNKNOWN_STATUS;
    pty->exit_was_seen = true;
    if (pty->status == UNKNOWN_STATUS)
        tk_fail_at(term->t, origin,
                   "the exit status is lost: the test ignores SIGCHLD, or reaped the program");
    return pty->status;
}

static bool is_drained(tk_term *term, const char *unused) {
    (void)unused;
    if (!term->finished) return false;
    tk_screen_finish(&term->screen);
    tk_term_take_problem(term);
    return true;
}

bool tk_pty_drain_at(tk_term *term, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    return tk_pty_of(term, origin) &&
           tk_term_await(term, origin, (tk_term_wish){is_drained, .goal = "the end of the output"});
}

const char *tk_pty_transcript_at(tk_term *term, tk_origin origin, size_t *size) {
    const tk_pty *pty = tk_pty_of(term, origin);
    if (size) *size = pty ? pty->transcript.length : 0;
    return pty ? tk_screen_keep(term->t, &pty->transcript) : NULL;
}
