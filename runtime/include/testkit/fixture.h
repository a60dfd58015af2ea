/* Fixtures: what directives cannot say, written in C. A fixture includes this header and the interface's own,
 * never a generated one, so one file serves every tier.
 *
 * `SelfType` is the type that `testkit explain` shows as self, or `void` where there is none. In each body,
 * tk_fail(t, ...) fails the check and tk_skip(t, ...) skips it. */
#ifndef TESTKIT_FIXTURE_H
#define TESTKIT_FIXTURE_H

#include <testkit/bench.h>
#include <testkit/clock.h>
#include <testkit/property.h>
#include <testkit/test.h>
#include <testkit/type.h>

/* Adds a subject. The body constructs a fresh instance into `*self`, which starts zeroed; leaving a NULL
 * pointer is a failed construction. What it gets from `t` lasts until `op free` has freed the instance.
 *
 *     TK_SUBJECT(Store, on_disk, Store *) { *self = store_open(hook->directory); }
 */
#define TK_SUBJECT(Interface, name, SelfType) TK_ENTRY(SUBJECT, Interface, subject_##name, #name, 0, SelfType)

/* The same for a subject that is `durable`: constructing again over `hook->directory` finds its data. */
#define TK_DURABLE_SUBJECT(Interface, name, SelfType) \
    TK_ENTRY(SUBJECT, Interface, subject_##name, #name, "durable", SelfType)

/* A hook that checks call, or the function that a directive names. The documentation lists them.
 *
 *     TK_HOOK(Store, break, Store *) { disk_is_full = 1; }
 */
#define TK_HOOK(Interface, name, SelfType) TK_ENTRY(HOOK, Interface, hook_##name, #name, 0, SelfType)

/* A check of your own, named <method>/<name>. It runs on every subject, fresh and seeded. */
#define TK_CHECK(Interface, method, name, SelfType) \
    TK_ENTRY(CHECK, Interface, check_##method##_##name, #name, #method, SelfType)

/* A benchmark of your own, named <method>/<name>. It runs on every subject, after the `seed` hook, and has
 * the loop of <testkit/bench.h>. */
#define TK_BENCH(Interface, method, name, SelfType) \
    TK_ENTRY(BENCH, Interface, bench_##method##_##name, #name, #method, SelfType)

/* A step of your own, which a model mixes in with the methods. It may use <testkit/property.h>, and must
 * leave what the model knows as it is. */
#define TK_ACTION(Interface, name, SelfType) TK_ENTRY(ACTION, Interface, action_##name, #name, 0, SelfType)

/* The values of a method's input: the body returns the one for `number`, which is copied. A sample of `key`
 * or `val` serves all methods of the map. Bytes are a tk_bytes. */
#define TK_SAMPLE(Interface, method, role, Type)                                                   \
    static __typeof__(Type) tk_make_##Interface##_##method##_##role(tk_test *t, unsigned number);  \
    TK_ENTRY(SAMPLE, Interface, sample_##method##_##role, #role, #method, Type) {                  \
        __typeof__(Type) made = tk_make_##Interface##_##method##_##role(t, (unsigned)hook->value); \
        __builtin_memcpy((void *)self, &made, sizeof made);                                        \
    }                                                                                              \
    static __typeof__(Type) tk_make_##Interface##_##method##_##role(TK_UNUSED tk_test *t,          \
                                                                    TK_UNUSED unsigned number)

/* Switches off the checks whose names end so, such as "overwrite", "put/overwrite" or
 * "on_disk/put/overwrite". */
#define TK_SKIP(Interface, check, reason) TK_SKIP_AT(Interface, check, reason, __COUNTER__)

/* What a body is told, and what some hooks answer in. */
typedef struct tk_hook {
    const char *subject;   /* its name */
    const char *directory; /* the instance's own; the same again when a `durable` subject is reopened */
    const char *method;    /* under test, or NULL */
    const char *name;      /* of a scope or an enumerator */
    long long value;
    tk_time duration;
    void *argument;
    _Bool done;
} tk_hook;

/* How many zeroed bytes the `page` hook finds at `hook->argument`, to keep its cursor in. */
enum { TK_CURSOR_BYTES = 1024 };

/* In the `observe`, `page`, `operations` and `connection` hooks: adds one line to what has been seen. */
void tk_observe(tk_test *t, const char *format, ...) TK_PRINTF(2, 3);

/* For the `allocator` hook to install in a library. Memory from these is not counted as bypassing it. */
void *tk_honoured_malloc(size_t size);
void *tk_honoured_realloc(void *block, size_t size);
void tk_honoured_free(void *block);

/* The rest serves the macros. */

typedef enum tk_entry_kind {
    TK_ENTRY_SUBJECT,
    TK_ENTRY_HOOK,
    TK_ENTRY_CHECK,
    TK_ENTRY_SAMPLE,
    TK_ENTRY_SKIP,
    TK_ENTRY_ACTION,
    TK_ENTRY_BENCH
} tk_entry_kind;

typedef struct tk_fixture_entry {
    tk_entry_kind kind;
    const char *interface, *name;
    const char *detail; /* a method, a reason, or the word for a kind of subject */
    tk_origin origin;
    const char *type;
    size_t size;
    void (*run)(tk_test *t, void *self, tk_hook *hook);
} tk_fixture_entry;

void tk_fixture_add(const tk_fixture_entry *entry);

#define TK_UNUSED __attribute__((__unused__))
#define TK_REGISTER(id, ...)                                              \
    __attribute__((__constructor__)) static void tk_register_##id(void) { \
        static const tk_fixture_entry entry = {__VA_ARGS__};              \
        tk_fixture_add(&entry);                                           \
    }
#define TK_ENTRY(KIND, Interface, id, name, detail, Type)                                                 \
    static void tk_##Interface##_##id(tk_test *t, __typeof__(Type) *self, tk_hook *hook);                 \
    static void tk_run_##Interface##_##id(tk_test *t, void *self, tk_hook *hook) {                        \
        tk_##Interface##_##id(t, (__typeof__(Type) *)self, hook);                                         \
    }                                                                                                     \
    TK_REGISTER(Interface##_##id, TK_ENTRY_##KIND, #Interface, name, detail, {__FILE__, __LINE__}, #Type, \
                __extension__ sizeof(Type), tk_run_##Interface##_##id)                                    \
    static void tk_##Interface##_##id(TK_UNUSED tk_test *t, TK_UNUSED __typeof__(Type) *self,             \
                                      TK_UNUSED tk_hook *hook)
#define TK_SKIP_AT(Interface, check, reason, counter) TK_SKIP_NUMBERED(Interface, check, reason, counter)
#define TK_SKIP_NUMBERED(Interface, check, reason, number)                                                 \
    TK_REGISTER(Interface##_skip_##number, TK_ENTRY_SKIP, #Interface, check, reason, {__FILE__, __LINE__}, \
                0, 0, 0)                                                                                   \
    struct tk_fixture_entry

#endif
