/* `testkit campaign`: reads and validates the command line of run, check, replay and verify. */
#include "cli/commands.h"

#include "campaign/batch.h"
#include "campaign/process.h"
#include "cli/lookup.h"
#include "cli/output.h"
#include "config/paths.h"
#include "scan/flags.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <stdint.h>
#include <stdio.h>

enum { DEFAULT_CALLS = 24, DEFAULT_TIMEOUT_MS = 30000, MOST_JOBS = 1024, MOST_CASES = 1000000 };

#define BIT(name) (1ULL << OPTION_##name)
#define TRYING                                                                                          \
    (BIT(REFERENCE) | BIT(REFERENCE_RUNNER) | BIT(REFERENCE_ADAPTER) | BIT(CLONE) | BIT(CLONE_RUNNER) | \
     BIT(CLONE_ADAPTER) | BIT(CRASHES) | BIT(TIMEOUT))

static bool refuse_value(const Invocation *invocation, OptionId id, const char *wanted) {
    usage_error(invocation->command, "'--%s' takes %s, not '%s'", options[id].name, wanted,
                invocation->values[id]);
    return false;
}

static bool parse_number(const char *text, size_t length, guint32 least, guint32 most, guint32 *number) {
    guint64 parsed = 0;
    bool is_valid = g_ascii_string_to_unsigned(pool_span(text, length), 10, least, most, &parsed, NULL);
    *number = (guint32)parsed;
    return is_valid;
}

static bool read_number(const Invocation *invocation, OptionId id, guint32 most, guint32 *number) {
    const char *text = invocation->values[id];
    return !text || parse_number(text, strlen(text), 1, most, number) ||
           refuse_value(invocation, id, pool_format("a number from 1 to %u", most));
}

static bool parse_pair(const char *text, const char *separator, guint32 least, guint32 *low, guint32 *high) {
    const char *middle = strstr(text, separator), *second = middle ? middle + strlen(separator) : NULL;
    return middle && parse_number(text, (size_t)(middle - text), least, G_MAXUINT32, low) &&
           parse_number(second, strlen(second), *low, G_MAXUINT32, high);
}

static bool read_window(const Invocation *invocation, Window *window) {
    const char *seeds = invocation->values[OPTION_SEEDS], *shard = invocation->values[OPTION_SHARD];
    *window = (Window){1, 100, 1, 1};
    if (seeds && !parse_pair(seeds, "..", 0, &window->first, &window->last))
        return refuse_value(invocation, OPTION_SEEDS, "a range such as 1..100, of numbers below 2^32");
    if (shard && !parse_pair(shard, "/", 1, &window->shard, &window->shards))
        return refuse_value(invocation, OPTION_SHARD, "a share such as 2/8");
    if (window->shards - 1 > window->last - window->first)
        return refuse_value(invocation, OPTION_SHARD, "no more shards than there are seeds");
    return window_size(*window) <= MOST_CASES ||
           refuse_value(invocation, OPTION_SEEDS, "at most a million seeds for each shard");
}

static bool read_policy(const Invocation *invocation, Report *report) {
    const char *crashes = invocation->values[OPTION_CRASHES], *timeout = invocation->values[OPTION_TIMEOUT];
    guint64 nanoseconds = DEFAULT_TIMEOUT_MS * 1000000ULL;
    if (crashes && !words_contain("kind exact", crashes))
        return refuse_value(invocation, OPTION_CRASHES, "'kind' or 'exact'");
    if (timeout && (!duration_parse(timeout, &nanoseconds) || nanoseconds < 1000000 ||
                    nanoseconds / 1000000 > G_MAXINT32))
        return refuse_value(invocation, OPTION_TIMEOUT, "a time such as 500ms or 10s");
    report->crashes = same(crashes, "exact") ? CRASHES_EXACT : CRASHES_BY_KIND;
    report->timeout_ms = (unsigned)(nanoseconds / 1000000);
    return true;
}

