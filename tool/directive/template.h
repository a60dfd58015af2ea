/* Templates: C expressions with roles such as $key in them. The compiler checks the C; this finds the roles,
 * and the calls that they are passed to. */
#ifndef DIRECTIVE_TEMPLATE_H
#define DIRECTIVE_TEMPLATE_H

#include "support/source.h"

typedef enum { PART_WHOLE, PART_PTR, PART_LEN, PART_CAP } RolePart;

/* A function or a struct member that a template calls. */
typedef struct {
    const char *name; /* NULL where there is none */
    bool is_member;
} Callee;

typedef struct {
    const char *role; /* without its `$` */
    RolePart part;
    size_t offset, length; /* of `$role` in the template; `part_length` more with `.ptr` and its like */
    size_t part_length;
    bool addressed; /* `&$role` */
    bool assigned;  /* `$role = ...` */
    Callee callee;  /* it is the whole of an argument to this or, if assigned, takes the result of this */
    size_t argument;
} RoleUse;

typedef struct {
    const char *text;
    LIST(const RoleUse *) uses;
    const RoleUse *target; /* where the whole template assigns to a role */
    Callee callee;         /* where the whole template, or what it assigns, is one call */
} Template;

/* The text's quotes and brackets must balance. */
const Template *template_parse(const char *text);

/* The arguments of the call that `callee` names, and the template with others in their place. */
Names template_arguments(const Template *template);
const Template *template_with_arguments(const Template *template, Names arguments);

bool template_uses(const Template *template, const char *role);
bool template_uses_part(const Template *template, const char *role, RolePart part);

/* Whether `identifier` stands in the text as a word of its own. */
bool template_mentions(const char *text, const char *identifier);

/* Reports unknown roles, and what would break the generated code around the expression. */
bool template_check(const char *text, Location at);

#endif
