/* What tests do with the methods of a generated stub, such as `s->put`.
 *
 * The macros take their types from the method, so a value of the wrong type does not compile. Their options
 * are designated initialisers. The test owns everything that they make, and all may be used from any thread.
 */
#ifndef TESTKIT_STUB_H
#define TESTKIT_STUB_H

#include <stdarg.h>
#include <testkit/clock.h>
#include <testkit/generated.h>
#include <testkit/test.h>
#include <testkit/type.h>
#include <testkit/typed.h>

typedef struct tk_method_stub tk_method_stub;
typedef struct tk_expectation tk_expectation;
typedef struct tk_gate tk_gate;

/* The member `tk` of every recorded call. */
typedef struct tk_call_info {
    uint64_t order; /* rises from call to call, across all stubs */
    tk_time time;   /* on the test's virtual clock */
} tk_call_info;

/* Choosing calls: each is an entry of `.where = {...}`, and all entries must hold. */

/* The argument equals `value`: strings and structs by content, field by field. `path` is a parameter's name,
 * perhaps followed by fields, as in `user->address.zip`. */
#define tk_arg(path, ...) TK_ARGUMENT(TK_MATCH_EQUAL, path, __VA_ARGS__)
#define tk_arg_not(path, ...) TK_ARGUMENT(TK_MATCH_DIFFERENT, path, __VA_ARGS__)

/* The buffer holds these bytes, and its length, where it has one, is `size`. Without one it is read during
 * the call, so it cannot be searched for among recorded calls. */
