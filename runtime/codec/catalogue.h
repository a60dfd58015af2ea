/* What benchmarks and the fuzzer need of a codec. */
#ifndef TK_CODEC_CATALOGUE_H
#define TK_CODEC_CATALOGUE_H

#include "engine/search.h"
#include "suite/checks.h"

static inline bool tk_is_codec_method(const tk_method *method) {
    return method->verb >= TK_VERB_ENCODE && method->verb <= TK_VERB_FINISH;
}

/* Runs a tk_trial. */
void tk_codec_run(tk_test *t, const void *context);

bool tk_codec_is_fuzzed(const tk_trial *trial);
tk_property tk_codec_property(const tk_trial *trial);

/* Writes the encodings that a fuzzer starts from, where the folder lacks them. */
void tk_codec_sow(tk_test *t, const tk_trial *trial, const char *folder);

/* By method: inputs on which it succeeds, the same in every run. The test owns them. */
const tk_inputs *tk_codec_bench_inputs(tk_test *t, const tk_trial *trial);

#endif
