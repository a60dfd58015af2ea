/* Decides which setters each member of a builder gets, and names them. */
#include "resolve/builder.h"

#include "support/words.h"

const char *builder_free_name(Unit *unit, GHashTable *taken, const char *name) {
    while (unit_find(unit, name) || unit_find_tag(unit, name) || unit_find_macro(unit, name) ||
           !g_hash_table_add(taken, (gpointer)name))
        name = pool_format("%s_", name);
    return name;
}

const Setter *member_setter(const BuilderMember *member, SetterVerb verb) {
    EACH (setter, member->setters)
        if (setter->verb == verb) return setter;
    return NULL;
}

static void add(BuilderMember *member, SetterVerb verb) { PUSH(member->setters, NEW(Setter, .verb = verb)); }

/* One parameter must stand for it, and for a pointer with a length only a string can. */
static bool is_one_argument(const StructBuilder *builder, const ValueField *part) {
    const BuilderList *list = builder_list(builder, part);
    if (!list) return part->value->kind != VALUE_SLICE;
    return list->storage == STORED_INLINE ? part->value->kind == VALUE_TEXT || !list->length
                                          : list_holds_bytes(list);
}

static void add_for_list(const StructBuilder *builder, BuilderMember *member) {
    const BuilderList *list = member->list;
    bool is_inline = list->storage == STORED_INLINE;
    bool is_text = member->field && member->field->value->kind == VALUE_TEXT;
    if (is_text) add(member, SETS_VALUE);
    add(member, SETS_ITEMS);
    if (is_text) return;
    if (list_holds_bytes(list)) add(member, SETS_STRING);
    if (is_inline) add(member, SETS_AT);
    /* What lies in a union may be another member's, so a pointer there is not followed. */
    if (member->in_union && (!is_inline || !member->list->length || list->key)) return;
    if (!list->is_untyped && (!is_inline || list->length)) add(member, APPENDS);
    if (!list->key) return;
    if (is_one_argument(builder, list->key) && is_one_argument(builder, list->value)) add(member, SETS_ENTRY);
    add(member, SETS_ENTRIES);
}

static void add_for_value(BuilderMember *member) {
    const Value *value = member->field->value;
    /* No caller could make a value of a struct without a name. */
    if (value->kind == VALUE_STRUCT && !ctype_is_nameable(value->type) && !member->default_value) return;
    add(member, SETS_VALUE);
    const CType *pointee = value->kind == VALUE_POINTER && !value->hooks ? ctype_pointee(value->type) : NULL;
    if (pointee && ctype_is_byte(pointee) && !ctype_is(pointee, CTYPE_VOID)) add(member, SETS_STRING);
}

static const char *wanted_name(const StructBuilder *builder, const BuilderMember *member,
                               const Setter *setter) {
    static const char *const endings[] = {
        [SETS_VALUE] = "", [SETS_ITEMS] = "_bytes", [SETS_STRING] = "_string",  [SETS_AT] = "_at",
        [APPENDS] = "",    [SETS_ENTRY] = "_entry", [SETS_ENTRIES] = "_entries"};
    return pool_format("%s_%s_%s%s", builder->prefix, setter->verb == APPENDS ? "append" : "with",
                       pool_take(g_strdelimit(g_strdup(member->path), ".", '_')),
                       setter == member->setters.items[0] ? "" : endings[setter->verb]);
}

/* Where two would have one name, that of a field goes before that of a nested one, and both before a name
 * with an ending. */
static int rank(const BuilderMember *member, const Setter *setter) {
    return setter != member->setters.items[0] ? 2 : member->owner_path != NULL;
}

void builder_add_setters(Unit *unit, GHashTable *taken, StructBuilder *builder) {
    EACH (member, builder->members) {
        if (member->list)
            add_for_list(builder, member);
        else
            add_for_value(member);
    }
    for (int turn = 0; turn <= 2; turn++)
        EACH (member, builder->members)
            EACH (setter, member->setters)
                if (rank(member, setter) == turn)
                    setter->name = builder_free_name(unit, taken, wanted_name(builder, member, setter));
}
