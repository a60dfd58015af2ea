/* A struct as its builder sees it: members, the lists among them, setters and defaults. */
#ifndef RESOLVE_BUILDER_H
#define RESOLVE_BUILDER_H

#include "resolve/stub.h"

/* As the runtime's tk_storage. */
typedef enum { STORED_INLINE, STORED_APART, STORED_FLEXIBLY } ListStorage;

/* A field that holds elements. */
typedef struct {
    size_t index; /* among the builder's lists */
    ListStorage storage;
    const Value *owner, *element;
    const char *name;
    const ValueField *field; /* NULL for a flexible array */
    const ValueField *length, *capacity;
    const ValueField *key, *value; /* of an element that is an entry */
    bool is_untyped;               /* its length counts bytes, whatever they hold */
} BuilderList;

/* A function that gives a struct its defaults. */
typedef struct {
    const char *name; /* NULL where there is none */
    enum { DEFAULTS_RETURNED, DEFAULTS_POINTED_TO, DEFAULTS_FILLED_IN } form;
} DefaultsFunction;

/* As the runtime's tk_builder_verb. */
typedef enum {
    SETS_VALUE,
    SETS_ITEMS,
    SETS_STRING,
    SETS_AT,
    APPENDS,
    SETS_ENTRY,
    SETS_ENTRIES,
} SetterVerb;

typedef struct {
    SetterVerb verb;
    const char *name;
} Setter;

typedef struct {
    size_t index;
    const char *path, *owner_path; /* tip.x and tip; the latter is NULL for the struct's own fields */
    const Value *owner;
    const ValueField *field; /* NULL for a flexible array */
    const BuilderList *list;
    const BuilderList *sizes; /* the list that is resized when this length is set */
    bool in_union;
    LIST(Setter *) setters; /* the first sets all of it */
    /* At most one of these. */
    const Directive *default_value;
    DefaultsFunction defaults;
} BuilderMember;

typedef struct {
    const char *name, *prefix, *type; /* Brush, brush and BrushBuilder */
    Location at;
    const Value *value;
    const char *make, *from, *clone, *mutate, *build; /* `from` is NULL if a value does not tell its size */
    DefaultsFunction defaults;
    LIST(BuilderMember *) members;
    LIST(BuilderList *) lists;
} StructBuilder;

typedef struct {
    Unit *unit;
    LIST(StructBuilder *) builders;
    Stubs shared; /* without stubs: the types to describe, and the names to guard against */
} Builders;

/* One builder for each name or, without names, for each struct that the header itself defines. */
Builders resolve_builders(Header *header, Names names);

/* The struct or union of this typedef name or tag, with its fields; otherwise NULL. */
Declaration *builder_subject(Unit *unit, const char *name);

/* builder_lists.c */

/* Finds the lists of the struct and of every struct that it leads to. */
void builder_find_lists(Values *values, StructBuilder *builder);

/* NULL unless the field holds elements. A NULL field asks for the flexible array. */
const BuilderList *builder_list(const StructBuilder *builder, const ValueField *field);

static inline bool list_holds_bytes(const BuilderList *list) {
    const CType *declared = list->is_untyped ? ctype_pointee(list->field->value->type) : list->element->type;
    return !list->element->hooks && ctype_is_byte(declared);
}

/* builder_setters.c */

/* `name`, with as many underscores after it as keep it apart from the header's names and those in `taken`. */
const char *builder_free_name(Unit *unit, GHashTable *taken, const char *name);

void builder_add_setters(Unit *unit, GHashTable *taken, StructBuilder *builder);

/* NULL if the member has none of that verb. */
const Setter *member_setter(const BuilderMember *member, SetterVerb verb);

#endif
