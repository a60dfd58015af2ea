/* Groups of named constants, as the enum and sentinel generators see them. */
#ifndef RESOLVE_CONSTANTS_H
#define RESOLVE_CONSTANTS_H

#include "resolve/interface.h"

/* What a constant is to its group; tk_constant_role has the same. */
typedef enum {
    CONSTANT_VALUE,
    CONSTANT_UNKNOWN,
    CONSTANT_OK,
    CONSTANT_ALIAS,
    CONSTANT_COMBINATION,
    CONSTANT_COUNT,
    CONSTANT_LIMIT,
    CONSTANT_LIKELY_LIMIT,
    CONSTANT_EXCEPTED,
} ConstantRole;

typedef struct {
    Declaration *declaration;
    ConstantRole role;
    bool is_inferred; /* its role */
} Constant;

typedef LIST(Constant *) Constants;

/* What a parameter or a result carries: a member of tk_exchange, or an input of an error. */
typedef enum {
    CARGO_NONE,
    CARGO_VALUE,
    CARGO_TEXT,
    CARGO_BUFFER,
    CARGO_CAPACITY,
    CARGO_LENGTH,
    CARGO_NUMBER,
    CARGO_STATUS,
    CARGO_ERROR,
    CARGO_OTHER, /* a second error: a target, a cause */
    CARGO_DETAIL,
} Cargo;

typedef struct {
    Cargo cargo;
    const CType *type;
    bool is_output;   /* `type` is what the parameter points to */
    const char *name; /* of a parameter, or the path of a field */
} Slot;

typedef LIST(Slot) Slots;

/* A function of the user's, or a table that stands for one. */
typedef struct {
    const Argument *named;
    Slots parameters;
    Slot result;
    const CType *table;
} Routine;

typedef enum {
    ROUTINE_STRING,
    ROUTINE_PARSE,
    ROUTINE_MARSHAL,
    ROUTINE_UNMARSHAL,
    ROUTINE_MESSAGE,
    ROUTINE_IS,
    ROUTINE_UNWRAP,
    ROUTINE_FORMAT,
    ROUTINE_WRAP,
    ROUTINE_COUNT
} RoutineId;

extern const char *const routine_keys[ROUTINE_COUNT];

/* An error struct, and how to make one: with ROUTINE_WRAP, or else by filling in `parts`. */
typedef struct {
    const CType *type;
    Slots parts; /* the code (CARGO_VALUE), the cause (CARGO_OTHER) and the details */
    Names hidden;
    const char *code_field;
    const char *obstacle; /* why none can be made */
} ErrorStruct;

/* The codes of a header in `sentinel-no-overlap-with`. */
typedef struct {
    const Argument *named;
    const char *path;
    const char *include; /* as #include spells it, for the caller to fill in */
    bool is_included;    /* by the group's own header */
    Names codes, files;
} Neighbour;

typedef struct {
    const char *name, *skipped;
    bool waived;
    Location at;
} GroupCheck;

typedef struct {
    DirectiveId generator; /* DIRECTIVE_ENUM or DIRECTIVE_SENTINEL */
    const char *name;
    Location at;
    Directives directives;
    const Directive *declared; /* NULL for an enum that has none */
    Declaration *target;       /* an enum, a struct or NULL */
    Constants constants;
    const CType *enumeration; /* NULL for macros */
    const char *name_prefix;  /* NULL where there is none to check */
    const Routine *routines[ROUTINE_COUNT];
    const ErrorStruct *error;
    LIST(Neighbour *) neighbours;
    LIST(GroupCheck *) checks;
} Group;

typedef LIST(Group *) GroupList;

/* The named groups or, without names, all that have `generator` for a directive. Mistakes are reported, and
 * the result is of use only if there are none. */
GroupList groups_resolve(Header *header, DirectiveId generator, Names names);

/* The same for both generators. Takes out of `names` those that name nothing but a group. */
GroupList groups_to_explain(Header *header, Names *names);

Claim groups_claim(Header *header, const char *name);

static inline const char *group_generator(const Group *group) { return vocabulary[group->generator].name; }
static inline const Argument *group_key(const Group *group, const char *key) {
    return directive_keyed(group->declared, key);
}
static inline bool group_has_flags(const Group *group) {
    return group->declared && directive_has_flag(group->declared, "flags");
}

bool slots_carry(Slots slots, Cargo cargo);
bool routine_carries(const Routine *routine, Cargo cargo);
bool slot_is_text(Slot slot); /* a pointer to char, or an array of them */

/* The steps, each in its own file. */
GroupList groups_described(Header *header, DirectiveId generator);
void resolve_group_members(Header *header, Group *group);
void resolve_constant_roles(Header *header, Group *group);
void resolve_routines(Header *header, Group *group);
void resolve_error_struct(Group *group, const CType *type);
void resolve_neighbours(Header *header, Group *group);
void plan_group_checks(Group *group);

/* The field of `record` that holds an error's code, or NULL. */
Declaration *error_code_field(const Group *group, Declaration *record);

/* Gives a role to each constant whose name or definition implies one. */
void infer_constant_roles(Group *group);

#endif
