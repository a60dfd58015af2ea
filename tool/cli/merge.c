/* `testkit merge`: one verdict from the JSON reports of shards. */
#include "cli/commands.h"
#include "cli/output.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <cyaml/cyaml.h>
#include <inttypes.h>

enum { REPORT_VERSION = 1 };

/* Of two shards' results, the later in this list counts. */
typedef enum { SKIPPED, PASSED, FAILED, STATUS_COUNT } Status;

typedef struct {
    char *name, *report;
    Status status;
    double seconds;
    uint64_t runs;
} Result;

typedef struct {
    unsigned version;
    char *shard;
    Result *tests;
    unsigned tests_count;
} Report;

static const cyaml_strval_t statuses[] = {{"skipped", SKIPPED}, {"passed", PASSED}, {"failed", FAILED}};

/* NOLINTBEGIN(bugprone-sizeof-expression): in libcyaml's macros */
static const cyaml_schema_field_t result_keys[] = {
    CYAML_FIELD_STRING_PTR("name", CYAML_FLAG_POINTER, Result, name, 0, CYAML_UNLIMITED),
    CYAML_FIELD_STRING_PTR("report", CYAML_FLAG_POINTER, Result, report, 0, CYAML_UNLIMITED),
    CYAML_FIELD_ENUM("status", CYAML_FLAG_STRICT, Result, status, statuses, STATUS_COUNT),
    CYAML_FIELD_FLOAT("seconds", CYAML_FLAG_DEFAULT, Result, seconds),
    CYAML_FIELD_UINT("runs", CYAML_FLAG_OPTIONAL, Result, runs),
    CYAML_FIELD_END};
static const cyaml_schema_value_t result_schema = {
    CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, Result, result_keys)};
static const cyaml_schema_field_t report_keys[] = {
    CYAML_FIELD_UINT("version", CYAML_FLAG_DEFAULT, Report, version),
    CYAML_FIELD_STRING_PTR("shard", CYAML_FLAG_OPTIONAL, Report, shard, 0, CYAML_UNLIMITED),
    CYAML_FIELD_SEQUENCE("tests", CYAML_FLAG_POINTER, Report, tests, &result_schema, 0, CYAML_UNLIMITED),
    CYAML_FIELD_END};
static const cyaml_schema_value_t report_schema = {
    CYAML_VALUE_MAPPING(CYAML_FLAG_POINTER, Report, report_keys)};
/* NOLINTEND(bugprone-sizeof-expression) */

static const cyaml_config_t settings = {.mem_fn = cyaml_mem,
                                        .flags = CYAML_CFG_NO_ALIAS | CYAML_CFG_IGNORE_UNKNOWN_KEYS};

typedef struct {
    const char *name;
    Status status;
    double seconds;
    uint64_t runs;
    guint64 shard_count;
    GHashTable *shards; /* the file of each, by "i/n" */
    GString *report;
} Merged;

typedef struct {
    LIST(Merged *) tests;
    GHashTable *by_name;
} Merger;

static void free_report(gpointer report) { cyaml_free(&settings, &report_schema, report, 0); }

static const Report *load(const char *path) {
    Report *report = NULL;
    cyaml_err_t failure = cyaml_load_file(path, &settings, &report_schema, (cyaml_data_t **)&report, NULL);
    if (report) pool_defer(free_report, report);
    if (failure == CYAML_ERR_FILE_OPEN)
        error_at(NOWHERE, "cannot read '%s'", path);
    else if (!report)
        error_at(NOWHERE, "'%s' is not a whole report of a test program's --json", path);
    else if (report->version > REPORT_VERSION)
        error_at(NOWHERE, "'%s' has version %u, and needs a newer Testkit", path, report->version);
    else
        return report;
    return NULL;
}

static bool read_shard(const char *text, guint64 *index, guint64 *count) {
    const char *slash = strchr(text, '/');
    return slash && g_ascii_string_to_unsigned(slash + 1, 10, 1, UINT32_MAX, count, NULL) &&
           g_ascii_string_to_unsigned(pool_span(text, (size_t)(slash - text)), 10, 1, *count, index, NULL);
}

static const char *shard_name(guint64 index, guint64 count) {
    return pool_format("%" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT, index, count);
}

