/* Shows calls as C. */
#ifndef TK_SUBJECT_JOURNAL_H
#define TK_SUBJECT_JOURNAL_H

#include "core/text.h"

#include <testkit/tables.h>

/* The template, with each input's value in place of its role. */
void tk_journal_call(tk_text *into, const tk_callable *call, void *const *slots, unsigned nulled);

/* The rest of that line. `result` may be NULL, as may each of `outputs`, which has an entry for every role.
 */
void tk_journal_outcome(tk_text *into, const tk_callable *call, tk_status status, const long long *result,
                        const void *const *outputs);

#endif
