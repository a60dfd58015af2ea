/* Rechecks a saved campaign from its files alone: every digest, every verdict and every count. */
#include "campaign/batch.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"

static Names listing(const char *directory) {
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    Names paths = {0};
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        PUSH(paths, pool_format("%s/%s", directory, name));
    return paths;
}

static void refuse_strangers(const char *directory, Names known) {
    g_autoptr(GHashTable) set = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (path, known) g_hash_table_add(set, (gpointer)path);
    EACH (path, listing(directory))
        if (!g_hash_table_contains(set, path)) error_at(NOWHERE, "'%s' is not in the report", path);
}

static bool recipes_equal(const Recipe *left, const Recipe *right) {
    return same(left->include, right->include) && same(left->interface, right->interface) &&
           same(left->subject, right->subject) && left->calls == right->calls &&
           same(names_join(left->lacks, ","), names_join(right->lacks, ",")) &&
           same(names_join(left->cannot_show, ","), names_join(right->cannot_show, ","));
}

static void verify_case(const Report *report, Report *recount, const char *directory, const Entry *entry) {
    const GString *texts[CASE_FILE_COUNT];
    Names paths = {0};
    bool is_intact = true;
    for (CaseFile file = 0; file < CASE_FILE_COUNT; file++) {
        const char *path = case_path(directory, entry->seed, file);
        PUSH(paths, path);
        bool has_changed =
            (texts[file] = file_read(path)) && !same(text_sha256(texts[file]), entry->sha256[file]);
        if (has_changed) error_at(NOWHERE, "'%s' has changed: its SHA-256 is not the report's", path);
        is_intact &= texts[file] && !has_changed;
    }
    refuse_strangers(case_directory(directory, entry->seed), paths);
    const Record *record = is_intact ? record_load(paths.items[CASE_RECORD]) : NULL;
    const Result *result = record ? result_load(paths.items[CASE_RESULT]) : NULL;
    if (!result) return;
    if (record->seed != entry->seed || record->generator != report->generator ||
        !same(record->sha256, entry->sha256[CASE_SOURCE]) ||
        !same(record->header_sha256, report->header.sha256) ||
        !recipes_equal(&record->recipe, &report->recipe))
        error_at(NOWHERE, "'%s' is not the record of this case", paths.items[CASE_RECORD]);
    Verdict verdict =
        judge((Policy){.crashes_exactly = report->crashes == CRASHES_EXACT},
              &(Outcome){result->reference, texts[CASE_REFERENCE_OUTPUT], texts[CASE_REFERENCE_LOG]},
              &(Outcome){result->clone, texts[CASE_CLONE_OUTPUT], texts[CASE_CLONE_LOG]})
            .verdict;
    if (verdict != entry->verdict || verdict != result->judgement.verdict)
        error_at(NOWHERE, "'%s' is given as %s, and its outputs make it %s",
                 case_directory(directory, entry->seed),
                 verdict_name(verdict != entry->verdict ? entry->verdict : result->judgement.verdict),
                 verdict_name(verdict));
    Names counted = {0};
    EACH (feature, report->features) PUSH(counted, feature.name);
    EACH (name, record->features)
        if (!names_contain(counted, name))
            error_at(NOWHERE, "the report of '%s' lacks the feature '%s'", directory, name);
    report_count(recount, verdict, record->features);
}

static bool has_its_seeds(const Report *report) {
    Window window = report->seeds;
    if (!window.shard || window.shard > window.shards || !report->cases.count ||
        window_size(window) != report->cases.count)
        return false;
    for (size_t i = 0; i < report->cases.count; i++)
        if (report->cases.items[i].seed != window_seed(window, i)) return false;
    return true;
}

