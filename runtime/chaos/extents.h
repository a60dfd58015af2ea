/* Writes to a durable file or block device, and keeps account of what it must hold if it dies at any moment.
 */
#ifndef TK_CHAOS_EXTENTS_H
#define TK_CHAOS_EXTENTS_H

#include "subject/instance.h"

enum { TK_PROMISED_EXTENTS = 4 };

typedef struct tk_extents {
    struct {
        unsigned version;
        size_t length; /* of what is known to be there */
    } extents[TK_PROMISED_EXTENTS];
    size_t longest; /* that a file can be */
} tk_extents;

/* It is shared between processes, and starts zeroed. */
typedef struct tk_extent_promises {
    tk_extents now, sure; /* the second holds after a death */
    unsigned versions;
    bool write_counts;
} tk_extent_promises;

typedef struct tk_scribe tk_scribe;

/* NULL unless the subject can `write` and `read`. Skips the test if its description leaves no way to.
 * `capacity` is that of `search`, or zero. */
tk_scribe *tk_scribe_new(tk_instance *instance, size_t capacity, tk_extent_promises *promises);

/* As tk_debtor_work and tk_debtor_audit. */
bool tk_scribe_work(tk_scribe *scribe);
void tk_scribe_audit(tk_scribe *scribe, const char *after);

#endif
