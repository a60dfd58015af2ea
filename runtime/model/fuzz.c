/* libFuzzer's entry points. Only a program that is linked with -fsanitize=fuzzer refers to this file. */
#include "model/machine.h"

#include "codec/catalogue.h"
#include "core/cases.h"
#include "core/own.h"
#include "engine/artifacts.h"
#include "engine/corpus.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t capacity, unsigned seed);
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

enum { MOST_CHOICES = 1 << 17, ADDED_ARGUMENTS = 4 };

#define ONLY "--only="

typedef struct {
    const tk_case *check;
    tk_machine_plan plan;
    tk_property property;
    tk_window *window; /* NULL until the first input */
    bool is_skipped;
} target;

static struct {
    tk_test *owner;
    tk_case_list cases;
    target *targets;
    size_t count, skipped;
    tk_tape input, donor, mutant;
    bool is_raw; /* the inputs are a decoder's bytes */
} fuzzer;

static _Noreturn __attribute__((format(printf, 1, 2))) void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s: ", program_invocation_short_name);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    _exit(2);
}

static const char *label_of(const target *chosen) {
    return ((const tk_trial *)chosen->check->context)->source.interface->label;
}

static void choose_targets(const char *only) {
    fuzzer.cases = tk_cases_collect(false);
    fuzzer.targets = tk_alloc(fuzzer.owner, (fuzzer.cases.count + 1) * sizeof(target));
    for (const tk_case *check = fuzzer.cases.cases; check < fuzzer.cases.cases + fuzzer.cases.count;
         check++) {
        target *next = &fuzzer.targets[fuzzer.count];
        bool is_codec = check->run == tk_codec_run && tk_codec_is_fuzzed(check->context);
        if (!strstr(check->name, only) ||
            (!is_codec && (check->run != tk_model_run || !tk_model_is_fuzzed(check->context))))
            continue;
        if (fuzzer.count && is_codec != fuzzer.is_raw)
            refuse("models and codecs are fuzzed apart; choose " ONLY "model/ or " ONLY "codec/");
        fuzzer.is_raw = is_codec;
        next->check = check;
        fuzzer.count++;
        if (strcmp(label_of(next), label_of(fuzzer.targets)) != 0)
            refuse("each interface has its own corpus; choose one, as in " ONLY "/%s/ or " ONLY "/%s/",
                   label_of(fuzzer.targets), label_of(next));
    }
    if (!fuzzer.count && *only) refuse("no corpus check has '%s' in its name", only);
    if (!fuzzer.count) refuse("there is nothing to fuzz; give an interface a subject and '//testkit:fuzz'");
}

static void sow(tk_test *t, const void *context) {
    tk_codec_sow(t, context, tk_corpus_folder(t, ((const tk_trial *)context)->source.interface->label));
}

static void prepare_corpus(const char *folder) {
    int error = tk_keep_bytes_in_git(folder, TK_CORPUS_ATTRIBUTES);
    if (error) refuse("cannot write in %s: %s", folder, strerror(error));
    for (size_t i = 0; fuzzer.is_raw && i < fuzzer.count; i++) {
        tk_text report = {0};
        tk_test *t = tk_test_new(fuzzer.targets[i].check->name, 0);
        tk_test_execute(t, sow, fuzzer.targets[i].check->context);
        if (tk_test_conclude(t, &report) == TK_FAILED) refuse("cannot make the seeds: %s", report.data);
        tk_text_free(&report);
        tk_test_free(t);
    }
}

/* Later flags win, so the defaults go first. Without a folder or a file, the corpus takes what is found. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    TK_RUNTIME_SCOPE;
    const char *only = "";
    bool names_inputs = false;
    for (char **word = *argv + 1; *word; word++) {
        if (strncmp(*word, ONLY, strlen(ONLY)) == 0) only = *word + strlen(ONLY);
        names_inputs |= **word != '-';
    }
    tk_test *t = fuzzer.owner = tk_test_new("fuzz", 0);
    choose_targets(only);
    tk_words_gather();
    fuzzer.input = tk_tape_new(t, MOST_CHOICES);
    fuzzer.donor = tk_tape_new(t, MOST_CHOICES);
    fuzzer.mutant = tk_tape_new(t, MOST_CHOICES);
    const char *folder = tk_artifact_path(t, tk_corpus_folder(t, label_of(fuzzer.targets)), "/"),
               **words = tk_alloc(t, ((size_t)*argc + ADDED_ARGUMENTS + 1) * sizeof(char *)), **next = words;
    *next++ = **argv;
    *next++ = "-max_len=4096";
    *next++ = "-timeout=10";
    if (!names_inputs) {
        prepare_corpus(folder);
        *next++ = tk_artifact_path(t, "-artifact_prefix=", folder);
        *next++ = folder;
    }
    for (char **word = *argv + 1; *word; word++) *next++ = *word;
    *argc = (int)(next - words);
    *argv = (char **)words;
    return 0;
}

/* What is no reproducer leaves the tape empty. */
static bool read_case(const uint8_t *data, size_t size, tk_tape *into) {
    tk_text text = {0};
    unsigned line = 0;
    if (size) tk_text_add_span(&text, (const char *)data, size);
    bool is_valid = !size || (strlen(text.data) == size && !tk_tape_read(text.data, into, &line));
    if (!size || !is_valid) into->count = 0;
    tk_text_free(&text);
    return is_valid;
}

