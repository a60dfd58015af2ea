/* Tells the runtime's own work from the user's, and gives the runtime its memory. */
#ifndef TK_CORE_OWN_H
#define TK_CORE_OWN_H

#include <stdbool.h>
#include <stddef.h>

/* True while this thread runs the runtime's code: its allocations are then neither counted nor failed. The
 * initial-exec model keeps the access itself from allocating, since malloc reads it; volatile, because the
 * compiler assumes that malloc reads no variable of ours. */
extern _Thread_local volatile bool tk_inside_runtime __attribute__((tls_model("initial-exec")));

static inline bool tk_side_switch(bool inside) {
    bool before = tk_inside_runtime;
    tk_inside_runtime = inside;
    return before;
}

static inline void tk_side_restore(const bool *before) { tk_inside_runtime = *before; }

/* The rest of the enclosing block is the runtime's work, or the user's. */
#define TK_RUNTIME_SCOPE __attribute__((cleanup(tk_side_restore), unused)) bool tk_side = tk_side_switch(true)
#define TK_USER_SCOPE __attribute__((cleanup(tk_side_restore), unused)) bool tk_side = tk_side_switch(false)

/* These abort when memory runs out, so they never return NULL. tk_own_alloc zeroes, and aligns to at least
 * `alignment` (zero: as malloc does). */
void *tk_own_alloc(size_t size, size_t alignment);
void *tk_own_resize(void *block, size_t size);
char *tk_own_string(const char *text);
void tk_own_free(void *block);

/* Keeps a block that nobody is known to own reachable for good, so that LeakSanitizer does not blame it. */
void tk_own_keep_reachable(const void *block);

/* How many allocations and stubs have been made to fail, so that a recorded call can be marked. */
extern _Atomic size_t tk_injected_faults;

#endif
