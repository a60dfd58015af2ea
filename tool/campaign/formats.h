/* The files of a saved campaign. docs/campaigns.md describes them. */
#ifndef CAMPAIGN_FORMATS_H
#define CAMPAIGN_FORMATS_H

#include "campaign/generator.h"
#include "campaign/side.h"

#define REPORT_NAME "report.json"
#define SEAL_NAME "report.sha256"
#define CASES_NAME "cases"
#define SOURCE_NAME "case.c"
#define RECORD_NAME "record.json"
#define RESULT_NAME "result.json"

/* What each JSON file starts with. */
typedef struct {
    const char *format;
    unsigned version;
} Stamp;

/* How a case was made. */
typedef struct {
    Stamp stamp;
    unsigned generator;
    guint32 seed;
    const char *sha256, *header_sha256;
    Recipe recipe;
    Names features;
    Choices choices;
} Record;

/* What became of it. */
typedef struct {
    Stamp stamp;
    Judgement judgement;
    Ending reference, clone;
} Result;

/* From `first` to `last`, every `shards`th. */
typedef struct {
    guint32 first, last, shard, shards;
} Window;

typedef enum { CRASHES_BY_KIND, CRASHES_EXACT } Crashes;

typedef struct {
    const char *name;
    unsigned cases, mismatches; /* among the cases that were compared */
} Coverage;

typedef enum {
    CASE_SOURCE,
    CASE_RECORD,
    CASE_RESULT,
    CASE_REFERENCE_OUTPUT,
    CASE_REFERENCE_LOG,
    CASE_CLONE_OUTPUT,
    CASE_CLONE_LOG,
    CASE_FILE_COUNT
} CaseFile;

typedef struct {
    guint32 seed;
    Verdict verdict;
    const char *sha256[CASE_FILE_COUNT];
} Entry;

typedef struct {
    Stamp stamp;
    unsigned generator;
    Digest header;
    Recipe recipe;
    Window seeds;
    Crashes crashes;
    unsigned timeout_ms;
    Side reference, clone;
    Names left_out;
    unsigned totals[VERDICT_COUNT];
    LIST(Coverage) features;
    LIST(Entry) cases;
} Report;

const char *verdict_name(Verdict verdict);

const GString *record_text(Record record);
const GString *result_text(Result result);
const GString *report_text(Report report);
const GString *seal_text(const GString *report); /* as sha256sum writes it */

/* NULL, after saying why, for a file that is damaged, of another kind, or of a later version. */
const Record *record_load(const char *path);
const Result *result_load(const char *path);
const Report *report_load(const char *path);

const char *case_directory(const char *campaign, guint32 seed);
const char *case_path(const char *campaign, guint32 seed, CaseFile file);

static inline guint64 window_size(Window window) {
    guint64 start = (guint64)window.first + window.shard - 1;
    return start > window.last ? 0 : (window.last - start) / window.shards + 1;
}

static inline guint32 window_seed(Window window, guint64 index) {
    return (guint32)((guint64)window.first + window.shard - 1 + index * window.shards);
}

/* Adds a case to the totals and to the features of `report`. */
void report_count(Report *report, Verdict verdict, Names features);

/* "9 cases: 8 match, 1 observation-mismatch" */
const char *totals_text(const unsigned totals[VERDICT_COUNT]);

#endif
