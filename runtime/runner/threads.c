/* A pthread_create that gives each new thread an alternate signal stack, which threads do not inherit.
 *
 * It is weak and alone in its file, so the definition of a sanitizer, a stub or the user takes its place. */
#include "core/own.h"
#include "interpose/divert.h"
#include "runner/stacks.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

typedef int create_function(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

typedef struct launch {
    void *(*routine)(void *);
    void *argument;
    size_t stack_size;
} launch;

static void *start_protected(void *given) {
    launch own = *(launch *)given;
    tk_own_free(given);
    void *result = NULL;
    pthread_cleanup_push(tk_stack_release, tk_stack_protect(own.stack_size));
    result = own.routine(own.argument);
    pthread_cleanup_pop(1);
    return result;
}

static size_t stack_size_of(const pthread_attr_t *attributes) {
    TK_RUNTIME_SCOPE;
    pthread_attr_t defaults;
    size_t size = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(attributes ? attributes : &defaults, &size);
    pthread_attr_destroy(&defaults);
    return size;
}

static create_function *next_create(void) {
    TK_RUNTIME_SCOPE;
    return (create_function *)dlsym(RTLD_NEXT, "pthread_create");
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
__attribute__((weak)) int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                         void *(*routine)(void *), void *argument) {
    int error = 0;
    if (tk_thread_creator &&
        tk_thread_creator((tk_thread_request){thread, attributes, routine, .argument = argument},
                          __builtin_return_address(0), &error))
        return error;
    create_function *create = next_create();
    if (!create) return ENOSYS;
    launch *given = tk_own_alloc(sizeof *given, 0);
    *given = (launch){routine, argument, stack_size_of(attributes)};
    error = create(thread, attributes, start_protected, given);
    if (error) tk_own_free(given);
    return error;
}
