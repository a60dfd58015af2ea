/* Calls of a codec, on inputs and buffers that end at a fence. */
#include "codec/codec.h"

#include "codec/catalogue.h"
#include "codec/fence.h"
#include "primitives/diff.h"
#include "value/space.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Capacities are one below a power of two, and so still the greatest when a callee narrows them. */
    LEAST_ROOM = 0x1fff,
    MOST_ROOM = 0xffffff,
    MARGIN = 64, /* behind a buffer: an overrun that stays in it is reported, and a longer one crashes */
    ALIGNMENT = 16,
    FILLING = 0xa5,
};

static const tk_method *find(const tk_interface *interface, tk_verb verb) {
    for (size_t i = 0; i < interface->method_count; i++)
        if (interface->methods[i].verb == verb && interface->methods[i].call.thunk)
            return &interface->methods[i];
    return NULL;
}

static void clear(void *arena) { tk_arena_clear(arena); }

tk_codec tk_codec_of(tk_test *t, const tk_trial *trial, tk_stream *stream) {
    const tk_interface *interface = trial->source.interface;
    tk_codec codec = {t,
                      trial,
                      trial->source,
                      stream,
                      stream ? &stream->arena : tk_alloc(t, sizeof(tk_arena)),
                      find(interface, TK_VERB_ENCODE),
                      find(interface, TK_VERB_DECODE),
                      find(interface, TK_VERB_BOUND),
                      find(interface, TK_VERB_FEED),
                      .finish = find(interface, TK_VERB_FINISH)};
    if (!stream) tk_defer(t, clear, codec.arena);
    codec.source.is_modelled = true;
    codec.source.is_quiet = stream && !stream->narrates;
    bool feeds_values = codec.feed && !tk_codec_decodes(codec.feed);
    codec.encoder = codec.encode ? codec.encode : feeds_values ? codec.feed : NULL;
    codec.decoder = codec.decode ? codec.decode : feeds_values ? NULL : codec.feed;
    return codec;
}

bool tk_codec_decodes(const tk_method *method) { return tk_callable_role(&method->call, "in"); }

const tk_role *tk_codec_input(const tk_method *method) {
    return tk_callable_role(&method->call, tk_codec_decodes(method) ? "in" : "val");
}

const tk_role *tk_codec_output(const tk_method *method) {
    const tk_role *role = tk_callable_role(&method->call, "out");
    return role ? role : tk_callable_role(&method->call, "out1");
}

static bool is_sequence(const tk_type *type) {
    return type->kind == TK_KIND_BYTES || type->kind == TK_KIND_STRING;
}

tk_datum tk_datum_load(const tk_type *type, const void *value) {
    if (!is_sequence(type)) return (tk_datum){type, .value = value};
    tk_span span = tk_span_load(type, value);
    return (tk_datum){.span = span.start ? span : (tk_span){"", 0}};
}

const void *tk_datum_store(const tk_codec *codec, const tk_role *role, tk_datum datum) {
    if (datum.type) return datum.value;
    void *value = tk_value_new(role->type, codec->arena);
    tk_span_store(role->type, datum.span, 0, value, codec->arena);
    return value;
}

bool tk_datum_equal(tk_datum left, tk_datum right) {
    return left.type ? tk_value_equal(left.type, left.value, right.value)
                     : tk_diff_is_empty(left.span, right.span);
}

bool tk_codec_admits(const tk_role *role, tk_span bytes) {
    if (role->type->kind == TK_KIND_STRING && memchr(bytes.start, 0, bytes.length)) return false;
    tk_space space = tk_space_of(&(tk_generator){role->type, .domain = role->domain});
    return !role->domain || tk_space_holds_span(&space, bytes);
}

void tk_codec_fail(const tk_codec *codec, const tk_method *method, const char *format, ...) {
    tk_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&message, format, arguments);
    va_end(arguments);
    if (method == codec->feed)
        tk_test_hint(codec->t, "'feed' decodes where it takes $in, and encodes where it takes $val");
    tk_test_fail_with(codec->t, method->origin, &message);
    abort();
}

void tk_codec_expect_ok(const tk_codec *codec, const tk_method *method, tk_result result, const char *given) {
    if (!result.is_ok)
        tk_codec_fail(codec, method, "'%s' gave %s for %s", method->name,
                      result.status == TK_STATUS_OK ? "no output" : tk_status_name(result.status), given);
}

void tk_codec_expect(const tk_codec *codec, const tk_method *method, tk_result result, tk_datum wanted,
                     const char *given) {
    tk_codec_expect_ok(codec, method, result, given);
    if (tk_datum_equal(result.datum, wanted)) return;
    tk_text difference = {0};
    if (wanted.type)
        tk_value_diff(wanted.type, result.datum.value, wanted.value, "value", &difference);
    else
        tk_diff_bytes(result.datum.span, wanted.span, &difference);
    tk_arena_defer(codec->arena, NULL, difference.data);
    tk_codec_fail(codec, method, "'%s' gave the wrong %s for %s: %s", method->name,
                  tk_codec_decodes(method) ? "value" : "bytes", given, tk_text_string(&difference));
}

