/* Finds the fields that hold elements, with their lengths and capacities, and the entries among elements. */
#include "resolve/builder.h"

#include "support/words.h"

const BuilderList *builder_list(const StructBuilder *builder, const ValueField *field) {
    EACH (list, builder->lists)
        if (list->field == field) return list;
    return NULL;
}

static const ValueField *field_called(const Value *record, const char *names) {
    EACH (name, words_split(names)) {
        const ValueField *field = value_field(record, name);
        if (field && !field->overlaps) return field;
    }
    return NULL;
}

static void read_entry(BuilderList *list) {
    if (list->element->hooks) return;
    const ValueField *key = field_called(list->element, "key name k"),
                     *value = field_called(list->element, "value val v");
    if (!key || !value) return;
    list->key = key;
    list->value = value;
}

/* A bare `capacity` can only be that of a sole list. */
static void read_capacity(BuilderList *list, bool is_sole) {
    const char *name = list->name, *singular = singular_of(name);
    const ValueField *field =
        field_called(list->owner, pool_format("%s_cap %s_capacity %s_cap %s_capacity%s", name, name, singular,
                                              singular, is_sole ? " cap capacity" : ""));
    if (field && field != list->length && field->value->kind == VALUE_INTEGER) list->capacity = field;
}

/* A second list cannot have the length of a slice, or of an earlier list. */
static const ValueField *free_length(const StructBuilder *builder, const Value *owner, Declaration *length) {
    const ValueField *field = length ? value_field(owner, length->name) : NULL;
    if (!field || field->overlaps) return NULL;
    EACH (other, owner->fields)
        if (other->length == field) return NULL;
    EACH (list, builder->lists)
        if (list->length == field) return NULL;
    return field;
}

static BuilderList *list_in(Values *values, const StructBuilder *builder, const Value *owner,
                            const ValueField *field) {
    const Value *value = field->value;
    BuilderList list = {.owner = owner, .element = value->element, .name = field->name, .field = field};
    const CType *pointee = ctype_pointee(value->type);
    if (value->hooks) return NULL;
    if (value->kind == VALUE_SLICE) {
        list.storage = STORED_APART;
        list.length = field->length;
        list.is_untyped = !ctype_alike(pointee, value->element->type);
        return list.length ? pool_copy(&list, sizeof list) : NULL;
    }
    /* A description cannot hold itself, so it has the children of a tree as a mere pointer. */
    bool is_children = pointee && ctype_alike(pointee, owner->type);
    if (!is_children && value->kind != VALUE_TEXT && value->kind != VALUE_ARRAY) return NULL;
    if (!field->overlaps)
        list.length = free_length(builder, owner, length_field(values, owner->type, field->name));
    if (is_children ? !list.length : ctype_resolve(value->type)->size == 0) return NULL;
    if (is_children) list.storage = STORED_APART;
    if (!list.element) list.element = is_children ? owner : value_of(values, ctype_builtin("char"));
    return pool_copy(&list, sizeof list);
}

/* C99's `T items[]`, or GNU's older `T items[0]`. */
static BuilderList *flexible_in(Values *values, const StructBuilder *builder) {
    const Value *owner = builder->value;
    Declaration *record = ctype_resolve(owner->type)->declaration;
    Declarations members = declaration_members(record);
    if (record->kind != DECLARATION_STRUCT || !members.count) return NULL;
    Declaration *last = members.items[members.count - 1];
    const CType *type = ctype_resolve(declaration_type(last));
    if (type->kind != CTYPE_ARRAY || type->length > 0 || ctype_resolve(type->target)->size <= 0) return NULL;
    const char *spelling = pool_format("__typeof__(((%s *)0)->%s[0])", owner->spelling, last->name);
    return NEW(BuilderList, .storage = STORED_FLEXIBLY, .owner = owner, .name = last->name,
               .element = value_spelled(values, type->target, spelling),
               .length = free_length(builder, owner, length_field(values, owner->type, last->name)));
}

static void add_list(StructBuilder *builder, BuilderList *list) {
    if (!list) return;
    list->index = builder->lists.count;
    read_entry(list);
    PUSH(builder->lists, list);
}

static void search(Values *values, StructBuilder *builder, GHashTable *seen, const Value *value) {
    if (!value || !g_hash_table_add(seen, (gpointer)value)) return;
    size_t first = builder->lists.count, growing = 0;
    if (value == builder->value) add_list(builder, flexible_in(values, builder));
    EACH (field, value->fields) add_list(builder, list_in(values, builder, value, field));
    size_t end = builder->lists.count;
    for (size_t i = first; i < end; i++) growing += builder->lists.items[i]->storage != STORED_INLINE;
    for (size_t i = first; i < end; i++) {
        BuilderList *list = builder->lists.items[i];
        if (list->storage != STORED_INLINE) read_capacity(list, growing == 1);
        search(values, builder, seen, list->element);
    }
    search(values, builder, seen, value->element);
    EACH (field, value->fields) search(values, builder, seen, field->value);
}

void builder_find_lists(Values *values, StructBuilder *builder) {
    search(values, builder, pool_addresses(), builder->value);
}
