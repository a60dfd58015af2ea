/* The parts of a stub, as the dispatcher and each other use them. All are called with the stub locked, unless
 * they say otherwise. */
#ifndef TK_STUB_PARTS_H
#define TK_STUB_PARTS_H

#include "stub/state.h"

typedef enum tk_call_stage {
    TK_CALL_OVER,
    TK_CALL_RUNNING,
    TK_CALL_UNRECORDED /* and running */
} tk_call_stage;

/* A call with what its pointers led to, and with the pointers themselves. Where the two have the same
 * pointer, it could not be followed, unless the call is unrecorded. */
typedef struct tk_call_view {
    const char *copied, *passed;
    tk_call_stage stage;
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
bool tk_peek_equals(const void *from, const void *bytes, size_t size);
bool tk_peek_string_length(const char *string, size_t limit, size_t *length);

/* format.c: NULL for a format that printf does not take. */
const char *tk_format_arguments(const char *format, va_list *arguments, int error, tk_arena *arena);

/* show.c: `put(key = "a", len = 3)` */
void tk_show_call(tk_text *into, const tk_stub_method *info, tk_call_view view);
void tk_show_pointees(tk_text *into, const tk_type *type, const void *start, size_t count); /* `{1, 2}` */
void tk_show_calls(tk_text *into, const tk_method_stub *method);

/* clauses.c */
typedef struct tk_clauses {
    struct tk_bound_clause *items;
    size_t count;
} tk_clauses;

typedef enum tk_clause_use { TK_ON_CALLS, TK_ON_RECORDS, TK_ON_OUTPUTS } tk_clause_use;

/* Resolves and copies clauses, into `arena`. False, after tk_stub_refuse, if one cannot be used here. */
bool tk_clauses_bind(tk_method_stub *method, tk_origin origin, const tk_clause written[TK_MOST_CLAUSES],
                     tk_clause_use use, tk_arena *arena, tk_clauses *bound);
bool tk_clauses_match(const tk_method_stub *method, tk_clauses clauses, tk_call_view view);
bool tk_clauses_write(tk_method_stub *method, tk_origin origin, tk_clauses clauses,
                      const void *call); /* refuses too */
void tk_clauses_show(tk_text *into, tk_clauses clauses);

/* answers.c */
typedef enum tk_answered { TK_UNANSWERED, TK_ANSWERED, TK_REFUSED_ANSWER } tk_answered;
tk_answered tk_answers_apply(tk_method_stub *method, tk_call_view view, void *call, int *error);

/* tk_stub_script, unlocked, for a result of `size` bytes: a narrow integer comes as a long long, and must
 * fit. */
void tk_answers_script_given(tk_method_stub *method, const void *result, size_t size,
                             const tk_answer_options *options);

/* Whether every call gets `*result`, or zeros if that is NULL. */
bool tk_answers_are_fixed(const tk_method_stub *method, const void **result);

const struct tk_stream *tk_streams_take(tk_method_stub *method, tk_call_view view);
bool tk_stream_run(const tk_stub_method *info, const struct tk_stream *stream,
                   void *call); /* unlocked; false: stopped */

/* faults.c: true if a fault has answered. */
bool tk_faults_apply(tk_method_stub *method, tk_call_view view, void *call, int *error, tk_time *latency);

/* expectations.c: true if any expects the call. */
bool tk_expectations_count(tk_method_stub *method, tk_call_view view);
void tk_expectations_verify(tk_test *t, const tk_method_stub *method, bool completed);

/* gates.c: lets go of the lock while it waits. */
void tk_gates_pass(tk_method_stub *method, tk_call_view view);
void tk_gates_open(tk_test *t, tk_method_stub *method); /* with a test, a call that is still held fails it */

/* real.c: these need no lock. NULL where there is none. */
tk_function tk_real_function(const tk_stub_class *type, size_t method);
tk_function tk_delegate_function(const tk_stub *stub, const tk_stub_method *info);
void *tk_delegate_receiver(const tk_stub *stub);
bool tk_real_is_shared_with_frameworks(const tk_stub_class *type, size_t method);
bool tk_is_framework_code(const void *address);

/* loader.c: a plain function of the C library, whatever has taken its symbol. NULL in a static program. */
tk_function tk_loader_function(const char *name);

/* usage.c: whether `.name =` or `.on.method.name =` stands among the options, whatever its value. */
bool tk_option_given(tk_usage usage, const char *name);
bool tk_method_option_given(tk_usage usage, const char *method, const char *name);

/* life.c: options that say nothing, which the test owns. */
const void *tk_stub_default_options(tk_test *t, const tk_stub_class *type);

/* selftest.c */
bool tk_selftest_is_running(void);

/* fake.c */
void tk_fake_answer(tk_method_stub *method, void *call);

#endif
