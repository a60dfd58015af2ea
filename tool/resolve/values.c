/* Describes a C type as a value, and decides whether valid values of it can be made up. */
#include "resolve/values.h"

#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

const Value value_string = {VALUE_STRING, .spelling = "char *", .holds_pointer = true};
const Value value_bytes = {VALUE_BYTES, .spelling = "tk_bytes", .holds_pointer = true};

static const Value *describe(Values *values, const CType *type, const char *unnamed_spelling);

/* Adds the fields that are in a union: `record` itself, or an anonymous member at any depth. */
static void find_overlapping(Declaration *record, bool in_union, GHashTable *into) {
    in_union |= record->kind == DECLARATION_UNION;
    EACH (member, declaration_members(record)) {
        if (in_union) g_hash_table_add(into, member);
        const CType *type = *member->name ? NULL : ctype_resolve(declaration_type(member));
        if (type && type->kind == CTYPE_RECORD) find_overlapping(type->declaration, in_union, into);
    }
}

static void absorb(Value *whole, const Value *part, const char *field) {
    whole->holds_pointer |= part->holds_pointer;
    whole->holds_mutable_pointer |= part->holds_mutable_pointer;
    if (whole->unmakeable || !part->unmakeable) return;
    whole->unmakeable = field ? pool_format("its field '%s' %s", field, part->unmakeable) : part->unmakeable;
}

static const Value *describe_slice(Values *values, const CType *type, Declaration *length,
                                   const char *object) {
    const CType *pointee = ctype_pointee(type);
    Value *slice =
        NEW(Value, .kind = VALUE_SLICE, .type = type, .spelling = pool_format("__typeof__(%s)", object),
            .holds_pointer = true, .holds_mutable_pointer = !ctype_is_const(pointee));
    bool is_measured = !ctype_is_byte(pointee) && length_counts_bytes(length);
    if (is_measured) slice->unmakeable = "points to an object of varying size";
    if (is_measured || ctype_is(pointee, CTYPE_VOID)) pointee = ctype_builtin("unsigned char");
    slice->element = describe(values, pointee, pool_format("__typeof__(*%s)", object));
    if (!slice->element) return NULL;
    absorb(slice, slice->element, NULL);
    return slice;
}

static ValueField *describe_field(Values *values, Value *record, Declaration *field, Declaration *length,
                                  bool overlaps) {
    const CType *type = declaration_type(field);
    const char *object = pool_format("((%s *)0)->%s", record->spelling, field->name);
    ValueField *made =
        NEW(ValueField, .name = field->name, .bit_width = declaration_bit_width(field), .overlaps = overlaps);
    if (length && ctype_pointee(type) && !made->overlaps)
        made->value = describe_slice(values, type, length, object);
    /* __typeof__ refuses a bit-field, and an enum without a name has no other spelling. */
    if (made->bit_width >= 0 && !ctype_is_nameable(type)) type = ctype_builtin("unsigned int");
    if (!made->value) made->value = describe(values, type, pool_format("__typeof__(%s)", object));
    if (!made->value) return NULL;
    absorb(record, made->value, field->name);
    const char *problem =
        made->overlaps ? "is in a union, and nothing says which member is in use"
        : length && made->value->kind != VALUE_SLICE ? pool_format("is tied to '%s'", length->name)
        : record->holds_pointer && words_contain("cap capacity", field->name) ? "is a capacity"
                                                                              : NULL;
    if (problem && !record->unmakeable)
        record->unmakeable = pool_format("its field '%s' %s", field->name, problem);
    return made;
}

const ValueField *value_field(const Value *record, const char *name) {
    return record->field_by_name ? g_hash_table_lookup(record->field_by_name, name) : NULL;
}

