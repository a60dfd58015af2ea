/* One call through a proxy. No lock is held while the real function runs, so calls may overlap; those whose
 * order could matter are marked. */
#include "trace/recorder.h"

#include "core/own.h"

#include <string.h>
#include <testkit/proxy_tables.h>

static _Thread_local struct {
    bool is_in_call;
    tk_text line;
} own;

static pthread_key_t line_key;

static void free_line(void *line) { tk_text_free(line); }
static void make_key(void) { pthread_key_create(&line_key, free_line); }

/* What the real function calls in its turn is no call of the program's. */
bool tk_proxy_is_on(tk_recorder *recorder) { return recorder && recorder->is_on && !own.is_in_call; }

static bool conflict(const tk_running_call *one, const tk_running_call *other) {
    return one->instance == other->instance && (one->writes || other->writes) &&
           (!one->key || !other->key || one->key == other->key);
}

static unsigned take_slot(tk_recorder *recorder, tk_running_call call) {
    bool is_full = recorder->running == UINT64_MAX;
    call.has_overlapped = recorder->crowd > 0;
    for (uint64_t rest = recorder->running; rest; rest &= rest - 1) {
        tk_running_call *other = &recorder->slots[__builtin_ctzll(rest)];
        if (conflict(&call, other)) call.has_overlapped = other->has_overlapped = true;
    }
    recorder->crowd += is_full;
    if (is_full) return TK_MOST_RUNNING;
    unsigned slot = (unsigned)__builtin_ctzll(~recorder->running);
    recorder->running |= (uint64_t)1 << slot;
    recorder->slots[slot] = call;
    return slot;
}

/* Whether the call has overlapped one that it conflicts with. */
static bool leave_slot(tk_recorder *recorder, unsigned slot) {
    if (slot == TK_MOST_RUNNING) return recorder->crowd--;
    recorder->running &= ~((uint64_t)1 << slot);
    return recorder->slots[slot].has_overlapped;
}

static tk_encoder encoder_of(const tk_proxy_call *call) {
    return (tk_encoder){&own.line, {call->interface, call->method}, .redacts = true};
}

static void clear_line(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!own.line.data) {
        pthread_once(&once, make_key);
        pthread_setspecific(line_key, &own.line);
    }
    tk_text_truncate(&own.line, 0);
}

void tk_proxy_begin(tk_proxy_call *call) {
    TK_RUNTIME_SCOPE;
    int error = errno;
    own.is_in_call = true;
    clear_line();
    tk_running_call running = {call->instance,
                               .writes = !call->method || !tk_method_is_harmless(call->method)};
    if (call->method) {
        tk_encoder encoder = encoder_of(call);
        uint64_t key = tk_line_call(&encoder, call->instance, call->values);
        running.key = tk_method_is_keyed(call->method) ? key : 0;
    } else {
        tk_line_start(&own.line, call->instance);
        tk_text_format(&own.line, ",\"lost\":\"%s was called in a way that no 'op' describes\"",
                       call->function);
    }
    tk_line_handle(&own.line, "handle", call->handle, call->handle_size);
    if (call->block_size) tk_line_size(&own.line, "block", call->block_size);
    if (call->has_capacity) tk_line_size(&own.line, "capacity", call->capacity);
    if (call->has_null_output) tk_text_add(&own.line, ",\"null_output\":true");
    call->faults = tk_injected_faults;
    pthread_mutex_lock(&call->recorder->lock);
    call->slot = take_slot(call->recorder, running);
    pthread_mutex_unlock(&call->recorder->lock);
    errno = error;
}

void tk_proxy_end(tk_proxy_call *call, tk_status status) {
    TK_RUNTIME_SCOPE;
    int error = errno;
    if (call->method) {
        tk_encoder encoder = encoder_of(call);
        tk_line_outcome(&encoder, status, call->has_result ? &call->result : NULL, call->values);
    }
    tk_line_handle(&own.line, "leaves", call->handle, call->handle_size);
    if (tk_injected_faults != call->faults) tk_text_add(&own.line, ",\"fault\":true");
    pthread_mutex_lock(&call->recorder->lock);
    if (leave_slot(call->recorder, call->slot)) tk_text_add(&own.line, ",\"overlap\":true");
    tk_line_finish(&own.line);
    tk_recorder_add(call->recorder, call->interface, &own.line);
    pthread_mutex_unlock(&call->recorder->lock);
    own.is_in_call = false;
    errno = error;
}

void tk_proxy_begin_construction(void) { own.is_in_call = true; }

void tk_proxy_end_construction(const tk_proxy_call *call) {
    TK_RUNTIME_SCOPE;
    int error = errno;
    if (call->instance) {
        clear_line();
        tk_line_start(&own.line, call->instance);
        tk_line_text(&own.line, "open", "");
        tk_line_finish(&own.line);
        pthread_mutex_lock(&call->recorder->lock);
        tk_recorder_add(call->recorder, call->interface, &own.line);
        pthread_mutex_unlock(&call->recorder->lock);
    }
    own.is_in_call = false;
    errno = error;
}

const tk_bytes *tk_proxy_bytes(const tk_proxy_call *call, tk_bytes *bytes, bool is_buffer, bool is_text) {
    if (is_buffer && call->has_capacity && bytes->len > call->capacity) return NULL;
    if (is_text && bytes->ptr) bytes->len = strnlen(bytes->ptr, bytes->len);
    return bytes;
}

static pthread_mutex_t attaching = PTHREAD_MUTEX_INITIALIZER;

void tk_proxy_lock(void) { pthread_mutex_lock(&attaching); }
void tk_proxy_unlock(void) { pthread_mutex_unlock(&attaching); }
