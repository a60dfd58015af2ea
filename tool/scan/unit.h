/* A parsed header as plain structs. Types and members are read from libclang when first asked for, so the
 * declarations that an interface does not touch cost almost nothing. */
#ifndef SCAN_UNIT_H
#define SCAN_UNIT_H

#include "scan/ctype.h"
#include "support/source.h"

typedef struct Unit Unit;

typedef enum {
    DECLARATION_FUNCTION,
    DECLARATION_VARIABLE,
    DECLARATION_TYPEDEF,
    DECLARATION_STRUCT,
    DECLARATION_UNION,
    DECLARATION_ENUM,
    DECLARATION_FIELD,
    DECLARATION_ENUMERATOR,
    DECLARATION_MACRO,
} DeclarationKind;

struct Declaration {
    DeclarationKind kind;
    const char *name;    /* "" for an unnamed one */
    Location at;         /* of the name; where a macro made it, of that macro's use */
    Declaration *parent; /* of a field or an enumerator */
};

typedef LIST(Declaration *) Declarations;

/* A comment that holds the word "testkit", and where it stands. */
typedef struct {
    Location at;
    size_t length;
    Declaration *declaration; /* the one that it trails, or else the one below it; NULL if there is neither */
    bool touches;             /* no blank line parts it from that declaration */
    bool continues;           /* neither a blank line nor code parts it from the last such comment */
    bool declaration_is_off;  /* `#if` has switched off the declaration below it */
} Comment;

typedef LIST(const Comment *) Comments;

/* Parses the header at `path`. NULL, after saying why, if it cannot be read or has an error. */
Unit *unit_parse(const char *path, Names flags);

/* The same without a word, for a header that is only being searched. */
Unit *unit_try_parse(const char *path, Names flags);

SourceFile *unit_header(const Unit *unit);
Names unit_flags(const Unit *unit);
Names unit_file_paths(const Unit *unit); /* absolute: the header and all that it includes */

/* Those at file scope, macros too, in the order of the source. */
Declarations unit_declarations(const Unit *unit);

/* The active comments of all files, file by file. */
Comments unit_comments(Unit *unit);

/* A function, variable, typedef or enumerator; a struct, union or enum by its tag; a macro. NULL if none. */
Declaration *unit_find(Unit *unit, const char *name);
Declaration *unit_find_tag(const Unit *unit, const char *tag);
Declaration *unit_find_macro(const Unit *unit, const char *name);

/* The names declared as one of `kinds`, a set of 1 << DeclarationKind. */
Names unit_names(Unit *unit, unsigned kinds);

const CType *declaration_type(Declaration *declaration); /* not for a macro */

/* The fields of a struct or union, or the enumerators of an enum. An anonymous member is a field named "". */
Declarations declaration_members(Declaration *declaration);

/* The same with the fields of anonymous members in their place. */
Declarations declaration_fields(Declaration *record);
Declaration *declaration_field(Declaration *record, const char *name);

/* The type of a function, of a pointer to one, or of an array of such pointers; otherwise NULL. */
const CType *declaration_signature(Declaration *declaration);

/* One name, or "", for each parameter of such a declaration. */
Names declaration_parameter_names(Declaration *declaration);

/* A parameter of such a declaration, to ask about its own parameters; NULL if it is not spelled out. */
Declaration *declaration_parameter(Declaration *declaration, size_t index);

/* What attributes say of a function, or of a pointer to one. */
typedef struct {
    const char *symbol; /* from an asm label; NULL without one */
    bool never_returns, returns_twice;
    unsigned printf_format; /* the number of that parameter, from 1; zero without one */
} Attributes;

/* Adds to `attributes`, since a function that is declared again may gain some. */
void declaration_attributes(Declaration *declaration, Attributes *attributes);

/* Whether the macro replaces its bare name with something else. */
bool macro_hides_name(Declaration *macro);

/* The macros without parameters that start with `prefix` and stand for an integer, in the order of the
 * source. */
Declarations unit_integer_macros(Unit *unit, const char *prefix);

/* The value of each expression; not a number where it is no arithmetic constant. */
long double *unit_evaluate(const Unit *unit, Names expressions);

/* What an enumerator or such a macro is defined as. */
typedef struct {
    Names names;   /* those that it mentions */
    bool computes; /* it holds a literal or an operator */
    bool unites;   /* an enumerator's holds `|` */
} Definition;

Definition constant_definition(Declaration *constant);

int declaration_bit_width(Declaration *field); /* -1 unless it is a bit-field */
bool declaration_is_external(Declaration *function);
bool declaration_is_available(Declaration *declaration); /* false with the attribute `unavailable` */
const char *declaration_kind_name(const Declaration *declaration);

#endif
