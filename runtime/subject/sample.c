/* Values for a method's inputs. */
#include "subject/sample.h"

#include "subject/fixture.h"
#include "value/field.h"
#include "value/value.h"

#include <string.h>

enum { SAMPLE_NUMBERS = 1000 };

static tk_generator generator_for(tk_instance *instance, const tk_role *role) {
    return (tk_generator){role->type, role->domain, instance->random, &instance->arena};
}

bool tk_is_sampled(const tk_instance *instance, const tk_method *method, const tk_role *role) {
    return role->sample || tk_fixture_sample(instance->source.interface, method, role);
}

void tk_sample_numbered(tk_test *t, const tk_fixture_entry *entry, const tk_role *role, uint64_t number,
                        void *into, tk_arena *arena) {
    /* The function may hand out the same buffer next time. */
    void *lent = tk_value_new(role->type, arena);
    if (entry && entry->size != role->type->size)
        tk_fail_at(t, entry->origin, "this sample is a '%s', but $%s is a '%s'", entry->type, role->name,
                   role->type->name);
    else if (entry)
        entry->run(t, lent, &(tk_hook){.value = (long long)number});
    else
        role->sample(number, lent);
    tk_value_copy(role->type, role->domain, lent, into, arena);
}

void *tk_sample_plain(tk_instance *instance, const tk_method *method, const tk_role *role) {
    tk_generator generator = generator_for(instance, role);
    void *value = tk_value_new(role->type, generator.arena);
    if (!tk_is_sampled(instance, method, role)) {
        tk_value_plain(&generator, value);
        return value;
    }
    tk_sample_numbered(instance->t, tk_fixture_sample(instance->source.interface, method, role), role,
                       tk_random_between(generator.random, 0, SAMPLE_NUMBERS - 1), value, generator.arena);
    return value;
}

void *tk_sample_edge(tk_instance *instance, const tk_method *method, const tk_role *role, size_t index) {
    tk_generator generator = generator_for(instance, role);
    void *value = tk_value_new(role->type, generator.arena);
    return !tk_is_sampled(instance, method, role) && tk_value_edge(&generator, index, value) ? value : NULL;
}

void *tk_sample_relative(tk_instance *instance, const tk_method *method, const tk_role *role,
                         const void *value, size_t index) {
    tk_generator generator = generator_for(instance, role);
    void *relative = tk_value_new(role->type, generator.arena);
    return !tk_is_sampled(instance, method, role) && tk_value_relative(&generator, value, index, relative)
               ? relative
               : NULL;
}

static void scribble_text(char *text, size_t length) {
    for (size_t i = 0; i < length; i++) text[i] = text[i] == '#' ? '%' : '#';
}

static void scribble_elements(tk_elements elements) {
    for (size_t i = 0; elements.start && i < elements.count; i++)
        tk_scribble(elements.type, tk_element(elements, i));
}

static void scribble_fields(const tk_type *type, char *object) {
    for (const tk_field *field = type->fields; field < type->fields + type->count; field++) {
        bool is_length = false;
        for (size_t i = 0; i < type->count; i++) is_length |= type->fields[i].length == field;
        if (field->type->kind == TK_KIND_SLICE)
            scribble_elements(tk_slice_elements(type, field, object));
        else if (!field->bits && !field->overlaps && !is_length)
            tk_scribble(field->type, object + field->offset);
    }
}

void tk_scribble(const tk_type *type, void *value) {
    if (type->hooks) return;
    char *string = type->kind == TK_KIND_STRING ? tk_pointer_load(value) : NULL;
    if (string) scribble_text(string, strlen(string));
    if (type->kind == TK_KIND_TEXT) scribble_text(value, strnlen(value, type->size));
    if (type->kind == TK_KIND_BYTES) scribble_text(((tk_bytes *)value)->ptr, ((tk_bytes *)value)->len);
    if (type->kind == TK_KIND_INTEGER || type->kind == TK_KIND_BOOL)
        tk_integer_store(type, tk_integer_load(type, value) ^ 1, value);
    if (type->kind == TK_KIND_FLOAT) tk_float_store(type, tk_float_load(type, value) + 1, value);
    if (type->kind == TK_KIND_ARRAY) scribble_elements(tk_array_elements(type, value));
    if (type->kind == TK_KIND_STRUCT) scribble_fields(type, value);
}
