/* For generated proxies only. */
#ifndef TESTKIT_PROXY_TABLES_H
#define TESTKIT_PROXY_TABLES_H

#include <testkit/recorder.h>
#include <testkit/tables.h>

typedef struct tk_proxy_call {
    tk_recorder *recorder;
    const tk_interface *interface;
    const tk_method *method; /* NULL: its arguments fit none, and `function` names it */
    const char *function;
    uintptr_t instance;
    const void *const *values; /* by role: inputs for tk_proxy_begin, and outputs for tk_proxy_end */
    const void *handle;        /* the address of $h, or of the pointer that is $blk */
    size_t handle_size, block_size;
    size_t capacity;
    _Bool has_capacity, has_result, has_null_output;
    long long result;
    /* The runtime's own. */
    unsigned slot;
    size_t faults;
} tk_proxy_call;

/* False if the call is not to be recorded. All of these leave errno as it is. */
_Bool tk_proxy_is_on(tk_recorder *recorder);
void tk_proxy_begin(tk_proxy_call *call);
void tk_proxy_end(tk_proxy_call *call, tk_status status);

/* In their place, around a subject's constructor. */
void tk_proxy_begin_construction(void);
void tk_proxy_end_construction(const tk_proxy_call *call);

/* Gives `bytes`, cut at the terminator if it is text; or NULL if it claims more than the call's buffer holds.
 */
const tk_bytes *tk_proxy_bytes(const tk_proxy_call *call, tk_bytes *bytes, _Bool is_buffer, _Bool is_text);

/* Around attaching. */
void tk_proxy_lock(void);
void tk_proxy_unlock(void);

#endif
