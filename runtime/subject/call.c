/* One call: filling its frame, running its thunk, and copying what it gave. */
#include "subject/instance.h"

#include "core/own.h"
#include "interpose/faults.h"
#include "interpose/heap.h"
#include "subject/callback.h"
#include "subject/journal.h"
#include "subject/sample.h"
#include "subject/taping.h"
#include "value/field.h"
#include "value/hooks.h"
#include "value/value.h"

#include <string.h>

enum {
    /* More than any generated value needs, and still 255 when a callee takes it as a uint8_t. */
    BUFFER_CAPACITY = 0x20ff,
};

typedef struct {
    tk_frame frame; /* first, so that a thunk's frame is one of these */
    tk_instance *instance;
    const tk_callable *call;
    const tk_method *method;
    tk_inputs inputs;
    size_t capacity;
    const void **outputs;
    tk_arena taken;
    tk_arena passing; /* ends with the call */
    tk_outcome outcome;
    bool hands_out_unowned;
} running_call;

tk_witness *tk_instance_witness;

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
    running->outcome.result = result;
    running->outcome.has_result = true;
}

void tk_frame_cause(tk_frame *frame, long long cause) { ((running_call *)frame)->outcome.cause = cause; }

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

static const void *capture_bytes(const running_call *running, const tk_role *role, tk_bytes bytes,
                                 tk_arena *arena) {
    if (!bytes.ptr && bytes.len) return NULL;
    if (role->passing == TK_PASS_BUFFER && bytes.len > running->capacity) return NULL;
    if (role->type->kind == TK_KIND_BYTES) {
        /* Text written with no length given ends at its terminator. */
        if (role->passing == TK_PASS_BUFFER && bytes.len == BUFFER_CAPACITY && !running->inputs.has_capacity)
            bytes.len = strnlen(bytes.ptr, bytes.len);
        return copy_of(role->type, &bytes, arena);
    }
    size_t length = bytes.ptr ? strnlen(bytes.ptr, bytes.len) : 0;
    char **string = tk_value_new(role->type, arena);
    *string = tk_arena_alloc(arena, length + 1, 0);
    if (length) memcpy(*string, bytes.ptr, length);
    return string;
}

static const void *capture(const running_call *running, const tk_role *role, const void *slot) {
    tk_arena *arena = &running->instance->arena;
    switch (role->passing) {
    case TK_PASS_INPUT: return NULL;
    case TK_PASS_OUTPUT: return copy_of(role->type, slot, arena);
    case TK_PASS_POINTER:
        return *(void *const *)slot ? copy_of(role->type, *(void *const *)slot, arena) : NULL;
    default: return capture_bytes(running, role, *(const tk_bytes *)slot, arena);
    }
}

