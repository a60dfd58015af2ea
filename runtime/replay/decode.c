/* JSON to values. A number may have had another width, as long as it fits. */
#include "replay/decode.h"

#include "trace/encode.h"
#include "value/field.h"
#include "value/span.h"
#include "value/value.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STAND_IN_BYTES = 64, LARGEST_ALIGNMENT = 16 };

const json_t *tk_json_number(const json_t *json) {
    void *first = json_object_size(json) == 1 ? json_object_iter((json_t *)json) : NULL;
    const char *tag = first ? json_object_iter_key(first) : "";
    return *tag && strchr("iuf", *tag) && isdigit((unsigned char)tag[1]) ? json_object_iter_value(first)
                                                                         : NULL;
}

static long double parse_real(const char *text, char **end) {
    static locale_t plain;
    if (!plain) plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return strtold_l(text, end, plain);
}

long double tk_json_real(const json_t *number) {
    return json_is_string(number) ? parse_real(json_string_value(number), NULL) : json_number_value(number);
}

static int add_piece(const char *start, size_t size, void *text) {
    tk_text_add_span(text, start, size);
    return 0;
}

void tk_json_key(tk_text *into, const json_t *json) {
    tk_text_truncate(into, 0);
    const json_t *number = tk_json_number(json);
    if (json_is_string(number))
        tk_text_add(into, json_string_value(number));
    else
        json_dump_callback(number ? number : json, add_piece, into,
                           JSON_COMPACT | JSON_ENCODE_ANY | JSON_SORT_KEYS);
}

void tk_path_show(tk_text *into, const tk_path *path) {
    if (path->owner) tk_path_show(into, path->owner);
    tk_text_format(into, "%s%s", path->owner ? "." : "", path->name);
}

static const char *path_text(tk_decoder *decoder, const tk_path *path) {
    tk_text text = {0};
    tk_path_show(&text, path);
    tk_defer(decoder->reader->t, NULL, text.data);
    return text.data;
}

static _Noreturn void refuse(tk_decoder *decoder, const tk_path *path, const json_t *json,
                             const char *wanted) {
    tk_text shown = {0};
    tk_json_show(&shown, json);
    tk_defer(decoder->reader->t, NULL, shown.data);
    tk_reader_refuse(decoder->reader, "'%s' is %s, which is not %s", path_text(decoder, path), shown.data,
                     wanted);
}

static bool parse_integer(const json_t *number, tk_wide *magnitude, bool *is_negative) {
    json_int_t small = json_integer_value(number);
    *is_negative = small < 0;
    *magnitude = small < 0 ? -(tk_wide)small : (tk_wide)small;
    if (!json_is_string(number)) return json_is_integer(number);
    const char *digit = json_string_value(number);
    digit += *is_negative = *digit == '-';
    do {
        if (!isdigit((unsigned char)*digit) || *magnitude > ((tk_wide)-1 - (unsigned)(*digit - '0')) / 10)
            return false;
        *magnitude = *magnitude * 10 + (unsigned)(*digit - '0');
    } while (*++digit);
    return true;
}

static void decode_integer(tk_decoder *decoder, const tk_path *path, const tk_type *type, const json_t *json,
                           void *into) {
    const char *name = json_string_value(json_object_get(json, "enum"));
    for (size_t i = 0; name && type->kind == TK_KIND_ENUM && i < type->count; i++) {
        if (strcmp(type->enumerators[i].name, name) != 0) continue;
        tk_integer_store(type, tk_enumerator_value(type, i), into);
        return;
    }
    tk_wide number = json_is_true(json);
    bool is_negative = false;
    if (!json_is_boolean(json) &&
        !parse_integer(json_is_integer(json) ? json : tk_json_number(json), &number, &is_negative))
        refuse(decoder, path, json, name ? "one of its enumerators" : "an integer");
    if (is_negative) number = -number;
    tk_integer_store(type, number, into);
    if (tk_integer_load(type, into) != number || (number && tk_wide_is_negative(type, number) != is_negative))
        refuse(decoder, path, json, "within the range of its type");
}

static void decode_float(tk_decoder *decoder, const tk_path *path, const tk_type *type, const json_t *json,
                         void *into) {
    const json_t *number = json_is_number(json) ? json : tk_json_number(json);
    char *end = NULL;
    if (json_is_string(number)) parse_real(json_string_value(number), &end);
    if (end ? *end || end == json_string_value(number) : !json_is_number(number))
        refuse(decoder, path, json, "a number");
    tk_float_store(type, tk_json_real(number), into);
}

