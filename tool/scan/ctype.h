/* C types as plain data, with their typedef names kept. */
#ifndef SCAN_CTYPE_H
#define SCAN_CTYPE_H

#include "support/pool.h"

typedef struct Declaration Declaration;
typedef struct CType CType;

typedef enum {
    CTYPE_VOID,
    CTYPE_BOOL,
    CTYPE_INTEGER,
    CTYPE_FLOAT,
    CTYPE_ENUM,
    CTYPE_RECORD,
    CTYPE_POINTER,
    CTYPE_ARRAY,
    CTYPE_FUNCTION,
    CTYPE_TYPEDEF,
    CTYPE_OTHER, /* complex, vector, atomic and the like: known by spelling only */
} CTypeKind;

typedef enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 } Qualifier;

enum { UNKNOWN_SIZE = -1, VARIABLE_LENGTH = -2 };

struct CType {
    CTypeKind kind;
    unsigned qualifiers;
    const char *name;    /* `unsigned long`, `size_t`, `struct stat`; NULL for derived and unnamed types */
    const CType *target; /* the pointee, element, result, or what a typedef stands for */
    long long size;      /* in bytes, or UNKNOWN_SIZE */
    long long length;    /* of an array, or UNKNOWN_SIZE or VARIABLE_LENGTH */
    bool is_signed;
    Declaration *declaration;       /* of a record, an enum or a typedef */
    LIST(const CType *) parameters; /* as declared: arrays and functions have not decayed */
    bool variadic, has_prototype;
};

/* The type behind any typedefs. Its own qualifiers may be incomplete: ask ctype_is_const. */
const CType *ctype_resolve(const CType *type);
static inline bool ctype_is(const CType *type, CTypeKind kind) { return ctype_resolve(type)->kind == kind; }

bool ctype_is_const(const CType *type);
bool ctype_is_integral(const CType *type); /* an integer, an enum or a bool */
bool ctype_is_char(const CType *type);     /* plain char */
bool ctype_is_byte(const CType *type);     /* void, or a char of any sign */
bool ctype_is_complete(const CType *type);
bool ctype_is_va_list(const CType *type);
bool ctype_has_typedef(const CType *type, const char *name);

/* NULL unless the type is a pointer; a function, or a pointer to one. */
const CType *ctype_pointee(const CType *type);
const CType *ctype_function(const CType *type);

const CType *ctype_pointer_to(const CType *type);
const CType *ctype_qualified(const CType *type, unsigned qualifiers);

/* Without qualifiers at the top, looking through typedefs only as far as that takes. */
const CType *ctype_unqualified(const CType *type);

/* The type that a parameter so declared has. */
const CType *ctype_decayed(const CType *type);

/* Whether the types are the same but for typedefs and qualifiers, at any depth. */
bool ctype_alike(const CType *left, const CType *right);

/* A declaration of `declarator`, such as `int (*name)(void)`; with "", the type's name. */
const char *ctype_declare(const CType *type, const char *declarator);
static inline const char *ctype_spelling(const CType *type) { return ctype_declare(type, ""); }

/* False if ctype_declare would have to name a struct, union or enum that has no name. */
bool ctype_is_nameable(const CType *type);

/* A built-in type by its canonical spelling, or NULL. Sizes that depend on the target are only a guide. */
const CType *ctype_builtin(const char *name);

#endif
