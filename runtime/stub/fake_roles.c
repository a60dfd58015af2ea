/* Moves a model's values out of a call's arguments, and into its outputs. */
#include "stub/fake_roles.h"

#include "value/scalar.h"
#include "value/value.h"

#include <stdlib.h>
#include <string.h>

static const tk_parameter *parameter_at(tk_fake_call fake, unsigned index) {
    return &fake.info->parameters[index - 1];
}

static char *argument_at(tk_fake_call fake, unsigned index) {
    return fake.call + parameter_at(fake, index)->offset;
}

static size_t size_in(const tk_type *type, const void *place) {
    size_t size = 0;
    return tk_value_to_size(type, place, &size) ? size : 0;
}

static bool is_result(tk_fake_call fake, unsigned index) { return index > fake.info->parameter_count; }

/* Where an output goes; NULL if the caller does not want it. */
static char *destination(tk_fake_call fake, unsigned index) {
    if (!index) return NULL;
    return is_result(fake, index) ? argument_at(fake, index) : tk_pointer_load(argument_at(fake, index));
}

static const void *copy_text(const tk_type *type, tk_bytes bytes, tk_arena *arena) {
    char *copy = tk_arena_alloc(arena, bytes.len + 1, 0);
    if (bytes.ptr) memcpy(copy, bytes.ptr, bytes.len);
    void *value = tk_value_new(type, arena);
    return type->kind == TK_KIND_BYTES ? memcpy(value, &(tk_bytes){copy, bytes.len, 0}, type->size)
                                       : memcpy(value, &copy, sizeof copy);
}

static tk_bytes read_bytes(tk_fake_call fake, const tk_fake_role *role, const char *whole) {
    if (role->pointer_field)
        return (tk_bytes){tk_pointer_load(whole + role->pointer_field->offset),
                          size_in(role->length_field->type, whole + role->length_field->offset), 0};
    char *start = tk_pointer_load(whole ? whole : argument_at(fake, role->pointer));
    size_t length = role->length
                        ? size_in(parameter_at(fake, role->length)->type, argument_at(fake, role->length))
                    : start ? strlen(start)
                            : 0;
    return (tk_bytes){start, length, 0};
}

const void *tk_fake_read(tk_fake_call fake, const tk_fake_role *role) {
    if (!role->type) return NULL;
    char *whole = role->whole ? argument_at(fake, role->whole) : NULL;
    if (whole && role->indirect && !(whole = tk_pointer_load(whole)))
        return tk_value_new(role->type, fake.arena);
    if (role->type->kind == TK_KIND_STRING || role->type->kind == TK_KIND_BYTES) {
        tk_bytes bytes = read_bytes(fake, role, whole);
        const void *copy = copy_text(role->type, bytes, fake.arena);
        if (role->taken) free(bytes.ptr);
        return copy;
    }
    void *copy = tk_value_new(role->type, fake.arena);
    tk_value_copy(role->type, NULL, whole, copy, fake.arena);
    if (role->taken) free(whole);
    return copy;
}

void tk_fake_write_number(tk_fake_call fake, unsigned index, long long number) {
    char *place = destination(fake, index);
    if (!place) return;
    const tk_parameter *parameter = parameter_at(fake, index);
    const tk_type *type = is_result(fake, index) ? parameter->type : parameter->pointee;
    if (type && (type->kind == TK_KIND_INTEGER || type->kind == TK_KIND_ENUM || type->kind == TK_KIND_BOOL))
        tk_integer_store(type, (tk_wide)number, place);
}

/* The caller frees an owned output, so that one is the user's memory and not the runtime's. */
static const void *lend(const tk_fake_role *role, const void *start, size_t size) {
    if (!role->owned) return start;
    TK_USER_SCOPE;
    void *copy = malloc(size);
    return copy ? memcpy(copy, start, size) : NULL;
}

static void write_pointer(char *place, const void *pointer) {
    if (place) memcpy(place, &pointer, sizeof pointer);
}

static bool fill_buffer(tk_fake_call fake, const tk_fake_role *role, tk_bytes bytes) {
    size_t room = size_in(parameter_at(fake, role->capacity)->type, argument_at(fake, role->capacity));
    bool terminated = role->type->kind == TK_KIND_STRING && (!role->length || bytes.len < room);
    char *buffer = tk_pointer_load(argument_at(fake, role->pointer));
    tk_fake_write_number(fake, role->length, (long long)bytes.len);
    if (bytes.len + terminated > room) return false;
    if (buffer) memcpy(buffer, bytes.ptr, bytes.len + terminated);
    return true;
}

static bool write_bytes(tk_fake_call fake, const tk_fake_role *role, tk_bytes bytes) {
    if (role->passing == TK_PASS_BUFFER) return fill_buffer(fake, role, bytes);
    char *whole = destination(fake, role->whole),
         *place = role->pointer ? destination(fake, role->pointer) : whole;
    if (whole && role->pointer_field) {
        place = whole + role->pointer_field->offset;
        tk_integer_store(role->length_field->type, bytes.len, whole + role->length_field->offset);
    }
    if (place) write_pointer(place, lend(role, bytes.ptr, bytes.len + 1));
    tk_fake_write_number(fake, role->length, (long long)bytes.len);
    return true;
}

bool tk_fake_write(tk_fake_call fake, const tk_fake_role *role, const void *value) {
    if (!role->type || !value) return true;
    if (role->type->kind == TK_KIND_BYTES) return write_bytes(fake, role, *(const tk_bytes *)value);
    if (role->type->kind == TK_KIND_STRING)
        return write_bytes(fake, role, (tk_bytes){tk_pointer_load(value), strlen(tk_pointer_load(value)), 0});
    char *place = destination(fake, role->whole);
    if (place && role->passing == TK_PASS_POINTER)
        write_pointer(place, lend(role, value, role->type->size));
    else if (place)
        memcpy(place, value, role->type->size);
    return true;
}
