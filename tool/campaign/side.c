/* Builds and runs a source as a side's commands say. No shell reads them. */
#include "campaign/side.h"

#include "campaign/process.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define SECOND G_GUINT64_CONSTANT(1000000000)
#define BUILD_ALLOWANCE (300 * SECOND)

static const char *absolute(const char *path) { return pool_take(g_canonicalize_filename(path, NULL)); }

static const char *find_program(const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    if (!path) error_at(NOWHERE, "cannot find a program '%s'", name);
    return path ? absolute(path) : NULL;
}

/* A runner and an adapter start in another directory, and must still find what their words name. */
static const char *anchored(const char *word) {
    if (g_str_has_prefix(word, "-I") && word[2]) return pool_format("-I%s", absolute(word + 2));
    bool is_path = g_file_test(word, strchr(word, '/') ? G_FILE_TEST_EXISTS : G_FILE_TEST_IS_REGULAR);
    return is_path ? absolute(word) : word;
}

/* A source or a library that is not there would fail every build. */
static bool has_its_inputs(const Side *side) {
    bool has_all = true;
    EACH (word, side->flags) {
        const char *ending = strrchr(word, '.');
        if (*word == '-' || strchr(word, '{') || !ending || !words_contain(".c .o .a .so", ending) ||
            g_file_test(word, G_FILE_TEST_EXISTS))
            continue;
        error_at(NOWHERE, "cannot find the file '%s'", word);
        has_all = false;
    }
    return has_all;
}

bool side_find(Side *side, SideKind kind, Names command, Names runner, Names shared) {
    *side = (Side){kind, find_program(command.items[0]), .version = ""};
    for (size_t i = 1; i < command.count; i++)
        PUSH(side->flags, kind == SIDE_ADAPTER ? anchored(command.items[i]) : command.items[i]);
    if (kind == SIDE_ADAPTER && !strstr(names_join(side->flags, " "), "{source}"))
        PUSH(side->flags, "{source}");
    EACH (flag, shared) PUSH(side->flags, kind == SIDE_ADAPTER ? anchored(flag) : flag);
    EACH (word, runner) PUSH(side->runner, side->runner.count ? anchored(word) : find_program(word));
    return (kind == SIDE_ADAPTER || has_its_inputs(side)) && side->path &&
           (!runner.count || side->runner.items[0]);
}

static bool add_file(Side *side, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return true;
    const char *sha256 = file_sha256(path);
    if (sha256) PUSH(side->files, ((Digest){path, sha256}));
    return sha256;
}

/* What follows each `option`, such as -L, in its own word or the next. */
static Names values_of(Names flags, const char *option) {
    Names values = {0};
    const char *previous = NULL;
    EACH (flag, flags) {
        if (same(previous, option))
            PUSH(values, flag);
        else if (g_str_has_prefix(flag, option) && !same(flag, option))
            PUSH(values, flag + strlen(option));
        previous = flag;
    }
    return values;
}

bool side_identify(Side *side) {
    bool done = (side->sha256 = file_sha256(side->path));
    EACH (flag, side->flags) done &= add_file(side, flag);
    EACH (name, values_of(side->flags, "-l"))
        EACH (directory, values_of(side->flags, "-L"))
            EACH (ending, words_split("so a"))
                done &= add_file(side, pool_format("%s/lib%s.%s", directory, name, ending));
    EACH (word, side->runner) done &= add_file(side, word);
    if (side->kind == SIDE_ADAPTER) return done;
    Names words = {0};
    PUSH(words, side->path);
    PUSH(words, "--version");
    Outcome answer = process_run(words, NULL, 60 * SECOND);
    if (answer.ending.kind == ENDING_EXIT && !answer.ending.code)
        side->version = pool_span(answer.output->str, strcspn(answer.output->str, "\n"));
    return done;
}

/* Fills in {source} and {program}. A compiler's command that lacks them gets the source first, since
 * libraries must follow it. */
static Names command_of(const Side *side, const char *source, const char *program) {
    const char *all = names_join(side->flags, " ");
    Names words = {0};
    PUSH(words, side->path);
    if (!strstr(all, "{source}")) PUSH(words, source);
    EACH (flag, side->flags) {
        g_auto(GStrv) parts = g_strsplit(flag, "{source}", -1);
        Names filled = {0};
        for (char **part = parts; *part; part++) {
            GString *text = g_string_append(pool_text(), *part);
            g_string_replace(text, "{program}", program, 0);
            PUSH(filled, text->str);
        }
        PUSH(words, names_join(filled, source));
    }
    if (side->kind == SIDE_COMPILER && !strstr(all, "{program}")) {
        PUSH(words, "-o");
        PUSH(words, program);
    }
    return words;
}

static bool has_succeeded(Ending ending) { return ending.kind == ENDING_EXIT && !ending.code; }

static const GString *joined(const GString *first, const GString *second) {
    GString *text = g_string_append_len(pool_text(), first->str, (gssize)first->len);
    return g_string_append_len(text, second->str, (gssize)second->len);
}

static Outcome harness_error(const char *message) {
    return (Outcome){{ENDING_HARNESS_ERROR, 0},
                     pool_text(),
                     g_string_append(pool_text(), pool_format("testkit: %s\n", message))};
}

