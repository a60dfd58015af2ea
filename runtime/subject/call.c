/* One call: filling its frame, running its thunk, and copying what it gave. */
#include "subject/instance.h"

#include "core/own.h"
#include "interpose/heap.h"
#include "subject/journal.h"
#include "subject/sample.h"
#include "value/value.h"

#include <string.h>

enum {
    /* More than any generated value needs, and still 255 when a callee takes it as a uint8_t. */
    BUFFER_CAPACITY = 0x20ff,
    UNWRITTEN = 0xa5,
};

typedef struct {
    tk_frame frame; /* first, so that a thunk's frame is one of these */
    tk_instance *instance;
    const tk_callable *call;
    const void **outputs;
    tk_arena taken;
    tk_status status;
    long long result;
    bool has_result, hands_out_unowned;
} running_call;

const tk_role *tk_callable_role(const tk_callable *call, const char *name) {
    for (size_t i = 0; i < call->role_count; i++)
        if (strcmp(call->roles[i].name, name) == 0) return &call->roles[i];
    return NULL;
}

void *tk_frame_keep(tk_frame *frame, size_t size) {
    return tk_arena_alloc(&((running_call *)frame)->instance->arena, size, 0);
}

void tk_frame_result(tk_frame *frame, long long result) {
    running_call *running = (running_call *)frame;
    running->result = result;
    running->has_result = true;
}

void tk_frame_unowned(tk_frame *frame, const void *object, size_t size) {
    TK_RUNTIME_SCOPE;
    const void *pointer = NULL;
    if (size == sizeof pointer) memcpy(&pointer, object, size);
    if (size == sizeof pointer && !pointer) return;
    ((running_call *)frame)->hands_out_unowned = true;
    tk_own_keep_reachable(memcpy(tk_own_alloc(size, 0), object, size));
}

static const void *copy_of(const tk_type *type, const void *value, tk_arena *arena) {
    void *copy = tk_value_new(type, arena);
    tk_value_copy(type, NULL, value, copy, arena);
    return copy;
}

static const void *capture_bytes(const tk_role *role, tk_bytes bytes, tk_arena *arena) {
    if (!bytes.ptr && bytes.len) return NULL;
    if (role->passing == TK_PASS_BUFFER && bytes.len > BUFFER_CAPACITY) return NULL;
    if (role->type->kind == TK_KIND_BYTES) {
        /* Text written with no length given ends at its terminator. */
        if (role->passing == TK_PASS_BUFFER && bytes.len == BUFFER_CAPACITY)
            bytes.len = strnlen(bytes.ptr, bytes.len);
        return copy_of(role->type, &bytes, arena);
    }
    size_t length = bytes.ptr ? strnlen(bytes.ptr, bytes.len) : 0;
    char **string = tk_value_new(role->type, arena);
    *string = tk_arena_alloc(arena, length + 1, 0);
    if (length) memcpy(*string, bytes.ptr, length);
    return string;
}

static const void *capture(const tk_role *role, const void *slot, tk_arena *arena) {
    switch (role->passing) {
    case TK_PASS_INPUT: return NULL;
    case TK_PASS_OUTPUT: return copy_of(role->type, slot, arena);
    case TK_PASS_POINTER:
        return *(void *const *)slot ? copy_of(role->type, *(void *const *)slot, arena) : NULL;
    default: return capture_bytes(role, *(const tk_bytes *)slot, arena);
    }
}

void tk_frame_return(tk_frame *frame, tk_status status) {
    TK_RUNTIME_SCOPE;
    running_call *running = (running_call *)frame;
    running->status = status;
    for (size_t i = 0; i < running->call->role_count && status == TK_STATUS_OK; i++)
        running->outputs[i] = capture(&running->call->roles[i], frame->slots[i], &running->instance->arena);
}

static void *input_slot(running_call *running, const tk_role *role, tk_inputs inputs) {
    tk_arena *arena = &running->instance->arena;
    const void *value = strcmp(role->name, "key") == 0   ? inputs.key
                        : strcmp(role->name, "val") == 0 ? inputs.value
                                                         : NULL;
    if (!value) value = tk_sample_plain(running->instance, role);
    void *slot = tk_value_new(role->type, role->object_taken ? &running->taken : arena);
    tk_value_copy(role->type, role->domain, value, slot, role->taken ? &running->taken : arena);
    return slot;
}

static void *output_slot(const tk_role *role, tk_arena *arena) {
    if (role->passing == TK_PASS_OUTPUT) return tk_value_new(role->type, arena);
    if (role->passing == TK_PASS_POINTER) return tk_arena_alloc(arena, sizeof(void *), 0);
    tk_bytes *bytes = tk_value_new(&tk_type_bytes, arena);
    if (role->passing == TK_PASS_SPAN) return bytes;
    bytes->ptr = memset(tk_arena_alloc(arena, BUFFER_CAPACITY, 0), UNWRITTEN, BUFFER_CAPACITY);
    bytes->len = bytes->cap = BUFFER_CAPACITY;
    return bytes;
}

/* Whether a callee that refuses its inputs still takes them, nothing says. */
static void hand_over(running_call *running) {
    for (size_t i = 0; i < running->taken.count && running->status != TK_STATUS_OK; i++) {
        tk_arena_entry entry = running->taken.entries[i];
        tk_own_keep_reachable(entry.context);
        running->hands_out_unowned = true;
    }
    tk_arena_disown(&running->taken);
}

static void run_thunk(running_call *running) {
    for (size_t i = 0; i < running->taken.count; i++)
        if (!running->taken.entries[i].cleanup) tk_heap_adopt(running->taken.entries[i].context);
    tk_test_progress(running->instance->t);
    TK_USER_SCOPE;
    errno = 0;
    running->call->thunk(&running->frame);
}

tk_outcome tk_instance_evaluate(tk_instance *instance, const tk_callable *call, tk_inputs inputs,
                                bool may_leak) {
    tk_text *journal = &instance->t->journal;
    void **slots = tk_arena_alloc(&instance->arena, call->role_count * sizeof(void *), 0);
    running_call running = {{instance->self, slots, instance->tmpdir, instance->tmpfile},
                            instance,
                            call,
                            .outputs =
                                tk_arena_alloc(&instance->arena, call->role_count * sizeof(void *), 0)};
    for (size_t i = 0; i < call->role_count; i++) {
        const tk_role *role = &call->roles[i];
        slots[i] = role->passing == TK_PASS_INPUT ? input_slot(&running, role, inputs)
                                                  : output_slot(role, &instance->arena);
    }
    unsigned step = instance->step_base + (unsigned)journal->length;
    tk_heap_set_step(step);
    tk_journal_call(journal, call, slots);
    run_thunk(&running);
    tk_journal_outcome(journal, call, running.status, running.has_result ? &running.result : NULL,
                       running.outputs);
    hand_over(&running);
    if (may_leak || running.hands_out_unowned) tk_heap_forget_step(step);

    const tk_role *first = tk_callable_role(call, "out");
    if (!first) first = tk_callable_role(call, "out1");
    if (!first) return (tk_outcome){.status = running.status};
    return (tk_outcome){running.status, first->type, running.outputs[first - call->roles]};
}
