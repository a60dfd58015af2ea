/* Shows the guard the exits that run no exit handlers. The definitions are weak, so the user's own win. */
#include "runner/exits.h"

#include "core/own.h"
#include "runner/guard.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

_Noreturn void tk_exit_now(int status) {
    TK_RUNTIME_SCOPE;
    for (;;) syscall(SYS_exit_group, status);
}

__attribute__((weak)) void _exit(int status) {
    tk_guard_notice_exit("_exit", status);
    tk_exit_now(status);
}

__attribute__((weak)) void _Exit(int status) {
    tk_guard_notice_exit("_Exit", status);
    tk_exit_now(status);
}

typedef void exit_function(int status);

static exit_function *next_quick_exit(void) {
    TK_RUNTIME_SCOPE;
    return (exit_function *)dlsym(RTLD_NEXT, "quick_exit");
}

__attribute__((weak)) void quick_exit(int status) {
    tk_guard_notice_exit("quick_exit", status);
    exit_function *next = next_quick_exit();
    if (next) next(status);
    tk_exit_now(status);
}
