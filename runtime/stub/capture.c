/* Copies what a call's pointers lead to, as it is at the time of the call. */
#include "stub/parts.h"

#include "value/field.h"
#include "value/value.h"

#include <string.h>

enum {
    MOST_READ_ONLY_BYTES = 64 * 1024 * 1024,
    MOST_WRITABLE_BYTES = 64 * 1024, /* larger ones are room for output, far more often than data */
};

bool tk_capture_is_needed(const tk_stub_method *info) {
    for (size_t i = 0; i < (size_t)info->parameter_count + info->has_result; i++) {
        const tk_type *type = info->parameters[i].type;
        bool is_parameter = i < info->parameter_count;
        if (info->parameters[i].pointee || (type->kind != TK_KIND_POINTER && !tk_type_is_flat(type) &&
                                            (is_parameter || type->kind == TK_KIND_STRUCT)))
            return true;
    }
    return info->format;
}

bool tk_call_extent(const tk_stub_method *info, const tk_parameter *parameter, const void *call,
                    size_t *count) {
    const unsigned char lengths[] = {parameter->length, parameter->second_length};
    *count = parameter->count ? parameter->count : 1;
    for (size_t i = 0; i < TK_COUNT(lengths) && lengths[i]; i++) {
        const tk_parameter *length = &info->parameters[lengths[i] - 1];
        size_t factor = 0;
        if (!tk_value_to_size(length->type, (const char *)call + length->offset, &factor) ||
            __builtin_mul_overflow(*count, factor, count))
            return false;
    }
    return parameter->length || parameter->count;
}

/* Zeros follow the copy, so that text ends as a string does, and a list of pointers as argv does. */
static void *copy_bytes(const void *start, size_t size, size_t alignment, tk_arena *arena) {
    void *copy = tk_own_alloc(size + sizeof(void *), alignment);
    if (!tk_peek(copy, start, size)) {
        tk_own_free(copy);
        return NULL;
    }
    tk_arena_defer(arena, NULL, copy);
    return copy;
}

static char *copy_string(const char *string, size_t least, size_t limit, tk_arena *arena) {
    size_t length = 0;
    bool terminated = string && tk_peek_string_length(string, limit, &length);
    char *copy = string && least > length && least <= limit ? copy_bytes(string, least, 0, arena) : NULL;
    if (copy) return copy;
    return terminated                          ? copy_bytes(string, length, 0, arena)
           : string && least && least <= limit ? copy_bytes(string, least, 0, arena)
                                               : NULL;
}

void *tk_capture_elements(const tk_type *type, const void *start, size_t count, tk_arena *arena) {
    if (!start || (type->size && count > MOST_READ_ONLY_BYTES / type->size)) return NULL;
    char *copy = copy_bytes(start, count * type->size, type->alignment, arena);
    for (size_t i = 0; copy && !tk_type_is_flat(type) && i < count; i++)
        tk_capture_value(type, copy + i * type->size, arena);
    return copy;
}

static void capture_field(const tk_type *owner, const tk_field *field, char *object, tk_arena *arena) {
    if (field->overlaps || field->bits) return;
    if (field->type->kind != TK_KIND_SLICE) {
        tk_capture_value(field->type, object + field->offset, arena);
        return;
    }
    tk_elements elements = tk_slice_elements(owner, field, object);
    tk_pointer_store(tk_capture_elements(elements.type, elements.start, elements.count, arena),
                     object + field->offset);
}

/* Inside a value, a pointer that cannot be followed becomes NULL, so that comparing and printing are safe. */
void tk_capture_value(const tk_type *type, void *value, tk_arena *arena) {
    if (type->kind == TK_KIND_STRING) {
        tk_pointer_store(copy_string(tk_pointer_load(value), 0, MOST_READ_ONLY_BYTES, arena), value);
    }
    for (size_t i = 0; type->kind == TK_KIND_STRUCT && i < type->count; i++)
        capture_field(type, &type->fields[i], value, arena);
    for (size_t i = 0; type->kind == TK_KIND_ARRAY && !tk_type_is_flat(type) && i < type->count; i++)
        tk_capture_value(type->element, (char *)value + i * type->element->size, arena);
}

static size_t count_until_null(const void *list, size_t most) {
    size_t count = 0;
    for (const void *item; count < most; count++)
        if (!tk_peek(&item, (const void *)((uintptr_t)list + count * sizeof item), sizeof item) || !item)
            break;
    return count;
}

static const void *copy_argument(const tk_stub_method *info, const tk_parameter *parameter,
                                 const char *record, tk_arena *arena) {
    const void *pointer = *(void *const *)(record + parameter->offset);
    size_t count = 0, limit = parameter->writable ? MOST_WRITABLE_BYTES : MOST_READ_ONLY_BYTES;
    bool sized = tk_call_extent(info, parameter, record, &count);
    if (parameter->type->kind == TK_KIND_STRING) return copy_string(pointer, sized ? count : 0, limit, arena);
    const tk_type *pointee = parameter->pointee;
    if (parameter->ends_with_null)
        return tk_capture_elements(pointee, pointer, count_until_null(pointer, limit / sizeof pointer),
                                   arena);
    bool is_bytes = tk_type_is_byte(pointee) && parameter->length;
    /* The number beside a pointer to a struct may count something else, so the first is copied in any case.
     */
    if (!is_bytes && (!sized || !count)) count = 1;
    if ((is_bytes && !sized) || (count > 1 && pointee->size && count > limit / pointee->size)) return NULL;
    return tk_capture_elements(pointee, pointer, count, arena);
}

void tk_capture_call(const tk_stub_method *info, void *record, tk_arena *arena) {
    for (const tk_parameter *parameter = info->parameters;
         parameter < info->parameters + info->parameter_count; parameter++) {
        char *place = (char *)record + parameter->offset;
        if (!parameter->pointee && parameter->type->kind != TK_KIND_STRING) {
            tk_capture_value(parameter->type, place, arena);
            continue;
        }
        const void *copy = copy_argument(info, parameter, record, arena);
        if (copy) tk_pointer_store(copy, place);
    }
}