static bool read_command(const Invocation *invocation, OptionId id, Names *words) {
    g_auto(GStrv) split = NULL;
    if (!invocation->values[id]) return true;
    if (!g_shell_parse_argv(invocation->values[id], NULL, &split, NULL))
        return refuse_value(invocation, id, "a command");
    for (char **word = split; *word; word++) PUSH(*words, pool_string(*word));
    return true;
}

/* A side as it was written. */
typedef struct {
    SideKind kind;
    Names command, runner;
} Commands;

static bool read_commands(const Invocation *invocation, OptionId compiler, OptionId runner, OptionId adapter,
                          Commands *into) {
    const char *const *values = invocation->values;
    if (!values[compiler] == !values[adapter] || (values[adapter] && values[runner])) {
        usage_error(invocation->command, "give either --%s, with or without --%s, or --%s",
                    options[compiler].name, options[runner].name, options[adapter].name);
        return false;
    }
    into->kind = values[adapter] ? SIDE_ADAPTER : SIDE_COMPILER;
    return read_command(invocation, values[adapter] ? adapter : compiler, &into->command) &&
           read_command(invocation, runner, &into->runner);
}

static bool read_trial_options(const Invocation *invocation, Report *report, Commands sides[2]) {
    return read_policy(invocation, report) &&
           read_commands(invocation, OPTION_REFERENCE, OPTION_REFERENCE_RUNNER, OPTION_REFERENCE_ADAPTER,
                         &sides[0]) &&
           read_commands(invocation, OPTION_CLONE, OPTION_CLONE_RUNNER, OPTION_CLONE_ADAPTER, &sides[1]);
}

static bool find_sides(Report *report, const Commands sides[2], Names shared) {
    bool has_reference =
        side_find(&report->reference, sides[0].kind, sides[0].command, sides[0].runner, shared);
    return side_find(&report->clone, sides[1].kind, sides[1].command, sides[1].runner, shared) &&
           has_reference;
}

static Names list_of(const char *text) {
    g_auto(GStrv) split = g_strsplit(text ? text : "", ",", -1);
    Names names = {0};
    for (char **word = split; *word; word++) PUSH(names, pool_string(*word));
    return names;
}

/* The flags after `--` also name sources and libraries, which mean nothing to a scan. */
static Names scanning_flags(const Invocation *invocation) {
    Names others = {0};
    return flags_for_scanning(invocation->flags, pool_take(g_get_current_dir()), &others);
}

/* `name` may be NULL if the header has one interface. */
static const Interface *read_interface(const char *path, const char *name, Names flags) {
    Unit *unit = path ? unit_parse(path, flags) : NULL;
    Names names = {0};
    if (name) PUSH(names, name);
    Interfaces interfaces = unit ? header_resolve(header_read(unit), names) : (Interfaces){0};
    if (error_count()) return NULL;
    EACH (interface, interfaces) PUSH(names, interface->name);
    if (interfaces.count == 1) return interfaces.items[0];
    error_at(NOWHERE, "a campaign is about one interface; name one of: %s", names_join(names, ", "));
    return NULL;
}

static bool is_free(const char *directory) {
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    if (entries ? !g_dir_read_name(entries) : !g_file_test(directory, G_FILE_TEST_EXISTS)) return true;
    error_at(NOWHERE, "'%s' is not an empty directory", directory);
    return false;
}

