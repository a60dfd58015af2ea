/* What the program's fixtures have registered. */
#ifndef TK_SUBJECT_FIXTURE_H
#define TK_SUBJECT_FIXTURE_H

#include "core/text.h"

#include <testkit/fixture.h>
#include <testkit/tables.h>

/* The index-th entry of any interface, in the order of registration; NULL past the last. */
const tk_fixture_entry *tk_fixture_at(size_t index);

/* The index-th entry of this kind for the interface; NULL past the last. */
const tk_fixture_entry *tk_fixture_of(const tk_interface *interface, tk_entry_kind kind, size_t index);

/* NULL if there is none. */
const tk_fixture_entry *tk_fixture_hook(const tk_interface *interface, const char *name);
const tk_fixture_entry *tk_fixture_sample(const tk_interface *interface, const tk_method *method,
                                          const tk_role *role);

/* Where tk_observe writes from now on; NULL outside the hooks that may call it. */
void tk_fixture_observe_into(tk_text *text);

#endif
