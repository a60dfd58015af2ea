/* Runs a single generated check in this process: cheap for CTest, and open to gdb and valgrind. */
#include "runner/check.h"
#include "runner/guard.h"
#include "runner/run.h"

/* What the guard needs to finish the run, prepared while the heap is sound. */
static struct {
    tk_report *report;
    tk_result result;
    uint64_t start;
} run;

static void add_result(tk_verdict verdict, const char *text) {
    run.result.verdict = verdict;
    run.result.text = text;
    run.result.milliseconds = tk_report_milliseconds() - run.start;
    tk_report_add(run.report, run.result);
}

static void add_failure(const char *text) { add_result(TK_FAILED, text); }

static int end_report(void) { return tk_report_end(run.report); }

int tk_run_alone(const tk_case *check, tk_report *report) {
    run.report = report;
    run.result =
        (tk_result){.name = check->name, .assertions = "", .rerun = tk_report_rerun(report, check->name)};
    run.start = tk_report_milliseconds();
    tk_guard_arm((tk_guard_settings){.origin = check->origin,
                                     .limit = report->options->timeout,
                                     .failed = add_failure,
                                     .status = end_report});
    tk_outcome outcome = tk_check_run(check, report->options->seed);
    tk_guard_disarm();

    run.result.waived = outcome.waived;
    run.result.runs = outcome.runs;
    add_result(outcome.verdict, tk_text_string(&outcome.text));
    int status = end_report();
    tk_text_free(&outcome.text);
    return status;
}
