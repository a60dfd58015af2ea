/* What the program's fixtures have registered. */
#ifndef TK_SUBJECT_FIXTURE_H
#define TK_SUBJECT_FIXTURE_H

#include <testkit/fixture.h>

/* The index-th subject of any interface, in the order of registration; NULL past the last. */
const tk_fixture_subject *tk_fixture_subject_at(size_t index);

#endif
