/* Gives threads a stack for signal handlers, and recognises overflows. */
#include "runner/stacks.h"

#include "core/own.h"

#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    ALTERNATE_SIZE = 256 * 1024, /* untouched pages cost nothing */
    LARGEST_FRAME = 1024 * 1024, /* how far past the end an overflow may land */
};

static _Thread_local struct {
    uintptr_t top;
    size_t size; /* zero if unknown */
} own_stack __attribute__((tls_model("initial-exec")));

void *tk_stack_protect(size_t size) {
    TK_RUNTIME_SCOPE;
    own_stack.top = (uintptr_t)__builtin_frame_address(0);
    own_stack.size = size;
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return NULL; /* a sanitizer's stays */
    void *alternate = mmap(NULL, ALTERNATE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (alternate == MAP_FAILED) return NULL;
    sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = ALTERNATE_SIZE}, NULL);
    return alternate;
}

void tk_stack_release(void *alternate) {
    TK_RUNTIME_SCOPE;
    if (alternate && sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        munmap(alternate, ALTERNATE_SIZE);
}

void tk_stack_protect_main_thread(void) {
    struct rlimit limit;
    bool known = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    (void)tk_stack_protect(known ? limit.rlim_cur : 0);
}

bool tk_stack_overflowed_at(const void *address) {
    uintptr_t fault = (uintptr_t)address;
    return own_stack.size && fault < own_stack.top && own_stack.top - fault < own_stack.size + LARGEST_FRAME;
}