static tk_span span_of(tk_decoder *decoder, const tk_path *path, const json_t *json) {
    if (json_is_string(json)) return (tk_span){json_string_value(json), json_string_length(json)};
    if (json_is_null(json)) return (tk_span){0};
    const char *digits = json_string_value(json_object_get(json, "hex"));
    size_t count = digits ? strlen(digits) : 1;
    if (count % 2 || strspn(digits, "0123456789abcdefABCDEF") != count)
        refuse(decoder, path, json, "text or bytes");
    char *bytes = tk_arena_alloc(decoder->arena, count / 2, 0);
    for (size_t i = 0; i < count; i++)
        bytes[i / 2] =
            (char)(bytes[i / 2] << 4 | (digits[i] <= '9' ? digits[i] - '0' : (digits[i] | ' ') - 'a' + 10));
    return (tk_span){bytes, count / 2};
}

static size_t count_of(tk_decoder *decoder, const tk_path *path, const tk_type *element, const json_t *json) {
    if (!json_is_array(json) && !tk_type_is_byte(element)) refuse(decoder, path, json, "an array");
    return json_is_array(json) ? json_array_size(json) : span_of(decoder, path, json).length;
}

static void decode_elements(tk_decoder *decoder, const tk_path *path, tk_elements elements,
                            const tk_domain *domain, const json_t *json) {
    if (count_of(decoder, path, elements.type, json) != elements.count)
        refuse(decoder, path, json, "as long as its type or its length says");
    if (!json_is_array(json) && elements.count)
        memcpy(elements.start, span_of(decoder, path, json).start, elements.count);
    for (size_t i = 0; i < json_array_size(json); i++)
        tk_decode_value(decoder, path, elements.type, domain, json_array_get(json, i),
                        tk_element(elements, i));
}

static const tk_domain *domain_of(const tk_domain *owner, const char *field) {
    for (size_t i = 0; owner && i < owner->field_count; i++)
        if (strcmp(owner->fields[i].field, field) == 0) return &owner->fields[i];
    return NULL;
}

static void decode_slice(tk_decoder *decoder, const tk_path *path, const tk_type *type, const tk_field *field,
                         const tk_domain *domain, const json_t *json, void *owner) {
    const tk_type *element = field->type->element;
    if (json_is_null(json)) return;
    bool is_redacted = json_object_get(json, "redacted");
    if (is_redacted) decoder->obstacle = "a list among its inputs is redacted";
    if (is_redacted) return;
    size_t given = count_of(decoder, path, element, json);
    void *start = tk_arena_alloc(decoder->arena, given * element->size, element->alignment);
    tk_pointer_store(start, (char *)owner + field->offset);
    size_t count = tk_slice_elements(type, field, owner).count;
    decode_elements(decoder, path, (tk_elements){element, start, count}, domain, json);
}

static bool has_field(const tk_type *type, const char *name) {
    for (const tk_field *field = type->fields;
         type->kind == TK_KIND_STRUCT && field < type->fields + type->count; field++)
        if (tk_field_is_named(field) ? strcmp(field->name, name) == 0 : has_field(field->type, name))
            return true;
    return false;
}

/* A slice comes after the field that gives its length. */
static void decode_fields(tk_decoder *decoder, const tk_path *path, const tk_type *type,
                          const tk_domain *domain, const json_t *fields, void *into, bool overlaps) {
    for (size_t i = 0; i < 2 * type->count; i++) {
        const tk_field *field = &type->fields[i % type->count];
        if ((field->type->kind == TK_KIND_SLICE) != (i >= type->count)) continue;
        tk_wide scratch;
        void *member = tk_field_open(type, field, into, &scratch);
        if (!tk_field_is_named(field)) {
            if (field->type->kind == TK_KIND_STRUCT)
                decode_fields(decoder, path, field->type, domain, fields, member,
                              overlaps || field->overlaps);
            continue;
        }
        const tk_path inner = {path, field->name};
        const json_t *json = json_object_get(fields, field->name);
        if (!json && (overlaps || field->overlaps))
            decoder->obstacle = "a union among its inputs was not recorded whole";
        else if (!json && !tk_rule_find(decoder->scope, TK_RULE_ADDED, &inner))
            tk_reader_refuse(decoder->reader, "'%s' is missing; if it is new, say 'added %s'",
                             path_text(decoder, &inner), field->name);
        if (!json) continue;
        if (field->type->kind == TK_KIND_SLICE)
            decode_slice(decoder, &inner, type, field, domain_of(domain, field->name), json, into);
        else if (field->type->kind != TK_KIND_FLOAT || !field->overlaps ||
                 !isnan(tk_json_real(tk_json_number(json))))
            tk_decode_value(decoder, &inner, field->type, domain_of(domain, field->name), json, member);
        tk_field_close(type, field, into, &scratch);
    }
}