/* NULL where the input has to be an ordinary copy. */
static void *fenced_input(const tk_codec *codec, tk_instance *instance, const tk_role *role, tk_datum input,
                          size_t fence) {
    bool is_string = role->type->kind == TK_KIND_STRING;
    char *start = input.type || role->taken
                      ? NULL
                      : tk_fence_place(fence, input.span.length + is_string, codec->fences_start);
    size_t alignment = role->domain ? role->domain->align : 0;
    if (!start || (alignment && (uintptr_t)start % alignment)) return NULL;
    if (input.span.start) memcpy(start, input.span.start, input.span.length);
    void *slot = tk_value_new(role->type, &instance->arena);
    if (is_string) {
        start[input.span.length] = '\0';
        tk_pointer_store(start, slot);
    } else {
        *(tk_bytes *)slot = (tk_bytes){start, input.span.length, 0};
    }
    return slot;
}

typedef struct {
    unsigned char *start;
    size_t capacity, size;
    unsigned char filling;
} buffer;

static buffer fenced_buffer(const tk_codec *codec, tk_manner manner) {
    size_t size = (manner.capacity + MARGIN) / ALIGNMENT * ALIGNMENT;
    buffer made = {(unsigned char *)tk_fence_place(TK_FENCE_OUTPUT, size, false), manner.capacity, size,
                   manner.inverts_filling ? (unsigned char)~FILLING : FILLING};
    if (!made.start)
        tk_fail_at(codec->t, codec->t->origin, "there is no memory for a buffer of %zu bytes", size);
    else
        memset(made.start, made.filling, size);
    return made;
}

static void inspect_buffer(const tk_codec *codec, const tk_method *method, buffer given, size_t length,
                           tk_result *result) {
    for (size_t end = given.size; end > given.capacity; end--)
        if (given.start[end - 1] != given.filling)
            tk_codec_fail(codec, method, "'%s' wrote to offset %zu of a buffer of %zu bytes", method->name,
                          end - 1, given.capacity);
    /* As snprintf does, it may give the length that it needs. */
    if (result->status == TK_STATUS_OK && length > given.capacity) result->status = TK_STATUS_SMALL;
    result->claimed = length;
    size_t end = result->datum.span.length;
    result->is_terminated = result->is_ok && end < given.capacity && !given.start[end];
}

/* The thunk has no use for the output of a call that is not `ok`, but a stream's last piece comes with `end`.
 */
static tk_datum output_of(const tk_codec *codec, const tk_role *role, tk_outcome outcome, buffer given) {
    if (outcome.value) {
        void *copy = tk_value_new(role->type, codec->arena);
        tk_value_copy(role->type, NULL, outcome.value, copy, codec->arena);
        return tk_datum_load(role->type, copy);
    }
    tk_span span = {(const char *)given.start, outcome.length};
    if (role->type->kind == TK_KIND_STRING) span.length = strnlen(span.start, span.length);
    return (tk_datum){
        .span = {memcpy(tk_arena_alloc(codec->arena, span.length, 0), span.start, span.length), span.length}};
}

static tk_result call(const tk_codec *codec, tk_instance *instance, const tk_method *method, tk_datum input,
                      tk_manner manner, size_t fence) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no caller passes a method that the codec lacks */
    const tk_role *roles = method->call.roles, *in = tk_codec_input(method), *out = tk_codec_output(method);
    void **slots = tk_arena_alloc(&instance->arena, method->call.role_count * sizeof(void *), 0);
    const void **all = tk_arena_alloc(&instance->arena, method->call.role_count * sizeof(void *), 0);
    tk_instance_require(instance, method);
    if (in) slots[in - roles] = fenced_input(codec, instance, in, input, fence);
    if (in && !slots[in - roles]) all[in - roles] = tk_datum_store(codec, in, input);
    buffer given = out && out->passing == TK_PASS_BUFFER ? fenced_buffer(codec, manner) : (buffer){0};
    if (given.start) {
        tk_bytes *bytes = slots[out - roles] = tk_value_new(&tk_type_bytes, &instance->arena);
        *bytes = (tk_bytes){given.start, given.capacity, given.capacity};
        /* A stream with nothing to give yet may leave its text alone. */
        if (out->type->kind == TK_KIND_STRING && method->verb >= TK_VERB_FEED) *given.start = '\0';
    }
    if (codec->stream) tk_stream_beat(codec->stream);
    tk_outcome outcome = tk_instance_call(instance, method,
                                          (tk_inputs){.all = all,
                                                      .slots = slots,
                                                      .has_capacity = given.start,
                                                      .capacity = given.capacity,
                                                      .scribbles = true});
    tk_result result = {.status = outcome.status, .datum.span = {"", 0}};
    bool has_ended = outcome.status == TK_STATUS_END && method->verb == TK_VERB_FEED,
         has_output = outcome.value || (has_ended && given.start && outcome.length <= given.capacity);
    result.is_ok = has_output || (has_ended && !given.start) || (!out && outcome.status == TK_STATUS_OK);
    if (out && has_output) result.datum = output_of(codec, out, outcome, given);
    result.may_be_error = method->call.status_assumed && outcome.has_result && outcome.result > 0 &&
                          outcome.length == given.capacity;
    if (given.start) inspect_buffer(codec, method, given, outcome.length, &result);
    return result;
}