static ExitStatus run_batch(const Invocation *invocation, Names operands) {
    const char *const *values = invocation->values, *directory = values[OPTION_CAMPAIGN_DIRECTORY];
    Report report = {.recipe = {.subject = values[OPTION_SUBJECT],
                                .calls = DEFAULT_CALLS,
                                .lacks = list_of(values[OPTION_CLONE_LACKS]),
                                .cannot_show = list_of(values[OPTION_CLONE_CANNOT_SHOW])}};
    Commands sides[2] = {0};
    guint32 jobs = MIN(g_get_num_processors(), MOST_JOBS);
    if (!directory) return usage_error(invocation->command, "say where the campaign goes, with --output");
    if (!read_trial_options(invocation, &report, sides) || !read_window(invocation, &report.seeds) ||
        !read_number(invocation, OPTION_CALLS, MAX_CALLS, &report.recipe.calls) ||
        !read_number(invocation, OPTION_JOBS, MOST_JOBS, &jobs))
        return EXIT_USAGE;
    Names flags = scanning_flags(invocation), shared = {0};
    const char *header = header_on_path(operands.items[0], flags);
    const Interface *interface = read_interface(header, operands.count > 1 ? operands.items[1] : NULL, flags);
    if (!interface) return EXIT_FAULT;
    report.header = (Digest){header, file_sha256(header)};
    report.recipe.interface = interface->name;
    report.recipe.include = header_include_name(header, flags);
    if (strpbrk(report.recipe.include, "\"\\\n\r")) error_at(NOWHERE, "#include cannot spell '%s'", header);
    EACH (flag, invocation->flags) PUSH(shared, flag);
    if (!strchr(report.recipe.include, '/'))
        PUSH(shared, pool_format("-I%s", pool_take(g_path_get_dirname(header))));
    const Repertoire *repertoire = repertoire_new(interface, &report.recipe);
    if (!find_sides(&report, sides, shared) || !is_free(directory) || error_count()) return EXIT_FAULT;
    catch_interruptions();
    if (!side_identify(&report.reference) || !side_identify(&report.clone) ||
        !batch_run(&report, repertoire, directory, jobs))
        return EXIT_FAULT;
    bool is_shown = print_text(batch_summary(&report, directory));
    return is_shown && report.totals[VERDICT_MATCH] == report.cases.count ? EXIT_DONE : EXIT_FAULT;
}

static bool read_expected(const Invocation *invocation, Verdict *expected) {
    Names names = {0};
    for (*expected = 0; *expected < VERDICT_COUNT; ++*expected) {
        if (!invocation->values[OPTION_EXPECT] ||
            same(invocation->values[OPTION_EXPECT], verdict_name(*expected)))
            return true;
        PUSH(names, verdict_name(*expected));
    }
    return refuse_value(invocation, OPTION_EXPECT, pool_format("one of %s", names_join(names, ", ")));
}

static void show_logs(const Trial *trial) {
    Verdict verdict = trial->judgement.verdict;
    if (verdict != VERDICT_CLONE_FAILURE) (void)fputs(trial->reference.log->str, stderr);
    if (verdict != VERDICT_REFERENCE_FAILURE) (void)fputs(trial->clone.log->str, stderr);
}

static ExitStatus run_check(const Invocation *invocation, Names sources) {
    Report report = {0};
    Commands sides[2] = {0};
    Verdict expected;
    if (!read_trial_options(invocation, &report, sides) || !read_expected(invocation, &expected))
        return EXIT_USAGE;
    bool *is_free_form = pool_alloc(sources.count * sizeof *is_free_form), is_as_expected = true;
    for (size_t i = 0; i < sources.count; i++) {
        const GString *text = file_read(sources.items[i]);
        is_free_form[i] = text && !strstr(text->str, OBSERVATION_MARK OBSERVATION_OPENING);
    }
    if (!find_sides(&report, sides, invocation->flags) || error_count()) return EXIT_FAULT;
    catch_interruptions();
    for (size_t i = 0; i < sources.count; i++) {
        Trial trial = sides_try(
            &report.reference, &report.clone, pool_take(g_canonicalize_filename(sources.items[i], NULL)),
            (Policy){report.crashes == CRASHES_EXACT, is_free_form[i]}, report.timeout_ms * 1000000ULL);
        Judgement judgement = trial.judgement;
        if (interruption) return EXIT_FAULT;
        if (judgement.verdict > VERDICT_MISMATCH) show_logs(&trial);
        is_as_expected &=
            print_text(pool_format("%s: %s%s%s\n", sources.items[i], verdict_name(judgement.verdict),
                                   *judgement.detail ? ": " : "", judgement.detail)) &&
            judgement.verdict == expected;
    }
    return is_as_expected ? EXIT_DONE : EXIT_FAULT;
}