#define tk_arg_bytes(parameter, bytes, size) \
    { TK_MATCH_BYTES, #parameter, bytes, (size) + 0 * sizeof(TK_PATH(parameter)), 0 }

/* `_Bool predicate(const Call *call, void *context)` is true. It must not use the stub. */
#define tk_when(predicate, context) \
    { TK_MATCH_PREDICATE, #predicate, context, 0, TK_CALLBACK(_Bool, predicate) }

/* Writing through pointer arguments: each is an entry of `.set = {...}`. A NULL argument is left alone. */
#define tk_out(parameter, ...) \
    { TK_SET_VALUE, #parameter, TK_VALUE(*TK_PATH(parameter), __VA_ARGS__), sizeof *TK_PATH(parameter), 0 }
#define tk_out_bytes(parameter, bytes, size) \
    { TK_SET_BYTES, #parameter, bytes, (size) + 0 * sizeof(TK_PATH(parameter)), 0 }

typedef enum tk_clause_kind {
    TK_CLAUSE_NONE,
    TK_MATCH_EQUAL,
    TK_MATCH_DIFFERENT,
    TK_MATCH_BYTES,
    TK_MATCH_PREDICATE,
    TK_SET_VALUE,
    TK_SET_BYTES
} tk_clause_kind;

/* What the macros above make. */
typedef struct tk_clause {
    tk_clause_kind kind;
    const char *path;
    const void *value;
    size_t size;
    void (*predicate)(void);
} tk_clause;

enum { TK_MOST_CLAUSES = 8 };

/* Where and how a macro was written. The text tells `.times = 0` from no `.times`. */
typedef struct tk_usage {
    tk_origin origin;
    const char *text;
} tk_usage;

/* Answers. A call gets the first of: a fault, the override, a scripted answer, the delegate or fake, zeros.
 */

typedef struct tk_answer_options {
    tk_usage usage;
    size_t times; /* used this often, in the order of scripting; unset: whenever no such answer is left */
    int error;    /* errno */
    tk_clause where[TK_MOST_CLAUSES], set[TK_MOST_CLAUSES];
} tk_answer_options;

/* tk_returns(method, value, options...) */
#define tk_returns(method, ...) TK_RETURNS(method, #__VA_ARGS__, __VA_ARGS__, )

/* tk_answers(method, options...), for a method without a result. */
#define tk_answers(method, ...) \
    TK_WITH(method, tk_stub_script(tk_it, 0, TK_OPTIONS(tk_answer_options, #__VA_ARGS__, __VA_ARGS__)))

/* tk_returns_each(method, values...): one call for each. */
#define tk_returns_each(method, ...)                                                      \
    TK_WITH(method, TK_STRICTLY(TK_WIDENED(TK_PATH(result)) tk_values[] = {__VA_ARGS__};) \
                        tk_stub_script_each(tk_it, TK_HERE, tk_values, sizeof *tk_values, \
                                            sizeof tk_values / sizeof *tk_values))

/* Calls `function` in the method's place; NULL stops that. It has the method's type, with a va_list for
 * `...`. */
#define tk_override(method, function)                                    \
    TK_WITH(method, TK_ASSERT_CALLABLE(*(method).tk_function, function); \
            tk_stub_override(tk_it, TK_HERE, (void (*)(void))(function)))

typedef struct tk_fault_options {
    tk_usage usage;
    size_t first, after, every; /* of the calls that match, counted from now */
    size_t succeeds_on;         /* of every so many attempts, all but the last */
    double probability;         /* drawn from the test's seed */
    tk_time from, until;        /* on the virtual clock, counted from now */
    _Bool chaos;                /* a simulation chooses when; elsewhere it never strikes */
    _Bool any;                  /* one of the conditions above is enough; otherwise all must hold */
    int error;                  /* errno */
    tk_time latency;            /* by which the call advances the virtual clock */
    tk_clause where[TK_MOST_CLAUSES];
} tk_fault_options;

/* tk_fault(method, value, options...). Of several faults, the first that applies answers. */
#define tk_fault(method, ...) TK_FAULT(method, #__VA_ARGS__, __VA_ARGS__, )

/* tk_delay(method, .latency = ..., options...): the call takes time, and is answered as usual. */
#define tk_delay(method, ...) \
    TK_WITH(method, tk_stub_fault(tk_it, 0, TK_OPTIONS(tk_fault_options, #__VA_ARGS__, __VA_ARGS__)))

/* Removes the method's faults and delays. */
#define tk_heal(method) tk_stub_heal((method).tk_method, TK_HERE)

/* Streams. */

typedef struct tk_stream_options {
    tk_usage usage;
    _Bool inverted; /* the callback stops the stream with 0, or with true if it returns a bool */
    size_t times;
    tk_clause where[TK_MOST_CLAUSES];
} tk_stream_options;

/* tk_yields(method, items, count, options...): a call passes each item to its callback until that says stop,
 * and then gets its usual answer. A fault is the stream's final error, which an early stop never reaches. */
#define tk_yields(method, items, ...) TK_YIELDS(method, items, #__VA_ARGS__, __VA_ARGS__, )

/* A cursor: each of the next `count` calls writes one item through `parameter`, and returns `value`. */
#define tk_yields_through(method, parameter, items, count, value)                                           \
    TK_WITH(method, TK_ASSERT_ASSIGNABLE(*TK_PATH(parameter), *(items));                                    \
            __extension__ _Static_assert(sizeof *(items) == sizeof *TK_PATH(parameter), "wrong item type"); \
            tk_stub_script_cursor(tk_it, TK_HERE, #parameter, items, sizeof *(items), count,                \
                                  TK_VALUE(TK_PATH(result), value)))

/* Records. */

typedef struct tk_filter {
    tk_usage usage;
    tk_time timeout; /* for waiting and for gates, in real time; unset: 5 seconds */
    tk_clause where[TK_MOST_CLAUSES];
} tk_filter;

/* tk_call_count(method, options...) */
#define tk_call_count(...) TK_FILTERED(tk_stub_count, 0, __VA_ARGS__, )

/* tk_call(method, index, options...): of the calls that match, counted from 0. Its pointers lead to copies
 * made at the time of the call. An index past the last call fails the test. */
#define tk_call(method, ...) \
    ((const TK_CALL_TYPE(method) *)TK_FILTERED_AT(tk_stub_call, method, __VA_ARGS__, ))

/* tk_last_call(method, options...) */
#define tk_last_call(...) TK_LAST_CALL(__VA_ARGS__, )

/* The same call with the pointers that were passed, which may no longer be valid. */
#define tk_call_as_passed(method, ...) \
    ((const TK_CALL_TYPE(method) *)TK_FILTERED_AT(tk_stub_call_as_passed, method, __VA_ARGS__, ))

/* tk_wait_calls(method, count, options...): fails the test unless so many have begun before the timeout. */
#define tk_wait_calls(method, ...) TK_FILTERED_AT(tk_stub_wait, method, __VA_ARGS__, )

/* `void hook(const Call *call, void *context)` runs on each call's thread once the call is recorded. */
#define tk_on_call(method, hook, context) \
    TK_WITH(method, tk_stub_hook(tk_it, TK_HERE, TK_CALLBACK(void, hook), context))

/* Forgets the method's calls. Those that were handed out stay valid until the test ends. */
#define tk_forget_calls(method) tk_stub_forget((method).tk_method, TK_HERE)

/* Also drops its answers, faults, hooks and expectations, unverified, and opens its gates. */
#define tk_reset(method) tk_stub_reset((method).tk_method, TK_HERE)

/* Expectations, verified when the test ends. */

typedef struct tk_expect_options {
    tk_usage usage;
    size_t times, at_least, at_most; /* with none of them: at least once */
    const tk_expectation *after;     /* every call of that one comes before the first of this one */
    tk_clause where[TK_MOST_CLAUSES];
} tk_expect_options;

/* tk_expect(method, options...): counts the matching calls from now on. Gives a tk_expectation *. */
#define tk_expect(...) TK_EXPECT(#__VA_ARGS__, __VA_ARGS__, )

/* tk_in_order(expectations...): each comes after the one before it. They may be of different stubs. */
#define tk_in_order(...) tk_stub_in_order(TK_HERE, (tk_expectation *const[]){__VA_ARGS__, 0})

/* Gates. */

/* tk_hold(method, options...): matching calls are recorded, and then wait. Gives a tk_gate *. A call that
 * waits past the timeout, or to the end of the test, fails the test and goes on. */
#define tk_hold(...) TK_FILTERED(tk_stub_hold, 0, __VA_ARGS__, )

/* Waits until `count` calls are held. */
#define tk_gate_wait(gate, count) tk_gate_wait_at(gate, TK_HERE, count)
void tk_gate_wait_at(tk_gate *gate, tk_origin origin, size_t count);

/* Lets the oldest held call go on, or the next to come. */
void tk_gate_release_one(tk_gate *gate);

/* Opens the gate for good. */
void tk_gate_release_all(tk_gate *gate);

/* Runs `body(context)`. True if it ended in a stub of a function that never returns, such as abort. */
_Bool tk_catch_noreturn(void (*body)(void *context), void *context);

/* The rest serves the macros and generated headers. */

/* The members of generated structs. Each kind has one layout, so that the runtime can walk them. */
#define TK_STUB_OPTIONS  \
    tk_origin tk_where;  \
    const char *tk_text; \
    _Bool strict, bench, real, fake
#define TK_METHOD(Call, Function)  \
    union {                        \
        tk_method_stub *tk_method; \
        Call *tk_call;             \
        Function *tk_function;     \
    }
#define TK_VISITING_METHOD(Call, Function, Item) \
    union {                                      \
        tk_method_stub *tk_method;               \
        Call *tk_call;                           \
        Function *tk_function;                   \
        Item *tk_item;                           \
    }
#define TK_METHOD_OPTIONS(Function, Result)                          \
    struct {                                                         \
        Function *override;                                          \
        _Bool strict, lenient, bench, real;                          \
        unsigned times;                                              \
        __typeof__(Result) returns __attribute__((__aligned__(16))); \
    }
typedef struct tk_no_result {
    char tk_nothing;
} tk_no_result;

#define TK_CALL_TYPE(method) __typeof__(*(method).tk_call)
#define TK_PATH(path) ((tk_this_call *)0)->path
#define TK_WITH(method, ...)                                                   \
    (__extension__({                                                           \
        typedef TK_CALL_TYPE(method) tk_this_call __attribute__((__unused__)); \
        tk_method_stub *tk_it = (method).tk_method;                            \
        __VA_ARGS__;                                                           \
    }))
#define TK_OPTIONS(Type, text, ...) (&(const Type){.usage = {{__FILE__, __LINE__}, text}, __VA_ARGS__})
#define TK_ARGUMENT(kind, path, ...) \
    { kind, #path, TK_VALUE(TK_PATH(path), __VA_ARGS__), sizeof(TK_PLAIN(TK_PATH(path))), 0 }
#define TK_CALLBACK(Result, function)                                              \
    (__extension__({                                                               \
        TK_ASSERT_CALLABLE(*(Result(*)(const tk_this_call *, void *))0, function); \
        (void (*)(void))(function);                                                \
    }))
/* The value is made outside TK_WITH's block, so that `&(User){...}` lasts as long as the caller's own. */
#define TK_RETURNS(method, text, value, ...)                              \
    ((void)(tk_stub_offered = TK_VALUE((method).tk_call->result, value)), \
     TK_WITH(method,                                                      \
             tk_stub_script(tk_it, tk_stub_offered, TK_OPTIONS(tk_answer_options, text, __VA_ARGS__))))
#define TK_FAULT(method, text, value, ...)                                 \
    TK_WITH(method, tk_stub_fault(tk_it, TK_VALUE(TK_PATH(result), value), \
                                  TK_OPTIONS(tk_fault_options, text, __VA_ARGS__)))
#define TK_YIELDS(method, items, text, count, ...)                                         \
    TK_WITH(method, TK_ASSERT_ASSIGNABLE((const __typeof__(*(method).tk_item) *)0, items); \
            tk_stub_stream(tk_it, items, sizeof *(method).tk_item, count,                  \
                           TK_OPTIONS(tk_stream_options, text, __VA_ARGS__)))
#define TK_EXPECT(text, method, ...) \
    TK_WITH(method, tk_stub_expect(tk_it, TK_OPTIONS(tk_expect_options, text, __VA_ARGS__)))
#define TK_FILTERED(function, number, method, ...) \
    TK_WITH(method, function(tk_it, number, TK_OPTIONS(tk_filter, "", __VA_ARGS__)))
#define TK_FILTERED_AT(function, method, number, ...) TK_FILTERED(function, number, method, __VA_ARGS__)
#define TK_LAST_CALL(method, ...) \
    ((const TK_CALL_TYPE(method) *)TK_FILTERED(tk_stub_last_call, 0, method, __VA_ARGS__))

/* For the helpers that directives add to a generated header. */
#define TK_FAULT_OF(member, value, text, stub, ...) TK_FAULT((stub)->member, text, value, __VA_ARGS__)
#define TK_RETRY_OF(member, attempt, text, stub, value, ...) \
    TK_FAULT((stub)->member, text, value, .succeeds_on = attempt, __VA_ARGS__)
#define TK_PARTITION_OF(member, match, path, text, stub, partition, value, ...) \
    TK_FAULT((stub)->member, text, value, .where = {match(path, partition)}, __VA_ARGS__)
#define TK_STUB_NEW(make, Options, t, ...)  \
    make(t, __extension__ &(const Options){ \
                .tk_where = {__FILE__, __LINE__}, .tk_text = #__VA_ARGS__, __VA_ARGS__})

extern __thread const void *tk_stub_offered;

struct tk_stub_class;
void *tk_stub_new(tk_test *t, const struct tk_stub_class *type, const void *options);
void tk_stub_script(tk_method_stub *method, const void *result, const tk_answer_options *options);
void tk_stub_script_each(tk_method_stub *method, tk_origin origin, const void *results, size_t size,
                         size_t count);
void tk_stub_script_cursor(tk_method_stub *method, tk_origin origin, const char *parameter, const void *items,
                           size_t item_size, size_t count, const void *result);
void tk_stub_override(tk_method_stub *method, tk_origin origin, void (*function)(void));
void tk_stub_fault(tk_method_stub *method, const void *result, const tk_fault_options *options);
void tk_stub_heal(tk_method_stub *method, tk_origin origin);
void tk_stub_stream(tk_method_stub *method, const void *items, size_t item_size, size_t count,
                    const tk_stream_options *options);
size_t tk_stub_count(tk_method_stub *method, size_t unused, const tk_filter *filter);
const void *tk_stub_call(tk_method_stub *method, size_t index, const tk_filter *filter);
const void *tk_stub_call_as_passed(tk_method_stub *method, size_t index, const tk_filter *filter);
const void *tk_stub_last_call(tk_method_stub *method, size_t unused, const tk_filter *filter);
void tk_stub_wait(tk_method_stub *method, size_t count, const tk_filter *filter);
void tk_stub_hook(tk_method_stub *method, tk_origin origin, void (*function)(void), void *context);
void tk_stub_forget(tk_method_stub *method, tk_origin origin);
void tk_stub_reset(tk_method_stub *method, tk_origin origin);
tk_expectation *tk_stub_expect(tk_method_stub *method, const tk_expect_options *options);
void tk_stub_in_order(tk_origin origin, tk_expectation *const *expectations);
tk_gate *tk_stub_hold(tk_method_stub *method, size_t unused, const tk_filter *filter);

#endif
