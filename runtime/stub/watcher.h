/* What a simulation learns of every call through a stub, and what it may do to it. */
#ifndef TK_STUB_WATCHER_H
#define TK_STUB_WATCHER_H

#include "stub/parts.h"

/* Each is called with the stub locked. */
typedef struct tk_stub_watcher {
    unsigned (*begin)(tk_method_stub *method, tk_call_view view); /* gives the link, and may pause the stub */
    void (*end)(const tk_stub_frame *frame);
    bool (*chooses_fault)(bool is_error);
    void (*sees_fault)(bool is_error); /* one that it did not choose */
} tk_stub_watcher;

/* NULL outside a run. */
extern const tk_stub_watcher *tk_stubs_watcher;

#endif
