/* The schemas of a campaign's files, by which they are both written and read. */
#include "campaign/formats.h"

#include "campaign/json.h"
#include "support/diagnostic.h"
#include "support/words.h"

static const Stamp record_stamp = {"testkit-campaign-record", 1},
                   result_stamp = {"testkit-campaign-result", 1},
                   report_stamp = {"testkit-campaign-report", 1};

static const cyaml_strval_t side_kinds[] = {{"compiler", SIDE_COMPILER}, {"adapter", SIDE_ADAPTER}};
static const cyaml_strval_t crash_policies[] = {{"kind", CRASHES_BY_KIND}, {"exact", CRASHES_EXACT}};
static const cyaml_strval_t verdicts[] = {
    {"match", VERDICT_MATCH},
    {"observation-mismatch", VERDICT_MISMATCH},
    {"reference-infra-failure", VERDICT_REFERENCE_FAILURE},
    {"clone-infra-failure", VERDICT_CLONE_FAILURE},
    {"both-infra-failure", VERDICT_BOTH_FAILURE},
    {"harness-error", VERDICT_HARNESS_ERROR},
};
static const cyaml_strval_t endings[] = {
    {"exit", ENDING_EXIT},
    {"signal", ENDING_SIGNAL},
    {"build-failed", ENDING_BUILD_FAILED},
    {"not-started", ENDING_NOT_STARTED},
    {"adapter-failed", ENDING_ADAPTER_FAILED},
    {"timed-out", ENDING_TIMED_OUT},
    {"too-much-output", ENDING_TOO_MUCH_OUTPUT},
    {"unrepeatable", ENDING_UNREPEATABLE},
    {"harness-error", ENDING_HARNESS_ERROR},
};

#define TEXT(key, Type, member) \
    CYAML_FIELD_STRING_PTR(key, CYAML_FLAG_POINTER, Type, member, 0, CYAML_UNLIMITED)
#define NUMBER(key, Type, member) CYAML_FIELD_UINT(key, CYAML_FLAG_DEFAULT, Type, member)
#define WORD(key, Type, member, words) \
    CYAML_FIELD_ENUM(key, CYAML_FLAG_STRICT, Type, member, words, G_N_ELEMENTS(words))
#define OBJECT(key, Type, member, keys) CYAML_FIELD_MAPPING(key, CYAML_FLAG_DEFAULT, Type, member, keys)
#define ITEMS(key, Type, member, item)                                                              \
    CYAML_FIELD_SEQUENCE_COUNT(key, CYAML_FLAG_POINTER, Type, member.items, member.count, &item, 0, \
                               CYAML_UNLIMITED)
