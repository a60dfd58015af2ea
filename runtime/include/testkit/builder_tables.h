/* For generated code only: the tables of a builder and of its self-test, and the functions that work from
 * them. Zero always means "absent". */
#ifndef TESTKIT_BUILDER_TABLES_H
#define TESTKIT_BUILDER_TABLES_H

#include <testkit/builder.h>
#include <testkit/tables.h>

typedef enum tk_storage {
    TK_STORED_INLINE,  /* in a fixed array */
    TK_STORED_APART,   /* behind a pointer */
    TK_STORED_FLEXIBLY /* in a flexible array member */
} tk_storage;

/* A field that holds elements, and its siblings that count them. */
typedef struct tk_builder_list {
    tk_storage storage;
    const tk_field *field; /* NULL for a flexible array */
    size_t offset;
    const tk_type *element;
    const tk_field *length, *capacity;
    const tk_field *key, *value; /* of an element that is an entry */
    _Bool terminated;            /* a NUL follows the elements, and is not counted */
} tk_builder_list;

/* A field of the struct, or of a struct within it. */
typedef struct tk_builder_member {
    const char *path; /* such as tip.x */
    const tk_type *owner;
    size_t owner_offset;
    const tk_field *field;        /* NULL for a flexible array */
    const tk_builder_list *list;  /* its elements */
    const tk_builder_list *sizes; /* the list that grows and shrinks when this length is set */
    _Bool in_union;
} tk_builder_member;

typedef struct tk_builder_class {
    const tk_type *type;
    const tk_builder_member *members;
    size_t member_count;
    const tk_builder_list *lists; /* of every struct that the type leads to */
    size_t list_count;
} tk_builder_class;

/* A generated builder's type is this one by another name. The functions that return a builder return the one
 * that they were given, unless they make one; `member` is an index into the class's members. */
typedef struct tk_builder tk_builder;

tk_builder *tk_builder_new(tk_test *t, const tk_builder_class *described);
tk_builder *tk_builder_clone(const tk_builder *builder);
void *tk_builder_build(const tk_builder *builder);

/* Replaces the whole value. Unless `is_whole`, the elements of a flexible array are not there to be read. */
tk_builder *tk_builder_load(tk_builder *builder, const void *object, _Bool is_whole);

/* The value, for the user to change; and taking in the changes. */
void *tk_builder_open(tk_builder *builder);
tk_builder *tk_builder_close(tk_builder *builder);

/* Where the next call stands in the user's source. */
tk_builder *tk_builder_from_line(tk_builder *builder, tk_origin origin);

/* `given` and `key` point to a value of the type in question. For a char[N], and for an entry's pointer to
 * bytes, they are strings. */
tk_builder *tk_builder_set(tk_builder *builder, size_t member, const void *given);
tk_builder *tk_builder_set_items(tk_builder *builder, size_t member, const void *items, size_t item_count);
tk_builder *tk_builder_set_string(tk_builder *builder, size_t member, const char *string);
tk_builder *tk_builder_set_at(tk_builder *builder, size_t member, size_t position, const void *given);
tk_builder *tk_builder_append(tk_builder *builder, size_t member, const void *given);
tk_builder *tk_builder_set_entry(tk_builder *builder, size_t member, const void *key, const void *given);
tk_builder *tk_builder_set_entries(tk_builder *builder, size_t member, const void *items, size_t item_count);

/* Which of those a setter calls. */
typedef enum tk_builder_verb {
    TK_BUILDER_SET,
    TK_BUILDER_SET_ITEMS,
    TK_BUILDER_SET_STRING,
    TK_BUILDER_SET_AT,
    TK_BUILDER_APPEND,
    TK_BUILDER_SET_ENTRY,
    TK_BUILDER_SET_ENTRIES,
} tk_builder_verb;

/* The arguments of any setter. */
typedef struct tk_builder_arguments {
    const void *key, *given;
    size_t amount; /* a count or a position */
} tk_builder_arguments;

typedef struct tk_builder_probe {
    const char *setter;
    tk_builder_verb verb;
    size_t member;
    tk_builder *(*call)(tk_builder *builder, tk_builder_arguments arguments);
    /* The field, as C itself reaches it: in `object`, or for a bit-field copied to `scratch`. */
    const void *(*reach)(const void *object, void *scratch);
} tk_builder_probe;

typedef struct tk_builder_selftest {
    const tk_builder_class *described;
    const char *label;
    tk_origin origin;
    const tk_builder_probe *probes; /* in the order of their members */
    size_t probe_count;
    /* The generated functions. `from` is NULL if there is none. */
    tk_builder *(*make)(tk_test *t);
    tk_builder *(*from)(tk_test *t, const void *object);
    tk_builder *(*duplicate)(const tk_builder *builder);
    tk_builder *(*mutate)(tk_builder *builder, void *context); /* with tk_builder_selftest_change */
    void *(*build)(const tk_builder *builder);
} tk_builder_selftest;

void tk_builder_selftest_register(const tk_builder_selftest *selftest);
void tk_builder_selftest_change(void *object, void *context);

#endif
