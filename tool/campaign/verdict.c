/* Reads what two sides printed, and judges. `verify` does the same with what a campaign kept. */
#include "campaign/verdict.h"

#include "support/words.h"

#include <signal.h>

enum { LONGEST_QUOTE = 100, NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

typedef struct {
    const char *start;
    size_t length;
} Line;

typedef struct {
    LIST(Line) lines;
    const char *problem; /* why it cannot be compared; NULL if it can */
    bool lacks_subject;
} Reading;

static bool line_is(Line line, const char *text) {
    return line.length == strlen(text) && memcmp(line.start, text, line.length) == 0;
}

static bool is_printable(Line line) {
    for (size_t i = 0; i < line.length; i++)
        if (!g_ascii_isprint(line.start[i])) return false;
    return true;
}

/* What the library prints between the marked lines is left out, and so is a line that a crash cut off. */
static Reading read_marked(const Outcome *outcome) {
    Reading reading = {0};
    const char *at = outcome->output->str, *end = at + outcome->output->len, *line_end;
    while ((at = memmem(at, (size_t)(end - at), OBSERVATION_MARK, strlen(OBSERVATION_MARK))) &&
           (line_end = memchr(at, '\n', (size_t)(end - at)))) {
        at += strlen(OBSERVATION_MARK);
        Line line = {at, (size_t)(line_end - at) - (line_end[-1] == '\r')};
        if (!is_printable(line)) reading.problem = "its output is unreadable: a line is garbled";
        reading.lacks_subject |= line_is(line, OBSERVATION_UNCONSTRUCTED);
        PUSH(reading.lines, line);
    }
    size_t count = reading.lines.count;
    if (!count || !line_is(reading.lines.items[0], OBSERVATION_OPENING))
        reading.problem = "its output is unreadable: the opening line is missing";
    else if (outcome->ending.kind == ENDING_EXIT && !outcome->ending.code &&
             !line_is(reading.lines.items[count - 1], pool_format(OBSERVATION_END "%zu", count - 1)))
        reading.problem = "its output is unreadable: lines are missing";
    return reading;
}

static Reading read_free_form(const Outcome *outcome) {
    Reading reading = {0};
    for (const char *at = outcome->output->str, *end = at + outcome->output->len; at < end;) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        Line line = {at, (size_t)((line_end ? line_end + 1 : end) - at)};
        PUSH(reading.lines, line);
        at += line.length;
    }
    /* As the loader exits when a library is missing. */
    if (outcome->ending.kind == ENDING_EXIT &&
        (outcome->ending.code == NOT_EXECUTABLE || outcome->ending.code == NOT_FOUND))
        reading.problem = "its program did not start";
    return reading;
}

static Reading read_outcome(Policy policy, const Outcome *outcome) {
    static const char *const problems[ENDING_COUNT] = {
        [ENDING_BUILD_FAILED] = "its build failed",
        [ENDING_NOT_STARTED] = "its program did not start",
        [ENDING_ADAPTER_FAILED] = "its adapter failed",
        [ENDING_TIMED_OUT] = "it timed out",
        [ENDING_TOO_MUCH_OUTPUT] = "it wrote too much",
        [ENDING_UNREPEATABLE] = "two runs of it differ",
        [ENDING_HARNESS_ERROR] = "Testkit could not run it",
    };
    Ending ending = outcome->ending;
    if (problems[ending.kind]) return (Reading){.problem = problems[ending.kind]};
    if (ending.kind == ENDING_SIGNAL &&
        (ending.code == SIGKILL || ending.code == SIGTERM || ending.code == SIGINT || ending.code == SIGHUP ||
         ending.code == SIGXCPU || ending.code == SIGXFSZ))
        return (Reading){.problem = pool_format("it was stopped from outside, by signal %d", ending.code)};
    return policy.is_free_form ? read_free_form(outcome) : read_marked(outcome);
}

/* Two endings agree if they are described alike. */
static const char *describe_ending(Policy policy, Ending ending) {
    if (ending.kind == ENDING_EXIT && !ending.code) return "ends normally";
    if (ending.kind == ENDING_EXIT)
        return policy.crashes_exactly || policy.is_free_form ? pool_format("exits with %d", ending.code)
                                                             : "exits with a failure";
    if (!policy.crashes_exactly && (ending.code == SIGSEGV || ending.code == SIGBUS))
        return "has a memory fault";
    if (!policy.crashes_exactly &&
        (ending.code == SIGABRT || ending.code == SIGILL || ending.code == SIGTRAP))
        return "aborts";
    return pool_format("dies of signal %d", ending.code);
}

static const char *quote(Line line) {
    GString *text = g_string_append_c(pool_text(), '\'');
    size_t length = line.length - (line.length && line.start[line.length - 1] == '\n');
    for (size_t i = 0; i < MIN(length, LONGEST_QUOTE); i++)
        g_string_append_c(text, g_ascii_isprint(line.start[i]) ? line.start[i] : '?');
    return g_string_append(text, length > LONGEST_QUOTE ? "...'" : "'")->str;
}

static const char *describe_at(Policy policy, const Outcome *outcome, const Reading *reading, size_t at) {
    return at < reading->lines.count ? pool_format("prints %s", quote(reading->lines.items[at]))
                                     : describe_ending(policy, outcome->ending);
}

static bool lines_equal(Line left, Line right) {
    return left.length == right.length && memcmp(left.start, right.start, left.length) == 0;
}

Judgement judge(Policy policy, const Outcome *reference, const Outcome *clone) {
    if (reference->ending.kind == ENDING_HARNESS_ERROR || clone->ending.kind == ENDING_HARNESS_ERROR)
        return (Judgement){VERDICT_HARNESS_ERROR, "Testkit could not run it"};
    Reading left = read_outcome(policy, reference), right = read_outcome(policy, clone);
    if (left.lacks_subject && right.lacks_subject) left.problem = right.problem = "its constructor failed";
    if (left.problem && right.problem)
        return (Judgement){VERDICT_BOTH_FAILURE,
                           pool_format("reference: %s; clone: %s", left.problem, right.problem)};
    if (left.problem) return (Judgement){VERDICT_REFERENCE_FAILURE, left.problem};
    if (right.problem) return (Judgement){VERDICT_CLONE_FAILURE, right.problem};
    size_t at = 0, call = 0;
    for (; at < MIN(left.lines.count, right.lines.count) &&
           lines_equal(left.lines.items[at], right.lines.items[at]);
         at++)
        if (!policy.is_free_form && g_str_has_prefix(left.lines.items[at].start, "call ")) call = at;
    if (at == left.lines.count && at == right.lines.count &&
        same(describe_ending(policy, reference->ending), describe_ending(policy, clone->ending)))
        return (Judgement){VERDICT_MATCH,
                           reference->ending.kind == ENDING_EXIT && !reference->ending.code
                               ? ""
                               : pool_format("each side %s", describe_ending(policy, clone->ending))};
    const char *place =
        call ? pool_format("in %s", pool_span(left.lines.items[call].start, left.lines.items[call].length))
             : pool_format("at line %zu", at + 1);
    return (Judgement){VERDICT_MISMATCH, pool_format("%s, the reference %s and the clone %s", place,
                                                     describe_at(policy, reference, &left, at),
                                                     describe_at(policy, clone, &right, at))};
}
