/* A stub and its methods. The stub's lock guards all of it, unless a field says otherwise.
 *
 * A stub is never freed, since the code under test may keep its address; its arena ends with its test. */
#ifndef TK_STUB_STATE_H
#define TK_STUB_STATE_H

#include "core/test.h"
#include "stub/lock.h"

#include <testkit/stub_tables.h>

typedef struct tk_stub tk_stub;

/* The cheapest way through a call that does all that the test has asked for. */
typedef enum tk_route { TK_ROUTE_FULL, TK_ROUTE_RECORD, TK_ROUTE_BENCH } tk_route;

/* Chunk n holds TK_FIRST_CHUNK << n records, so that a record never moves. */
enum { TK_FIRST_CHUNK = 16, TK_MOST_CHUNKS = 40 };

enum { TK_STUB_ALIGNMENT = 64 }; /* enough for any vector among the arguments */

typedef struct tk_records {
    char *next, *end;
    size_t count;
    size_t size; /* of one: the call, and then the call as it was passed if `copies` */
    bool copies;
    char **chunks;
    unsigned chunk_count;
} tk_records;

struct tk_method_stub {
    _Atomic tk_route route; /* this and the next three are also read without the lock */
    const void *_Atomic fixed_result;
    _Atomic tk_function bench_function;
    _Atomic bool bench_delegates;
    tk_stub *stub;
    const tk_stub_method *info;
    size_t call_size, result_offset, result_size;
    tk_records records;
    tk_shortcut *shortcut;
    bool strict, bench, real, was_called, was_logged;
    bool left_out; /* integration-only, and not asked for */
    bool has_real;
    bool is_watched; /* a directive, or the test framework's own calls, need the full route */
    tk_function override;
    struct tk_answer *counted, *last_counted, *standing;
    struct tk_stream *streams;
    struct tk_fault *faults;
    struct tk_hook *hooks;
    tk_expectation *expectations;
    tk_gate *gates;
};

struct tk_stub {
    const void *key; /* what members receive; this and the next six never change */
    tk_stub *older;
    const tk_stub_class *type;
    tk_origin origin;
    char *held; /* the struct that the user holds */
    char *delegate;
    void *delegate_receiver;
    tk_test *_Atomic t; /* NULL once the test has ended */
    tk_lock lock;
    tk_stub *shadowed; /* the stub of the same plain functions that was in use before */
    tk_arena arena;
    tk_random random;
    struct tk_store *stores; /* of a fake */
    unsigned handles;        /* that a fake has given out */
    unsigned running;        /* calls that may still touch the arena */
    unsigned waiting;        /* calls on other threads that use the test without the lock */
    bool fake, ignores_rules, keeps_arena;
    tk_method_stub methods[];
};

#define TK_STUB_NEW_PART(stub, Type) ((Type *)tk_arena_alloc(&(stub)->arena, sizeof(Type), 0))

/* Locks the stub for a macro of the user's. False, and unlocked, if it may no longer be used. */
bool tk_stub_open(tk_method_stub *method, tk_origin origin);

/* Chooses the method's route afresh, and unlocks. */
void tk_stub_close(tk_method_stub *method);

/* Fails the stub's test, unlocks, and stops the test if this is its thread. */
void tk_stub_refuse(tk_stub *stub, tk_origin origin, const char *format, ...) TK_PRINTF(3, 4);

/* The same where there is no stub to have a test: it fails the running one, or else the program. */
void tk_stub_misuse(tk_origin origin, const char *format, ...) TK_PRINTF(2, 3);

/* Between these two the lock is free and the test, which the first returns, still exists. */
static inline tk_test *tk_stub_pause(tk_stub *stub) {
    tk_test *t = stub->t;
    stub->waiting += t && !pthread_equal(t->thread, pthread_self());
    tk_lock_release(&stub->lock);
    return t;
}

static inline void tk_stub_resume(tk_stub *stub, const tk_test *t) {
    tk_lock_take(&stub->lock);
    stub->waiting -= t && !pthread_equal(t->thread, pthread_self());
}

static inline tk_time tk_timeout_of(const tk_filter *filter) {
    return filter->timeout > 0 ? filter->timeout : TK_SECONDS(5);
}

static inline const tk_parameter *tk_result_of(const tk_stub_method *info) {
    return &info->parameters[info->parameter_count];
}

#endif
