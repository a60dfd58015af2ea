/* Reaching the parts of a value: fields, bit-fields, and the elements of arrays and slices. */
#ifndef TK_VALUE_FIELD_H
#define TK_VALUE_FIELD_H

#include "value/scalar.h"

/* The field's value: in `object`, or for a bit-field unpacked into `scratch`. */
void *tk_field_open(const tk_type *owner, const tk_field *field, const void *object, tk_wide *scratch);

/* Packs a bit-field back after a change to what tk_field_open gave. Other fields were changed in place. */
void tk_field_close(const tk_type *owner, const tk_field *field, void *object, const tk_wide *scratch);

/* The bits of a bit-field; zero for any other field. */
unsigned tk_field_width(const tk_type *owner, const tk_field *field);

/* Whether two members of a union have bits in common. */
bool tk_fields_collide(const tk_type *owner, const tk_field *first, const tk_field *second);

/* An anonymous struct or union has no name: its fields count as its owner's. */
static inline bool tk_field_is_named(const tk_field *field) { return field->name && *field->name; }

typedef struct tk_elements {
    const tk_type *type;
    void *start; /* NULL for a NULL slice */
    size_t count;
} tk_elements;

static inline tk_elements tk_array_elements(const tk_type *array, const void *value) {
    return (tk_elements){array->element, (void *)value, array->count};
}

/* A negative length counts as zero. */
tk_elements tk_slice_elements(const tk_type *owner, const tk_field *slice, const void *object);

static inline void *tk_element(tk_elements elements, size_t index) {
    return (char *)elements.start + index * elements.type->size;
}

/* The type of an array of `count` elements, which is what a slice points to. */
static inline tk_type tk_array_of(const tk_type *element, size_t count) {
    return (tk_type){
        .kind = TK_KIND_ARRAY, .size = count * element->size, .count = count, .element = element};
}

/* Whether the elements are plain bytes, which read better as text. */
static inline bool tk_type_is_byte(const tk_type *type) {
    return type->kind == TK_KIND_INTEGER && type->size == 1 && !type->hooks;
}

/* Whether a value holds no pointer and has no hook, at any depth. */
bool tk_type_is_flat(const tk_type *type);

#endif
