/* Holds a codec's calls to their verbs, and lists its checks. */
#include "resolve/planner.h"

#include "resolve/codec.h"
#include "support/diagnostic.h"
#include "support/words.h"

typedef struct {
    Interface *interface;
    const Method *encode, *decode, *bound, *feed, *finish;
    const Method *encoder, *decoder; /* the one-shot method, or else `feed` */
} Codec;

static const Method *only(const Interface *interface, const char *verb) {
    const Method *found = NULL;
    EACH (method, interface->methods) {
        if (!method_is(method, verb) || method_directive(method, DIRECTIVE_DEPRECATED)) continue;
        if (found)
            error_at(method->at,
                     "'%s' has a second '%s'; a codec has one, so give this an interface of its own",
                     interface->name, verb);
        if (!found) found = method;
    }
    return found;
}

static const Role *output_of(const Method *method) {
    const Role *role = call_role(&method->call, "out");
    return role ? role : call_role(&method->call, "out1");
}

static bool is_sequence(const Role *role) {
    return role->value == &value_bytes || role->value == &value_string;
}

static bool has_buffer(const Method *method) {
    return output_of(method) && output_of(method)->passing == PASS_BUFFER;
}

static bool is_told_capacity(const Method *method) {
    return has_buffer(method) && template_uses_part(method->call.template, output_of(method)->name, PART_CAP);
}

static void require_sequence(const Method *method, const Role *role) {
    if (!role || is_sequence(role)) return;
    error_at(method->at, "$%s of '%s' is a '%s'; it needs to be bytes, as $%s.ptr and $%s.len, or a string",
             role->name, method->name, ctype_spelling(role->value->type), role->name, role->name);
    if (ctype_is(role->value->type, CTYPE_ARRAY))
        note_at(
            method->at, "for a fixed size N, %s",
            role->passing == PASS_INPUT
                ? "pass $in.ptr in a template, and add 'domain in len=N..N'"
                : "write the template as '$out.len = (f(..., $out.ptr), N)', and add 'op bound $out = N'");
}

static void check_call(const Method *method) {
    const char *inputs = method_is(method, "encode")   ? "val"
                         : method_is(method, "decode") ? "in"
                         : method_is(method, "bound")  ? "val n"
                         : method_is(method, "feed")   ? "in val"
                                                       : "";
    EACH (role, method->call.roles)
        if (role->passing == PASS_INPUT && !same(role->name, "ctx") && !words_contain(inputs, role->name))
            error_at(method->at, "'%s' takes no $%s; write a constant in its place", method->verb->name,
                     role->name);
    const Role *output = output_of(method), *in = call_role(&method->call, "in"),
               *value = call_role(&method->call, "val");
    require_sequence(method, in);
    if (method_is(method, "encode feed")) require_sequence(method, output);
    if (method_is(method, "feed")) require_sequence(method, value);
    if (method_is(method, "feed") && !in == !value)
        error_at(method->at, "'feed' needs either $in, where it decodes, or $val, where it encodes");
    if (method_is(method, "bound") && output->value->kind != VALUE_INTEGER)
        error_at(method->at, "$out of '%s' needs to be an integer", method->name);
    if (output && output->value == &value_bytes &&
        !template_uses_part(method->call.template, output->name, PART_LEN) && !output->carrier)
        error_at(method->at,
                 "nothing says how many bytes '%s' gives; start with '$out.len =', pass '&$out.len', or for "
                 "text add 'role out cstr'",
                 method->name);
}

/* A decoded value has other addresses, so one that is compared by them would never come back. */
static const Value *bare_pointer_in(const Value *value) {
    if (value->hooks && value->hooks->equal.name) return NULL;
    if (value->kind == VALUE_POINTER) return value;
    const Value *found = value->element ? bare_pointer_in(value->element) : NULL;
    EACH (field, value->fields)
        if (!found) found = bare_pointer_in(field->value);
    return found;
}

