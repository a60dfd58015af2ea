/* The way of one call through a stub. */
#include "stub/watcher.h"

#include <stdio.h>
#include <string.h>

#define COLD __attribute__((noinline, cold))
#define HOT static inline __attribute__((always_inline))

static _Atomic uint64_t next_order = 1;
const tk_stub_watcher *tk_stubs_watcher;

/* Calls are a few words long, and memcpy would cost more to reach than they take to copy. It may be stubbed,
 * too. */
HOT void copy_small(void *into, const void *from, size_t size) {
    typedef uint32_t __attribute__((may_alias, aligned(1))) word;
    if (size == sizeof(word)) {
        *(word *)into = *(const word *)from;
        return;
    }
    if (size == 2 * sizeof(word)) {
        __builtin_memcpy(into, from, 2 * sizeof(word));
        return;
    }
    for (volatile char *to = into; size--;) to[size] = ((const char *)from)[size];
}

/* A call's struct starts with a tk_call_info, so its size is a multiple of that one's alignment. */
HOT char *append_record(tk_method_stub *method, tk_test *t, const void *call) {
    typedef struct {
        _Alignas(tk_call_info) char bytes[_Alignof(tk_call_info)];
    } __attribute__((may_alias)) word;
    tk_records *records = &method->records;
    char *record = records->next;
    size_t at = method->call_size;
    records->next += records->size;
    records->count++;
    ((tk_call_info *)record)->order = atomic_fetch_add_explicit(&next_order, 1, memory_order_relaxed);
    ((tk_call_info *)record)->time = atomic_load_explicit(&t->now, memory_order_relaxed);
    while (at > sizeof(tk_call_info)) {
        at -= sizeof(word);
        *(word *)(record + at) = *(const word *)((const char *)call + at);
        __asm__(""); /* keeps the loop from becoming a call of memcpy */
    }
    return record;
}

static tk_call_view record_call(tk_stub_frame *frame, int error) {
    tk_method_stub *method = frame->method;
    const tk_stub_method *info = method->info;
    tk_stub *stub = method->stub;
    char *call = frame->call;
    if (method->bench) {
        ((tk_call_info *)call)->order = atomic_fetch_add(&next_order, 1);
        return (tk_call_view){call, call, TK_CALL_UNRECORDED};
    }
    if (info->format) {
        const char *format = *(const char **)(call + info->parameters[info->format - 1].offset);
        *(const char **)(call + sizeof(tk_call_info)) =
            tk_format_arguments(format, frame->arguments, error, &stub->arena);
    }
    if (method->records.next == method->records.end) tk_records_grow(method);
    char *record = frame->record = append_record(method, stub->t, call);
    if (!method->records.copies) return (tk_call_view){record, record, TK_CALL_RUNNING};
    memcpy(record + info->call_size, record, info->call_size);
    tk_capture_call(info, record, &stub->arena);
    return (tk_call_view){record, record + info->call_size, TK_CALL_RUNNING};
}

/* Unlocks. */
static void finish(const tk_stub_frame *frame) {
    tk_method_stub *method = frame->method;
    char *record = frame->record, *result = (char *)frame->call + method->result_offset;
    if (record && method->result_size) {
        memcpy(record + method->result_offset, result, method->result_size);
        if (method->records.copies)
            memcpy(record + method->info->call_size + method->result_offset, result, method->result_size);
        if (tk_result_of(method->info)->type->kind == TK_KIND_STRUCT && method->records.copies)
            tk_capture_value(tk_result_of(method->info)->type, record + method->result_offset,
                             &method->stub->arena);
    }
    if (tk_stubs_watcher && frame->link) tk_stubs_watcher->end(frame);
    method->stub->running--;
    tk_lock_release(&method->stub->lock);
}

static COLD void refuse_call(tk_method_stub *method, tk_call_view view, const char *complaint,
                             const char *name) {
    tk_stub *stub = method->stub;
    tk_text call = {0};
    tk_show_call(&call, method->info, view);
    tk_arena_defer(&stub->arena, NULL, call.data);
    stub->running--;
    tk_stub_refuse(stub, stub->origin, "%s %s%s", call.data, complaint, name);
}

/* Whether the call may go on; otherwise it is answered or refused, and the stub unlocked. */
static bool obeys_rules(tk_stub_frame *frame, tk_call_view view) {
    tk_method_stub *method = frame->method;
    tk_stub *stub = method->stub;
    const tk_stub_rules *rules = stub->ignores_rules ? NULL : method->info->rules;
    method->was_called = true;
    if (rules && rules->replacement && !method->was_logged) {
        method->was_logged = true;
        (void)fprintf(stderr, "%s:%u: warning: '%s' is deprecated; use '%s'\n", stub->origin.file,
                      stub->origin.line, method->info->name, rules->replacement);
    }
    const tk_method_stub *earlier = rules && rules->after ? &stub->methods[rules->after - 1] : NULL;
    if (!earlier || earlier->was_called || (!method->strict && !rules->early_result)) return true;
    if (method->strict) {
        refuse_call(method, view, "must come after a call of ", earlier->info->name);
    } else {
        memcpy((char *)frame->call + method->result_offset, rules->early_result, method->result_size);
        finish(frame);
    }
    return false;
}

