/* Counts a method's instructions: with the processor's counter, or else by running the check again under
 * callgrind. */
#include "bench/bench.h"

#include "bench/drill.h"
#include "core/own.h"
#include "primitives/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CALLS = 256 };

/* Set in the run under callgrind, to the suffix of what that is to count. */
static const char variable[] = "TESTKIT_PRIVATE_UNDER_CALLGRIND";
static int counter = -1;

/* Callgrind counts between the entry to this function and its end. */
size_t tk_bench_counted(const tk_method *method, tk_frame *frames, size_t count, unsigned accepted);

__attribute__((noinline, used)) size_t tk_bench_counted(const tk_method *method, tk_frame *frames,
                                                        size_t count, unsigned accepted) {
    tk_allocations_unseen = true;
    size_t done = method->call.loop(frames, count, accepted);
    tk_allocations_unseen = false;
    return done;
}

static size_t fire_counted(const tk_method *method, tk_frame *frames, size_t count, unsigned accepted) {
    ioctl(counter, PERF_EVENT_IOC_ENABLE, 0);
    size_t done = tk_bench_counted(method, frames, count, accepted);
    ioctl(counter, PERF_EVENT_IOC_DISABLE, 0);
    return done;
}

/* The calls that are counted follow as many that warm up, and that find which of them succeed. */
static void run_calls(tk_drill *drill) {
    tk_meter idle = {0};
    tk_drill_end end = TK_DRILL_SPENT;
    for (int is_counted = 0; is_counted < 2; is_counted++) {
        drill->fire = !is_counted ? NULL : counter >= 0 ? fire_counted : tk_bench_counted;
        for (size_t calls = CALLS; calls;) {
            if (end != TK_DRILL_GOING) {
                tk_stage_open(drill->stage, drill->regimen.method, drill->regimen.held, drill->regimen.spare);
                tk_drill_prepare(drill);
            }
            size_t regular = drill->main.count;
            end = tk_drill_advance(drill, &idle, &calls);
            if (end == TK_DRILL_HOPELESS) tk_drill_give_up(drill);
            if (!is_counted && (end == TK_DRILL_STUMBLED || drill->main.count < regular)) calls = CALLS;
            tk_test_progress(drill->stage->t);
        }
    }
    tk_drill_finish(drill);
    tk_stage_close(drill->stage);
}

/* Zero where the machine has no such counter, as many virtual ones do not. */
static uint64_t count_with_processor(tk_drill *drill) {
    struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_HW_INSTRUCTIONS,
                                    .disabled = 1,
                                    .pinned = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    /* A processor with two kinds of core counts on one kind only. */
    if (access("/sys/devices/cpu_atom", F_OK) != 0)
        counter = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    uint64_t total = 0;
    run_calls(drill);
    if (counter >= 0 && read(counter, &total, sizeof total) != sizeof total) total = 0;
    if (counter >= 0) close(counter);
    counter = -1;
    return total;
}

/* Without what would make the program take itself for one of Criterion's workers. */
static char **environment_for_callgrind(tk_test *t, const char *suffix) {
    size_t count = 0, kept = 0;
    while (environ[count]) count++;
    char **settings = tk_alloc(t, (count + 2) * sizeof(char *));
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "BXFI_", 5) != 0 && strncmp(environ[i], "TESTKIT_PRIVATE_", 16) != 0)
            settings[kept++] = environ[i];
    tk_text setting = {0};
    tk_text_format(&setting, "%s=%s", variable, suffix);
    settings[kept] = (char *)tk_kept(&setting);
    return settings;
}

static uint64_t count_with_callgrind(tk_test *t, const char *suffix) {
    tk_text option = {0}, profile = {0};
    char *program = realpath("/proc/self/exe", NULL);
    tk_defer(t, NULL, program);
    tk_text_format(&option, "--callgrind-out-file=%s/profile", tk_tmpdir(t));
    char *words[] = {"valgrind",
                     "--quiet",
                     "--tool=callgrind",
                     "--toggle-collect=tk_bench_counted",
                     (char *)tk_kept(&option),
                     program,
                     "--quiet",
                     "--timeout=600",
                     "--",
                     t->name,
                     NULL};
    pid_t child = 0;
    int status = 0,
        error = posix_spawnp(&child, *words, NULL, NULL, words, environment_for_callgrind(t, suffix));
    if (error)
        TK_SKIP_CHECK(t, "this machine has no counter of instructions, and valgrind cannot be run: %s",
                      strerror(error));
    while (waitpid(child, &status, WNOHANG) == 0) {
        tk_test_progress(t);
        nanosleep(&(struct timespec){.tv_nsec = TK_MILLISECONDS(10)}, NULL);
    }
    tk_disk_read(strchr(words[4], '=') + 1, &profile);
    const char *summary = strstr(tk_kept(&profile), "\nsummary: ");
    uint64_t total = summary && status == 0 ? strtoull(strchr(summary, ' '), NULL, 10) : 0;
    if (!total)
        TK_SKIP_CHECK(t, "callgrind counted nothing: %s",
                      status ? "it could not run this check" : "the program is stripped");
    return total;
}

void tk_check_instructions(tk_drill *drill, const char *suffix, const char *preface, size_t limit) {
    tk_test *t = drill->stage->t;
    const char *wanted = getenv(variable);
    if (wanted) {
        if (strcmp(wanted, suffix) == 0) run_calls(drill);
        return;
    }
    const char *obstacle = tk_timing_obstacle(drill->stage->trial.suite->is_optimised);
    t->waived = obstacle;
    if (obstacle) TK_SKIP_CHECK(t, "instructions mean nothing, since %s", obstacle);
    uint64_t total = count_with_processor(drill);
    size_t each = ((total ? total : count_with_callgrind(t, suffix)) + CALLS / 2) / CALLS;
    if (each > limit)
        TK_FAIL_CHECK(t, "%sa call executes %zu instructions, and may execute %zu", preface, each, limit);
    (void)printf("%s%s: %zu instructions, counted by %s\n", t->name, suffix, each,
                 total ? "the processor" : "callgrind");
}
