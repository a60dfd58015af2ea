/* Describes a C type as a value, and decides whether valid values of it can be made up. */
#include "resolve/values.h"

#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

const Value value_string = {VALUE_STRING, .spelling = "char *", .holds_pointer = true};
const Value value_bytes = {VALUE_BYTES, .spelling = "tk_bytes", .holds_pointer = true};

bool is_length_name(const char *name) {
    static const char *const endings[] = {"len",   "length", "size", "sz",       "bytes",
                                          "count", "cnt",    "cap",  "capacity", "_n"};
    g_autofree char *lower = g_ascii_strdown(name + strspn(name, "_"), -1);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(lower, endings[i])) return true;
    return words_contain("n nb num nmemb nitems room max", lower) || g_str_has_prefix(lower, "n_") ||
           g_str_has_prefix(lower, "num_") || g_str_has_prefix(lower, "len_");
}

const char *singular_of(const char *name) {
    size_t length = strlen(name);
    if (g_str_has_suffix(name, "children")) return pool_span(name, length - strlen("ren"));
    if (g_str_has_suffix(name, "ies")) return pool_format("%sy", pool_span(name, length - strlen("ies")));
    return pool_span(name, length - g_str_has_suffix(name, "s"));
}

static const Value *describe(Values *values, const CType *type, const char *unnamed_spelling);

/* `nprops` and `numProps` for `props`. */
static bool is_number_of(const char *length, const char *items) {
    return !g_ascii_strcasecmp(length, pool_format("n%s", items)) ||
           !g_ascii_strcasecmp(length, pool_format("num%s", items));
}

/* Whether the field `length` counts the elements of `items`. `name` beside `size` may be a file's size, so
 * text needs more evidence than other pointers do. */
static bool counts(Declaration *length, Declaration *items, bool is_text) {
    if (!ctype_is(declaration_type(length), CTYPE_INTEGER)) return false;
    if (is_number_of(length->name, items->name)) return true;
    if (!is_length_name(length->name)) return false;
    const char *singular = singular_of(items->name);
    const char *stem = pool_span(items->name, strlen(items->name) - g_str_has_suffix(items->name, "s"));
    if ((*stem && (strstr(length->name, stem) || strstr(length->name, singular))) ||
        words_contain("len length", length->name))
        return true;
    bool plain = words_contain("n size count num", length->name);
    return plain && (!is_text || words_contain("data buf buffer ptr bytes str", items->name));
}

/* The next field that is not a capacity; NULL if there is none. */
static Declaration *field_after(Declarations fields, size_t index) {
    for (size_t at = index + 1; at < fields.count; at++)
        if (!words_contain("cap capacity", fields.items[at]->name)) return fields.items[at];
    return NULL;
}

/* As `ai_addrlen` does, whatever `ai_addr` is declared to point to. */
static bool counts_bytes(Declaration *length) {
    return ctype_has_typedef(declaration_type(length), "socklen_t") ||
           g_str_has_suffix(length->name, "bytes");
}

static Declaration *length_of(const Values *values, const CType *record, Declarations fields, size_t index) {
    Declaration *field = fields.items[index];
    const Carrier *carrier = values_carrier(values, record);
    if (carrier) return carrier->pointer == field ? carrier->length : NULL;
    const CType *type = ctype_resolve(declaration_type(field));
    if (type->kind != CTYPE_POINTER && type->kind != CTYPE_ARRAY) return NULL;
    if (type->kind == CTYPE_POINTER && !ctype_is_byte(type->target) && !ctype_is_complete(type->target))
        return NULL;
    bool is_text = ctype_is_char(type->target);
    bool is_link = ctype_alike(type->target, record) && same(singular_of(field->name), field->name);
    if (is_link) return NULL; /* `next` beside `count` */
    Declaration *after = field_after(fields, index);
    if (after && counts(after, field, is_text)) return after;
    bool is_flexible = type->kind == CTYPE_ARRAY && type->length <= 0;
    for (size_t at = index; is_flexible && at--;)
        if (counts(fields.items[at], field, false)) return fields.items[at];
    bool claimed = index >= 2 && ctype_pointee(declaration_type(fields.items[index - 2])) &&
                   !same(fields.items[index - 1]->name, pool_format("n_%s", field->name));
    return index && !claimed && counts(fields.items[index - 1], field, is_text) ? fields.items[index - 1]
                                                                                : NULL;
}

Declaration *length_field(const Values *values, const CType *record, const char *name) {
    Declarations fields = declaration_fields(ctype_resolve(record)->declaration);
    for (size_t i = 0; i < fields.count; i++) {
        if (!same(fields.items[i]->name, name)) continue;
        Declaration *length = length_of(values, record, fields, i);
        const CType *element = ctype_resolve(declaration_type(fields.items[i]))->target;
        return length && (ctype_is_byte(element) || !counts_bytes(length)) ? length : NULL;
    }
    return NULL;
}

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
    bool is_measured = !ctype_is_byte(pointee) && counts_bytes(length);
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
    Declaration **lengths = pool_alloc(fields.count * sizeof(Declaration *));
    for (size_t i = 0; i < fields.count; i++) {
        lengths[i] = length_of(values, value->type, fields, i);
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