static bool is_filled_with(const unsigned char *bytes, size_t size, unsigned char filling) {
    return !size || (*bytes == filling && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static size_t prefilled_size(const tk_role *role) {
    return role->passing == TK_PASS_OUTPUT    ? role->type->size
           : role->passing == TK_PASS_POINTER ? sizeof(void *)
                                              : 0;
}

/* Following a pointer that is only the prefill would crash. A number may be that by chance, and is compared.
 */
static bool holds_only_prefill(const running_call *running, const tk_role *role, const void *slot) {
    bool is_pointer = role->passing == TK_PASS_POINTER || !tk_type_is_flat(role->type);
    return running->inputs.prefill && is_pointer && prefilled_size(role) &&
           is_filled_with(slot, prefilled_size(role), running->inputs.prefill);
}

void tk_frame_return(tk_frame *frame, tk_status status) {
    running_call *running = (running_call *)frame;
    running->outcome.error = errno;
    running->outcome.status = status;
    tk_allocation_fault_arm(NULL);
    TK_RUNTIME_SCOPE;
    if (tk_instance_witness) tk_instance_witness->on_return(tk_instance_witness, status);
    for (size_t i = 0; i < running->call->role_count; i++) {
        const tk_role *role = &running->call->roles[i];
        if (role->passing == TK_PASS_BUFFER)
            running->outcome.length = ((const tk_bytes *)frame->slots[i])->len;
        if (status != TK_STATUS_OK || running->inputs.drops_outputs) continue;
        if (!holds_only_prefill(running, role, frame->slots[i])) {
            running->outputs[i] = capture(running, role, frame->slots[i]);
            continue;
        }
        running->outcome.unwritten = role;
        memset(frame->slots[i], 0, prefilled_size(role)); /* the thunk may be about to free it */
    }
}

static const void *input_value(running_call *running, size_t index) {
    const tk_role *role = &running->call->roles[index];
    tk_instance *instance = running->instance;
    tk_inputs inputs = running->inputs;
    const void *value = strcmp(role->name, "key") == 0   ? inputs.key
                        : strcmp(role->name, "val") == 0 ? inputs.value
                                                         : NULL;
    if (!value && inputs.all) value = inputs.all[index];
    if (!value && role->partitions) value = instance->partition;
    if (!value) value = tk_sample_plain(instance, running->method, role);
    if (role->partitions && !instance->partition) instance->partition = value;
    return value;
}

static void *input_slot(running_call *running, size_t index) {
    const tk_role *role = &running->call->roles[index];
    tk_arena *arena = &running->instance->arena;
    const void *value = input_value(running, index);
    void *slot = tk_value_new(role->type, role->object_taken ? &running->taken : arena);
    tk_value_copy(role->type, role->domain, value, slot, role->taken ? &running->taken : arena);
    return slot;
}

static void *output_slot(running_call *running, const tk_role *role, unsigned char **guard) {
    tk_arena *arena = &running->instance->arena;
    if (role->passing == TK_PASS_OUTPUT || role->passing == TK_PASS_POINTER)
        return memset(tk_arena_alloc(arena, prefilled_size(role), role->type->alignment),
                      running->inputs.prefill, prefilled_size(role));
    tk_bytes *bytes = tk_value_new(&tk_type_bytes, arena);
    if (role->passing == TK_PASS_SPAN) return bytes;
    /* With room behind a small buffer, an overrun is seen and does no harm. */
    size_t size = running->inputs.has_capacity ? running->capacity + BUFFER_CAPACITY : running->capacity;
    /* A method that nothing describes may keep the buffer. A model makes too many calls to keep all. */
    const tk_method *method = running->method;
    if (running->instance->source.is_modelled && method &&
        (method->verb || method->nature == TK_NATURE_READS))
        arena = &running->passing;
    bytes->ptr = memset(tk_arena_alloc(arena, size, running->inputs.alignment), TK_UNWRITTEN, size);
    bytes->len = bytes->cap = running->capacity;
    if (running->inputs.has_capacity) *guard = (unsigned char *)bytes->ptr + running->capacity;
    return bytes;
}

static void give_away(running_call *running) {
    for (size_t i = 0; i < running->taken.count; i++) {
        tk_arena_entry entry = running->taken.entries[i];
        if (!entry.cleanup) continue;
        tk_hook_give_away(entry.context);
        tk_arena_defer(&running->instance->arena, entry.cleanup, entry.context);
    }
    tk_arena_disown(&running->taken);
}

/* Whether a callee that refuses its inputs still takes them, nothing says. */
static void hand_over(running_call *running) {
    if (running->outcome.status == TK_STATUS_OK && !running->inputs.nulled) {
        give_away(running);
        return;
    }
    for (size_t i = 0; i < running->taken.count; i++) {
        tk_own_keep_reachable(running->taken.entries[i].context);
        running->hands_out_unowned = true;
    }
    tk_arena_disown(&running->taken);
}

static void run_thunk(running_call *running) {
    for (size_t i = 0; i < running->taken.count; i++)
        if (!running->taken.entries[i].cleanup) tk_heap_adopt(running->taken.entries[i].context);
    tk_test_progress(running->instance->t);
    TK_USER_SCOPE;
    tk_allocation_fault_arm(running->inputs.fault ? running->inputs.fault
                                                  : running->instance->source.counter);
    errno = 0;
    running->call->thunk(&running->frame);
}

static unsigned open_journal_line(const running_call *running) {
    const tk_instance *instance = running->instance;
    tk_text *journal = instance->journal;
    static unsigned quiet_steps;
    unsigned step = instance->source.is_quiet ? ++quiet_steps | 1U << 31
                                              : instance->source.step_base + (unsigned)journal->length;
    tk_heap_set_step(step);
    if (instance->source.is_quiet) return step;
    tk_callable shown = *running->call;
    if (running->inputs.shown) shown.text = running->inputs.shown;
    tk_journal_call(journal, &shown, running->frame.slots, running->inputs.nulled);
    if (instance->label) tk_text_format(journal, " /* on %s */", instance->label);
    if (running->inputs.has_capacity && !running->inputs.shown)
        tk_text_format(journal, " /* cap = %zu */", running->capacity);
    return step;
}

static void fill_frame(running_call *running, unsigned char **guard, const tk_frame *sibling) {
    tk_instance *instance = running->instance;
    const tk_callable *call = running->call;
    void **slots = tk_arena_alloc(&instance->arena, call->role_count * sizeof(void *), 0);
    running->outputs = tk_arena_alloc(&instance->arena, call->role_count * sizeof(void *), 0);
    running->capacity = running->inputs.has_capacity ? running->inputs.capacity : BUFFER_CAPACITY;
    const tk_instance *other = running->inputs.other;
    if (call->needs_other && !other)
        other = tk_source_is_singleton(instance->source) ? instance
                                                         : tk_instance_open(instance->t, instance->source);
    void *handle = running->inputs.handle;
    if (call->handle_size && !handle) handle = tk_arena_alloc(&instance->arena, call->handle_size, 0);
    running->outcome.handle = handle;
    running->frame = (tk_frame){instance->self,
                                slots,
                                instance->tmpdir,
                                instance->tmpfile,
                                .other = other ? other->self : NULL,
                                .handle = handle,
                                .nulled = running->inputs.nulled};
    void *const *given = running->inputs.slots;
    if (call->callback)
        running->frame.cookie = tk_callback_cookie(instance->t, call->callback, running->inputs.listener);
    for (size_t i = 0; i < call->role_count; i++)
        slots[i] = given && given[i]                         ? given[i]
                   : call->roles[i].passing == TK_PASS_INPUT ? input_slot(running, i)
                   : sibling                                 ? sibling->slots[i]
                                                             : output_slot(running, &call->roles[i], guard);
}

typedef struct {
    void **blocks;
    size_t count;
} kept_blocks;

static void free_kept(void *context) {
    const kept_blocks *kept = context;
    for (size_t i = 0; i < kept->count; i++) tk_own_free(kept->blocks[i]);
}

void *tk_frame_first_use(tk_frame *frame, size_t index, size_t size) {
    return frame->kept[index] = tk_own_alloc(size, 0);
}

tk_frame tk_instance_prepare(tk_instance *instance, const tk_method *method, tk_inputs inputs,
                             const tk_frame *sibling) {
    running_call running = {.instance = instance, .call = &method->call, .method = method, .inputs = inputs};
    unsigned char *guard = NULL;
    tk_taping_lose(instance, "a benchmark has called it");
    fill_frame(&running, &guard, sibling);
    give_away(&running);
    kept_blocks *kept = tk_arena_alloc(&instance->arena, sizeof *kept, 0);
    kept->count = method->call.role_count + 1;
    running.frame.kept = kept->blocks = tk_arena_alloc(&instance->arena, kept->count * sizeof(void *), 0);
    tk_arena_defer(&instance->arena, free_kept, kept);
    for (size_t i = 0; i < running.passing.count; i++)
        tk_arena_defer(&instance->arena, NULL, running.passing.entries[i].context);
    tk_arena_disown(&running.passing);
    return running.frame;
}

tk_outcome tk_instance_evaluate(tk_instance *instance, const tk_callable *call, const tk_method *method,
                                tk_inputs inputs) {
    running_call running = {.instance = instance, .call = call, .method = method, .inputs = inputs};
    tk_outcome *outcome = &running.outcome;
    unsigned char *guard = NULL;
    tk_tape_entry taped = {0};
    tk_taping_prepare(&taped, instance, method, &running.inputs);
    fill_frame(&running, &guard, NULL);
    tk_taping_begin(&taped, instance, method, &running.frame, inputs);
    unsigned step = instance->journal ? open_journal_line(&running) : 0;
    if (tk_instance_witness)
        tk_instance_witness->on_call(tk_instance_witness, instance, method, &running.frame, inputs);
    run_thunk(&running);
    if (instance->journal && !instance->source.is_quiet)
        tk_journal_outcome(instance->journal, call, outcome->status,
                           outcome->has_result ? &outcome->result : NULL, running.outputs);
    hand_over(&running);
    if (instance->journal && ((method && method->may_leak) || running.hands_out_unowned))
        tk_heap_forget_step(step);
    for (size_t i = 0; inputs.scribbles && i < call->role_count; i++)
        if (call->roles[i].passing == TK_PASS_INPUT && call->roles[i].copied)
            tk_scribble(call->roles[i].type, running.frame.slots[i]);
    outcome->overran = guard && !is_filled_with(guard, BUFFER_CAPACITY, TK_UNWRITTEN);
    if (running.passing.count) tk_arena_clear(&running.passing);
    outcome->outputs = running.outputs;
    const tk_role *first = tk_callable_role(call, "out");
    if (!first) first = tk_callable_role(call, "out1");
    outcome->type = first ? first->type : NULL;
    outcome->value = first ? running.outputs[first - call->roles] : NULL;
    outcome->given = outcome->status;
    if (tk_instance_witness && tk_instance_witness->on_outcome)
        tk_instance_witness->on_outcome(tk_instance_witness, call, outcome);
    tk_taping_end(&taped, instance, method, outcome);
    return *outcome;
}

bool tk_outcome_has_cursor(const tk_method *method, tk_outcome outcome) {
    bool is_empty = outcome.status == TK_STATUS_END || outcome.status == TK_STATUS_MISS ||
                    outcome.status == TK_STATUS_FAILURE;
    for (size_t i = 0; is_empty && outcome.handle && i < method->call.handle_size; i++)
        if (((const char *)outcome.handle)[i]) return true;
    return outcome.status == TK_STATUS_OK;
}
