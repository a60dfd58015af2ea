/* Reads the command line and environment of a test program. */
#include "runner/options.h"

#include "core/own.h"
#include "core/test.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum value_rule { NO_VALUE, OPTIONAL_VALUE, REQUIRED_VALUE } value_rule;

typedef struct option option;

/* `value` is NULL where none was given. False if the value is wrong. */
typedef bool option_handler(tk_options *options, const option *self, const char *value);

struct option {
    const char *name;
    char letter;
    value_rule rule;
    option_handler *handle;
    size_t detail;        /* for the handler: the offset of a flag, an action or a format */
    const char *value;    /* what the help calls the value; alternatives are separated by '|' */
    const char *variable; /* Criterion's environment variable of the same meaning */
    const char *help;
};

bool tk_options_error(const tk_options *options, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s: error: ", options->program);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static void add_word(tk_words *words, const char *word) {
    bool full = (words->count & (words->count - 1)) == 0; /* the capacity doubles at powers of two */
    if (full) words->items = tk_own_resize(words->items, (words->count * 2 + 2) * sizeof *words->items);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

static bool is_count(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 10 && !text[digits];
}

static bool is_choice(const char *choices, const char *value) {
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        if (strlen(value) == length && strncmp(choices, value, length) == 0) return true;
    }
    return false;
}

static bool set_flag(tk_options *options, const option *self, const char *value) {
    (void)value;
    *(bool *)((char *)options + self->detail) = true;
    return true;
}

static bool pass_on(tk_options *options, const option *self, const char *value) {
    if (value && strchr(self->value, '|') && !is_choice(self->value, value)) return false;
    tk_text word = {0};
    tk_text_format(&word, "--%s%s%s", self->name, value ? "=" : "", value ? value : "");
    tk_arena_defer(&options->arena, NULL, word.data);
    add_word(&options->for_criterion, word.data);
    return true;
}

static bool pass_flag(tk_options *options, const option *self, const char *value) {
    return set_flag(options, self, value) && pass_on(options, self, value);
}

static bool pass_count(tk_options *options, const option *self, const char *value) {
    return is_count(value) && pass_on(options, self, value);
}

static bool pass_transport(tk_options *options, const option *self, const char *value) {
    return strncmp(value, "tcp:", 4) == 0 && is_count(value + 4) && pass_on(options, self, value);
}

/* Criterion's levels are thresholds: the lower, the more it says. */
static bool set_verbosity(tk_options *options, const option *self, const char *value) {
    if (value && !is_count(value)) return false;
    options->verbose = !value || strtol(value, NULL, 10) <= 1;
    return pass_on(options, self, value);
}

static bool set_action(tk_options *options, const option *self, const char *value) {
    options->action = value ? TK_ACTION_LIST_LABELS : (tk_action)self->detail;
    return !value || is_choice(self->value, value);
}

static bool add_label(tk_options *options, const option *self, const char *value) {
    (void)self;
    add_word(&options->labels, value);
    return true;
}

static bool set_filter(tk_options *options, const option *self, const char *value) {
    (void)self;
    options->filter = value;
    return true;
}

static bool set_path(tk_options *options, const option *self, const char *value) {
    *(const char **)((char *)options + self->detail) = value;
    return *value;
}

static bool set_timeout(tk_options *options, const option *self, const char *value) {
    (void)self;
    char *end = NULL;
    options->timeout_text = value;
    options->timeout = strtod(value, &end);
    return end != value && !*end && isfinite(options->timeout) && options->timeout >= 0;
}

static bool set_report(tk_options *options, const option *self, const char *value) {
    options->reports[self->detail] = value ? value : "-";
    return !value || *value;
}

/* Criterion does not escape its own reports, so it writes only those of the user's providers. */
static bool add_output(tk_options *options, const option *self, const char *value) {
    size_t length = strcspn(value, ":");
    if (!length || !value[length] || !value[length + 1]) return false;
    for (size_t index = 0; index < TK_FORMAT_COUNT; index++) {
        const char *name = tk_formats[index].name;
        if (strlen(name) != length || strncmp(name, value, length) != 0) continue;
        options->reports[index] = value + length + 1;
        return true;
    }
    options->needs_workers = true;
    return pass_on(options, self, value);
}

#define FLAG(member) offsetof(tk_options, member)

