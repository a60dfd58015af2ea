/* Values to JSON. A proxy runs this on every call, so the common kinds avoid printf. */
#include "trace/encode.h"

#include "core/utf8.h"
#include "trace/secrets.h"
#include "value/field.h"
#include "value/span.h"

#include <stdio.h>
#include <string.h>

static void add_digits(tk_text *into, tk_wide magnitude, bool is_negative) {
    char digits[TK_WIDE_BITS / 3 + 2], *end = digits + sizeof digits, *start = end;
    for (; magnitude > UINT64_MAX; magnitude /= 10) *--start = (char)('0' + magnitude % 10);
    uint64_t rest = (uint64_t)magnitude;
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (is_negative) *--start = '-';
    tk_put_span(into, start, (size_t)(end - start));
}

void tk_encode_number(tk_text *into, long long number) {
    add_digits(into, number < 0 ? -(unsigned long long)number : (unsigned long long)number, number < 0);
}

void tk_encode_hex(tk_text *into, const void *start, size_t length) {
    char piece[128];
    tk_put(into, "\"");
    for (size_t done = 0, used = 0; done < length; used = 0) {
        for (; done < length && used < sizeof piece; done++) {
            piece[used++] = "0123456789abcdef"[((const unsigned char *)start)[done] >> 4];
            piece[used++] = "0123456789abcdef"[((const unsigned char *)start)[done] & 15];
        }
        tk_put_span(into, piece, used);
    }
    tk_put(into, "\"");
}

void tk_encode_bytes(tk_text *into, const char *start, size_t length) {
    size_t before = into->length, copied = 0;
    tk_put(into, "\"");
    for (size_t at = 0; at < length;) {
        char byte = start[at];
        const char *escape = byte == '"'    ? "\\\""
                             : byte == '\\' ? "\\\\"
                             : byte == '\n' ? "\\n"
                             : byte == '\t' ? "\\t"
                                            : NULL;
        size_t width = byte >= ' ' && byte <= '~' ? 1 : tk_printable_length(start + at, length - at);
        if (!width) {
            tk_text_truncate(into, before);
            tk_put(into, "{\"hex\":");
            tk_encode_hex(into, start, length);
            tk_put(into, "}");
            return;
        }
        if (escape) {
            tk_put_span(into, start + copied, at - copied);
            tk_put(into, escape);
            copied = at + 1;
        }
        at += width;
    }
    tk_put_span(into, start + copied, length - copied);
    tk_put(into, "\"");
}

/* Many readers of JSON hold every number as a double, so the wide ones are strings. */
static void encode_integer(tk_text *into, const tk_type *type, const void *value) {
    tk_wide number = tk_integer_load(type, value);
    for (size_t i = 0; type->kind == TK_KIND_ENUM && i < type->count; i++) {
        if (tk_enumerator_value(type, i) != number) continue;
        tk_text_format(into, "{\"enum\":\"%s\"}", type->enumerators[i].name);
        return;
    }
    bool is_negative = tk_wide_is_negative(type, number), is_wide = type->size > sizeof(uint32_t);
    tk_put(into, type->is_signed ? "{\"i" : "{\"u");
    add_digits(into, (tk_wide)type->size * CHAR_BIT, false);
    tk_put(into, is_wide ? "\":\"" : "\":");
    add_digits(into, is_negative ? -number : number, is_negative);
    tk_put(into, is_wide ? "\"}" : "}");
}

/* The program's locale may have any mark, of any length, for the decimal point. */
static void encode_float(tk_text *into, const tk_type *type, const void *value) {
    const tk_float_format *format = tk_float_format_of(type);
    char digits[96];
    (void)snprintf(digits, sizeof digits, "%.*Lg", format->round_trip_digits, tk_float_load(type, value));
    size_t whole = strspn(digits, "-+0123456789einfa");
    const char *fraction = digits + whole + strcspn(digits + whole, "0123456789");
    tk_text_format(into, "{\"f%zu\":\"%.*s%s%s\"}", format->significant_bytes * CHAR_BIT, (int)whole, digits,
                   *fraction ? "." : "", fraction);
}

static void encode_elements(const tk_encoder *encoder, const tk_path *path, tk_elements elements) {
    if (!elements.start) {
        tk_put(encoder->into, "null");
    } else if (tk_type_is_byte(elements.type)) {
        tk_encode_bytes(encoder->into, elements.start, elements.count);
    } else {
        tk_put(encoder->into, "[");
        for (size_t i = 0; i < elements.count; i++) {
            if (i) tk_put(encoder->into, ",");
            tk_encode_value(encoder, path, elements.type, tk_element(elements, i));
        }
        tk_put(encoder->into, "]");
    }
}

static bool is_secret(const tk_encoder *encoder, const tk_path *path) {
    return encoder->redacts && tk_rule_find(encoder->scope, TK_RULE_REDACT, path);
}