/* What the code under test does not see as part of the answer: hooks, gates, and the items of a stream. */
static bool detour(tk_stub_frame *frame, tk_call_view view, bool *stopped) {
    tk_method_stub *method = frame->method;
    tk_stub *stub = method->stub;
    const struct tk_hook *hooks = method->hooks;
    if (hooks) {
        tk_lock_release(&stub->lock);
        tk_records_run_hooks(hooks, view.copied);
        tk_lock_take(&stub->lock);
    }
    tk_gates_pass(method, view);
    const struct tk_stream *stream = tk_streams_take(method, view);
    if (!stream) return false;
    tk_lock_release(&stub->lock);
    *stopped = !tk_stream_run(method->info, stream, frame->call);
    tk_lock_take(&stub->lock);
    return true;
}

typedef enum { ENDS_ANSWERED, ENDS_CALLING, ENDS_REFUSED } ending;

static ending fall_through(tk_stub_frame *frame, tk_call_view view, bool planned) {
    tk_method_stub *method = frame->method;
    tk_stub *stub = method->stub;
    const tk_stub_method *info = method->info;
    const char *complaint = NULL, *detail = "";
    if ((stub->delegate || method->real) && info->real_name && !*info->real_name) {
        complaint =
            "cannot be delegated: it is variadic, with neither a va_list twin nor a 'variadic' directive";
    } else if (method->real) {
        frame->function = tk_real_function(stub->type, (size_t)(method - stub->methods));
        if (!frame->function)
            complaint = "has no real function to call; link its library, and with WRAP if that is static";
    } else if (stub->delegate && (frame->function = tk_delegate_function(stub, info))) {
        frame->receiver = stub->delegate_receiver;
    } else if (stub->fake && info->rules && info->rules->fake) {
        tk_fake_answer(method, frame->call);
    } else if (stub->fake && info->rules && info->rules->no_fake) {
        complaint = "cannot be answered by the model: ", detail = info->rules->no_fake;
    } else if (method->strict && !planned) {
        complaint = "was not planned, and the stub is strict";
    }
    if (!complaint) return frame->function ? ENDS_CALLING : ENDS_ANSWERED;
    refuse_call(method, view, complaint, detail);
    return ENDS_REFUSED;
}

static ending answer(tk_stub_frame *frame, tk_call_view view, bool expected, int *error) {
    tk_method_stub *method = frame->method;
    tk_stub *stub = method->stub;
    bool stopped = false, streamed = detour(frame, view, &stopped);
    if (!stub->t) return ENDS_ANSWERED;
    tk_time latency = 0;
    bool faulted = !stopped && tk_faults_apply(method, view, frame->call, error, &latency);
    if (latency) {
        tk_test *t = tk_stub_pause(stub);
        tk_clock_advance_at(t, stub->origin, latency);
        tk_stub_resume(stub, t);
    }
    if (faulted || !stub->t) return ENDS_ANSWERED;
    if ((frame->function = method->override)) return ENDS_CALLING;
    tk_answered scripted = tk_answers_apply(method, view, frame->call, error);
    if (scripted == TK_REFUSED_ANSWER) return ENDS_REFUSED;
    return scripted == TK_ANSWERED || streamed ? ENDS_ANSWERED : fall_through(frame, view, expected);
}

static bool pass_on(tk_stub_frame *frame, const tk_stub_class *type, size_t index) {
    frame->method = NULL;
    frame->function = type->functions ? NULL : tk_real_function(type, index);
    return frame->function;
}

static COLD bool enter_without_stub(tk_stub_frame *frame, const tk_stub_class *type, size_t index,
                                    const tk_stub *ended) {
    TK_RUNTIME_SCOPE;
    if (pass_on(frame, type, index)) return true;
    const char *name = type->methods[index].name;
    if (ended)
        tk_stub_misuse(ended->origin, "'%s' was called after the test that made its stub here had ended",
                       name);
    else
        tk_stub_misuse((tk_origin){0},
                       "'%s' of %s was called, but no stub is there to answer; call %s(t) first", name,
                       type->header, type->constructor);
    return false;
}

