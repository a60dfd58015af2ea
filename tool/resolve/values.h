/* What the runtime needs to know of a C type to generate, copy, compare and print its values. */
#ifndef RESOLVE_VALUES_H
#define RESOLVE_VALUES_H

#include "directive/directive.h"
#include "scan/unit.h"

/* As the runtime's tk_kind. */
typedef enum {
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_ENUM,
    VALUE_STRING,
    VALUE_TEXT,
    VALUE_BYTES,
    VALUE_ARRAY,
    VALUE_STRUCT,
    VALUE_SLICE,
    VALUE_POINTER,
    VALUE_OPAQUE,
} ValueKind;

typedef struct Value Value;

typedef struct ValueField {
    const char *name;
    const Value *value;
    int bit_width; /* -1 unless it is a bit-field */
    const struct ValueField *length;
    bool overlaps;
} ValueField;

/* A function of the user's that makes or takes a value. */
typedef struct {
    const char *name; /* NULL where there is none */
    bool by_address;  /* it takes or gives a pointer to the value */
    bool numbered;    /* a maker that takes a number */
    Location at;
} Hook;

typedef struct {
    const CType *type;
    Hook generate, copy, equal, print, release;
} TypeHooks;

struct Value {
    ValueKind kind;
    const CType *type;
    const char *spelling; /* a type specifier for generated code, through __typeof__ where it has to be */
    const Value *element;
    LIST(const ValueField *) fields;
    GHashTable *field_by_name; /* NULL unless it is a struct */
    const TypeHooks *hooks;
    const char *unmakeable; /* why valid values cannot be generated; NULL if they can */
    bool holds_pointer, holds_mutable_pointer;
};

/* A struct that a `bytes` directive explains. */
typedef struct {
    const CType *type;
    Declaration *pointer, *length;
} Carrier;

/* What a `length` directive says. */
typedef struct {
    Declaration *items, *length; /* `length` is NULL for `len=none` */
} DeclaredLength;

typedef struct {
    Unit *unit;
    LIST(const Carrier *) carriers;
    LIST(const TypeHooks *) hooks;
    LIST(const DeclaredLength *) declared_lengths;
    GHashTable *known, *lengths;
    unsigned depth;
} Values;

/* Takes in the header's `bytes`, `length` and `type` directives. */
Values *values_new(Unit *unit, Directives directives);

const Carrier *values_carrier(const Values *values, const CType *type);
const TypeHooks *values_hooks(const Values *values, const CType *type);

/* `type` must be nameable. */
const Value *value_of(Values *values, const CType *type);

/* The same for any type. `spelling` serves if it has no name. */
const Value *value_spelled(Values *values, const CType *type, const char *spelling);

/* For each field of `record`, the one that gives its length, or NULL. */
Declaration *const *record_lengths(const Values *values, const CType *record);
bool may_have_length(Declaration *field);

/* As `ai_addrlen` does, whatever `ai_addr` is declared to point to. */
bool length_counts_bytes(Declaration *length);

/* The field of `record` that counts the elements of its field `name`; NULL if there is none. */
Declaration *length_field(const Values *values, const CType *record, const char *name);

const ValueField *value_field(const Value *record, const char *name); /* NULL if there is none */

extern const Value value_string, value_bytes;

static inline bool value_is_number(const Value *value) { return value->kind <= VALUE_ENUM; }

/* A function that makes a value of `type`: `T f(void)`, or `T f(N)` for any integer type N. */
Hook hook_maker(Unit *unit, const Argument *name, const CType *type);

/* `items`, `entries` and `children` become `item`, `entry` and `child`; other names stay. */
const char *singular_of(const char *name);

/* Whether a parameter or a field of this name holds a length. */
bool is_length_name(const char *name);

/* The type that a directive names, such as `(const struct user *)`. NULL, after saying why, if there is none.
 */
const CType *type_named(Unit *unit, const char *written, Location at);

#endif
