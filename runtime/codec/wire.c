/* The encodings of the specimens: as wire fixtures, as a fuzzer's seeds, and as what a benchmark works on. */
#include "codec/codec.h"

#include "codec/catalogue.h"
#include "engine/corpus.h"
#include "primitives/diff.h"
#include "primitives/disk.h"
#include "suite/world.h"
#include "value/scalar.h"
#include "value/value.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HOW "with TESTKIT_UPDATE=1, or run 'testkit codec --update-wire -p BUILD_DIR'"

/* testkit_add_codec defines it. */
extern const char tk_wire_root[] __attribute__((weak));

static const char *wire_folder(void) {
    const char *folder = getenv("TESTKIT_WIRE");
    return folder && *folder ? folder : tk_wire_root ? tk_wire_root : "testdata/wire";
}

static const char *path_of(const tk_codec *codec, const char *folder, tk_specimen specimen) {
    const tk_source *source = &codec->source;
    const char *subject = source->subject   ? source->subject->name
                          : source->fixture ? source->fixture->name
                                            : NULL;
    tk_text path = {0};
    tk_text_format(&path, "%s/%s-%s%s%s.bin", folder, source->interface->label, subject ? subject : "",
                   subject ? "-" : "", specimen.name);
    tk_arena_defer(codec->arena, NULL, path.data);
    return path.data;
}

static bool wants_update(tk_test *t) {
    const char *setting = getenv("TESTKIT_UPDATE");
    if (setting && *setting && strcmp(setting, "0") != 0 && strcmp(setting, "1") != 0)
        TK_FAIL_CHECK(t, "TESTKIT_UPDATE must be 1 or 0, not '%s'", setting);
    return setting && strcmp(setting, "1") == 0;
}

/* Its start is NULL if there is no such file. */
static tk_span read_fixture(const tk_codec *codec, const char *path) {
    tk_text file = {0};
    int error = tk_disk_read(path, &file);
    tk_arena_defer(codec->arena, NULL, file.data);
    if (error && error != ENOENT) TK_FAIL_CHECK(codec->t, "cannot read %s: %s", path, strerror(error));
    return (tk_span){error ? NULL : tk_text_string(&file), file.length};
}

static void write_file(tk_test *t, const char *path, tk_span bytes) {
    int error = tk_disk_replace(path, bytes.start, bytes.length);
    if (error) TK_FAIL_CHECK(t, "cannot write %s: %s", path, strerror(error));
}

static tk_result read_back(const tk_codec *codec, tk_span stored, tk_datum value) {
    if (!tk_codec_admits(tk_codec_input(codec->decoder), stored))
        return (tk_result){.status = TK_STATUS_INVALID};
    return tk_codec_apply(codec, codec->decoder, (tk_datum){.span = stored},
                          (tk_manner){.capacity = value.span.length});
}

static bool decodes_to(const tk_codec *codec, tk_span stored, tk_datum value) {
    tk_result result = read_back(codec, stored, value);
    return result.is_ok && tk_datum_equal(result.datum, value);
}

/* False if the specimen is no value of this codec. */
static bool hold(const tk_codec *codec, tk_specimen specimen, bool reads) {
    tk_test *t = codec->t;
    const char *path = path_of(codec, wire_folder(), specimen);
    tk_span stored = read_fixture(codec, path);
    bool updates = wants_update(t);
    tk_text_truncate(&t->journal, 0);
    tk_result encoded = tk_codec_apply(codec, codec->encoder, specimen.value, (tk_manner){0});
    if (tk_result_is_foreign(encoded) && !specimen.is_sample && !stored.start) return false;
    tk_codec_expect_ok(codec, codec->encoder, encoded, path);
    if (stored.start &&
        (reads ? decodes_to(codec, stored, specimen.value) : tk_diff_is_empty(encoded.datum.span, stored)))
        return true;
    if (updates) {
        /* What cannot be read back must not become the standard. */
        if (codec->decoder)
            tk_codec_expect(codec, codec->decoder, read_back(codec, encoded.datum.span, specimen.value),
                            specimen.value, "what was to be a new fixture");
        write_file(t, path, encoded.datum.span);
        return true;
    }
    if (!stored.start) {
        tk_text_truncate(&t->journal, 0);
        TK_FAIL_CHECK(t, "%s does not exist; to make it, run this test " HOW, path);
    }
    tk_test_hint(t, "if the format is meant to change, run this test " HOW);
    tk_text_truncate(&t->journal, reads ? 0 : t->journal.length);
    if (reads)
        tk_codec_expect(codec, codec->decoder, read_back(codec, stored, specimen.value), specimen.value,
                        path);
    else
        tk_codec_expect(codec, codec->encoder, encoded, (tk_datum){.span = stored}, path);
    return true;
}