static __attribute__((noinline)) bool enter_fully(tk_stub_frame *frame, tk_method_stub *method, void *call,
                                                  const void *caller) {
    tk_stub *stub = method->stub;
    size_t index = (size_t)(method - stub->methods);
    bool is_ours = tk_inside_runtime;
    TK_RUNTIME_SCOPE;
    if (method->has_real && (is_ours || (method->is_watched && tk_is_framework_code(caller))))
        return pass_on(frame, stub->type, index);
    if (method->left_out && stub->t) return false;
    int error = errno;
    *frame = (tk_stub_frame){.receiver = frame->receiver,
                             .method = method,
                             .call = call,
                             .arguments = method->info->format ? frame->arguments : NULL};
    tk_lock_take(&stub->lock);
    if (!stub->t) {
        tk_lock_release(&stub->lock);
        return enter_without_stub(frame, stub->type, index, stub);
    }
    stub->running++;
    tk_call_view view = record_call(frame, error);
    bool expected = tk_expectations_count(method, view);
    if (tk_stubs_watcher) frame->link = tk_stubs_watcher->begin(method, view);
    ending end = obeys_rules(frame, view) ? answer(frame, view, expected, &error) : ENDS_REFUSED;
    if (end == ENDS_ANSWERED) finish(frame);
    if (end == ENDS_CALLING) tk_lock_release(&stub->lock);
    errno = error;
    return end == ENDS_CALLING;
}

static __attribute__((noinline)) bool enter_unrecorded(tk_stub_frame *frame, tk_method_stub *method,
                                                       void *call, const void *caller) {
    if (method->route != TK_ROUTE_BENCH) return enter_fully(frame, method, call, caller);
    const void *fixed = method->fixed_result;
    if (fixed) copy_small((char *)call + method->result_offset, fixed, method->result_size);
    if (fixed || !(frame->function = method->bench_function)) return false;
    if (method->bench_delegates) frame->receiver = method->stub->delegate_receiver;
    frame->method = NULL;
    return true;
}

/* All that is rare goes elsewhere, so that this calls no function and saves no register. */
HOT bool enter(tk_stub_frame *frame, tk_stub *stub, size_t index, void *call, const void *caller) {
    tk_method_stub *method = &stub->methods[index];
    __asm__("" : "+r"(method)); /* or each of its fields is reached through the index afresh */
    uintptr_t free_lock = 0;
    if (atomic_load_explicit(&method->route, memory_order_relaxed) != TK_ROUTE_RECORD ||
        !atomic_compare_exchange_strong_explicit(&stub->lock, &free_lock, TK_LOCK_BRIEFLY,
                                                 memory_order_acquire, memory_order_relaxed))
        return enter_unrecorded(frame, method, call, caller);
    if (atomic_load_explicit(&method->route, memory_order_relaxed) != TK_ROUTE_RECORD ||
        method->records.next == method->records.end) {
        atomic_store_explicit(&stub->lock, 0, memory_order_release);
        return enter_fully(frame, method, call, caller);
    }
    const void *fixed = atomic_load_explicit(&method->fixed_result, memory_order_relaxed);
    if (fixed) copy_small((char *)call + method->result_offset, fixed, method->result_size);
    append_record(method, atomic_load_explicit(&stub->t, memory_order_relaxed), call);
    atomic_store_explicit(&stub->lock, 0, memory_order_release);
    return false;
}

bool tk_stub_enter(tk_stub_frame *frame, const tk_stub_class *type, size_t method, void *call,
                   const void *caller) {
    tk_stub *stub = __atomic_load_n(&type->registry->slots[0], __ATOMIC_ACQUIRE);
    return stub ? enter(frame, stub, method, call, caller) : enter_without_stub(frame, type, method, NULL);
}

/* testkit-waive reachability: tests/stub generates its callers */
bool tk_stub_enter_slot(tk_stub_frame *frame, const tk_stub_class *type, size_t method, void *call,
                        size_t slot) {
    return enter(frame, __atomic_load_n(&type->registry->slots[slot], __ATOMIC_ACQUIRE), method, call, NULL);
}

/* The code under test may have copied the struct, or put its table in an object of its own. */
static COLD bool enter_unknown(tk_stub_frame *frame, const tk_stub_class *type, size_t method, void *call) {
    tk_stub *newest = __atomic_load_n(&type->registry->newest, __ATOMIC_ACQUIRE), *chosen = newest;
    size_t alive = 0;
    for (tk_stub *stub = newest; stub; stub = stub->older)
        if (stub->t && !alive++) chosen = stub;
    if (!chosen) __builtin_unreachable(); /* only a stub hands out its members */
    if (alive < 2) return enter_fully(frame, &chosen->methods[method], call, NULL);
    tk_stub_misuse(chosen->origin,
                   "'%s' was called with a receiver that belongs to none of the %zu stubs of %s",
                   type->methods[method].name, alive, type->name);
    return false;
}

/* testkit-waive reachability: tests/stub generates its callers */
bool tk_stub_enter_object(tk_stub_frame *frame, const tk_stub_class *type, size_t method, void *call,
                          const void *receiver) {
    tk_stub *stub = __atomic_load_n(&type->registry->newest, __ATOMIC_ACQUIRE);
    frame->receiver = (void *)receiver;
    while (stub && stub->key != receiver) stub = stub->older;
    return stub ? enter(frame, stub, method, call, NULL) : enter_unknown(frame, type, method, call);
}

void tk_stub_leave(tk_stub_frame *frame) {
    if (!frame->method) return;
    TK_RUNTIME_SCOPE;
    int error = errno;
    tk_lock_take(&frame->method->stub->lock);
    finish(frame);
    errno = error;
}
