/* Starts the program without a shell, and collects its output until it ends or its time is up. */
#include "smoke/run.h"

#include "process/child.h"
#include "smoke/activity.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <testkit/files.h>
#include <time.h>
#include <unistd.h>

enum { OUTPUT_CAP = 1 << 20, CHUNK = 1 << 16, CANNOT_START = 127, SIGNALLED = 128 };
enum { MOST_LIMITS = 50 }; /* that a run may wait for a processor or a disk */
enum { SHORTEST_PAUSE = 50 * 1000, LONGEST_PAUSE = 10 * 1000 * 1000 };

/* testkit_add_smoke defines it. */
extern const char tk_smoke_program[] __attribute__((weak));

static const tk_smoke_couple input = {TK_SMOKE_INPUT, "1\n2\n3\n"};
static const char *const homes[] = {"HOME",          "TMPDIR",         "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
                                    "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"};
static const tk_smoke_couple settings[] = {{"LC_ALL", "C"}, {"TZ", "UTC"}, {"COLUMNS", "80"}};

/* A report would otherwise look like a refusal. What a program holds when it exits is no fault. */
static const tk_smoke_couple sanitizers[] = {{"ASAN_OPTIONS", "abort_on_error=1:detect_leaks=0"},
                                             {"UBSAN_OPTIONS", "abort_on_error=1:halt_on_error=1"}};

void tk_line_add(tk_test *t, tk_line *line, const char *word) {
    if (line->count + 1 >= line->capacity) {
        line->capacity = 2 * line->capacity + 16;
        const char **items = tk_alloc(t, line->capacity * sizeof *items);
        for (size_t i = 0; i < line->count; i++) items[i] = line->items[i];
        line->items = items;
    }
    line->items[line->count++] = word;
}

void tk_line_add_all(tk_test *t, tk_line *line, const char *const *words) {
    for (; words && *words; words++) tk_line_add(t, line, *words);
}

static void free_streams(void *context) {
    tk_text *streams = context;
    for (int stream = 0; stream < TK_STREAMS; stream++) tk_text_free(&streams[stream]);
}

static void free_text(void *text) { tk_text_free(text); }

tk_text *tk_smoke_text(tk_test *t) {
    tk_text *text = tk_alloc(t, sizeof *text);
    tk_defer(t, free_text, text);
    return text;
}

tk_smoke tk_smoke_begin(tk_test *t, const tk_smoke_command *command, const tk_smoke_check *check) {
    const char *path = getenv("TESTKIT_PROGRAM");
    if (!path || !*path) path = tk_smoke_program;
    if (!path) tk_fail_at(t, t->origin, "set TESTKIT_PROGRAM to the path of the program to run");
    if (path && *path != '/') {
        char *here = getcwd(NULL, 0);
        tk_defer(t, NULL, here);
        path = tk_path(t, here ? here : ".", "%s", path);
    }
    tk_child_prepare(t);
    return (tk_smoke){t, command, check, path,
                      command->time_limit ? command->time_limit : tk_hang_limit() / 2};
}

/* Those of the command come last, and so replace the ones that it inherits. Past the end, NULL. */
static const tk_smoke_couple *file_at(const tk_smoke_command *command, size_t index) {
    size_t count = 0;
    while (command->files && command->files[count].key) count++;
    return !index ? &input : index <= count ? &command->files[count - index] : NULL;
}

