/* Constant descriptions of C types, from which the runtime generates, copies, compares and prints values.
 *
 * Generated code fills these in with designated initialisers, and zero always means "absent". */
#ifndef TESTKIT_TYPE_H
#define TESTKIT_TYPE_H

#include <stddef.h>
#include <stdint.h>

/* A run of bytes. `cap` is the size of the buffer at `ptr` where a callee fills one. */
typedef struct tk_bytes {
    void *ptr;
    size_t len;
    size_t cap;
} tk_bytes;

typedef enum tk_kind {
    TK_KIND_BOOL,
    TK_KIND_INTEGER, /* 1, 2, 4, 8 or 16 bytes */
    TK_KIND_FLOAT,   /* float, double or long double, told apart by size */
    TK_KIND_ENUM,    /* an integer with `count` enumerators */
    TK_KIND_STRING,  /* a pointer to NUL-terminated text, or NULL */
    TK_KIND_TEXT,    /* char[size]: the text up to its first NUL, or all of it */
    TK_KIND_BYTES,   /* a tk_bytes */
    TK_KIND_ARRAY,   /* `count` of `element` */
    TK_KIND_STRUCT,  /* `count` fields; a union is a struct whose fields all overlap */
    TK_KIND_SLICE,   /* only as a field: a pointer to as many of `element` as its `length` field says */
    TK_KIND_POINTER, /* an address that is never followed */
    TK_KIND_OPAQUE,  /* nothing is known but the size and the hooks; without `equal`, compared byte by byte */
} tk_kind;

typedef struct tk_type tk_type;

typedef struct tk_enumerator {
    const char *name;
    int64_t value;
} tk_enumerator;

typedef struct tk_field {
    const char *name;
    const tk_type *type;
    size_t offset;                 /* unused for a bit-field */
    const void *bits;              /* a bit-field: an object of the enclosing type with only these bits set */
    const struct tk_field *length; /* a slice: the sibling integer field that counts its elements */
    _Bool overlaps; /* a union member: pointers in it are not followed, floats compare as bits */
} tk_field;

/* The user's functions from a `type` directive. Each one that is present replaces the built-in behaviour. */
typedef struct tk_type_hooks {
    void (*generate)(uint64_t number, void *into);
    void (*copy)(const void *value, void *into);
    _Bool (*equal)(const void *left, const void *right);
    void (*print)(const void *value, char *buffer, size_t size); /* as snprintf does */
    void (*release)(void *value);                                /* undoes `generate` or `copy` */
} tk_type_hooks;

struct tk_type {
    const char *name; /* as C spells it; NULL for a type without a name */
    tk_kind kind;
    size_t size;
    size_t alignment; /* of a struct or an opaque type; zero means that of max_align_t suffices */
    _Bool is_signed;  /* integers and enums */
    size_t count;
    const tk_type *element;
    const tk_field *fields;
    const tk_enumerator *enumerators;
    const tk_type_hooks *hooks;
};

/* The values of a type that are valid inputs. On an array or a slice, all but the lengths describe its
 * elements. */
typedef struct tk_domain {
    _Bool has_length; /* strings, text, bytes and slices, in bytes or elements */
    size_t min_length, max_length;
    const void *min, *max; /* numbers: values of the described type, both included */
    _Bool ascii, utf8;
    size_t align;      /* an integer is a multiple of this; so are the length and the address of bytes */
    const void *oneof; /* `oneof_count` values of the described type */
    size_t oneof_count;
    const char *field; /* in a `fields` entry: the field that it describes */
    const struct tk_domain *fields;
    size_t field_count;
} tk_domain;

/* Makes a description known by `name` to assertions such as tk_equal_as. It may be repeated only through an
 * include guard, since it defines a union. */
#define TK_DECLARE_TYPE(name, Type)          \
    extern const union tk_described_##name { \
        const tk_type *tk_description;       \
        Type *tk_witness;                    \
    } tk_type_of_##name

extern const tk_type tk_type_string; /* char * */
extern const tk_type tk_type_bytes;  /* tk_bytes */

#endif
