/* The harness on a pseudo-terminal. The programs are shell scripts, which wait by reading. */
#include "support.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tk_term *shell(tk_test *t, const char *script) {
    return tk_pty_start(t, .command = TK_STRINGS("sh", "-c", script), .columns = 40, .rows = 5);
}

static tk_term *print(tk_test *t, const char *bytes) {
    return tk_pty_start(t, .command = TK_STRINGS("printf", "%s", bytes), .columns = 10, .rows = 3);
}

/* A file that blocks whoever reads it, until the test writes to it. */
static const char *gate(tk_test *t) {
    const char *path = tk_path(t, tk_tmpdir(t), "gate");
    tk_equal(t, tk_pty_wait_exit(tk_pty_start(t, .command = TK_STRINGS("mkfifo", path))), 0);
    return path;
}

static tk_term *gated_shell(tk_test *t, const char *script, const char *path) {
    return tk_pty_start(t, .command = TK_STRINGS("sh", "-c", script, path));
}

TK_TEST(pty, starts_at_a_size_and_resizes) {
    tk_term *term = shell(t, "stty size; read x; stty size </dev/tty; exit 3");
    tk_pty_wait_output(term, "5 40");
    tk_term_resize(term, 12, 4);
    tk_pty_write(term, "go\r", 3);
    tk_equal(t, tk_pty_wait_exit(term), 3);
    tk_pty_drain(term);
    tk_equal(t, tk_pty_transcript(term, NULL), "5 40\r\ngo\r\n4 12\r\n");
    tk_equal(t, tk_screen_text(tk_term_screen(term)), "5 40\ngo\n4 12\n\n");
}

TK_TEST(pty, has_its_own_surroundings) {
    setenv("COLUMNS", "7", 1);
    setenv("KEPT", "kept", 1);
    setenv("GONE", "here", 1);
    tk_term *term =
        tk_pty_start(t, .command = TK_STRINGS("sh", "-c", "echo $TERM,$COLUMNS,$KEPT,$GONE,$NEW,$PWD"),
                     .environment = TK_STRINGS("NEW=1", "GONE", "NEW=2"), .directory = "/");
    tk_term_shows(term, "xterm-256color,,kept,,2,/\n");
}

TK_TEST(pty, makes_a_report_of_a_sanitizer_a_crash) {
    setenv("ASAN_OPTIONS", "verbosity=0", 1);
    tk_term_shows(tk_pty_start(t, .command = TK_STRINGS("printenv", "ASAN_OPTIONS", "UBSAN_OPTIONS"),
                               .environment = TK_STRINGS("UBSAN_OPTIONS=mine")),
                  "abort_on_error=1:verbosity=0\nmine\n");
}

TK_TEST(pty, a_shell_lets_a_program_be_suspended) {
    const char *job = "\"$0\"; echo suspended; read line; fg";
    tk_term *term = tk_pty_start(t, .command = TK_STRINGS("sh", "-mc", job, "cat"));
    tk_term_type(term, "one\n");
    tk_term_shows(term, "one\none");
    tk_term_press(term, TK_KEY_CONTROL | 'z');
    tk_term_shows(term, "suspended");
    tk_term_type(term, "\n");
    tk_term_settle(term);
    tk_term_type(term, "two\n");
    tk_term_shows(term, "two\ntwo");
}