static bool add_result(Merger *merger, const char *path, const Result *result, guint64 index, guint64 count) {
    Merged *test = g_hash_table_lookup(merger->by_name, result->name);
    if (!test) {
        test = NEW(Merged, result->name, .shard_count = count, .shards = pool_names(), .report = pool_text());
        g_hash_table_insert(merger->by_name, result->name, test);
        PUSH(merger->tests, test);
    }
    const char *shard = shard_name(index, count), *earlier = g_hash_table_lookup(test->shards, shard);
    if (count != test->shard_count) {
        error_at(NOWHERE, "'%s' has shard %s of %s, which an earlier report splits in %" G_GUINT64_FORMAT,
                 path, shard, test->name, test->shard_count);
        return false;
    }
    if (earlier) {
        error_at(NOWHERE, "both '%s' and '%s' have shard %s of %s", earlier, path, shard, test->name);
        return false;
    }
    g_hash_table_insert(test->shards, (gpointer)shard, (gpointer)path);
    test->status = MAX(test->status, result->status);
    test->seconds += result->seconds;
    test->runs += result->runs;
    if (result->status != PASSED)
        g_string_append_printf(test->report, "shard %s %s:\n%s", shard, statuses[result->status].str,
                               result->report);
    return true;
}

static bool add_report(Merger *merger, const char *path) {
    const Report *report = load(path);
    if (!report) return false;
    guint64 index = 1, count = 1;
    if (report->shard && !read_shard(report->shard, &index, &count)) {
        error_at(NOWHERE, "the shard of '%s' is '%s', and not i/n with i from 1 to n", path, report->shard);
        return false;
    }
    for (unsigned i = 0; i < report->tests_count; i++)
        if (!add_result(merger, path, &report->tests[i], index, count)) return false;
    return true;
}

/* A machine that died leaves no report, and that must not read as a pass. */
static void fail_if_incomplete(Merged *test) {
    guint64 missing = test->shard_count - g_hash_table_size(test->shards), first = 1;
    if (!missing) return;
    while (g_hash_table_contains(test->shards, shard_name(first, test->shard_count))) first++;
    test->status = FAILED;
    g_string_append_printf(test->report, "no report has shard %s", shard_name(first, test->shard_count));
    if (missing > 1) g_string_append_printf(test->report, ", or %" G_GUINT64_FORMAT " more", missing - 1);
    g_string_append_c(test->report, '\n');
}

static void add_text(const Merger *merger, const size_t *totals, GString *into) {
    static const char *const words[] = {[SKIPPED] = "SKIP", [PASSED] = "PASS", [FAILED] = "FAIL"};
    EACH (test, merger->tests) {
        if (test->status == PASSED && !test->runs && !test->report->len) continue;
        g_string_append_printf(into, "%s %s", words[test->status], test->name);
        if (test->runs) g_string_append_printf(into, ": %" PRIu64 " runs in all", test->runs);
        g_string_append_printf(into, "\n%s", test->report->str);
    }
    g_string_append_printf(into, "%zu passed, %zu failed, %zu skipped\n", totals[PASSED], totals[FAILED],
                           totals[SKIPPED]);
}

static const char *quoted(const char *text) {
    GString *json = g_string_append_c(pool_text(), '"');
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            g_string_append_printf(json, "\\u%04x", (unsigned)*text);
        else
            g_string_append_c(json, *text);
    }
    return g_string_append_c(json, '"')->str;
}

static void add_json(const Merger *merger, const size_t *totals, GString *into) {
    g_string_append_printf(
        into, "{\"version\": %d, \"passed\": %zu, \"failed\": %zu, \"skipped\": %zu, \"tests\": [",
        REPORT_VERSION, totals[PASSED], totals[FAILED], totals[SKIPPED]);
    const char *separator = "";
    EACH (test, merger->tests) {
        char seconds[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(into, "%s\n  {\"name\": %s, \"status\": \"%s\", \"seconds\": %s", separator,
                               quoted(test->name), statuses[test->status].str,
                               g_ascii_formatd(seconds, sizeof seconds, "%.3f", test->seconds));
        if (test->runs) g_string_append_printf(into, ", \"runs\": %" PRIu64, test->runs);
        g_string_append_printf(into, ", \"report\": %s}", quoted(test->report->str));
        separator = ",";
    }
    g_string_append(into, "\n]}\n");
}

ExitStatus run_merge(const Invocation *invocation) {
    if (!invocation->operands.count) return usage_error(invocation->command, "a report is missing");
    if (invocation->flags.count)
        return usage_error(invocation->command, "unexpected '%s'", invocation->flags.items[0]);
    Merger merger = {.by_name = pool_names()};
    EACH (path, invocation->operands)
        if (!add_report(&merger, path)) return EXIT_FAULT;
    size_t totals[STATUS_COUNT] = {0};
    EACH (test, merger.tests) {
        fail_if_incomplete(test);
        totals[test->status]++;
    }
    GString *text = pool_text();
    (invocation->values[OPTION_JSON] ? add_json : add_text)(&merger, totals, text);
    return print_text(text->str) && !totals[FAILED] ? EXIT_DONE : EXIT_FAULT;
}
