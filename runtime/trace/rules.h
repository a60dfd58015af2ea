/* Finds what an interface's directives say about a part of a call. */
#ifndef TK_TRACE_RULES_H
#define TK_TRACE_RULES_H

#include <stdbool.h>
#include <testkit/tables.h>

/* A role, or a field within one. The elements of an array have the array's path. */
typedef struct tk_path {
    const struct tk_path *owner;
    const char *name;
} tk_path;

/* `method` may be NULL. */
typedef struct tk_scope {
    const tk_interface *interface;
    const tk_method *method;
} tk_scope;

/* NULL if there is none. What is said of `key` or `val` holds too for the outputs that give them back. */
const tk_rule *tk_rule_find(tk_scope scope, tk_rule_kind kind, const tk_path *path);

/* Whether the method surely leaves the subject as it is. */
bool tk_method_is_harmless(const tk_method *method);

/* Whether it concerns one key of a map and no other. */
bool tk_method_is_keyed(const tk_method *method);

#endif
