/* Values as whole C initialisers and comparisons. A report may cut them short; a test may not. */
#include "model/regression.h"

#include "value/field.h"
#include "value/literal.h"
#include "value/value.h"

#include <string.h>

bool tk_can_spell(const tk_type *type) {
    bool can = !type->hooks && type->kind < TK_KIND_SLICE;
    if (can && type->kind == TK_KIND_ARRAY) return tk_can_spell(type->element);
    for (size_t i = 0; can && type->kind == TK_KIND_STRUCT && i < type->count; i++)
        can = !type->fields[i].overlaps && tk_field_is_named(&type->fields[i]) &&
              tk_can_spell(type->fields[i].type);
    return can;
}

void tk_spell_text(const char *start, size_t length, tk_text *into) {
    for (size_t done = 0; !done || done < length; done += TK_LITERAL_BYTES) {
        if (done) tk_text_add(into, "\n    ");
        size_t piece = length - done < TK_LITERAL_BYTES ? length - done : TK_LITERAL_BYTES;
        tk_literal_string((tk_span){length ? start + done : "", piece}, into);
    }
}

static bool is_text(const tk_type *type) {
    return type->kind >= TK_KIND_STRING && type->kind <= TK_KIND_BYTES;
}

/* Calls `each` on the fields or the elements, with the designator of each. */
typedef bool part_speller(const char *place, const tk_type *type, const void *value, tk_text *into);

static bool spell_parts(const char *whole, const tk_type *type, const void *value, const char *separator,
                        part_speller *each, tk_text *into) {
    bool is_spelled = true;
    for (size_t i = 0; i < type->count && is_spelled; i++) {
        const tk_field *field = type->kind == TK_KIND_STRUCT ? &type->fields[i] : NULL;
        tk_text place = {0};
        tk_wide scratch = 0;
        field ? tk_text_format(&place, "%s.%s", whole, field->name)
              : tk_text_format(&place, "%s[%zu]", whole, i);
        tk_text_add(into, i ? separator : "");
        is_spelled =
            field ? each(place.data, field->type, tk_field_open(type, field, value, &scratch), into)
                  : each(place.data, type->element, tk_element(tk_array_elements(type, value), i), into);
        tk_text_free(&place);
    }
    return is_spelled && type->count;
}

static bool spell_designated(const char *place, const tk_type *type, const void *value, tk_text *into) {
    tk_text_format(into, "%s = ", place);
    return type->kind != TK_KIND_BYTES && tk_spell_value(type, value, into);
}

bool tk_spell_value(const tk_type *type, const void *value, tk_text *into) {
    if (is_text(type)) {
        tk_span span = tk_span_load(type, value);
        tk_spell_text(span.start, span.length, into);
        return span.start || type->kind == TK_KIND_BYTES;
    }
    if (type->kind < TK_KIND_STRING) {
        tk_value_print(type, value, into);
        return true;
    }
    tk_text_add(into, "{");
    bool is_spelled = spell_parts("", type, value, ", ", spell_designated, into);
    tk_text_add(into, "}");
    return is_spelled;
}

bool tk_spell_equality(const char *actual, const tk_type *type, const void *value, tk_text *into) {
    if (type->kind > TK_KIND_BYTES) return spell_parts(actual, type, value, " && ", tk_spell_equality, into);
    if (type->kind == TK_KIND_STRING)
        tk_text_format(into, "%s && !strcmp((const char *)%s, ", actual, actual);
    else
        tk_text_format(into, type->kind == TK_KIND_TEXT ? "!strncmp((const char *)%s, " : "%s == ", actual);
    bool is_spelled = type->kind != TK_KIND_BYTES && tk_spell_value(type, value, into);
    if (type->kind == TK_KIND_TEXT) tk_text_format(into, ", %zu", type->size);
    if (is_text(type)) tk_text_add(into, ")");
    return is_spelled;
}