TK_TEST(pty, sends_keys_as_the_modes_say) {
    static const struct {
        int32_t key;
        const char *bytes;
    } keys[] = {{TK_KEY_UP, "^[OA"},          {TK_KEY_CONTROL | TK_KEY_LEFT, "^[[1;5D"},
                {TK_KEY_F(1), "^[OP"},        {TK_KEY_F(5), "^[[15~"},
                {TK_KEY_DELETE, "^[[3~"},     {TK_KEY_SHIFT | TK_KEY_TAB, "^[[Z"},
                {TK_KEY_CONTROL | 'c', "^C"}, {TK_KEY_ALT | 'x', "^[x"},
                {TK_KEY_ENTER, "^M"},         {TK_KEY_BACKSPACE, "^?"},
                {0x65e5, "M-fM-^WM-%"}};
    tk_term *term = shell(t, "stty raw -echo; printf '\\033[?1;2004h\\033[6n'; cat -v");
    tk_pty_wait_output(term, "^[[1;1R");
    EACH (row, keys) {
        tk_term_press(term, row->key);
        tk_pty_wait_output(term, row->bytes);
    }
    tk_term_send(term, .kind = TK_TERM_PASTE, .text = "a\nb");
    tk_pty_wait_output(term, "^[[200~a^Mb^[[201~");
}

TK_TEST(pty, shows_a_prompt_with_its_blank) {
    tk_term *term = print(t, "42\n> ");
    tk_term_shows(term, "42\n> ");
    tk_term_hides(term, "4\n");
}

TK_TEST(pty, writes_more_than_the_kernel_holds) {
    enum { SIZE = 100000 };
    tk_term *term = shell(t, "stty raw -echo; printf go; head -c 100000");
    tk_pty_wait_output(term, "go");
    tk_pty_write(term, tk_alloc(t, SIZE), SIZE);
    tk_pty_drain(term);
    size_t size;
    tk_pty_transcript(term, &size);
    tk_equal(t, size, SIZE + 2);
}

TK_TEST(pty, settles_only_when_the_reaction_is_whole) {
    tk_term *term = shell(t, "while read x; do echo $x | cat | tr a-z A-Z; done");
    tk_term_type(term, "one\n");
    tk_term_settle(term);
    tk_equal(t, tk_screen_text(tk_term_screen(term)), "one\nONE\n\n\n\n");
    tk_term_silent(term, BRIEF);
}

TK_TEST(pty, exit_comes_before_the_end_of_the_output) {
    const char *path = gate(t);
    tk_term *term = gated_shell(t, "trap '' HUP; cat \"$0\" & exit 4", path);
    tk_equal(t, tk_pty_wait_exit(term), 4);
    FILE *opened = fopen(path, "w");
    tk_true(t, opened && fputs("late", opened) >= 0 && fclose(opened) == 0);
    tk_pty_drain(term);
    tk_equal(t, tk_pty_transcript(term, NULL), "late");
}

TK_TEST(pty, the_output_can_end_before_the_exit) {
    tk_term *term = gated_shell(t, "exec cat \"$0\" </dev/null >/dev/null 2>&1", gate(t));
    tk_pty_drain(term);
    tk_pty_signal(term, SIGUSR1);
    tk_equal(t, tk_pty_wait_exit(term), -SIGUSR1);
}

static bool is_alive(tk_test *t, long pid) {
    char state = 'Z';
    FILE *status = fopen(tk_path(t, "/proc", "%ld/stat", pid), "r");
    if (status && fscanf(status, "%*s %*s %c", &state) != 1) state = 'Z';
    if (status) (void)fclose(status);
    return state != 'Z' && state != 'X';
}

TK_TEST(pty, close_ends_the_group_and_other_jobs) {
    tk_term *term =
        gated_shell(t, "cat \"$0\" & a=$!; set -m; cat \"$0\" & echo $$ $a $! up; read x", gate(t));
    tk_pty_wait_output(term, "up");
    char *rest = (char *)tk_pty_transcript(term, NULL);
    long pids[3];
    EACH (pid, pids) tk_true(t, is_alive(t, *pid = strtol(rest, &rest, 10)));
    tk_term_close(term);
    tk_term_close(term);
    EACH (pid, pids) tk_false(t, is_alive(t, *pid));
    tk_equal(t, tk_pty_wait_exit(term), -SIGHUP);
}

static void close_a_stubborn_program(tk_test *t, void *pid) {
    tk_term *term = shell(t, "trap '' HUP TERM; echo $$ up; read x");
    tk_pty_wait_output(term, "up");
    *(long *)pid = strtol(tk_pty_transcript(term, NULL), NULL, 10);
    tk_term_set_timeout(term, BRIEF);
}

