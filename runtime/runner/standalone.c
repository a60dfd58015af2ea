/* Stands in for Criterion on a target that lacks it: runs each generated check in a fork, one at a time. */
#include "core/own.h"
#include "runner/check.h"
#include "runner/framework.h"
#include "runner/guard.h"
#include "runner/run.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Hand-written tests are Criterion's, so there are none to gather, leave out or release. */
void tk_framework_gather(tk_catalog *catalog) { (void)catalog; }

void tk_framework_leave_out(const tk_entry *entry) { (void)entry; }

void tk_framework_release(tk_catalog *catalog) { (void)catalog; }

void tk_framework_print_version(const tk_options *options) {
    printf("%s was built without Criterion\n", options->program);
}

enum { TEXT_LIMIT = 256 * 1024 };

/* Shared with the fork, which can write it in a signal handler and after closing every descriptor. */
static struct {
    bool given, waived;
    tk_verdict verdict;
    uint64_t runs;
    char text[TEXT_LIMIT];
} * answer;

static void give_answer(tk_verdict verdict, const char *text) {
    size_t length = strnlen(text, TEXT_LIMIT - 1);
    memcpy(answer->text, text, length);
    answer->text[length] = '\0';
    answer->verdict = verdict;
    answer->given = true;
}

static void give_failure(const char *text) { give_answer(TK_FAILED, text); }

static _Noreturn void run_as_fork(const tk_case *check, const tk_options *options) {
    tk_guard_arm(
        (tk_guard_settings){.origin = check->origin, .limit = options->timeout, .failed = give_failure});
    tk_outcome outcome = tk_check_run(check, options->seed);
    answer->waived = outcome.waived;
    answer->runs = outcome.runs;
    give_answer(outcome.verdict, tk_text_string(&outcome.text));
    tk_text_free(&outcome.text);
    tk_guard_allow_exit();
    exit(EXIT_SUCCESS);
}

/* A pass counts only if the process then ends well: an exit handler or a sanitizer may still object. */
static tk_verdict judge(pid_t process, tk_text *text) {
    int status = 0;
    while (process < 0 || waitpid(process, &status, 0) < 0) {
        if (process > 0 && errno == EINTR) continue;
        tk_text_format(text, "cannot run the check in a process of its own: %s\n", strerror(errno));
        return TK_FAILED;
    }
    if (answer->given && (status == 0 || answer->verdict == TK_FAILED)) {
        tk_text_add(text, answer->text);
        return answer->verdict;
    }
    tk_text_format(
        text, "the process ended with %s %d %s the check did\n", WIFSIGNALED(status) ? "signal" : "status",
        WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status), answer->given ? "after" : "before");
    return TK_FAILED;
}

static tk_result run_check(const tk_case *check, tk_report *report) {
    tk_result result = {.name = check->name, .assertions = "", .rerun = tk_report_rerun(report, check->name)};
    if (report->options->fail_fast && report->results.totals[TK_FAILED]) {
        result.verdict = TK_SKIPPED;
        result.waived = true;
        result.text = "not started, because of --fail-fast\n";
        return result;
    }
    uint64_t start = tk_report_milliseconds();
    answer->given = answer->waived = false;
    answer->runs = 0;
    (void)fflush(NULL);
    pid_t process = fork();
    if (process == 0) run_as_fork(check, report->options);

    tk_text text = {0};
    result.verdict = judge(process, &text);
    result.waived = answer->waived;
    result.runs = answer->runs;
    result.text = tk_text_string(&text);
    result.milliseconds = tk_report_milliseconds() - start;
    if (text.data) tk_arena_defer(&report->arena, NULL, text.data);
    return result;
}

int tk_run_in_workers(const tk_catalog *catalog, tk_report *report) {
    if (report->options->needs_workers) {
        tk_options_error(report->options,
                         "--crash, --debug and output providers need Criterion, which this program lacks");
        return TK_EXIT_USAGE;
    }
    answer = mmap(NULL, sizeof *answer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (answer == MAP_FAILED) {
        tk_options_error(report->options, "cannot share memory with the checks: %s", strerror(errno));
        return TK_EXIT_FAILED;
    }
    for (size_t index = 0; index < catalog->count; index++)
        tk_report_add(report, run_check(catalog->entries[index].check, report));
    munmap(answer, sizeof *answer);
    return tk_report_end(report);
}