void tk_smoke_spell_run(const tk_smoke *smoke, tk_line line, tk_text *into) {
    tk_text_add(into, "(cd \"$(mktemp -d)\" && ");
    const tk_smoke_couple *file;
    for (size_t i = 0; (file = file_at(smoke->command, i)); i++) {
        const char *slash = strrchr(file->key, '/');
        if (file != &input && slash) {
            tk_text *folder = tk_smoke_text(smoke->t);
            tk_text_format(folder, "./%.*s", (int)(slash - file->key), file->key);
            tk_text_add(into, "mkdir -p ");
            tk_text_add_shell_word(into, folder->data);
            tk_text_add(into, " && ");
        }
        tk_text_add(into, "printf %b '");
        for (const char *c = file->text; *c; c++) {
            if (*c >= ' ' && *c <= '~' && *c != '\'' && *c != '\\')
                tk_text_add_span(into, c, 1);
            else
                tk_text_format(into, *c == '\n' ? "\\n" : "\\0%03o", (unsigned char)*c);
        }
        tk_text_add(into, "' >");
        tk_text_add_shell_word(into, file->key);
        tk_text_add(into, " && ");
    }
    for (size_t i = 0; i < sizeof homes / sizeof *homes; i++) tk_text_format(into, "%s=$PWD ", homes[i]);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        tk_text_format(into, "%s%s=%s", i ? " " : "", settings[i].key, settings[i].text);
    for (size_t i = 0; i < line.count; i++) {
        tk_text_add(into, " ");
        tk_text_add_shell_word(into, line.items[i]);
    }
    tk_text_add(into, " </dev/null)");
}

static void set_environment(const char *directory) {
    setenv("PWD", directory, 1);
    for (size_t i = 0; i < sizeof homes / sizeof *homes; i++) setenv(homes[i], directory, 1);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        setenv(settings[i].key, settings[i].text, 1);
    for (size_t i = 0; i < sizeof sanitizers / sizeof *sanitizers; i++) {
        const char *given = getenv(sanitizers[i].key);
        tk_text options = {0};
        tk_text_format(&options, "%s:%s", sanitizers[i].text, given ? given : "");
        setenv(sanitizers[i].key, options.data, 1);
        tk_text_free(&options);
    }
}

static _Noreturn void become_program(tk_line line, const char *directory, int pipes[TK_STREAMS][2],
                                     int *error) {
    int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC), nothing = open("/dev/null", O_RDONLY);
    if (terminal >= 0) ioctl(terminal, TIOCNOTTY);
    dup2(nothing, STDIN_FILENO);
    dup2(pipes[TK_OUT][1], STDOUT_FILENO);
    dup2(pipes[TK_ERR][1], STDERR_FILENO);
    if (nothing > STDERR_FILENO) close(nothing);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGPIPE, SIG_DFL);
    set_environment(directory);
    if (chdir(directory) == 0) execv(line.items[0], (char *const *)line.items);
    *error = errno;
    _exit(CANNOT_START);
}

/* Waits for output for at most `pause`. False if there was none. */
static bool collect(struct pollfd pipes[TK_STREAMS], long pause, tk_outcome *outcome) {
    if (ppoll(pipes, TK_STREAMS, &(struct timespec){.tv_nsec = pause}, NULL) <= 0) return false;
    for (int stream = 0; stream < TK_STREAMS; stream++) {
        if (!pipes[stream].revents) continue;
        char chunk[CHUNK];
        ssize_t length = read(pipes[stream].fd, chunk, sizeof chunk);
        size_t room = OUTPUT_CAP - outcome->streams[stream].length;
        if (length > 0) {
            outcome->is_cut |= (size_t)length > room;
            tk_text_add_span(&outcome->streams[stream], chunk, (size_t)length > room ? room : (size_t)length);
        } else if (!length || errno != EINTR) {
            close(pipes[stream].fd);
            pipes[stream].fd = -1;
        }
    }
    return true;
}

/* How a child has overrun its limit, or TK_RUN_EXITED if it has not. A busy machine is
 * not its fault: while it is runnable, it gets half of the limit on a processor. */
static tk_run_end overrun(pid_t child, tk_time limit, tk_time elapsed, tk_time last_output) {
    if (!limit || elapsed < limit) return TK_RUN_EXITED;
    tk_activity activity = tk_smoke_activity(child);
    bool sleeps = !activity.is_busy || elapsed / MOST_LIMITS > limit;
    if (!sleeps && activity.processor_time < limit / 2) return TK_RUN_EXITED;
    return last_output > limit / 2 ? TK_RUN_FLOODED : sleeps ? TK_RUN_WAITED : TK_RUN_SPUN;
}

