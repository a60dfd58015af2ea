/* Values for a method's inputs. */
#ifndef TK_SUBJECT_SAMPLE_H
#define TK_SUBJECT_SAMPLE_H

#include "subject/instance.h"

/* These live as long as the instance. A role of `method` that a directive or the fixture samples has only
 * those values. */
void *tk_sample_plain(tk_instance *instance, const tk_method *method, const tk_role *role);

/* A copy of what the fixture's `entry` gives for the number or, where that is NULL, the role's own function.
 */
void tk_sample_numbered(tk_test *t, const tk_fixture_entry *entry, const tk_role *role, uint64_t number,
                        void *into, tk_arena *arena);

/* NULL past the last. */
void *tk_sample_edge(tk_instance *instance, const tk_method *method, const tk_role *role, size_t index);
void *tk_sample_relative(tk_instance *instance, const tk_method *method, const tk_role *role,
                         const void *value, size_t index);

/* Overwrites a value, and all that it points to, with other valid contents. */
void tk_scribble(const tk_type *type, void *value);

/* Whether the user's function makes its values. */
bool tk_is_sampled(const tk_instance *instance, const tk_method *method, const tk_role *role);

#endif