static void verify_counts(const Report *report, const Report *recount, const char *path) {
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (report->totals[verdict] != recount->totals[verdict])
            error_at(NOWHERE, "'%s' counts %u of %s, and its cases have %u", path, report->totals[verdict],
                     verdict_name(verdict), recount->totals[verdict]);
    for (size_t i = 0; i < MIN(report->features.count, recount->features.count); i++) {
        Coverage given = report->features.items[i], found = recount->features.items[i];
        if (given.cases != found.cases || given.mismatches != found.mismatches)
            error_at(NOWHERE, "'%s' miscounts the feature '%s'", path, given.name);
    }
}

const Report *batch_verify(const char *directory) {
    unsigned errors = error_count();
    const char *paths[] = {pool_format("%s/" REPORT_NAME, directory), pool_format("%s/" SEAL_NAME, directory),
                           pool_format("%s/" CASES_NAME, directory)};
    Names top = {paths, .count = G_N_ELEMENTS(paths)}, cases = {0};
    const char *path = top.items[0];
    const GString *text = file_read(path), *seal = text ? file_read(top.items[1]) : NULL;
    if (seal && !g_string_equal(seal, seal_text(text)))
        error_at(NOWHERE, "'%s' or '%s' has changed: they do not agree", path, top.items[1]);
    const Report *report = errors == error_count() ? report_load(path) : NULL;
    if (!report) return NULL;
    if (!has_its_seeds(report)) error_at(NOWHERE, "'%s' does not list one case for each of its seeds", path);
    Report recount = {0};
    EACH (feature, report->features) PUSH(recount.features, ((Coverage){.name = feature.name}));
    EACH (entry, report->cases) {
        PUSH(cases, case_directory(directory, entry.seed));
        PoolMark mark = pool_mark();
        verify_case(report, &recount, directory, &entry);
        pool_rewind(mark);
    }
    refuse_strangers(directory, top);
    refuse_strangers(top.items[2], cases);
    if (errors == error_count()) verify_counts(report, &recount, path);
    return errors == error_count() ? report : NULL;
}

/* Paths differ between machines. What the programs and files hold does not. */
static bool sides_equal(const Side *left, const Side *right) {
    bool are_equal = same(left->sha256, right->sha256) && left->files.count == right->files.count &&
                     left->flags.count == right->flags.count;
    for (size_t i = 0; are_equal && i < left->files.count; i++)
        are_equal = same(left->files.items[i].sha256, right->files.items[i].sha256);
    for (size_t i = 0; are_equal && i < left->flags.count; i++)
        are_equal = same(left->flags.items[i], right->flags.items[i]) ||
                    (strchr(left->flags.items[i], '/') && strchr(right->flags.items[i], '/'));
    return are_equal;
}

static const char *difference(const Report *left, const Report *right) {
    if (left->seeds.first != right->seeds.first || left->seeds.last != right->seeds.last ||
        left->seeds.shards != right->seeds.shards)
        return "seeds";
    if (left->generator != right->generator) return "generator version";
    if (!same(left->header.sha256, right->header.sha256)) return "header";
    if (!recipes_equal(&left->recipe, &right->recipe) || left->crashes != right->crashes) return "options";
    if (!sides_equal(&left->reference, &right->reference)) return "reference";
    return sides_equal(&left->clone, &right->clone) ? NULL : "clone";
}

bool batch_verify_shards(const Report *const *reports, Names directories) {
    unsigned errors = error_count();
    for (size_t i = 1; i < directories.count; i++) {
        const char *what = difference(reports[0], reports[i]);
        if (what)
            error_at(NOWHERE, "'%s' and '%s' are not shards of one campaign: they differ in their %s",
                     directories.items[0], directories.items[i], what);
        for (size_t earlier = 0; earlier < i && !what; earlier++)
            if (reports[earlier]->seeds.shard == reports[i]->seeds.shard)
                error_at(NOWHERE, "both '%s' and '%s' hold shard %u", directories.items[earlier],
                         directories.items[i], reports[i]->seeds.shard);
    }
    if (errors == error_count() && directories.count != reports[0]->seeds.shards)
        error_at(NOWHERE, "the campaign has %u shards, and these are %zu", reports[0]->seeds.shards,
                 directories.count);
    return errors == error_count();
}