static void decode_struct(tk_decoder *decoder, const tk_path *path, const tk_type *type,
                          const tk_domain *domain, const json_t *json, void *into) {
    json_t *fields = json_object_get(json, "struct"), *value = NULL;
    if (!json_is_object(fields)) refuse(decoder, path, json, "a struct");
    const char *name = NULL;
    json_object_foreach(fields, name, value) {
        const tk_path inner = {path, name};
        if (!has_field(type, name) && !tk_rule_find(decoder->scope, TK_RULE_DROPPED, &inner))
            tk_reader_refuse(decoder->reader, "there is no '%s'; if it is gone, say 'dropped %s'",
                             path_text(decoder, &inner), name);
    }
    decode_fields(decoder, path, type, domain, fields, into, false);
}

/* Equal secrets get equal stand-ins and, as far as the domain has room, different ones get different ones. */
static void stand_in(tk_decoder *decoder, const tk_type *type, const tk_domain *domain, const char *token,
                     void *into) {
    size_t length = strlen(token);
    uint64_t number = strtoull(token, NULL, 16);
    bool is_free =
        !domain || (!domain->oneof && !domain->align && !domain->min && !domain->max &&
                    (!domain->has_length || (domain->min_length <= length && length <= domain->max_length)));
    tk_random random = tk_random_from_seed(number);
    if (is_free && (type->kind == TK_KIND_STRING || type->kind == TK_KIND_BYTES ||
                    (type->kind == TK_KIND_TEXT && type->size > length)))
        tk_span_store(type, (tk_span){token, length}, 0, into, decoder->arena);
    else if (is_free && type->kind == TK_KIND_INTEGER)
        tk_integer_store(type, number >> (type->size < sizeof number ? 65 - type->size * CHAR_BIT : 1), into);
    else
        tk_value_plain(&(tk_generator){type, domain, &random, decoder->arena}, into);
}

/* A container only keeps an address, so any block can stand for it. Another method may follow it. */
static void decode_address(tk_decoder *decoder, const tk_path *path, const json_t *json, void *into) {
    if (json_is_null(json)) return;
    if (!json_is_string(json_object_get(json, "address"))) refuse(decoder, path, json, "an address");
    tk_text key = {0};
    tk_json_key(&key, json);
    const json_t *alias = decoder->aliases ? json_object_get(decoder->aliases, key.data) : json;
    void *address = NULL;
    if (alias) {
        (void)sscanf(json_string_value(json_object_get(alias, "address")), "%p", &address);
    } else if (decoder->scope.method->verb == TK_VERB_OTHER) {
        decoder->obstacle = "an input points to something that the trace does not hold";
    } else {
        address = tk_arena_alloc(decoder->lasting, STAND_IN_BYTES, LARGEST_ALIGNMENT);
        json_object_set_new(decoder->aliases, key.data,
                            json_pack("{so}", "address", json_sprintf("%p", address)));
    }
    tk_text_free(&key);
    tk_pointer_store(address, into);
}

static const json_t *alias_of(const tk_decoder *decoder, const tk_path *path, const json_t *json) {
    if (!decoder->aliases || !tk_rule_find(decoder->scope, TK_RULE_ID, path)) return json;
    tk_text key = {0};
    tk_json_key(&key, json);
    const json_t *alias = json_object_get(decoder->aliases, key.data);
    tk_text_free(&key);
    return alias ? alias : json;
}

void tk_decode_value(tk_decoder *decoder, const tk_path *path, const tk_type *type, const tk_domain *domain,
                     const json_t *json, void *into) {
    const char *token = json_string_value(json_object_get(json, "redacted"));
    if (type->kind != TK_KIND_POINTER) json = alias_of(decoder, path, json);
    if (tk_type_is_sealed(type) || json_object_get(json, "opaque")) {
        decoder->obstacle = "an input has a type that only its hooks know";
    } else if (token) {
        stand_in(decoder, type, domain, token, into);
        decoder->has_stood_in = true;
    } else if (type->kind == TK_KIND_FLOAT) {
        decode_float(decoder, path, type, json, into);
    } else if (type->kind <= TK_KIND_ENUM) {
        decode_integer(decoder, path, type, json, into);
    } else if (type->kind <= TK_KIND_BYTES) {
        tk_span span = span_of(decoder, path, json);
        if (type->kind == TK_KIND_TEXT && (span.length > type->size || !span.start))
            refuse(decoder, path, json, "text that fits its array");
        if (span.start) tk_span_store(type, span, domain ? domain->align : 0, into, decoder->arena);
    } else if (type->kind == TK_KIND_ARRAY) {
        decode_elements(decoder, path, tk_array_elements(type, into), domain, json);
    } else if (type->kind == TK_KIND_STRUCT) {
        decode_struct(decoder, path, type, domain, json, into);
    } else if (type->kind == TK_KIND_POINTER) {
        decode_address(decoder, path, json, into);
    } else {
        tk_span span = span_of(decoder, path, json);
        if (span.length != type->size || !span.start) refuse(decoder, path, json, "as long as its type");
        memcpy(into, span.start, span.length);
    }
}