static void run_input(tk_test *t, const void *context) {
    target *chosen = (target *)context;
    tk_trial_begin(t, chosen->check->context);
    if (!chosen->window) {
        chosen->property = fuzzer.is_raw ? tk_codec_property(chosen->check->context)
                                         : tk_model_property(t, chosen->check->context, &chosen->plan);
        chosen->window = tk_window_new(fuzzer.owner, &chosen->property);
    }
    tk_case_run(t, &chosen->property, chosen->window, (tk_case_setup){.given = &fuzzer.input});
}

static void run_target(target *chosen) {
    tk_text report = {0};
    tk_test *t = tk_test_new(chosen->check->name, 0);
    t->origin = chosen->check->origin;
    tk_test_execute(t, run_input, chosen);
    tk_verdict verdict = tk_test_conclude(t, &report);
    if (verdict != TK_PASSED)
        (void)fprintf(stderr, "%s %s\n%s", verdict == TK_FAILED ? "FAIL" : "SKIP", t->name,
                      tk_text_string(&report));
    if (verdict == TK_FAILED) {
        (void)fputs("note: with this input in the corpus, that check shrinks it and shows its calls\n",
                    stderr);
        abort();
    }
    chosen->is_skipped = verdict == TK_SKIPPED;
    fuzzer.skipped += chosen->is_skipped;
    if (fuzzer.skipped == fuzzer.count) refuse("every check is skipped");
    tk_text_free(&report);
    tk_test_free(t);
}

/* libFuzzer gives up if no first input reaches anything, and a new corpus holds only its .gitattributes. It
 * reads this section in aligned words. */
static _Alignas(64) uint8_t any_input[64] __attribute__((used, section("__libfuzzer_extra_counters")));

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    TK_RUNTIME_SCOPE;
    static bool has_warned;
    any_input[0] = 1;
    if (size == strlen(TK_CORPUS_ATTRIBUTES) && memcmp(data, TK_CORPUS_ATTRIBUTES, size) == 0) return 0;
    if (fuzzer.is_raw && size > TK_LONGEST_RAW) refuse("an input may have %d bytes at most", TK_LONGEST_RAW);
    bool is_valid =
        fuzzer.is_raw ? tk_tape_from_raw(&fuzzer.input, data, size) : read_case(data, size, &fuzzer.input);
    /* With an empty corpus, libFuzzer makes up a newline. */
    if (!is_valid && size > 1 && !has_warned) {
        (void)fputs("warning: an input is not a reproducer, and is left out\n", stderr);
        has_warned = true;
    }
    for (size_t i = 0; i < fuzzer.count && (is_valid || size == 1); i++)
        if (!fuzzer.targets[i].is_skipped) run_target(&fuzzer.targets[i]);
    return 0;
}

/* Steps that do not fit are left out. */
static size_t write_mutant(const tk_tape *donor, unsigned seed, uint8_t *out, size_t capacity) {
    tk_text text = {0};
    tk_corpus_mutate(&fuzzer.input, donor, &fuzzer.mutant, seed, LLVMFuzzerMutate);
    tk_tape_write(&fuzzer.mutant, &text);
    const char *last = memrchr(text.data, '\n', text.length < capacity ? text.length : capacity);
    size_t size = last ? (size_t)(last + 1 - text.data) : 0;
    memcpy(out, text.data, size);
    tk_text_free(&text);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    TK_RUNTIME_SCOPE;
    if (fuzzer.is_raw) return LLVMFuzzerMutate(data, size, capacity);
    read_case(data, size, &fuzzer.input);
    return write_mutant(&fuzzer.input, seed, data, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t capacity, unsigned seed) {
    TK_RUNTIME_SCOPE;
    if (fuzzer.is_raw) return 0; /* LLVMFuzzerMutate has libFuzzer's own cross-over */
    read_case(data, size, &fuzzer.input);
    read_case(other, other_size, &fuzzer.donor);
    return write_mutant(&fuzzer.donor, seed, out, capacity);
}
