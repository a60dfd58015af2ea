/* The callbacks that generated code passes for $cb, on their way to the check that listens. */
#include "subject/callback.h"

#include "core/own.h"

/* A registered callback may fire from any later call and thread, so cookies outlive their calls. */
typedef struct cookie {
    struct cookie *older;
    tk_listener *listener;
    const tk_callback *callback;
} cookie;

static cookie *_Atomic newest;

static void forget(void *context) {
    cookie *ended = context;
    newest = ended->older;
}

void *tk_callback_cookie(tk_test *t, const tk_callback *callback, tk_listener *listener) {
    cookie *made = tk_alloc(t, sizeof *made);
    *made = (cookie){newest, listener, callback};
    newest = made;
    tk_defer(t, forget, made);
    return made;
}

static tk_listener *listener_for(const tk_callback *callback, const void *given) {
    const cookie *found = newest;
    while (found && (found->callback != callback || (callback->has_cookie && found != given)))
        found = found->older;
    if (found) return found->listener;
    tk_test *t = tk_test_current();
    if (t)
        tk_test_record(t, t->origin, "a callback was called with another cookie than the one passed with it");
    return NULL;
}

long long tk_callback_visit(const tk_callback *callback, const void *given, const void *key,
                            const void *value) {
    TK_RUNTIME_SCOPE;
    tk_listener *listener = listener_for(callback, given);
    return listener && listener->visit ? listener->visit(listener, key, value) : 0;
}

long long tk_callback_read(const tk_callback *callback, const void *given, void *buffer, size_t capacity) {
    TK_RUNTIME_SCOPE;
    tk_listener *listener = listener_for(callback, given);
    return listener && listener->read ? listener->read(listener, buffer, capacity) : 0;
}
