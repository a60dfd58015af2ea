/* Fields, bit-fields and slices.
 *
 * A bit-field is known only by its mask. In either byte order, its bits grow in significance as those of an
 * integer that spans the whole struct would. */
#include "value/field.h"

#include "value/value.h"

static tk_wide gather_bits(const tk_type *owner, const unsigned char *mask, const unsigned char *object) {
    tk_wide number = 0;
    unsigned width = 0;
    for (size_t index = 0; index < owner->size; index++) {
        size_t at = tk_byte_position(index, owner->size);
        for (unsigned bit = 0; mask[at] >> bit; bit++)
            if (mask[at] >> bit & 1) number |= (tk_wide)(object[at] >> bit & 1) << width++;
    }
    return number;
}

static void scatter_bits(const tk_type *owner, const unsigned char *mask, tk_wide number,
                         unsigned char *object) {
    for (size_t index = 0; index < owner->size; index++) {
        size_t at = tk_byte_position(index, owner->size);
        for (unsigned bit = 0; mask[at] >> bit; bit++) {
            if (!(mask[at] >> bit & 1)) continue;
            object[at] = (unsigned char)((object[at] & ~(1U << bit)) | (unsigned)(number & 1) << bit);
            number >>= 1;
        }
    }
}

unsigned tk_field_width(const tk_type *owner, const tk_field *field) {
    const unsigned char *mask = field->bits;
    unsigned width = 0;
    for (size_t at = 0; mask && at < owner->size; at++) width += (unsigned)__builtin_popcount(mask[at]);
    return width;
}

void *tk_field_open(const tk_type *owner, const tk_field *field, const void *object, tk_wide *scratch) {
    if (!field->bits) return (char *)object + field->offset;
    tk_wide bits = gather_bits(owner, field->bits, object);
    tk_wide number = tk_wide_truncate(bits, tk_field_width(owner, field), field->type->is_signed);
    tk_integer_store(field->type, number, scratch);
    return scratch;
}

void tk_field_close(const tk_type *owner, const tk_field *field, void *object, const tk_wide *scratch) {
    if (field->bits) scatter_bits(owner, field->bits, tk_integer_load(field->type, scratch), object);
}

static unsigned bits_in_byte(const tk_field *field, size_t at) {
    if (field->bits) return ((const unsigned char *)field->bits)[at];
    return at >= field->offset && at - field->offset < field->type->size ? UCHAR_MAX : 0;
}

bool tk_fields_collide(const tk_type *owner, const tk_field *first, const tk_field *second) {
    if (!first->overlaps || !second->overlaps) return false;
    for (size_t at = 0; at < owner->size; at++)
        if (bits_in_byte(first, at) & bits_in_byte(second, at)) return true;
    return false;
}

tk_elements tk_slice_elements(const tk_type *owner, const tk_field *slice, const void *object) {
    tk_wide scratch = 0;
    tk_elements elements = {slice->type->element, tk_pointer_load((const char *)object + slice->offset), 0};
    const void *length = tk_field_open(owner, slice->length, object, &scratch);
    if (!tk_value_to_size(slice->length->type, length, &elements.count)) elements.count = 0;
    return elements;
}

bool tk_type_is_flat(const tk_type *type) {
    if (type->hooks) return false;
    switch (type->kind) {
    case TK_KIND_STRING:
    case TK_KIND_BYTES:
    case TK_KIND_SLICE:
    case TK_KIND_POINTER: return false;
    case TK_KIND_ARRAY: return tk_type_is_flat(type->element);
    case TK_KIND_STRUCT:
        for (size_t index = 0; index < type->count; index++)
            if (!tk_type_is_flat(type->fields[index].type)) return false;
        return true;
    default: return true;
    }
}
