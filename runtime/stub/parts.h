/* The parts of a stub, as the dispatcher and each other use them. All are called with the stub locked, unless
 * they say otherwise. */
#ifndef TK_STUB_PARTS_H
#define TK_STUB_PARTS_H

#include "stub/state.h"

/* A call with what its pointers led to, and with the pointers themselves. Where the two have the same
 * pointer, it could not be followed, unless the call is `live`: still running, and not recorded. */
typedef struct tk_call_view {
    const char *copied, *passed;
    bool live;
} tk_call_view;

/* records.c */
void tk_records_grow(tk_method_stub *method);
tk_call_view tk_records_at(const tk_method_stub *method, size_t index);
void tk_records_run_hooks(const struct tk_hook *hooks, const void *record); /* unlocked */

/* capture.c: replaces the pointers in `record` with pointers to copies. */
bool tk_capture_is_needed(const tk_stub_method *info);
void tk_capture_call(const tk_stub_method *info, void *record, tk_arena *arena);
void tk_capture_value(const tk_type *type, void *value, tk_arena *arena);
void *tk_capture_elements(const tk_type *type, const void *start, size_t count,
                          tk_arena *arena); /* or NULL */

/* How many elements the call's length arguments give a pointer. False if it has none, or they are negative.
 */
bool tk_call_extent(const tk_stub_method *info, const tk_parameter *parameter, const void *call,
                    size_t *count);

/* peek.c: reads memory that may not be there, without a crash or a sanitizer's report. */
bool tk_peek(void *into, const void *from, size_t size);
bool tk_peek_string_length(const char *string, size_t limit, size_t *length);

/* format.c: NULL for a format that printf does not take. */
const char *tk_format_arguments(const char *format, va_list *arguments, int error, tk_arena *arena);

/* show.c: `put(key = "a", len = 3)` */
void tk_show_call(tk_text *into, const tk_stub_method *info, tk_call_view view);
void tk_show_calls(tk_text *into, const tk_method_stub *method);

/* clauses.c */
typedef struct tk_clauses {
    struct tk_bound_clause *items;
    size_t count;
} tk_clauses;

/* Resolves and copies clauses, into `arena`. False, after tk_stub_refuse, if one cannot be used here. */
bool tk_clauses_bind(tk_method_stub *method, tk_origin origin, const tk_clause written[TK_MOST_CLAUSES],
                     bool sets, tk_arena *arena, tk_clauses *bound);
bool tk_clauses_match(const tk_method_stub *method, tk_clauses clauses, tk_call_view view);
bool tk_clauses_write(tk_method_stub *method, tk_origin origin, tk_clauses clauses,
                      const void *call); /* refuses too */
void tk_clauses_show(tk_text *into, tk_clauses clauses);

/* answers.c */
typedef enum tk_answered { TK_UNANSWERED, TK_ANSWERED, TK_REFUSED_ANSWER } tk_answered;
tk_answered tk_answers_apply(tk_method_stub *method, tk_call_view view, void *call, int *error);

/* Whether every call gets `*result`, or zeros if that is NULL. */
bool tk_answers_are_fixed(const tk_method_stub *method, const void **result);

const struct tk_stream *tk_streams_take(tk_method_stub *method, tk_call_view view);
bool tk_stream_run(const tk_stub_method *info, const struct tk_stream *stream,
                   void *call); /* unlocked; false: stopped */

/* faults.c: true if a fault has answered. */
bool tk_faults_apply(tk_method_stub *method, tk_call_view view, void *call, int *error, tk_time *latency);

/* expectations.c: true if any expects the call. */
bool tk_expectations_count(tk_method_stub *method, tk_call_view view);
void tk_expectations_verify(tk_test *t, const tk_method_stub *method);

/* gates.c: lets go of the lock while it waits. */
void tk_gates_pass(tk_method_stub *method, tk_call_view view);
void tk_gates_open(tk_test *t, tk_method_stub *method); /* with a test, a call that is still held fails it */

/* real.c: these need no lock. NULL where there is none. */
tk_function tk_real_function(const tk_stub_class *type, size_t method);
tk_function tk_delegate_function(const tk_stub *stub, const tk_stub_method *info);
void *tk_delegate_receiver(const tk_stub *stub);
bool tk_real_is_shared_with_frameworks(const tk_stub_class *type, size_t method);
bool tk_is_framework_code(const void *address);

/* life.c: options that say nothing, which the test owns. */
const void *tk_stub_default_options(tk_test *t, const tk_stub_class *type);

/* selftest.c */
bool tk_selftest_is_running(void);

/* fake.c */
void tk_fake_answer(tk_method_stub *method, void *call);

#endif
