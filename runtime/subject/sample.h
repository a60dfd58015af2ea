/* Values for a method's inputs. */
#ifndef TK_SUBJECT_SAMPLE_H
#define TK_SUBJECT_SAMPLE_H

#include "subject/instance.h"

/* These live as long as the instance. A role with a `sample` function has only that function's values. */
void *tk_sample_plain(tk_instance *instance, const tk_role *role);

/* NULL past the last. */
void *tk_sample_edge(tk_instance *instance, const tk_role *role, size_t index);
void *tk_sample_relative(tk_instance *instance, const tk_role *role, const void *value, size_t index);

#endif
