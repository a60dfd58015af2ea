/* Values as C expressions. */
#include "value/print.h"

#include "core/own.h"
#include "value/hooks.h"
#include "value/literal.h"
#include "value/value.h"

#include <string.h>

enum { ELEMENTS_SHOWN = 16, HOOK_BYTES = 1024 };

static void print_initialiser(const tk_type *type, const void *value, bool in_union, tk_text *into);

static void print_by_hook(const tk_type *type, const void *value, tk_text *into) {
    TK_RUNTIME_SCOPE;
    char buffer[HOOK_BYTES] = "";
    type->hooks->print(value, buffer, sizeof buffer);
    size_t length = strnlen(buffer, sizeof buffer - 1);
    for (size_t index = 0; index < length; index++) {
        unsigned char byte = (unsigned char)buffer[index];
        tk_text_format(into, byte < ' ' || byte > '~' ? "\\%03o" : "%c", byte);
    }
    if (length == sizeof buffer - 1) tk_text_add(into, " /* cut short */");
}

static void print_integer(const tk_type *type, tk_wide number, tk_text *into) {
    if (type->kind == TK_KIND_BOOL && number <= 1) {
        tk_text_add(into, number ? "true" : "false");
        return;
    }
    if (type->kind == TK_KIND_ENUM) {
        for (size_t index = 0; index < type->count; index++) {
            if (tk_enumerator_value(type, index) != number) continue;
            tk_text_add(into, type->enumerators[index].name);
            return;
        }
        if (type->name) tk_text_format(into, "(%s)", type->name);
    }
    tk_literal_integer(type, number, into);
}

static void print_bytes_fields(const void *value, bool in_union, tk_text *into) {
    tk_bytes bytes;
    memcpy(&bytes, value, sizeof bytes);
    tk_text_add(into, "{.ptr = ");
    if (in_union)
        tk_literal_pointer(bytes.ptr, into);
    else
        tk_literal_string(tk_span_load(&tk_type_bytes, value), into);
    tk_text_format(into, ", .len = %zu}", bytes.len);
}

/* No initialiser can give these bytes, so a comment does. */
static void print_opaque(const tk_type *type, const unsigned char *bytes, tk_text *into) {
    tk_text_format(into, "{0 /* %zu bytes:", type->size);
    for (size_t index = 0; index < type->size && index < TK_LITERAL_BYTES; index++)
        tk_text_format(into, " %02x", bytes[index]);
    tk_text_add(into, " */}");
}

static void print_elements(tk_elements elements, bool in_union, tk_text *into) {
    tk_text_add(into, "{");
    for (size_t index = 0; index < elements.count && index < ELEMENTS_SHOWN; index++) {
        if (index) tk_text_add(into, ", ");
        print_initialiser(elements.type, tk_element(elements, index), in_union, into);
    }
    if (elements.count > ELEMENTS_SHOWN) tk_text_format(into, " /* %zu elements */", elements.count);
    tk_text_add(into, "}");
}

static void print_array_cast(tk_elements elements, tk_text *into) {
    const char *name = elements.type->name;
    if (!name) return;
    /* A bound cannot simply follow `int[2]` or `void (*)(void)`. */
    tk_text_format(into, strpbrk(name, "([") ? "(__typeof__(%s)[%zu])" : "(%s[%zu])", name, elements.count);
}

void tk_print_slice(tk_elements elements, tk_text *into) {
    /* C has no empty array, and NULL compares equal to one. */
    if (!elements.start || (elements.count == 0 && !tk_type_is_byte(elements.type))) {
        tk_text_add(into, "NULL");
    } else if (tk_type_is_byte(elements.type)) {
        tk_text_add(into, "(void *)");
        tk_literal_string((tk_span){elements.start, elements.count}, into);
    } else {
        print_array_cast(elements, into);
        print_elements(elements, false, into);
    }
}

static size_t bits_of(const tk_type *owner, const tk_field *field) {
    return field->bits ? tk_field_width(owner, field) : field->type->size * CHAR_BIT;
}

/* An initialiser names one member of a union, and the widest says the most. */
static bool is_shown(const tk_type *owner, const tk_field *field) {
    size_t bits = bits_of(owner, field);
    for (size_t index = 0; field->overlaps && index < owner->count; index++) {
        const tk_field *rival = &owner->fields[index];
        bool wider = bits_of(owner, rival) > bits || (bits_of(owner, rival) == bits && rival < field);
        if (wider && tk_fields_collide(owner, rival, field)) return false;
    }
    return bits > 0;
}

static void print_fields(const tk_type *type, const void *object, bool in_union, tk_text *into) {
    for (size_t index = 0; index < type->count; index++) {
        const tk_field *field = &type->fields[index];
        if (!is_shown(type, field)) continue;
        tk_wide scratch = 0;
        const void *value = tk_field_open(type, field, object, &scratch);
        bool shared = in_union || field->overlaps;
        if (!tk_field_is_named(field)) {
            if (field->type->kind == TK_KIND_STRUCT) print_fields(field->type, value, shared, into);
            continue;
        }
        tk_text_format(into, "%s.%s = ", into->data[into->length - 1] == '{' ? "" : ", ", field->name);
        if (field->type->kind == TK_KIND_SLICE && !shared)
            tk_print_slice(tk_slice_elements(type, field, object), into);
        else
            print_initialiser(field->type, value, shared, into);
    }
}

static void print_initialiser(const tk_type *type, const void *value, bool in_union, tk_text *into) {
    if (TK_HAS_HOOK(type, print) && !in_union) {
        print_by_hook(type, value, into);
        return;
    }
    switch (type->kind == TK_KIND_STRING && in_union ? TK_KIND_POINTER : type->kind) {
    case TK_KIND_BOOL:
    case TK_KIND_INTEGER:
    case TK_KIND_ENUM: print_integer(type, tk_integer_load(type, value), into); break;
    case TK_KIND_FLOAT: tk_literal_float(type, tk_float_load(type, value), into); break;
    case TK_KIND_STRING:
    case TK_KIND_TEXT: tk_literal_string(tk_span_load(type, value), into); break;
    case TK_KIND_BYTES: print_bytes_fields(value, in_union, into); break;
    case TK_KIND_ARRAY: print_elements(tk_array_elements(type, value), in_union, into); break;
    case TK_KIND_SLICE:
    case TK_KIND_POINTER: tk_literal_pointer(tk_pointer_load(value), into); break;
    case TK_KIND_OPAQUE: print_opaque(type, value, into); break;
    case TK_KIND_STRUCT:
        tk_text_add(into, "{");
        print_fields(type, value, in_union, into);
        tk_text_add(into, "}");
        break;
    }
}

void tk_print_part(const tk_type *type, const void *value, bool in_union, tk_text *into) {
    bool hooked = TK_HAS_HOOK(type, print) && !in_union;
    bool braced = type->kind == TK_KIND_STRUCT || type->kind == TK_KIND_ARRAY || type->kind == TK_KIND_OPAQUE;
    if (!hooked && !in_union && type->kind == TK_KIND_BYTES) {
        tk_literal_string(tk_span_load(type, value), into);
        return;
    }
    if (!hooked && braced && type->name)
        tk_text_format(into, "(%s)", type->name);
    else if (!hooked && type->kind == TK_KIND_ARRAY)
        print_array_cast(tk_array_elements(type, value), into);
    print_initialiser(type, value, in_union, into);
}

void tk_value_print(const tk_type *type, const void *value, tk_text *into) {
    tk_print_part(type, value, false, into);
}