static void describe_record(Values *values, Value *value) {
    Declaration *record = ctype_resolve(value->type)->declaration;
    Declarations fields = declaration_fields(record);
    g_autoptr(GHashTable) overlapping = g_hash_table_new(NULL, NULL);
    find_overlapping(record, false, overlapping);
    value->field_by_name = pool_names();
    ValueField **made = pool_alloc(fields.count * sizeof(ValueField *));
    Declaration *const *lengths = record_lengths(values, value->type);
    for (size_t i = 0; i < fields.count; i++) {
        if (ctype_is_complete(declaration_type(fields.items[i])))
            made[i] = describe_field(values, value, fields.items[i], lengths[i],
                                     g_hash_table_contains(overlapping, fields.items[i]));
        else if (!value->unmakeable)
            value->unmakeable = pool_format("its field '%s' is a flexible array", fields.items[i]->name);
        if (!made[i]) continue;
        PUSH(value->fields, made[i]);
        g_hash_table_insert(value->field_by_name, (gpointer)made[i]->name, made[i]);
    }
    for (size_t i = 0; i < fields.count; i++)
        if (made[i] && made[i]->value->kind == VALUE_SLICE && lengths[i])
            made[i]->length = value_field(value, lengths[i]->name);
}

static void describe_array(Values *values, Value *value) {
    const CType *element = ctype_resolve(value->type)->target;
    value->kind = ctype_is_char(element) ? VALUE_TEXT : VALUE_ARRAY;
    if (value->kind == VALUE_TEXT) return;
    value->element = describe(values, element, pool_format("__typeof__((*(%s *)0)[0])", value->spelling));
    if (value->element)
        absorb(value, value->element, NULL);
    else
        value->kind = VALUE_OPAQUE;
}

static void describe_pointer(Value *value) {
    const CType *pointee = ctype_pointee(value->type);
    value->kind = ctype_is_char(pointee) ? VALUE_STRING : VALUE_POINTER;
    value->holds_pointer = value->kind == VALUE_STRING || value->hooks;
    value->holds_mutable_pointer = value->holds_pointer && !ctype_is_const(pointee);
    if (value->kind == VALUE_POINTER) value->unmakeable = "is a pointer to something that nothing describes";
}

static void describe_contents(Values *values, Value *value) {
    /* What is in a va_list has no name that both compilers know. */
    switch (ctype_is_va_list(value->type) ? CTYPE_OTHER : ctype_resolve(value->type)->kind) {
    case CTYPE_BOOL: value->kind = VALUE_BOOL; break;
    case CTYPE_INTEGER: value->kind = VALUE_INTEGER; break;
    case CTYPE_FLOAT: value->kind = VALUE_FLOAT; break;
    case CTYPE_ENUM: value->kind = VALUE_ENUM; break;
    case CTYPE_POINTER: describe_pointer(value); break;
    case CTYPE_ARRAY: describe_array(values, value); break;
    case CTYPE_RECORD:
        value->kind = VALUE_STRUCT;
        describe_record(values, value);
        break;
    default: value->unmakeable = "is of a kind that nothing describes";
    }
    if (value->hooks && value->hooks->generate.name) value->unmakeable = NULL;
    if (ctype_resolve(value->type)->size > MAX_VALUE_BYTES)
        value->unmakeable = pool_format("is larger than the limit of %d KiB", MAX_VALUE_BYTES / 1024);
}

/* NULL for a type that is being described already, as the children of a tree are. */
static const Value *describe(Values *values, const CType *type, const char *unnamed_spelling) {
    type = ctype_unqualified(type);
    const char *spelling = !ctype_is_nameable(type) ? unnamed_spelling
                           : type->name             ? ctype_spelling(type)
                                                    : pool_format("__typeof__(%s)", ctype_spelling(type));
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(values->known, spelling, NULL, &known)) return known;
    Value *value = NEW(Value, .kind = VALUE_OPAQUE, .type = type, .spelling = spelling,
                       .hooks = values_hooks(values, type));
    if (values->depth == MAX_TYPE_DEPTH) {
        Declaration *declaration = ctype_resolve(type)->declaration;
        error_at(declaration ? declaration->at : NOWHERE, "this type nests deeper than the limit of %d",
                 MAX_TYPE_DEPTH);
        return value;
    }
    g_hash_table_insert(values->known, (gpointer)spelling, NULL);
    values->depth++;
    describe_contents(values, value);
    values->depth--;
    g_hash_table_insert(values->known, (gpointer)spelling, value);
    return value;
}

const Value *value_of(Values *values, const CType *type) { return describe(values, type, "void"); }

const Value *value_spelled(Values *values, const CType *type, const char *spelling) {
    return describe(values, type, spelling);
}
