/* The project's C as plain facts. Each file is parsed once, for all the validators that ask. */
#ifndef VALIDATE_FACTS_H
#define VALIDATE_FACTS_H

#include "validate/findings.h"
#include "validate/validator.h"

/* A file that the compiler has read. */
typedef struct {
    const char *path;      /* real */
    const char *generator; /* "stub" if `testkit stub` wrote it; NULL if Testkit did not */
    bool is_owned;         /* by the project, and no generator of any kind wrote it */
    bool is_test;
    bool is_read; /* it is owned or generated, so its definitions are among the facts */
} File;

/* An argument or a field, as far as it is constant. */
typedef struct {
    const char *field; /* or the parameter */
    const char *text;  /* a string, also that of a variable which never changes; or NULL */
    const char *key;   /* of the function that it names; or NULL */
    long long number;
    bool is_number;
} Constant;

typedef LIST(Constant) Constants;

/* A call, or another mention of a function or a file-scope variable. A key is the name, with the path before
 * it for what is static in a .c file. */
typedef struct {
    const char *name, *key;
    Spot at;
    bool is_call;
    Constants arguments; /* in the files of tests alone */
} Mention;

typedef struct {
    const char *text;
    Spot at;
} Text;

typedef LIST(Text) Texts;

/* A function, or a file-scope variable with an initialiser. */
typedef struct {
    const char *name, *key;
    const File *file;
    Spot at;
    unsigned last_line;
    bool is_function, is_static, is_from_macro;
    bool is_kept; /* by an attribute such as `constructor`, which may give it a user outside the code */
    bool is_position_independent; /* and not hidden, so a shared library may export it */
    LIST(Mention) mentions;       /* in the order of the source */
    Texts texts;                  /* the strings of a table of them, or of a function that returns one */
    const char *parameter_type;   /* of such a function with one parameter */
} Symbol;

typedef LIST(const Symbol *) Symbols;

/* A function's declaration without a body. */
typedef struct {
    const File *file;
    unsigned line;
} Prototype;

typedef LIST(Prototype) Prototypes;

/* The initialiser of a struct by which a framework registers a test. */
typedef struct {
    const char *type;
    const Symbol *owner;
    Spot at;
    Constants fields;
} Registration;

typedef struct {
    const File *from, *to;
    Spot at;
} Inclusion;

/* A struct or a union. Types are spelled without qualifiers and typedefs, as far as they have a tag. */
typedef struct {
    const char *name;
    Names parts; /* itself, and each that it holds by value, at any depth */
} Aggregate;

typedef struct {
    const Aggregate *type;
    Spot at;
} Duplication;

typedef struct {
    const char *type;
    const File *file;
    Texts names;
    const char *zero; /* the first name with that value, or NULL */
} Enumeration;

typedef struct {
    GHashTable *files;           /* File, by path */
    Symbols symbols;             /* in the order of the build */
    GHashTable *symbols_by_key;  /* Symbols: programs may each define the same name */
    GHashTable *prototypes;      /* Prototypes, by key */
    GHashTable *aggregate_names; /* an Aggregate's name, by itself and by each typedef */
    LIST(Registration) registrations;
    LIST(Inclusion) inclusions; /* by the files that are read */
    LIST(const Aggregate *) aggregates;
    LIST(Duplication) duplications;
    LIST(Enumeration) enumerations; /* these three are of owned files */
} Facts;

/* NULL, after an error, unless every file could be read: a part of the facts would accuse correct code. */
const Facts *project_facts(const Project *project);

Symbols facts_symbols(const Facts *facts, const char *key);
Prototypes facts_prototypes(const Facts *facts, const char *key);

/* What `name` stands for in that file. */
const char *facts_key(const Facts *facts, const char *path, const char *name);

/* `roots` and all that they mention, at any depth, as far as `follows` allows. It may be NULL. */
Symbols facts_reach(const Facts *facts, Symbols roots, bool (*follows)(const Symbol *symbol));

/* Empty if the initialiser does not set it. */
Constant registration_field(const Registration *registration, const char *field);

#endif