/* An adapter's own failure is never the program's, so it tells how that ended in a last line. */
static Outcome interpret_adapter(Outcome outcome) {
    static const char pattern[] = OBSERVATION_MARK "(exit|signal) ([0-9]{1,3})\n\\z";
    if (outcome.ending.kind > ENDING_SIGNAL) return outcome;
    if (!has_succeeded(outcome.ending)) {
        outcome.ending.kind = ENDING_ADAPTER_FAILED;
        return outcome;
    }
    g_autoptr(GRegex) last_line = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, digits = 0;
    const char *text = outcome.output->str;
    if (!g_regex_match_full(last_line, text, (gssize)outcome.output->len, 0, 0, &match, NULL)) return outcome;
    g_match_info_fetch_pos(match, 0, &start, NULL);
    g_match_info_fetch_pos(match, 2, &digits, NULL);
    bool has_exited = g_str_has_prefix(text + start, OBSERVATION_MARK "exit");
    outcome.ending = (Ending){has_exited ? ENDING_EXIT : ENDING_SIGNAL, (int)strtol(text + digits, NULL, 10)};
    outcome.output = g_string_append_len(pool_text(), text, start);
    return outcome;
}

/* One source on one side. */
typedef struct {
    const Side *side;
    const char *source, *program, *directory;
    guint64 nanoseconds;
} Attempt;

/* Every run starts in an empty directory of the same name. */
static Outcome run(const Attempt *attempt) {
    const Side *side = attempt->side;
    tree_remove(attempt->directory);
    if (g_mkdir(attempt->directory, 0700))
        return harness_error(pool_format("cannot make '%s': %s", attempt->directory, g_strerror(errno)));
    if (side->kind == SIDE_ADAPTER)
        return interpret_adapter(process_run(command_of(side, attempt->source, attempt->program),
                                             attempt->directory, attempt->nanoseconds));
    Names words = {0};
    EACH (word, side->runner) PUSH(words, word);
    PUSH(words, attempt->program);
    return process_run(words, attempt->directory, attempt->nanoseconds);
}

static Outcome build_and_run(const Attempt *attempt) {
    if (attempt->side->kind == SIDE_ADAPTER) return run(attempt);
    Outcome build = process_run(command_of(attempt->side, attempt->source, attempt->program), NULL,
                                attempt->nanoseconds + BUILD_ALLOWANCE);
    const GString *log = joined(build.output, build.log);
    if (!has_succeeded(build.ending)) {
        if (build.ending.kind != ENDING_HARNESS_ERROR) build.ending.kind = ENDING_BUILD_FAILED;
        return (Outcome){build.ending, pool_text(), log};
    }
    Outcome outcome = run(attempt);
    outcome.log = joined(log, outcome.log);
    return outcome;
}

/* Without an opening line, a silent failure may be the runner's own. A program that does nothing tells. */
static void blame_runner(const Attempt *attempt, Outcome *outcome) {
    if (!attempt->side->runner.count || outcome->output->len || outcome->ending.kind != ENDING_EXIT ||
        !outcome->ending.code)
        return;
    Attempt probe = *attempt;
    probe.source = pool_format("%s-probe.c", attempt->program);
    probe.program = pool_format("%s-probe", attempt->program);
    if (!file_write(probe.source, g_string_append(pool_text(), "int main(void) { return 0; }\n")))
        outcome->ending.kind = ENDING_HARNESS_ERROR;
    else if (!has_succeeded(build_and_run(&probe).ending))
        outcome->ending.kind = ENDING_NOT_STARTED;
}

Trial sides_try(const Side *reference, const Side *clone, const char *source, Policy policy,
                guint64 nanoseconds) {
    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("testkit-campaign-XXXXXX", &error);
    Trial trial;
    if (!made) {
        trial.reference = trial.clone = harness_error(error->message);
        trial.judgement = judge(policy, &trial.reference, &trial.clone);
        return trial;
    }
    const char *scratch = absolute(made), *directory = path_join(scratch, "run");
    Attempt first = {reference, source, path_join(scratch, "reference"), directory, nanoseconds};
    Attempt second = {clone, source, path_join(scratch, "clone"), directory, nanoseconds};
    trial.reference = build_and_run(&first);
    trial.clone = build_and_run(&second);
    if (policy.is_free_form) {
        blame_runner(&first, &trial.reference);
        blame_runner(&second, &trial.clone);
    }
    /* A reference that disagrees with itself accuses nobody. */
    if (judge(policy, &trial.reference, &trial.clone).verdict == VERDICT_MISMATCH) {
        Outcome again = run(&first);
        Verdict verdict = judge(policy, &trial.reference, &again).verdict;
        /* Two runs whose constructor fails are no match, and yet agree. */
        if (verdict != VERDICT_MATCH && verdict != VERDICT_BOTH_FAILURE)
            trial.reference.ending =
                (Ending){verdict == VERDICT_HARNESS_ERROR ? ENDING_HARNESS_ERROR : ENDING_UNREPEATABLE, 0};
    }
    trial.judgement = judge(policy, &trial.reference, &trial.clone);
    tree_remove(scratch);
    return trial;
}