TK_TEST(pty, close_kills_and_reports_what_will_not_end) {
    long pid;
    tk_rejects(t, close_a_stubborn_program, &pid,
               "still running 5 ms after SIGHUP and SIGTERM, and so killed: sh (");
    tk_false(t, is_alive(t, pid));
}

REJECTED(pty, close_reports_a_crash, "was killed by signal 11") {
    tk_term *term = shell(t, "ulimit -c 0; kill -SEGV $$");
    tk_pty_drain(term);
}

REJECTED(pty, needs_a_program, "cannot run ./absent 'a b': No such file") {
    tk_pty_start(t, .command = TK_STRINGS("./absent", "a b"));
}

REJECTED(pty, output_matches_once, "the output ended while waiting for the output \"one\"") {
    tk_term *term = print(t, "one");
    tk_pty_wait_output(term, "one");
    tk_term_set_timeout(term, ENDLESS);
    tk_pty_wait_output(term, "one");
}

REJECTED(pty, a_wait_has_a_deadline, "waited 5 ms for the program to exit\nsh -c 'read x' is running") {
    tk_term *term = shell(t, "read x");
    tk_term_set_timeout(term, BRIEF);
    tk_pty_wait_exit(term);
}

REJECTED(pty, a_flood_has_a_deadline_too, "waited 5 ms for the screen to show") {
    tk_term *term = tk_pty_start(t, .command = TK_STRINGS("cat", "/dev/zero"));
    tk_pty_write(term, "x", 1);
    tk_term_set_timeout(term, BRIEF);
    tk_term_shows(term, "never");
}

REJECTED(pty, hears_a_program_that_writes_while_idle, "not silent while idle: it wrote \".") {
    tk_term_silent(
        tk_pty_start(t, .command = TK_STRINGS("bash", "-c", "until read -t 0.05; do printf .; done")),
        ENDLESS);
}

REJECTED(pty, a_program_that_has_gone_is_not_idle, "not idle, but gone") {
    tk_term_silent(shell(t, ":"), ENDLESS);
}

REJECTED(pty, refuses_an_unknown_sequence_that_no_wait_saw, "unknown sequence \"\\e[5y\"") {
    tk_pty_wait_exit(print(t, "\033[5y"));
}

REJECTED(pty, refuses_half_a_sequence, "unfinished sequence \"\\e[1\"") { tk_pty_drain(print(t, "\033[1")); }

TK_TEST(pty, drops_the_sequences_that_it_is_told_to) {
    tk_term_shows(tk_pty_start(t, .command = TK_STRINGS("printf", "a\033_Gx\033\\\\b"),
                               .ignored = TK_STRINGS("\033_G")),
                  "ab");
}

typedef struct {
    const char *bytes, *error; /* no error: it is correct */
} ending;

static void judge(tk_test *t, void (*check)(tk_test *t, void *row), ending *row) {
    if (row->error)
        tk_rejects(t, check, row, row->error);
    else
        check(t, row);
}

static void restored(tk_test *t, void *row) { tk_pty_restored(print(t, ((ending *)row)->bytes)); }
static void reversed(tk_test *t, void *row) { tk_pty_restored_in_reverse(print(t, ((ending *)row)->bytes)); }
static void kept(tk_test *t, void *row) { tk_pty_kept(print(t, ((ending *)row)->bytes), "the result"); }