static void check_together(const Codec *codec) {
    const Role *value = codec->encoder ? call_role(&codec->encoder->call, "val") : NULL;
    const Value *pointer = value && codec->decoder ? bare_pointer_in(value->value) : NULL;
    if (pointer)
        error_at(codec->decoder->at,
                 "cannot compare decoded values, which hold a '%s'; add '//testkit:type (%s) eq=FN copy=FN "
                 "free=FN'",
                 ctype_spelling(pointer->type), ctype_spelling(pointer->type));
    if (codec->finish && !codec->feed) error_at(codec->finish->at, "'finish' needs a method with 'op feed'");
    if (codec->bound && !codec->encode) error_at(codec->bound->at, "'bound' needs a method with 'op encode'");
    if (codec->feed && !output_of(codec->feed) && !(codec->finish && output_of(codec->finish)))
        error_at(codec->feed->at, "the stream gives nothing; 'feed' or 'finish' needs an $out");
    if (codec->bound && value && call_role(&codec->bound->call, "n") && !is_sequence(value))
        error_at(codec->bound->at, "$n is the length of the value, and a '%s' has none; pass $val",
                 ctype_spelling(value->value->type));
    if (codec->encode && has_buffer(codec->encode) && !is_told_capacity(codec->encode) && !codec->bound)
        error_at(codec->encode->at,
                 "nothing says how large a buffer '%s' needs; pass $out.cap, or add 'op bound'",
                 codec->encode->name);
    if (!codec->feed) return;
    const Role *last = codec->finish ? output_of(codec->finish) : NULL;
    if (last && (call_role(&codec->feed->call, "val") || output_of(codec->feed)))
        require_sequence(codec->finish, last);
    if (!value && codec->decode) value = output_of(codec->decode);
    if (!last) last = output_of(codec->feed);
    if (value && last && call_role(&codec->feed->call, "in") && last->value != value->value &&
        !(is_sequence(last) && is_sequence(value)))
        error_at(codec->feed->at, "the stream decodes to another type than that of the codec's values");
}

static void add(const Codec *codec, const Method *method, const char *name, const char *skipped) {
    PUSH(codec->interface->codec_checks,
         NEW(Check, .name = name, .method = method, .at = method ? method->at : codec->interface->at,
             .skipped = skipped));
}

#define UNTOLD_CAPACITY "it is not told the size of its buffer; if it can be, pass $out.cap"

/* Why a decoder may rightly trust its input, or NULL. */
static const char *trusts_input(const Codec *codec, const Method *method) {
    const Role *in = call_role(&method->call, "in");
    bool has_fixed_length =
        in->domain && in->domain->max_length && same(in->domain->min_length, in->domain->max_length);
    if (in->value == &value_bytes && !in->carrier && !has_fixed_length &&
        !template_uses_part(method->call.template, "in", PART_LEN))
        return "it is not told the length of its input; pass $in.len, or add 'domain in len=N..N'";
    const Method *finish = method == codec->feed ? codec->finish : NULL;
    return (has_buffer(method) && !is_told_capacity(method)) ||
                   (finish && has_buffer(finish) && !is_told_capacity(finish))
               ? UNTOLD_CAPACITY
               : NULL;
}

static void plan_method(const Codec *codec, const Method *method) {
    const char *no_encoder = codec->encoder ? NULL : "it needs a method with 'op encode'";
    if (method == codec->encoder) add(codec, method, "deterministic", NULL);
    if (method == codec->bound) add(codec, method, "suffices", NULL);
    if (method == codec->feed) add(codec, method, "chunking", NULL);
    if ((method == codec->encode || method == codec->decode) && is_told_capacity(method)) {
        add(codec, method, "exact-buffer", no_encoder);
        add(codec, method, "short-buffer", no_encoder);
    }
    if ((method == codec->decode || method == codec->feed) && call_role(&method->call, "in")) {
        add(codec, method, "truncation", trusts_input(codec, method));
        add(codec, method, "damage", trusts_input(codec, method));
    }
}

static void plan_whole(const Codec *codec) {
    const char *no_encoder = codec->encoder ? NULL : "it needs a method with 'op encode'",
               *no_decoder = codec->decoder ? NULL : "it needs a method with 'op decode'",
               *no_pair = no_encoder ? no_encoder : no_decoder, *untrusted = no_decoder;
    if (codec->decoder) untrusted = trusts_input(codec, codec->decoder);
    if (!untrusted && codec->feed && call_role(&codec->feed->call, "in"))
        untrusted = trusts_input(codec, codec->feed);
    add(codec, NULL, "round-trip", no_pair);
    add(codec, NULL, "wire-written", no_encoder);
    add(codec, NULL, "wire-read", no_pair);
    add(codec, NULL, "corpus", untrusted);
}

void plan_codec(Interface *interface) {
    Codec codec = {interface,
                   only(interface, "encode"),
                   only(interface, "decode"),
                   only(interface, "bound"),
                   only(interface, "feed"),
                   .finish = only(interface, "finish")};
    bool has_any = false;
    EACH (method, interface->methods) {
        if (!method_is(method, CODEC_VERBS) || method_directive(method, DIRECTIVE_DEPRECATED)) continue;
        /* Its call has a mistake, which has been reported. */
        if (!method->needs_model) return;
        check_call(method);
        has_any = true;
    }
    if (!has_any || error_count()) return;
    bool feeds_values = codec.feed && call_role(&codec.feed->call, "val");
    codec.encoder = codec.encode ? codec.encode : feeds_values ? codec.feed : NULL;
    codec.decoder = codec.decode ? codec.decode : feeds_values ? NULL : codec.feed;
    check_together(&codec);
    EACH (method, interface->methods) plan_method(&codec, method);
    plan_whole(&codec);
}