static void hold_all(const tk_codec *codec, bool reads) {
    bool has_any = false;
    for (unsigned i = 0; i < TK_SPECIMENS; i++) {
        tk_specimen specimen = tk_codec_specimen(codec, codec->encoder, i);
        if (specimen.name) has_any |= hold(codec, specimen, reads);
    }
    if (!has_any)
        TK_SKIP_CHECK(codec->t, "'%s' refuses each made-up value; give it a sample", codec->encoder->name);
    int error = wants_update(codec->t) ? tk_keep_bytes_in_git(wire_folder(), "*.bin binary -ident\n") : 0;
    if (error) TK_FAIL_CHECK(codec->t, "cannot write in %s: %s", wire_folder(), strerror(error));
}

void tk_codec_wire_written(tk_codec *codec, const tk_method *method) {
    (void)method;
    hold_all(codec, false);
}

void tk_codec_wire_read(tk_codec *codec, const tk_method *method) {
    (void)method;
    hold_all(codec, true);
}

/* Without an encoder, the specimen is the decoder's input itself. */
static tk_result encode_specimen(const tk_codec *codec, unsigned index, tk_specimen *specimen) {
    *specimen = tk_codec_specimen(codec, codec->encoder ? codec->encoder : codec->decoder, index);
    if (!specimen->name) return (tk_result){0};
    return codec->encoder ? tk_codec_apply(codec, codec->encoder, specimen->value, (tk_manner){0})
                          : (tk_result){true, .datum = specimen->value};
}

void tk_codec_sow(tk_test *t, const tk_trial *trial, const char *folder) {
    tk_trial_begin(t, trial);
    tk_codec codec = tk_codec_of(t, trial, NULL);
    for (unsigned i = 0; i < TK_SPECIMENS; i++) {
        tk_specimen specimen;
        tk_result encoded = encode_specimen(&codec, i, &specimen);
        const char *path = encoded.is_ok ? path_of(&codec, folder, specimen) : NULL;
        if (path && access(path, F_OK) != 0) write_file(t, path, encoded.datum.span);
    }
}

static tk_inputs inputs_for(const tk_codec *codec, const tk_method *method, tk_datum value,
                            tk_datum encoding) {
    const tk_role *input = tk_codec_input(method), *length = tk_callable_role(&method->call, "n");
    const void **all = tk_arena_alloc(codec->arena, method->call.role_count * sizeof(void *), 0);
    if (input)
        all[input - method->call.roles] =
            tk_datum_store(codec, input, tk_codec_decodes(method) ? encoding : value);
    if (length) {
        void *number = tk_value_new(length->type, codec->arena);
        tk_integer_store(length->type, value.span.length, number);
        all[length - method->call.roles] = number;
    }
    size_t capacity = 0x1fff, bound = codec->bound ? tk_codec_bound(codec, value) : 0;
    while (capacity / 2 < value.span.length + encoding.span.length ||
           (capacity < bound && capacity < 0xffffff))
        capacity = capacity * 2 + 1;
    return (tk_inputs){.all = all, .has_capacity = true, .capacity = capacity};
}

/* The first sample, or else the largest specimen that the encoder takes. */
const tk_inputs *tk_codec_bench_inputs(tk_test *t, const tk_trial *trial) {
    const tk_interface *interface = trial->source.interface;
    tk_codec codec = tk_codec_of(t, trial, NULL);
    tk_specimen specimen = {0};
    tk_result encoded = {0};
    bool is_sampled = tk_codec_is_sampled(&codec, codec.encoder ? codec.encoder : codec.decoder);
    for (unsigned left = is_sampled ? 1 : TK_SPECIMENS; left && !encoded.is_ok; left--)
        encoded = encode_specimen(&codec, left - 1, &specimen);
    if (!encoded.is_ok) TK_SKIP_CHECK(t, "the encoder refuses each value that was tried; give it a sample");
    tk_inputs *inputs = tk_arena_alloc(codec.arena, interface->method_count * sizeof *inputs, 0);
    for (size_t i = 0; i < interface->method_count; i++)
        if (tk_is_codec_method(&interface->methods[i]))
            inputs[i] = inputs_for(&codec, &interface->methods[i], specimen.value, encoded.datum);
    return inputs;
}