TK_TEST(pty, each_mode_must_be_undone) {
    static const struct {
        const char *set, *undo, *name;
    } modes[] = {
        {"\033[?1049h", "\033[?1049l", "the alternate screen"},
        {"\033[?25l", "\033[?12l\033[?25h", "the hidden cursor"},
        {"\033[?1h", "\033[?1l", "application cursor keys"},
        {"\033=", "\033>", "the application keypad"},
        {"\033[?1006;1002h", "\033[?1006;1000l", "mouse reporting"},
        {"\033[?9;7727h", "\033[?9;7727l", "mouse reporting"},
        {"\033[?1016h", "\033[?1016l", "the mouse encoding"},
        {"\033[?2004h", "\033c", "bracketed paste"},
        {"\033[?7l", "\033[!p", "wrapping switched off"},
        {"\033[1;2r", "\033[1;3r", "the scrolling region"},
        {"\033[2;31m", "\033[22;39m", "a colour or style of text"},
        {"\033(0", "\033(B", "the line-drawing characters"},
        {"\033[5 q", "\033[2 q", "the cursor's shape"},
        {"\033[22;0t\033]2;x\a", "\033[23;0t", "the window's title"},
        {"\033]11;red\a", "\033]111\a", "the default background"},
        {"\033[>4;2m", "\033[>4m", "modifyOtherKeys"},
    };
    EACH (mode, modes) {
        char both[64], error[64];
        (void)snprintf(both, sizeof both, "%s%s", mode->set, mode->undo);
        (void)snprintf(error, sizeof error, "not undone: %s;", mode->name);
        judge(t, restored, &(ending){mode->set, error});
        judge(t, restored, &(ending){both, NULL});
    }
}

TK_TEST(pty, modes_are_undone_in_an_order_that_works) {
    ending endings[] = {
        {"\033[?1049h\033[>1u\033[<u\033[?1049l", NULL},
        {"\033[?1049h\033[>1u\033[?1049l\033[<u", "\\e[<u before leaving that screen"},
        {"\033[>1u\033[?1049h\033[<u\033[?1049l", "\\e[<u on the main screen"},
        {"\033[1m\033[?1049h\033[m\033[?1049l", "\\e[m on the main screen"},
        {"$\n\033[?1049h\033[1;2r\033[r\033[?1049l", NULL},
        {"$\n\033[?1049h\033[1;2r\033[?1049l\033[r", "out of order: the scrolling region"},
        {"$\n\033[?1049h\033[1;2r\033[?1049l\0337\033[r\0338", NULL},
        {"\033[?1049h\033[?25l\033[?1049l\033[?25h", NULL},
    };
    EACH (row, endings) judge(t, restored, row);
}

TK_TEST(pty, modes_are_undone_in_reverse) {
    ending endings[] = {
        {"\033[?1049h\033[?25l\033[?25h\033[?1049l", NULL},
        {"\033[?1049h\033[?25l\033[?1049l\033[?25h", "the alternate screen was set before the hidden cursor"},
        {"\033[?1000h\033[?1006h\033[?1000;1006l", NULL},
        {"\033[?25l", "not undone"},
    };
    EACH (row, endings) judge(t, reversed, row);
}

REJECTED(pty, settings_must_be_restored,
         "termios: ECHO is left off\n  termios: c_cc[0] was 3, and is left 24") {
    tk_pty_restored(shell(t, "stty -echo intr ^X"));
}

TK_TEST(pty, a_program_may_restore_as_it_is_closed) {
    tk_term *term = tk_pty_start(
        t, .command = TK_STRINGS("sh", "-c", "trap 'stty echo; exit' HUP; stty -echo; echo up; read x"));
    tk_term_shows(term, "up");
    tk_term_settle(term);
    tk_term_close(term);
    tk_pty_restored(term);
}

TK_TEST(pty, text_is_kept) {
    ending endings[] = {
        {"the result", NULL},
        {"wraps: the result\n", NULL},
        {"the result\n1\n2\n3\n4\n", NULL},
        {"the result\n\033[?1049hmenu\033[?1049l", NULL},
        {"\033[?1049hthe result\n\033[?1049l", "only to the alternate screen"},
        {"the result\n\033[?1049h", "left the alternate screen on"},
        {"the result\n\033[H\033[2J", "then erased"},
        {"the result\n\033[H", "the shell will write over it"},
        {"other\n", "it is not on the screen"},
    };
    EACH (row, endings) judge(t, kept, row);
}