static ExitStatus run_replay_of_case(const Invocation *invocation, Names operands) {
    const char *path = operands.items[0];
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) path = path_join(path, RECORD_NAME);
    const Record *record = record_load(path);
    if (record && record->generator != GENERATOR_VERSION)
        error_at(NOWHERE, "'%s' is from generator version %u, and this is generator version %d", path,
                 record->generator, GENERATOR_VERSION);
    else if (record && (!record->recipe.calls || record->recipe.calls > MAX_CALLS))
        error_at(NOWHERE, "'%s' asks for %u calls", path, record->recipe.calls);
    if (!record || error_count()) return EXIT_FAULT;
    Names flags = scanning_flags(invocation);
    const char *header = header_on_path(operands.items[1], flags);
    const Interface *interface = read_interface(header, record->recipe.interface, flags);
    const Repertoire *repertoire = interface ? repertoire_new(interface, &record->recipe) : NULL;
    if (!repertoire) return EXIT_FAULT;
    const GString *source = program_generate(repertoire, record->seed, &record->choices).source;
    if (same(text_sha256(source), record->sha256)) return print_text(source->str) ? EXIT_DONE : EXIT_FAULT;
    error_at(NOWHERE, "'%s' now gives a source with the SHA-256 %s, not %s", path, text_sha256(source),
             record->sha256);
    if (same(file_sha256(header), record->header_sha256))
        note_at(NOWHERE, "the record, the compiler flags or a file that '%s' includes has changed", header);
    else
        note_at(NOWHERE, "'%s' is not the header that the case was made from", header);
    return EXIT_FAULT;
}

static ExitStatus run_verify(const Invocation *invocation, Names directories) {
    if (invocation->flags.count) return usage_error(invocation->command, "'verify' takes no compiler flags");
    const Report **reports = pool_alloc(directories.count * sizeof(Report *));
    unsigned totals[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < directories.count; i++) {
        reports[i] = batch_verify(directories.items[i]);
        for (Verdict verdict = 0; reports[i] && verdict < VERDICT_COUNT; verdict++)
            totals[verdict] += reports[i]->totals[verdict];
    }
    if (error_count() || (directories.count > 1 && !batch_verify_shards(reports, directories)))
        return EXIT_FAULT;
    return print_text(pool_format("verified %s\n", totals_text(totals))) ? EXIT_DONE : EXIT_FAULT;
}

typedef struct {
    const char *name, *operands;
    size_t least, most;
    guint64 options;
    ExitStatus (*run)(const Invocation *invocation, Names operands);
} Action;

static const Action actions[] = {
    {"run", "HEADER [NAME]", 1, 2, ~BIT(EXPECT), run_batch},
    {"check", "SOURCE.c...", 1, SIZE_MAX, TRYING | BIT(EXPECT), run_check},
    {"replay", "CASE HEADER", 2, 2, 0, run_replay_of_case},
    {"verify", "DIR...", 1, SIZE_MAX, 0, run_verify},
};

Names campaign_actions(void) {
    Names names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) PUSH(names, actions[i].name);
    return names;
}

ExitStatus run_campaign(const Invocation *invocation) {
    Names words = invocation->operands;
    for (const Action *action = actions; words.count && action < actions + G_N_ELEMENTS(actions); action++) {
        if (!same(words.items[0], action->name)) continue;
        Names operands = {words.items + 1, words.count - 1, words.count - 1};
        if (operands.count < action->least || operands.count > action->most)
            return usage_error(invocation->command, "'%s' takes %s", action->name, action->operands);
        for (OptionId id = 0; id < OPTION_COUNT; id++)
            if (invocation->values[id] && !(action->options >> id & 1))
                return usage_error(invocation->command, "'%s' does not take '--%s'", action->name,
                                   options[id].name);
        return action->run(invocation, operands);
    }
    return usage_error(invocation->command, "say what to do: %s", names_join(campaign_actions(), ", "));
}