#define STAMP(Type) TEXT("format", Type, stamp.format), NUMBER("version", Type, stamp.version)
#define SCHEMA(name, flags, Type, ...)                                                \
    static const cyaml_schema_field_t name##_keys[] = {__VA_ARGS__, CYAML_FIELD_END}; \
    static const cyaml_schema_value_t name = {CYAML_VALUE_MAPPING(flags, Type, name##_keys)}
#define KEYS(name, ...) static const cyaml_schema_field_t name[] = {__VA_ARGS__, CYAML_FIELD_END}

/* Arrays that are stored as objects. */
typedef struct {
    const char *of[CASE_FILE_COUNT];
} CaseHashes;

typedef struct {
    unsigned of[VERDICT_COUNT];
} Totals;

static const cyaml_schema_value_t text = {CYAML_VALUE_STRING(CYAML_FLAG_POINTER, char, 0, CYAML_UNLIMITED)};
static const cyaml_schema_value_t choice = {CYAML_VALUE_UINT(CYAML_FLAG_DEFAULT, guint32)};

KEYS(recipe_keys, TEXT("include", Recipe, include), TEXT("interface", Recipe, interface),
     CYAML_FIELD_STRING_PTR("subject", CYAML_FLAG_POINTER | CYAML_FLAG_OPTIONAL, Recipe, subject, 0,
                            CYAML_UNLIMITED),
     NUMBER("calls", Recipe, calls), ITEMS("lacks", Recipe, lacks, text),
     ITEMS("cannot_show", Recipe, cannot_show, text));
KEYS(ending_keys, WORD("ending", Ending, kind, endings), NUMBER("code", Ending, code));
KEYS(window_keys, NUMBER("first", Window, first), NUMBER("last", Window, last),
     NUMBER("shard", Window, shard), NUMBER("shards", Window, shards));
KEYS(total_keys, NUMBER("match", Totals, of[VERDICT_MATCH]),
     NUMBER("observation-mismatch", Totals, of[VERDICT_MISMATCH]),
     NUMBER("reference-infra-failure", Totals, of[VERDICT_REFERENCE_FAILURE]),
     NUMBER("clone-infra-failure", Totals, of[VERDICT_CLONE_FAILURE]),
     NUMBER("both-infra-failure", Totals, of[VERDICT_BOTH_FAILURE]),
     NUMBER("harness-error", Totals, of[VERDICT_HARNESS_ERROR]));
/* In the order of CaseFile. */
KEYS(file_keys, TEXT(SOURCE_NAME, CaseHashes, of[CASE_SOURCE]),
     TEXT(RECORD_NAME, CaseHashes, of[CASE_RECORD]), TEXT(RESULT_NAME, CaseHashes, of[CASE_RESULT]),
     TEXT("reference.out", CaseHashes, of[CASE_REFERENCE_OUTPUT]),
     TEXT("reference.log", CaseHashes, of[CASE_REFERENCE_LOG]),
     TEXT("clone.out", CaseHashes, of[CASE_CLONE_OUTPUT]), TEXT("clone.log", CaseHashes, of[CASE_CLONE_LOG]));
SCHEMA(digest, CYAML_FLAG_DEFAULT, Digest, TEXT("path", Digest, path), TEXT("sha256", Digest, sha256));
SCHEMA(coverage, CYAML_FLAG_DEFAULT, Coverage, TEXT("name", Coverage, name), NUMBER("cases", Coverage, cases),
       NUMBER("mismatches", Coverage, mismatches));
SCHEMA(entry, CYAML_FLAG_DEFAULT, Entry, NUMBER("seed", Entry, seed),
       WORD("verdict", Entry, verdict, verdicts), OBJECT("sha256", Entry, sha256, file_keys));
KEYS(side_keys, WORD("kind", Side, kind, side_kinds), TEXT("path", Side, path), TEXT("sha256", Side, sha256),
     TEXT("version", Side, version), ITEMS("flags", Side, flags, text), ITEMS("runner", Side, runner, text),
     ITEMS("files", Side, files, digest));

SCHEMA(stamp_schema, CYAML_FLAG_POINTER, Stamp, TEXT("format", Stamp, format),
       NUMBER("version", Stamp, version));
SCHEMA(record_schema, CYAML_FLAG_POINTER, Record, STAMP(Record), NUMBER("generator", Record, generator),
       NUMBER("seed", Record, seed), TEXT("sha256", Record, sha256),
       TEXT("header_sha256", Record, header_sha256), OBJECT("recipe", Record, recipe, recipe_keys),
       ITEMS("features", Record, features, text), ITEMS("choices", Record, choices, choice));
SCHEMA(result_schema, CYAML_FLAG_POINTER, Result, STAMP(Result),
       WORD("verdict", Result, judgement.verdict, verdicts), TEXT("detail", Result, judgement.detail),
       OBJECT("reference", Result, reference, ending_keys), OBJECT("clone", Result, clone, ending_keys));
SCHEMA(report_schema, CYAML_FLAG_POINTER, Report, STAMP(Report), NUMBER("generator", Report, generator),
       OBJECT("header", Report, header, digest_keys), OBJECT("recipe", Report, recipe, recipe_keys),
       OBJECT("seeds", Report, seeds, window_keys), WORD("crashes", Report, crashes, crash_policies),
       NUMBER("timeout_ms", Report, timeout_ms), OBJECT("reference", Report, reference, side_keys),
       OBJECT("clone", Report, clone, side_keys), ITEMS("left_out", Report, left_out, text),
       OBJECT("totals", Report, totals, total_keys), ITEMS("features", Report, features, coverage),
       ITEMS("cases", Report, cases, entry));

const char *verdict_name(Verdict verdict) { return verdicts[verdict].str; }

const GString *record_text(Record record) {
    record.stamp = record_stamp;
    return json_text(&record_schema, &record);
}

const GString *result_text(Result result) {
    result.stamp = result_stamp;
    return json_text(&result_schema, &result);
}

const GString *report_text(Report report) {
    report.stamp = report_stamp;
    return json_text(&report_schema, &report);
}

const GString *seal_text(const GString *report) {
    return g_string_append(pool_text(), pool_format("%s  " REPORT_NAME "\n", text_sha256(report)));
}

static const cyaml_config_t settings = {.mem_fn = cyaml_mem,
                                        .flags = CYAML_CFG_NO_ALIAS | CYAML_CFG_IGNORE_UNKNOWN_KEYS};

typedef struct {
    const cyaml_schema_value_t *schema;
    cyaml_data_t *data;
} Loaded;

static void unload(gpointer object) {
    const Loaded *loaded = object;
    cyaml_free(&settings, loaded->schema, loaded->data, 0);
}

static const cyaml_data_t *parse(const GString *json, const cyaml_schema_value_t *schema) {
    Loaded *loaded = NEW(Loaded, .schema = schema);
    cyaml_load_data((const uint8_t *)json->str, json->len, &settings, schema, &loaded->data, NULL);
    if (loaded->data) pool_defer(unload, loaded);
    return loaded->data;
}

/* The stamp is read alone first, since a later version may have other keys. */
static const cyaml_data_t *load(const char *path, const cyaml_schema_value_t *schema, Stamp wanted) {
    const GString *json = file_read(path);
    if (!json) return NULL;
    const Stamp *stamp = parse(json, &stamp_schema);
    if (stamp && same(stamp->format, wanted.format) && stamp->version != wanted.version) {
        error_at(NOWHERE, "'%s' has version %u, and this Testkit reads version %u", path, stamp->version,
                 wanted.version);
        return NULL;
    }
    const cyaml_data_t *data = stamp && same(stamp->format, wanted.format) ? parse(json, schema) : NULL;
    if (!data) error_at(NOWHERE, "'%s' is not a whole %s", path, wanted.format);
    return data;
}

const Record *record_load(const char *path) { return load(path, &record_schema, record_stamp); }
const Result *result_load(const char *path) { return load(path, &result_schema, result_stamp); }
const Report *report_load(const char *path) { return load(path, &report_schema, report_stamp); }

const char *case_directory(const char *campaign, guint32 seed) {
    return pool_format("%s/" CASES_NAME "/%u", campaign, seed);
}

const char *case_path(const char *campaign, guint32 seed, CaseFile file) {
    return pool_format("%s/%s", case_directory(campaign, seed), file_keys[file].key);
}

void report_count(Report *report, Verdict verdict, Names features) {
    report->totals[verdict]++;
    for (size_t i = 0; i < report->features.count && verdict <= VERDICT_MISMATCH; i++) {
        Coverage *feature = &report->features.items[i];
        if (!names_contain(features, feature->name)) continue;
        feature->cases++;
        feature->mismatches += verdict == VERDICT_MISMATCH;
    }
}

const char *totals_text(const unsigned totals[VERDICT_COUNT]) {
    Names parts = {0};
    unsigned count = 0;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        count += totals[verdict];
        if (totals[verdict]) PUSH(parts, pool_format("%u %s", totals[verdict], verdict_name(verdict)));
    }
    return pool_format("%u case%s: %s", count, count == 1 ? "" : "s", names_join(parts, ", "));
}
