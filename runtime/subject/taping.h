/* Writes what is done to subjects as a trace: for TESTKIT_RECORD, and for a rollout. */
#ifndef TK_SUBJECT_TAPING_H
#define TK_SUBJECT_TAPING_H

#include "subject/instance.h"

/* What fills an output buffer before a call, and so stands in a trace where no length is told. */
enum { TK_UNWRITTEN = 0xa5 };

/* From now on this process tapes to `descriptor`, unredacted; or, if that is negative, not at all. */
void tk_taping_redirect(int descriptor);

/* The instance is ready for its first call. */
void tk_taping_open(tk_instance *instance);

/* Something is done to it that a trace cannot hold, so the trace of it ends. */
void tk_taping_lose(const tk_instance *instance, const char *reason);

void tk_taping_hook(tk_instance *instance, const tk_fixture_entry *entry, const tk_hook *hook);

/* What a callback of `each` is given, on its way to the check that listens. */
typedef struct tk_visit_log {
    tk_listener listener, *next;
    tk_encoder encoder;
    tk_text visits;
    bool was_stopped;
} tk_visit_log;

void tk_visit_log_start(tk_visit_log *log, tk_scope scope, bool redacts, tk_listener *next);

/* One call. */
typedef struct tk_tape_entry {
    tk_text line; /* empty if it is not taped */
    tk_visit_log log;
    size_t faults;
} tk_tape_entry;

/* The first comes before the frame is filled, and may change the inputs. */
void tk_taping_prepare(tk_tape_entry *entry, const tk_instance *instance, const tk_method *method,
                       tk_inputs *inputs);
void tk_taping_begin(tk_tape_entry *entry, tk_instance *instance, const tk_method *method,
                     const tk_frame *frame, tk_inputs inputs);
void tk_taping_end(tk_tape_entry *entry, const tk_instance *instance, const tk_method *method,
                   const tk_outcome *outcome);

static inline bool tk_method_has_block(const tk_method *method) {
    return method->verb >= TK_VERB_ALLOC && method->verb <= TK_VERB_SIZE;
}

/* The bytes of $h or of $blk that tell one from another. */
static inline size_t tk_handle_identity_size(const tk_method *method) {
    return tk_method_has_block(method) ? sizeof(void *) : method->call.handle_size;
}

#endif
