/* Sends results to their destinations and decides the exit status. */
#include "runner/report.h"

#include "core/own.h"
#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

uint64_t tk_report_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static bool is_standard_output(const char *path) { return path && strcmp(path, "-") == 0; }

/* Each destination has a descriptor of its own, which no test redirects and no worker inherits. */
static bool add_destination(tk_report *report, const tk_format *format, const char *path) {
    int descriptor = is_standard_output(path) ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                                              : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return tk_options_error(report->options, "cannot write '%s': %s", path, strerror(errno));
    tk_destination *added = &report->destinations[report->destination_count++];
    added->format = format;
    added->output.descriptor = descriptor;
    return true;
}

static bool add_destinations(tk_report *report) {
    const tk_options *options = report->options;
    bool output_taken = false;
    for (size_t index = 0; index < TK_FORMAT_COUNT; index++) {
        const char *path = options->reports[index];
        if (path && !add_destination(report, &tk_formats[index], path)) return false;
        output_taken |= is_standard_output(path);
    }
    /* Meson shows only the standard error of a TAP test, so the console stays; a person needs only one. */
    bool redundant = output_taken && isatty(STDOUT_FILENO);
    if (output_taken) dup2(STDERR_FILENO, STDOUT_FILENO);
    (void)fflush(stdout); /* what the code under test printed while it was loaded */
    if (options->quiet || redundant) return true;
    return add_destination(report, options->verbose ? &tk_format_verbose_console : &tk_format_console, "-");
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is being declared
#define EACH(destination, report)                              \
    for (tk_destination *destination = (report)->destinations; \
         destination < (report)->destinations + (report)->destination_count; destination++)
// NOLINTEND(bugprone-macro-parentheses)

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

tk_report *tk_report_open(const tk_options *options, size_t planned) {
    tk_report *report = tk_own_alloc(sizeof *report, 0);
    report->options = options;
    report->results.planned = planned;
    report->results.shard = setting("TESTKIT_SHARD");
    report->results.items = tk_arena_alloc(&report->arena, planned * sizeof(tk_result), 0);
    if (!add_destinations(report)) {
        tk_report_free(report);
        return NULL;
    }
    EACH (destination, report) {
        if (destination->format->begin) destination->format->begin(&destination->output, &report->results);
        tk_output_flush(&destination->output);
    }
    return report;
}

static void add_shell_word(tk_text *command, const char *word) {
    tk_text_add(command, " ");
    tk_text_add_shell_word(command, word);
}

const char *tk_report_rerun(tk_report *report, const char *name) {
    const tk_options *options = report->options;
    tk_text line = {0};
    tk_text_add(&line, "rerun:");
    if (options->seed) tk_text_format(&line, " TESTKIT_SEED=%" PRIu64, options->seed);
    static const char *const steering[] = {"TESTKIT_SHARD", "TESTKIT_BUDGET"};
    for (size_t i = 0; i < sizeof steering / sizeof *steering; i++) {
        const char *value = setting(steering[i]);
        if (!value) continue;
        tk_text_format(&line, " %s=", steering[i]);
        tk_text_add_shell_word(&line, value);
    }
    add_shell_word(&line, options->program);
    if (options->strict) add_shell_word(&line, "--strict");
    if (options->timeout_text) {
        add_shell_word(&line, "--timeout");
        add_shell_word(&line, options->timeout_text);
    }
    if (*name == '-') add_shell_word(&line, "--");
    add_shell_word(&line, name);
    tk_text_add(&line, "\n");
    tk_arena_defer(&report->arena, NULL, line.data);
    return line.data;
}

void tk_report_add(tk_report *report, tk_result result) {
    if (result.verdict == TK_SKIPPED && report->options->strict && !result.waived) {
        tk_text text = {0};
        tk_text_format(&text, "skipped, which --strict does not allow%s%s", *result.text ? ": " : "\n",
                       result.text);
        tk_arena_defer(&report->arena, NULL, text.data);
        result.verdict = TK_FAILED;
        result.text = text.data;
    }
    tk_results *results = &report->results;
    results->items[results->count++] = result;
    results->totals[result.verdict]++;
    EACH (destination, report) {
        if (destination->format->add) destination->format->add(&destination->output, &result, results->count);
        tk_output_flush(&destination->output);
    }
}

static void complain_of_loss(const tk_report *report, const tk_destination *lost) {
    tk_output errors = {.descriptor = STDERR_FILENO};
    tk_output_add(&errors, report->options->program);
    tk_output_format(&errors, ": error: cannot write the %s report: %s\n", lost->format->name,
                     strerror(lost->output.error));
    tk_output_flush(&errors);
}

int tk_report_end(tk_report *report) {
    const size_t *totals = report->results.totals;
    EACH (destination, report) {
        if (destination->format->end) destination->format->end(&destination->output, &report->results);
        tk_output_flush(&destination->output);
        if (!destination->output.error) continue;
        complain_of_loss(report, destination);
        report->spoiled = true;
    }
    if (report->options->always_succeed) return TK_EXIT_PASSED;
    if (totals[TK_FAILED] || report->spoiled) return TK_EXIT_FAILED;
    /* To a TAP harness any status but 0 is an error, and the stream already says that all were skipped. */
    bool read_as_tap = is_standard_output(report->options->reports[TK_FORMAT_TAP]);
    return totals[TK_PASSED] || read_as_tap ? TK_EXIT_PASSED : TK_EXIT_SKIPPED;
}

void tk_report_free(tk_report *report) {
    EACH (destination, report) close(destination->output.descriptor);
    tk_arena_clear(&report->arena);
    tk_own_free(report);
}
