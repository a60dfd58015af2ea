/* The table of a codec's checks, and running one of them on one subject. */
#include "codec/catalogue.h"

#include "codec/codec.h"
#include "codec/fence.h"
#include "core/own.h"

#include <string.h>

enum { USUAL_SECONDS = 5 };

typedef struct {
    const char *name;
    tk_codec_check *check;
    size_t cases; /* zero: it is no search */
} row;

static const row catalogue[] = {
    {"round-trip", tk_codec_round_trip, 400},
    {"deterministic", tk_codec_deterministic, 200},
    {"chunking", tk_codec_chunking, 200},
    {"suffices", tk_codec_suffices, 400},
    {"exact-buffer", tk_codec_exact_buffer, 200},
    {"short-buffer", tk_codec_short_buffer, 200},
    {"truncation", tk_codec_truncation, 60},
    {"damage", tk_codec_damage, 2000},
    {"corpus", tk_codec_corpus, 1},
    {"wire-written", tk_codec_wire_written, 0},
    {"wire-read", tk_codec_wire_read, 0},
};

const tk_check tk_codec_leaks = {.name = "leaks"};

static const row *row_of(const tk_trial *trial) {
    for (const row *found = catalogue; found < catalogue + TK_COUNT(catalogue); found++)
        if (strcmp(found->name, trial->check->name) == 0) return found;
    return NULL;
}

static void run_check(tk_test *t, const tk_trial *trial, tk_stream *stream) {
    tk_codec codec = tk_codec_of(t, trial, stream);
    if (!stream || stream->narrates) tk_fence_explain_crashes(t);
    row_of(trial)->check(&codec, trial->check->method);
}

static void run_case(tk_stream *stream, const void *trial) { run_check(stream->t, trial, stream); }

bool tk_codec_is_fuzzed(const tk_trial *trial) {
    return row_of(trial) && row_of(trial)->check == tk_codec_corpus;
}

tk_property tk_codec_property(const tk_trial *trial) {
    const tk_suite *suite = trial->suite;
    bool is_fuzzed = tk_codec_is_fuzzed(trial);
    return (tk_property){run_case,
                         trial,
                         trial->check->origin,
                         .cases = suite->cases ? suite->cases : row_of(trial)->cases,
                         .steps = 1,
                         .time_limit = suite->cases ? 0 : TK_SECONDS(USUAL_SECONDS),
                         .watches_leaks = suite->law_count && *trial->holds_law,
                         .corpus = is_fuzzed ? suite->interface->label : NULL,
                         .is_raw = is_fuzzed};
}

void tk_codec_run(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const tk_trial *trial = context;
    const char *kind = tk_trial_begin(t, trial);
    if (!row_of(trial)) {
        tk_trial_refuse(t, kind);
    } else if (row_of(trial)->cases) {
        tk_property property = tk_codec_property(trial);
        tk_search_run(t, &property);
    } else {
        run_check(t, trial, NULL);
    }
}

void tk_codec_register(const tk_suite *codec) {
    tk_suite *checks = memcpy(tk_own_alloc(sizeof *checks, 0), codec, sizeof *checks);
    while (checks->checks[checks->check_count - 1].tier) checks->check_count--;
    tk_listing_register((tk_listing){checks, "codec", .run = tk_codec_run, .label = "wire"});
}
