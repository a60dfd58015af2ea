/* Stubs of functions that never return: control goes back to the test. */
#include "stub/parts.h"

static _Thread_local jmp_buf *catcher;

bool tk_catch_noreturn(void (*body)(void *context), void *context) {
    jmp_buf here, *outer = catcher;
    bool side = tk_inside_runtime;
    catcher = &here;
    if (setjmp(here)) {
        catcher = outer;
        tk_inside_runtime = side;
        return true;
    }
    body(context);
    catcher = outer;
    return false;
}

void tk_stub_escape(const tk_stub_class *type, size_t method) {
    tk_inside_runtime = true;
    if (catcher) longjmp(*catcher, 1);
    const tk_stub *stub = __atomic_load_n(&type->registry->newest, __ATOMIC_ACQUIRE);
    tk_stub_misuse(stub ? stub->origin : (tk_origin){0},
                   "'%s' never returns, and was called outside tk_catch_noreturn",
                   type->methods[method].name);
    pthread_exit(NULL); /* only another thread than the test's comes here */
}