static const option table[] = {
    {"list", 'l', OPTIONAL_VALUE, set_action, TK_ACTION_LIST, "labels", NULL,
     "print the selected names, with their labels if asked"},
    {"label", 0, REQUIRED_VALUE, add_label, 0, "LABEL", NULL,
     "select by label; repeat it for any of several"},
    {"filter", 0, REQUIRED_VALUE, set_filter, 0, "GLOB", "CRITERION_TEST_PATTERN",
     "keep only the names that match an extended glob"},
    {"strict", 0, NO_VALUE, set_flag, FLAG(strict), NULL, NULL, "fail a skipped check, unless it was waived"},
    {"timeout", 't', REQUIRED_VALUE, set_timeout, 0, "SECONDS", NULL,
     "what counts as a hang: 10 by default, 0 for never"},
    {"jobs", 'j', REQUIRED_VALUE, pass_count, 0, "COUNT", "CRITERION_JOBS", "run that many tests at a time"},
    {"fail-fast", 'f', NO_VALUE, set_flag, FLAG(fail_fast), NULL, "CRITERION_FAIL_FAST",
     "start nothing more after a failure"},
    {"tap", 0, OPTIONAL_VALUE, set_report, TK_FORMAT_TAP, "FILE", "CRITERION_ENABLE_TAP",
     "write TAP to standard output or a file"},
    {"xml", 0, OPTIONAL_VALUE, set_report, TK_FORMAT_XML, "FILE", NULL, "write JUnit XML likewise"},
    {"json", 0, OPTIONAL_VALUE, set_report, TK_FORMAT_JSON, "FILE", NULL, "write JSON likewise"},
    {"bench-json", 0, REQUIRED_VALUE, set_path, FLAG(bench_json), "FILE", NULL,
     "write the benchmarks in Google Benchmark's format"},
    {"bench-html", 0, REQUIRED_VALUE, set_path, FLAG(bench_html), "FILE", NULL,
     "write them as a page, with their distributions"},
    {"output", 'O', REQUIRED_VALUE, add_output, 0, "PROVIDER:FILE", NULL, "write a provider's report"},
    {"verbose", 0, OPTIONAL_VALUE, set_verbosity, 0, "LEVEL", "CRITERION_VERBOSITY_LEVEL",
     "also name the tests that pass"},
    {"quiet", 'q', NO_VALUE, pass_flag, FLAG(quiet), NULL, NULL,
     "print only the reports that were asked for"},
    {"always-succeed", 0, NO_VALUE, set_flag, FLAG(always_succeed), NULL, "CRITERION_ALWAYS_SUCCEED",
     "exit with 0 even after a failure"},
    {"ignore-warnings", 0, NO_VALUE, pass_flag, FLAG(ignore_warnings), NULL, NULL,
     "do not fail the run for cr_log_warn"},
    {"full-stats", 0, NO_VALUE, pass_on, 0, NULL, NULL, "show passing assertions to report hooks"},
    {"short-filename", 'S', NO_VALUE, pass_on, 0, NULL, NULL, "name only the file of a failed assertion"},
    {"color", 0, REQUIRED_VALUE, pass_on, 0, "auto|always|never", NULL, "colour Criterion's messages"},
    {"encoding", 0, REQUIRED_VALUE, pass_on, 0, "NAME", NULL, "the encoding of Criterion's messages"},
    {"ascii", 0, NO_VALUE, pass_on, 0, NULL, NULL, "keep Criterion's messages to plain ASCII"},
    {"crash", 0, NO_VALUE, pass_flag, FLAG(needs_workers), NULL, NULL, "trap at a failed assertion"},
    {"debug", 0, OPTIONAL_VALUE, pass_flag, FLAG(needs_workers), "gdb|lldb|idle", NULL,
     "run each test under a debugging server"},
    {"debug-transport", 0, REQUIRED_VALUE, pass_transport, 0, "tcp:PORT", NULL, "where that server listens"},
    {"version", 'v', NO_VALUE, set_action, TK_ACTION_VERSION, NULL, NULL, "print Criterion's version"},
    {"help", 'h', NO_VALUE, set_action, TK_ACTION_HELP, NULL, NULL, "print this text"},
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is being declared
#define EACH(entry) for (const option *entry = table; entry < table + sizeof table / sizeof *table; entry++)

void tk_options_print_help(const tk_options *options) {
    static const char *const shapes[] = {
        [NO_VALUE] = "--%s", [OPTIONAL_VALUE] = "--%s[=%s]", [REQUIRED_VALUE] = "--%s %s"};
    printf("usage: %s [OPTION...] [PATTERN...]\n\n"
           "A pattern is a test's name, the start of names up to a '/', or a glob.\n\n",
           options->program);
    EACH (entry) {
        char spelling[64];
        (void)snprintf(spelling, sizeof spelling, shapes[entry->rule], entry->name, entry->value);
        printf(entry->letter ? "  -%c, " : "      ", entry->letter);
        printf("%-28s%s\n", spelling, entry->help);
    }
    printf("\nTESTKIT_SEED is a number or 'random'.\n"
           "Exit status: 0 passed, 1 failed, 2 wrong usage or nothing selected, 77 all skipped.\n");
}

static const option *find_long(const char *name, size_t length) {
    EACH (entry)
        if (strlen(entry->name) == length && strncmp(entry->name, name, length) == 0) return entry;
    return NULL;
}

static const option *find_short(char letter) {
    EACH (entry)
        if (entry->letter == letter) return entry;
    return NULL;
}

static bool apply(tk_options *options, const option *entry, const char *value) {
    if (value && entry->rule == NO_VALUE)
        return tk_options_error(options, "--%s takes no value", entry->name);
    if (!value && entry->rule == REQUIRED_VALUE)
        return tk_options_error(options, "--%s needs a value: %s", entry->name, entry->value);
    return entry->handle(options, entry, value) ||
           tk_options_error(options, "--%s takes %s, not '%s'", entry->name, entry->value,
                            value ? value : "");
}

typedef struct argument_cursor {
    char **next, **end;
} argument_cursor;

static const char *take(argument_cursor *cursor) {
    return cursor->next < cursor->end ? *cursor->next++ : NULL;
}

static bool read_long(tk_options *options, const char *name, argument_cursor *rest) {
    size_t length = strcspn(name, "=");
    const option *entry = find_long(name, length);
    if (!entry) return tk_options_error(options, "unknown option '--%.*s'; see --help", (int)length, name);
    if (name[length]) return apply(options, entry, name + length + 1);
    return apply(options, entry, entry->rule == REQUIRED_VALUE ? take(rest) : NULL);
}

static bool read_short(tk_options *options, const char *letters, argument_cursor *rest) {
    for (; *letters; letters++) {
        const option *entry = find_short(*letters);
        if (!entry) return tk_options_error(options, "unknown option '-%c'; see --help", *letters);
        if (entry->rule == REQUIRED_VALUE)
            return apply(options, entry, letters[1] ? letters + 1 : take(rest));
        if (!apply(options, entry, NULL)) return false;
    }
    return true;
}

/* Not getopt: its state is global, and the subject may be about to use it. */
static bool read_arguments(tk_options *options, argument_cursor cursor) {
    bool only_patterns = false;
    for (const char *word; (word = take(&cursor));) {
        if (only_patterns || word[0] != '-' || !word[1])
            add_word(&options->patterns, word);
        else if (strcmp(word, "--") == 0)
            only_patterns = true;
        else if (!(word[1] == '-' ? read_long(options, word + 2, &cursor)
                                  : read_short(options, word + 1, &cursor)))
            return false;
    }
    return true;
}

/* Removes the variable, so that Criterion does not act on it a second time. */
static char *take_variable(tk_options *options, const char *name) {
    const char *value = name ? getenv(name) : NULL;
    if (!value) return NULL;
    char *copy = *value ? tk_arena_string(&options->arena, value) : NULL;
    unsetenv(name);
    return copy;
}

static bool read_environment(tk_options *options) {
    EACH (entry) {
        const char *value = take_variable(options, entry->variable);
        bool is_switch = entry->rule == NO_VALUE || entry->handle == set_report;
        if (!value || (is_switch && strcmp(value, "1") != 0)) continue;
        if (!apply(options, entry, is_switch ? NULL : value)) return false;
    }
    for (char *outputs = take_variable(options, "CRITERION_OUTPUTS"); outputs;)
        if (!apply(options, find_short('O'), strsep(&outputs, ","))) return false;
    return true;
}

/* Workers, and whatever a test starts, must not draw another seed from `random`. */
static bool settle_seed(tk_options *options) {
    if (!tk_seed_from_environment(&options->seed))
        return tk_options_error(options, "TESTKIT_SEED must be a number or 'random', not '%s'",
                                getenv("TESTKIT_SEED"));
    char number[sizeof "18446744073709551615"];
    (void)snprintf(number, sizeof number, "%" PRIu64, options->seed);
    if (getenv("TESTKIT_SEED")) setenv("TESTKIT_SEED", number, 1);
    return true;
}

static bool reports_are_apart(const tk_options *options) {
    for (size_t first = 0; first < TK_FORMAT_COUNT; first++)
        for (size_t second = first + 1; second < TK_FORMAT_COUNT; second++)
            if (options->reports[first] && options->reports[second] &&
                strcmp(options->reports[first], options->reports[second]) == 0)
                return tk_options_error(options, "--%s and --%s write to the same place; give each its file",
                                        tk_formats[first].name, tk_formats[second].name);
    return true;
}

bool tk_options_parse(tk_options *options, int argc, char **argv) {
    enum { DEFAULT_TIMEOUT = 10 };
    argument_cursor cursor = {argv, argv + argc};
    const char *program = take(&cursor);
    *options = (tk_options){.program = program ? program : "test", .timeout = DEFAULT_TIMEOUT};
    add_word(&options->for_criterion, options->program);
    return read_environment(options) && read_arguments(options, cursor) && reports_are_apart(options) &&
           settle_seed(options);
}

void tk_options_run_serially(tk_options *options) { add_word(&options->for_criterion, "--jobs=1"); }

void tk_options_free(tk_options *options) {
    tk_own_free(options->patterns.items);
    tk_own_free(options->labels.items);
    tk_own_free(options->for_criterion.items);
    tk_arena_clear(&options->arena);
}
