/* Diverts calls to the C library, from the program and from the libraries that are loaded.
 *
 * Defining pthread_mutex_lock in a library would put it into every program that links the library, and
 * compete with the user's own definition. */
#ifndef TK_INTERPOSE_DIVERT_H
#define TK_INTERPOSE_DIVERT_H

#include <pthread.h>
#include <stdbool.h>

typedef void tk_diverted_function(void);

typedef struct tk_diversion {
    const char *name;
    tk_diverted_function *detour, **real, **behind_sanitizer;
    bool is_the_programs; /* it defines the function itself, and that definition stays in force */
} tk_diversion;

/* Declares real_NAME, for detour_NAME to call.
 *
 * A sanitizer that is linked statically defines the function in the program, so the loader has no say. It
 * calls the C library's through a variable, which serves as well. `length` is that of real_NAME, which C++
 * spells out in the variable's symbol. */
#define TK_DIVERTED(name, length)                                                      \
    _Static_assert(sizeof "real_" #name == (length) + 1, "the length of real_" #name); \
    extern tk_diverted_function *tk_behind_sanitizer_##name __asm__(                   \
        "_ZN14__interception" #length "real_" #name "E") __attribute__((weak));        \
    static tk_diverted_function *real_##name

#define TK_DIVERSION(name) \
    { #name, (tk_diverted_function *)detour_##name, &real_##name, &tk_behind_sanitizer_##name, false }

/* Diverts the calls, or undoes that. The list ends with a zeroed entry. */
void tk_divert(tk_diversion *diversions, bool diverted);

/* The runner defines pthread_create, so that cannot be diverted. It asks this first, if it is set. */
typedef struct tk_thread_request {
    pthread_t *thread;
    const pthread_attr_t *attributes;
    void *(*routine)(void *);
    void *argument;
    /* What makes the thread, if a sanitizer has seen the request and must not see it again. */
    tk_diverted_function *maker;
} tk_thread_request;

/* False leaves the request to the runner. */
typedef bool tk_thread_hook(tk_thread_request request, const void *caller, int *error);
extern tk_thread_hook *tk_thread_creator;

#endif