static void take_end(siginfo_t end, tk_outcome *outcome) {
    int number = outcome->status = end.si_status;
    if (end.si_code == CLD_EXITED) return;
    if (number == SIGTERM || number == SIGINT || number == SIGHUP || number == SIGALRM || number == SIGPIPE)
        outcome->status += SIGNALLED;
    else
        outcome->end = TK_RUN_CRASHED;
}

/* The child is reaped only after its group has been killed, so that the number cannot be another's by then.
 * A process that has left the group may hold the pipes open, so their end is not waited for. */
static void await(const tk_smoke *smoke, pid_t child, struct pollfd pipes[TK_STREAMS], tk_outcome *outcome) {
    tk_time start = tk_monotonic_now(), last_output = 0;
    siginfo_t end = {0};
    for (long pause = SHORTEST_PAUSE; !end.si_pid && outcome->end == TK_RUN_EXITED;) {
        bool is_open = pipes[TK_OUT].fd >= 0 || pipes[TK_ERR].fd >= 0;
        if (collect(pipes, is_open ? LONGEST_PAUSE : pause, outcome))
            last_output = tk_monotonic_now() - start;
        if (!is_open && pause < LONGEST_PAUSE) pause *= 2;
        tk_test_progress(smoke->t);
        tk_run_end so_far = overrun(child, smoke->time_limit, tk_monotonic_now() - start, last_output);
        waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT);
        if (!end.si_pid) outcome->end = so_far;
    }
    if (end.si_pid) take_end(end, outcome);
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    for (int i = 0; i < OUTPUT_CAP / CHUNK && collect(pipes, 0, outcome);) i++;
    for (int stream = 0; stream < TK_STREAMS; stream++)
        if (pipes[stream].fd >= 0) close(pipes[stream].fd);
}

static int execute(const tk_smoke *smoke, const char *directory, tk_outcome *outcome) {
    int *error = tk_child_share(smoke->t, sizeof *error);
    int pipes[TK_STREAMS][2];
    if (pipe2(pipes[TK_OUT], O_CLOEXEC) != 0 || pipe2(pipes[TK_ERR], O_CLOEXEC) != 0) return errno;
    (void)signal(SIGCHLD, SIG_DFL); /* were it ignored, the status would be lost */
    pid_t child = tk_child_fork_again(smoke->t, directory);
    if (!child) become_program(outcome->line, directory, pipes, error);
    close(pipes[TK_OUT][1]);
    close(pipes[TK_ERR][1]);
    await(smoke, child, (struct pollfd[]){{pipes[TK_OUT][0], POLLIN, 0}, {pipes[TK_ERR][0], POLLIN, 0}},
          outcome);
    return *error;
}

tk_outcome tk_smoke_run(const tk_smoke *smoke, tk_line line) {
    tk_test *t = smoke->t;
    tk_outcome outcome = {line, .streams = tk_alloc(t, TK_STREAMS * sizeof(tk_text))};
    tk_defer(t, free_streams, outcome.streams);
    tk_text *place = tk_smoke_text(t);
    size_t mark = tk_test_mark(t);
    char *real = realpath(tk_tmpdir(t), NULL);
    if (!real) tk_fail_at(t, t->origin, "cannot find the run's directory: %s", strerror(errno));
    tk_text_add(place, real ? real : "");
    free(real);
    outcome.directory = place->data;
    const tk_smoke_couple *file;
    for (size_t i = 0; (file = file_at(smoke->command, i)); i++)
        tk_write_file_at(t, t->origin, tk_path(t, outcome.directory, "%s", file->key), file->text);
    int error = execute(smoke, outcome.directory, &outcome);
    tk_test_unwind(t, mark);
    const char *complaint = tk_text_string(&outcome.streams[TK_ERR]);
    if (error) tk_fail_at(t, t->origin, "cannot run %s: %s", smoke->program, strerror(error));
    if (outcome.status == CANNOT_START && strstr(complaint, "error while loading shared libraries"))
        tk_fail_at(t, t->origin, "cannot run %s", complaint);
    return outcome;
}