static void redact_from(tk_text *into, size_t start) {
    uint64_t token = tk_secret_token(into->data + start, into->length - start);
    explicit_bzero(into->data + start, into->length - start);
    tk_text_truncate(into, start);
    tk_put(into, "{\"redacted\":");
    tk_encode_hex(into, &token, sizeof token);
    tk_put(into, "}");
}

/* The members of a union show each other's bytes. */
static bool hides_secret(const tk_encoder *encoder, const tk_path *path, const tk_type *type) {
    for (; type->kind == TK_KIND_ARRAY; type = type->element) {
    }
    for (size_t i = 0; type->kind == TK_KIND_STRUCT && i < type->count; i++) {
        const tk_field *field = &type->fields[i];
        const tk_path inner = {path, field->name};
        if (tk_field_is_named(field) && is_secret(encoder, &inner)) return true;
        if (hides_secret(encoder, tk_field_is_named(field) ? &inner : path, field->type)) return true;
    }
    return false;
}

static void encode_fields(const tk_encoder *encoder, const tk_path *path, const tk_type *type,
                          const void *value) {
    tk_text *into = encoder->into;
    for (const tk_field *field = type->fields; field < type->fields + type->count; field++) {
        if (field->overlaps && (!tk_type_is_flat(field->type) || hides_secret(encoder, path, type))) continue;
        tk_wide scratch;
        const void *member = tk_field_open(type, field, value, &scratch);
        if (!tk_field_is_named(field)) {
            if (field->type->kind == TK_KIND_STRUCT) encode_fields(encoder, path, field->type, member);
            continue;
        }
        const tk_path inner = {path, field->name};
        tk_put(into, into->data[into->length - 1] == '{' ? "\"" : ",\"");
        tk_put(into, field->name);
        tk_put(into, "\":");
        size_t start = into->length;
        if (field->type->kind != TK_KIND_SLICE) {
            tk_encode_value(encoder, &inner, field->type, member);
            continue;
        }
        bool is_hidden = is_secret(encoder, &inner);
        encode_elements(&(tk_encoder){into, encoder->scope, encoder->redacts && !is_hidden}, &inner,
                        tk_slice_elements(type, field, value));
        if (is_hidden) redact_from(into, start);
    }
}

bool tk_type_is_sealed(const tk_type *type) {
    const tk_type_hooks *hooks = type->hooks;
    bool may_point =
        type->kind == TK_KIND_OPAQUE || type->kind == TK_KIND_POINTER || type->kind == TK_KIND_STRUCT;
    return hooks && (hooks->copy || hooks->release || (hooks->generate && may_point));
}

static void encode_sealed(tk_text *into, const tk_type *type, const void *value) {
    char shown[512] = "";
    tk_put(into, "{\"opaque\":");
    if (type->hooks->print) {
        type->hooks->print(value, shown, sizeof shown);
        tk_encode_bytes(into, shown, strnlen(shown, sizeof shown));
    }
    tk_put(into, type->hooks->print ? "}" : "null}");
}

static void encode_openly(const tk_encoder *encoder, const tk_path *path, const tk_type *type,
                          const void *value) {
    tk_text *into = encoder->into;
    switch (type->kind) {
    case TK_KIND_BOOL: tk_put(into, tk_integer_load(type, value) ? "true" : "false"); break;
    case TK_KIND_INTEGER:
    case TK_KIND_ENUM: encode_integer(into, type, value); break;
    case TK_KIND_FLOAT: encode_float(into, type, value); break;
    case TK_KIND_ARRAY: encode_elements(encoder, path, tk_array_elements(type, value)); break;
    case TK_KIND_STRUCT:
        tk_put(into, "{\"struct\":{");
        encode_fields(encoder, path, type, value);
        tk_put(into, "}}");
        break;
    case TK_KIND_POINTER:
        tk_put(into, tk_pointer_load(value) ? "{\"address\":" : "null");
        if (tk_pointer_load(value)) tk_text_format(into, "\"%p\"}", tk_pointer_load(value));
        break;
    case TK_KIND_OPAQUE: tk_encode_bytes(into, value, type->size); break;
    default: {
        tk_span span = tk_span_load(type, value);
        if (span.start)
            tk_encode_bytes(into, span.start, span.length);
        else
            tk_put(into, "null");
    }
    }
}

void tk_encode_value(const tk_encoder *encoder, const tk_path *path, const tk_type *type, const void *value) {
    size_t start = encoder->into->length;
    bool is_hidden = is_secret(encoder, path);
    if (tk_type_is_sealed(type))
        encode_sealed(encoder->into, type, value);
    else
        encode_openly(&(tk_encoder){encoder->into, encoder->scope, encoder->redacts && !is_hidden}, path,
                      type, value);
    if (is_hidden) redact_from(encoder->into, start);
}
