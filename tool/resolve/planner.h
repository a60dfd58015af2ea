/* What the parts that list an interface's checks share. */
#ifndef RESOLVE_PLANNER_H
#define RESOLVE_PLANNER_H

#include "resolve/steps.h"

/* The first callable method of each kind in one group. */
typedef struct {
    const Method *writer, *reader, *counter, *first, *next;
} Group;

typedef struct {
    Header *header;
    Interface *interface;
    Group *groups;
    GHashTable *latest;    /* the last check of each name */
    const char **blockers; /* by method: why it or one that must precede it cannot be called, or "" */
    const Method *pusher;
    bool pops, frees;
} Planner;

/* Returns the check that the method has of that name already, or else a new one. `skipped` says why it cannot
 * run. A NULL method is the whole interface, here and below. */
Check *plan_add(Planner *planner, const Method *method, const char *name, Location at, const char *skipped);

/* The checks that directives ask for, that a shape implies, and that hold for any C code. */
void plan_contracts(Planner *planner, const Method *method);
void plan_shape(Planner *planner, const Method *method);
void plan_method_habits(Planner *planner, const Method *method);
void plan_interface_habits(Planner *planner);
void plan_lifecycle(Planner *planner);

void plan_model(Interface *interface);
void plan_traces(Interface *interface);     /* after plan_model */
void plan_simulation(Interface *interface); /* after plan_model */
void plan_bench(Interface *interface);
void plan_codec(Interface *interface);
bool directive_is_budget(const Directive *directive);
void plan_skips(const Interface *interface);

Terms *lease_terms(const Method *method);
Terms *cursor_terms(const Planner *planner, const Method *method); /* NULL without both ends of a cursor */

/* Why the entries cannot be walked with this `each`, `first` or `next`; NULL if they can. */
const char *walk_obstacle(const Planner *planner, const Method *method);

#endif
