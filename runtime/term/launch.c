/* Starts a program on a new pseudo-terminal, in surroundings that do not depend on who runs the test. */
#include "core/own.h"
#include "term/pty.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const defaults[] = {"TERM=xterm-256color", "LANG=C.UTF-8", NULL};

/* So that a report is a crash, which closing notices, and no exit status. */
static const char *const sanitizers[][2] = {{"ASAN_OPTIONS", "abort_on_error=1"},
                                            {"UBSAN_OPTIONS", "abort_on_error=1:halt_on_error=1"}};
enum { SANITIZERS = sizeof sanitizers / sizeof *sanitizers };

/* How the variables begin that describe the caller's own terminal and language, or its Criterion worker; and
 * those that are passed on with more. */
static const char *const withheld[] = {
    "TERM=",     "TERM_PROGRAM", "TERMCAP=",  "COLORTERM=",    "COLORFGBG=",     "NO_COLOR=", "FORCE_COLOR=",
    "CLICOLOR",  "COLUMNS=",     "LINES=",    "TMUX=",         "TMUX_PANE=",     "STY=",      "LANG=",
    "LANGUAGE=", "LC_",          "BXFI_MAP=", "ASAN_OPTIONS=", "UBSAN_OPTIONS=", NULL};

static size_t count_of(const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count]) count++;
    return count;
}

static bool is_withheld(const char *variable) {
    for (const char *const *start = withheld; *start; start++)
        if (strncmp(variable, *start, strlen(*start)) == 0) return true;
    return false;
}

static bool is_named_in(const char *const *settings, const char *variable) {
    size_t length = strcspn(variable, "=");
    for (; settings && *settings; settings++)
        if (strcspn(*settings, "=") == length && strncmp(*settings, variable, length) == 0) return true;
    return false;
}

/* The caller frees the list and `settings`, and not the other strings. */
static const char **make_environment(const char *const *given, tk_text settings[SANITIZERS]) {
    const char *const *inherited = (const char *const *)environ;
    size_t most = count_of(inherited) + count_of(defaults) + count_of(given) + SANITIZERS + 1;
    const char **all = tk_own_alloc(most * sizeof *all, 0), **next = all;
    for (; inherited && *inherited; inherited++)
        if (!is_withheld(*inherited) && !is_named_in(given, *inherited)) *next++ = *inherited;
    for (const char *const *each = defaults; *each; each++)
        if (!is_named_in(given, *each)) *next++ = *each;
    for (size_t i = 0; i < SANITIZERS; i++) {
        const char *name = sanitizers[i][0];
        tk_text_format(&settings[i], "%s=%s:%s", name, sanitizers[i][1], getenv(name) ?: "");
        if (!is_named_in(given, name)) *next++ = settings[i].data;
    }
    for (; given && *given; given++)
        if (strchr(*given, '=') && !is_named_in(given + 1, *given)) *next++ = *given;
    return all;
}

int tk_pty_open_peer(const tk_pty *pty) {
    char name[64];
    return ptsname_r(pty->master, name, sizeof name) == 0 ? open(name, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
}

bool tk_pty_announce_size(const tk_pty *pty) {
    const tk_screen *screen = &pty->term.screen;
    struct winsize size = {.ws_row = (unsigned short)screen->rows, .ws_col = (unsigned short)screen->columns};
    return ioctl(pty->master, TIOCSWINSZ, &size) == 0;
}

static int open_terminal(tk_pty *pty) {
    pty->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (pty->master < 0 || unlockpt(pty->master) != 0 || tcgetattr(pty->master, &pty->found) != 0) return -1;
    pty->found.c_iflag |= IUTF8;
    if (tcsetattr(pty->master, TCSANOW, &pty->found) != 0 || !tk_pty_announce_size(pty)) return -1;
    return tk_pty_open_peer(pty);
}

typedef struct {
    int error;
    const char *step; /* a literal, which a fork has at the same address */
} failure;

/* In the fork, where only what is safe in a signal handler may run. Returns the step that failed. */
static const char *become(const tk_pty_options *options, const char **environment, int peer) {
    for (int number = 1; number < NSIG; number++) (void)signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (setsid() < 0 || ioctl(peer, TIOCSCTTY, 0) != 0) return "give a terminal to";
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        if (dup2(peer, standard) < 0 || fcntl(standard, F_SETFD, 0) != 0) return "give a terminal to";
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    if (options->directory && chdir(options->directory) != 0) return "enter the directory for";
    execvpe(options->command[0], (char *const *)options->command, (char *const *)environment);
    return "run";
}

/* The pipe closes in silence when the program starts. */
static failure start(tk_pty *pty, const tk_pty_options *options, const char **environment, int peer) {
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) return (failure){errno, "make a pipe for"};
    failure failed = {0};
    pid_t pid = fork();
    if (pid == 0) {
        failed.step = become(options, environment, peer);
        failed.error = errno;
        _exit(write(report[1], &failed, sizeof failed) < 0 ? 126 : 127);
    }
    if (pid < 0) failed = (failure){errno, "fork for"};
    close(report[1]);
    (void)TEMP_FAILURE_RETRY(read(report[0], &failed, sizeof failed));
    close(report[0]);
    if (!failed.error) pty->pid = pid;
    if (failed.error && pid > 0) (void)TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    return failed;
}

int tk_pty_launch(tk_pty *pty, const tk_pty_options *options, const char **step) {
    *step = "open a terminal for";
    int peer = open_terminal(pty);
    if (peer < 0) return errno;
    tk_text settings[SANITIZERS] = {0};
    const char **environment = make_environment(options->environment, settings);
    failure failed = start(pty, options, environment, peer);
    tk_own_free(environment);
    for (size_t i = 0; i < SANITIZERS; i++) tk_text_free(&settings[i]);
    close(peer);
    *step = failed.step;
    return failed.error;
}