static void free_text(void *text) { tk_text_free(text); }

/* Each piece has a fence of its own, since a stream may keep pointing into what it was fed. */
static tk_result run_stream(const tk_codec *codec, tk_instance *instance, tk_datum input, tk_manner manner) {
    tk_text *joined = tk_arena_alloc(codec->arena, sizeof *joined, 0);
    tk_arena_defer(codec->arena, free_text, joined);
    tk_result result = {.is_ok = true, .status = TK_STATUS_OK};
    tk_span rest = input.span;
    for (size_t i = 0; rest.length && result.is_ok && result.status != TK_STATUS_END; i++) {
        size_t size = manner.piece_count ? manner.pieces[i % manner.piece_count] : rest.length;
        tk_span piece = {rest.start, size < rest.length ? size : rest.length};
        rest = (tk_span){rest.start + piece.length, rest.length - piece.length};
        size_t fence = !rest.length ? TK_FENCE_INPUT : TK_FENCE_INPUT + 1 + i;
        result = call(codec, instance, codec->feed, (tk_datum){.span = piece}, manner, fence);
        if (result.is_ok) tk_text_add_span(joined, result.datum.span.start, result.datum.span.length);
    }
    bool has_ended = result.status == TK_STATUS_END;
    if (result.is_ok && codec->finish) {
        result = call(codec, instance, codec->finish, (tk_datum){0}, manner, 0);
        if (result.is_ok && !result.datum.type)
            tk_text_add_span(joined, result.datum.span.start, result.datum.span.length);
    }
    result.ended_early = has_ended;
    result.datum.span = (tk_span){tk_text_string(joined), joined->length};
    return result;
}

static tk_result apply_once(const tk_codec *codec, const tk_method *method, tk_datum input,
                            tk_manner manner) {
    tk_instance *instance = tk_instance_open(codec->t, codec->source);
    tk_result result = method == codec->feed ? run_stream(codec, instance, input, manner)
                                             : call(codec, instance, method, input, manner, TK_FENCE_INPUT);
    tk_instance_close(instance);
    return result;
}

static bool has_buffer(const tk_method *method) {
    return method && tk_codec_output(method) && tk_codec_output(method)->passing == TK_PASS_BUFFER;
}

tk_result tk_codec_apply(const tk_codec *codec, const tk_method *method, tk_datum input, tk_manner manner) {
    if (manner.has_capacity || !(has_buffer(method) || (method == codec->feed && has_buffer(codec->finish))))
        return apply_once(codec, method, input, manner);
    size_t wish = input.span.length > manner.capacity ? input.span.length : manner.capacity,
           bound = method == codec->encode && codec->bound ? tk_codec_bound(codec, input) : 0;
    if (bound > wish) wish = bound;
    for (manner.capacity = LEAST_ROOM; manner.capacity / 2 < wish && manner.capacity < MOST_ROOM;)
        manner.capacity = manner.capacity * 2 + 1;
    /* No `status` need tell a small buffer from other failures. */
    size_t shown = codec->t->journal.length;
    for (;; manner.capacity = manner.capacity * 16 + 15) {
        tk_result result = apply_once(codec, method, input, manner);
        if (result.is_ok || tk_result_is_foreign(result) || manner.is_final ||
            manner.capacity >= MOST_ROOM / 8)
            return result;
        tk_text_truncate(&codec->t->journal, shown);
    }
}

size_t tk_codec_bound(const tk_codec *codec, tk_datum value) {
    const tk_method *method = codec->bound;
    tk_instance *instance = tk_instance_open(codec->t, codec->source);
    const tk_role *length = tk_callable_role(&method->call, "n"), *whole = tk_codec_input(method);
    const void **all = tk_arena_alloc(&instance->arena, method->call.role_count * sizeof(void *), 0);
    tk_wide number = 0;
    tk_instance_require(instance, method);
    if (length) tk_integer_store(length->type, value.span.length, &number);
    if (length) all[length - method->call.roles] = &number;
    if (whole) all[whole - method->call.roles] = tk_datum_store(codec, whole, value);
    tk_outcome outcome = tk_instance_call(instance, method, (tk_inputs){.all = all});
    size_t bound = 0;
    if (!outcome.value || !tk_value_to_size(outcome.type, outcome.value, &bound)) bound = 0;
    tk_instance_close(instance);
    return bound;
}
