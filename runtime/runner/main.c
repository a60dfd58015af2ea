/* The entry point of a test program. */
#include "core/interrupt.h"
#include "core/own.h"
#include "runner/bench_report.h"
#include "runner/framework.h"
#include "runner/run.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* As in testkit/criterion.h, which a target without Criterion cannot include. */
int tk_main(int argc, char **argv);

static int finish_printing(const tk_options *options) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return TK_EXIT_PASSED;
    tk_options_error(options, "cannot write to standard output: %s", strerror(errno));
    return TK_EXIT_FAILED;
}

static bool has_label(const tk_catalog *catalog, const char *wanted) {
    for (size_t i = 0; i < catalog->count; i++)
        for (const char *const *label = catalog->entries[i].labels; *label; label++)
            if (strcmp(*label, wanted) == 0) return true;
    return false;
}

static int run(const tk_catalog *catalog, tk_options *options) {
    bool measures = has_label(catalog, TK_LABEL_BENCHMARK) || options->bench_json || options->bench_html;
    if (has_label(catalog, TK_LABEL_SERIAL)) tk_options_run_serially(options);
    if (measures && !tk_bench_report_open(options)) return TK_EXIT_USAGE;
    tk_report *report = tk_report_open(options, catalog->count);
    if (!report) return TK_EXIT_USAGE;
    const tk_case *first = catalog->entries[0].check;
    bool alone = catalog->count == 1 && first && !options->needs_workers;
    int status = alone ? tk_run_alone(first, report) : tk_run_in_workers(catalog, report);
    tk_report_free(report);
    return measures && !tk_bench_report_write(options) ? TK_EXIT_FAILED : status;
}

/* What the code under test printed while it was loaded must not become part of a name. */
static void divert_pending_output(void) {
    int output = dup(STDOUT_FILENO);
    if (output < 0) return;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    (void)fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
}

static int list(const tk_catalog *catalog, const tk_options *options) {
    divert_pending_output();
    tk_catalog_print(catalog, options->action == TK_ACTION_LIST_LABELS);
    return finish_printing(options);
}

static int act(tk_options *options) {
    if (options->action == TK_ACTION_HELP) {
        tk_options_print_help(options);
        return finish_printing(options);
    }
    if (options->action == TK_ACTION_VERSION) {
        tk_framework_print_version(options);
        return TK_EXIT_PASSED;
    }
    tk_catalog catalog;
    int status = TK_EXIT_USAGE;
    if (tk_catalog_select(&catalog, options))
        status = options->action == TK_ACTION_RUN ? run(&catalog, options) : list(&catalog, options);
    tk_catalog_free(&catalog);
    return status;
}

int tk_main(int argc, char **argv) {
    TK_RUNTIME_SCOPE;
    tk_options options;
    int status = tk_options_parse(&options, argc, argv) ? act(&options) : TK_EXIT_USAGE;
    tk_options_free(&options);
    /* The reports are written. A shell stops its script only if the signal ends the program. */
    if (tk_is_interrupted()) (void)fflush(NULL), (void)raise(SIGINT);
    return status;
}

/* Weak, so that the user's own wins. Visible, because Criterion turns a process into a worker by patching the
 * main() that it can see. The patch is longer than a bare call, so without the padding it would damage the
 * function behind this one. */
__attribute__((weak, visibility("default"))) int main(int argc, char **argv) {
    __asm__ __volatile__(".rept 32\nnop\n.endr");
    return tk_main(argc, argv);
}
