/* Watches one case, and writes each of its calls down as statements of plain C. */
#include "model/regression.h"

#include "core/own.h"
#include "engine/worker.h"
#include "interpose/faults.h"
#include "model/machine.h"
#include "process/child.h"
#include "value/field.h"
#include "value/span.h"

#include <string.h>

enum { MOST_BYTES = 1 << 22, MOST_HANDLES = 256 };

typedef struct {
    const tk_plain_call *plain;
    const tk_callable *call;
    const tk_method *method; /* NULL for a constructor */
    size_t number, handle;
    size_t end; /* of its statement in the text */
} written_call;

/* It is in shared memory, since the case may crash. */
typedef struct {
    tk_witness witness; /* first */
    const tk_property *property;
    const tk_suite *suite;
    const char *obstacle;
    written_call last, judged; /* the latter is no invariant */
    bool is_in_call, is_decided, is_alive, needs_directory, has_transactions;
    const void *handles[MOST_HANDLES];
    size_t handle_count;
    size_t length;
    char text[MOST_BYTES];
} scribe;

static void fill_in(const char *plain, written_call call, const char *value, size_t length, tk_text *into) {
    for (const char *at = plain; at && *at; at++)
        if (*at == TK_BLANK_VALUE)
            tk_text_add(into, value);
        else if (*at >= TK_BLANK_NUMBER && *at <= TK_BLANK_HANDLE)
            tk_text_format(into, "%zu",
                           *at == TK_BLANK_NUMBER   ? call.number
                           : *at == TK_BLANK_LENGTH ? length
                                                    : call.handle);
        else
            tk_text_add_span(into, at, 1);
}

/* Fills in the blanks of `lines`, adds them, and frees them. */
static void add(scribe *now, written_call call, tk_text *lines) {
    tk_text filled = {0};
    fill_in(lines->data, call, NULL, 0, &filled);
    if (filled.length >= MOST_BYTES - now->length) now->obstacle = "it is too long";
    if (!now->obstacle) memcpy(now->text + now->length, tk_text_string(&filled), filled.length + 1);
    if (!now->obstacle) now->length += filled.length;
    tk_text_free(&filled);
    tk_text_free(lines);
}

static bool is_invariant(const scribe *now, const tk_method *method) {
    const tk_interface *interface = now->suite->interface;
    for (size_t i = 0; method && i < interface->invariant_count; i++)
        if (interface->invariants[i].function == method) return true;
    return false;
}

static bool declare_role(const scribe *now, size_t index, const void *slot, tk_text *into) {
    const tk_role *role = &now->last.call->roles[index];
    bool is_input = role->passing == TK_PASS_INPUT,
         is_text = role->type->kind == TK_KIND_STRING || role->type->kind == TK_KIND_BYTES;
    if (!tk_can_spell(role->type) || role->object_taken || (role->domain && role->domain->align && is_text) ||
        (role->taken && !is_text && !tk_type_is_flat(role->type)))
        return false;
    tk_text value = {0};
    bool is_spelled = !is_input || tk_spell_value(role->type, slot, &value);
    size_t length = role->passing == TK_PASS_BUFFER ? ((const tk_bytes *)slot)->cap
                    : is_input && is_text           ? tk_span_load(role->type, slot).length
                                                    : 0;
    fill_in(now->last.plain->roles[index], now->last, tk_text_string(&value), length, into);
    tk_text_free(&value);
    return is_spelled;
}

static void declare_handle(scribe *now, const void *address, tk_text *into) {
    size_t index = 0;
    while (index < now->handle_count && now->handles[index] != address) index++;
    now->last.handle = index + 1;
    if (index == MOST_HANDLES) now->obstacle = "it is too long";
    if (index < now->handle_count || now->obstacle) return;
    now->handles[now->handle_count++] = address;
    tk_text_format(into, "static __attribute__((used)) %s;\n", now->last.plain->handle);
}

static void begin_subject(scribe *now, const tk_subject *subject, tk_text *into) {
    if (now->is_alive) now->obstacle = "it has two subjects";
    now->is_alive = true;
    memset(now->handles, 0, sizeof now->handles);
    if (subject->storage_size)
        tk_text_add(into, "static __typeof__(*self) storage_\1;\nself = &storage_\1;\n");
    else if (now->last.number > 1 && now->suite->interface->self_type)
        tk_text_add(into, "memset(&self, 0, sizeof self);\n");
}

static bool mentions_errno(const tk_plain_call *plain) {
    for (size_t i = 0; i < TK_COUNT(plain->conditions); i++)
        if (plain->conditions[i] && strstr(plain->conditions[i], "errno")) return true;
    return false;
}

static void on_call(tk_witness *witness, const tk_instance *instance, const tk_method *method,
                    const tk_frame *frame, tk_inputs inputs) {
    scribe *now = (scribe *)witness;
    const tk_interface *interface = instance->source.interface;
    const tk_subject *subject = instance->source.subject;
    if (now->obstacle || now->is_decided) return;
    size_t index = method ? (size_t)(method - interface->methods)
                          : interface->method_count + (size_t)(subject - interface->subjects);
    now->last = (written_call){&now->suite->plain_calls[index], method ? &method->call : &subject->call,
                               method, now->last.number + 1, .handle = 0};
    const tk_plain_call *plain = now->last.plain;
    if (!plain->statement) now->obstacle = "a call takes a callback or another subject";
    if (inputs.fault && inputs.fault->number) now->obstacle = "an allocation must fail";
    if (method && method->verb >= TK_VERB_ALLOC && method->verb <= TK_VERB_RELEASE)
        now->obstacle = "the model writes to the blocks that it is given";
    if (now->obstacle) return;
    tk_text lines = {0};
    tk_text_add(&lines, "\n");
    if (!method) begin_subject(now, subject, &lines);
    if (plain->handle) declare_handle(now, frame->handle, &lines);
    for (size_t i = 0; i < now->last.call->role_count; i++)
        if (!declare_role(now, i, frame->slots[i], &lines)) now->obstacle = "a value has no literal";
    tk_text_format(&lines, "%s%s", mentions_errno(plain) ? "errno = 0;\n" : "", plain->statement);
    add(now, now->last, &lines);
    now->last.end = now->length;
    if (!is_invariant(now, method)) now->judged = now->last;
    now->needs_directory |= now->last.call->needs_directory;
    now->has_transactions |= plain->handle || (method && (method->verb == TK_VERB_BEGIN || method->phase));
    now->is_alive &= !method || method->verb != TK_VERB_FREE;
    now->is_in_call = true;
}

static void assert_ok(written_call call, tk_text *into) {
    if (tk_callable_gives(call.call, TK_STATUS_OK) && call.call->statuses != 1U << TK_STATUS_OK)
        tk_text_format(into, "cr_assert(%s);\n", call.plain->conditions[TK_STATUS_OK]);
}

static bool only_reads(const tk_method *method) {
    return method->verb == TK_VERB_GET || method->verb == TK_VERB_HAS || method->verb == TK_VERB_COUNT ||
           method->verb == TK_VERB_PEEK || method->verb == TK_VERB_FREE || method->nature == TK_NATURE_READS;
}

/* The fix may be to refuse a call, and what the model wants of a later one then no longer follows. */
static void on_return(tk_witness *witness, tk_status status) {
    scribe *now = (scribe *)witness;
    if (now->obstacle || now->is_decided) return;
    const tk_method *method = now->last.method;
    const char *is_ok = now->last.plain->conditions[TK_STATUS_OK];
    tk_text lines = {0};
    bool is_given =
        is_ok && tk_method_can_fail(method) && (!only_reads(method) || now->suite->interface->evicts);
    if (!method || is_invariant(now, method))
        assert_ok(now->last, &lines);
    else if (is_given)
        tk_text_format(&lines, status == TK_STATUS_OK ? "GIVEN(%s);\n" : "GIVEN(!(%s));\n", is_ok);
    if (now->last.plain->release) tk_text_add(&lines, now->last.plain->release);
    add(now, now->last, &lines);
    now->is_in_call = false;
    now->is_decided = status != TK_STATUS_OK && is_invariant(now, method);
}

/* Laws only look. */
static void on_fixture(tk_witness *witness, const tk_fixture_entry *entry) {
    if (entry->kind != TK_ENTRY_HOOK || strcmp(entry->name, "laws") != 0)
        ((scribe *)witness)->obstacle = "it runs code of a fixture";
}

static bool compare_bytes(const tk_plain_call *plain, tk_span wanted, bool is_string, tk_text *into) {
    if (!plain->length && memchr(wanted.start, 0, wanted.length)) return false;
    if (wanted.length) tk_text_format(into, "%s && ", plain->output);
    if (!plain->length)
        tk_text_format(into, "strnlen((const char *)%s, %zu)", plain->output, wanted.length + 1);
    else if (is_string)
        tk_text_format(into, "strnlen((const char *)%s, %s)", plain->output, plain->length);
    else
        tk_text_add(into, plain->length);
    tk_text_format(into, " == %zu", wanted.length);
    if (!wanted.length) return true;
    tk_text_format(into, " && !memcmp(%s, ", plain->output);
    tk_spell_text(wanted.start, wanted.length, into);
    tk_text_format(into, ", %zu)", wanted.length);
    return true;
}

static bool compare_output(written_call call, const tk_role *out, tk_wanted wanted, tk_text *into) {
    const char *output = call.plain->output;
    if (out->passing == TK_PASS_SPAN || out->passing == TK_PASS_BUFFER || call.plain->length)
        return wanted.value && compare_bytes(call.plain, tk_span_load(out->type, wanted.value),
                                             out->type->kind != TK_KIND_BYTES, into);
    tk_text actual = {0};
    tk_text_format(&actual, out->passing == TK_PASS_POINTER ? "(*%s)" : "%s", output);
    if (out->passing == TK_PASS_POINTER) tk_text_format(into, "%s && ", output);
    if (wanted.is_count && wanted.least && wanted.least < wanted.most)
        tk_text_format(into, "%s >= %zu && ", actual.data, wanted.least);
    if (wanted.is_count)
        tk_text_format(into, wanted.least < wanted.most ? "(size_t)%s <= %zu" : "%s == %zu", actual.data,
                       wanted.most);
    bool is_spelled = wanted.is_count || tk_spell_equality(actual.data, out->type, wanted.value, into);
    tk_text_free(&actual);
    return is_spelled;
}

/* Where no `status` names a class, any failure stands for it. */
static void spell_class(const tk_plain_call *plain, tk_status status, tk_text *into) {
    const char *own = plain->conditions[status];
    tk_text_format(into, own ? "%s" : "!(%s)", own ? own : plain->conditions[TK_STATUS_OK]);
}

void tk_transcript_expect(tk_wanted wanted) {
    scribe *now = (scribe *)tk_instance_witness;
    if (!now || now->obstacle || now->is_decided || !now->judged.plain->conditions[TK_STATUS_OK]) return;
    written_call call = now->judged;
    const tk_role *out = tk_callable_role(call.call, tk_callable_role(call.call, "out") ? "out" : "out1");
    tk_text lines = {0};
    /* Where the value is the result, a stored 0 or -1 may be what `status` calls a miss. */
    bool is_ambiguous = wanted.value && out && out->type->kind <= TK_KIND_ENUM &&
                        strncmp(call.call->text, "$out", 4) == 0 && out->passing == TK_PASS_OUTPUT &&
                        tk_may_be_sentinel(out->type, wanted.value);
    if ((tk_method_can_fail(call.method) && !is_ambiguous) || wanted.status != TK_STATUS_OK) {
        tk_text_add(&lines, "cr_assert(");
        spell_class(call.plain, wanted.status, &lines);
        if (wanted.may_miss) tk_text_add(&lines, " || (");
        if (wanted.may_miss) spell_class(call.plain, TK_STATUS_MISS, &lines);
        tk_text_add(&lines, wanted.may_miss ? "));\n" : ");\n");
    }
    if (out && (wanted.value || wanted.is_count)) {
        if (wanted.may_miss) tk_text_format(&lines, "if (%s) ", call.plain->conditions[TK_STATUS_OK]);
        tk_text_add(&lines, "cr_assert(");
        if (!compare_output(call, out, wanted, &lines)) now->obstacle = "a value has no literal";
        tk_text_add(&lines, ");\n");
    }
    now->is_decided = lines.length;
    now->length = call.end;
    if (call.plain->release) tk_text_add(&lines, call.plain->release);
    add(now, call, &lines);
}

static void free_subject(scribe *now) {
    const tk_interface *interface = now->suite->interface;
    const tk_method *destructor = tk_interface_destructor(interface);
    const tk_plain_call *plain =
        destructor ? &now->suite->plain_calls[destructor - interface->methods] : NULL;
    if (!now->is_alive || now->has_transactions || !plain || !plain->statement || plain->roles ||
        plain->handle || destructor->after || destructor->optional)
        return;
    tk_text lines = {0};
    tk_text_format(&lines, "\n%s", plain->statement);
    add(now, (written_call){.number = now->last.number + 1}, &lines);
}

static void run_witnessed(tk_stream *stream, const void *context) {
    scribe *now = (scribe *)context;
    tk_instance_witness = &now->witness;
    now->property->body(stream, now->property->context);
}

static const char *judge(const scribe *now, tk_failure failure) {
    if (failure == TK_FAILURE_CRASH || failure == TK_FAILURE_HANG)
        return now->is_in_call ? NULL : "it ends between two calls";
    if (failure == TK_FAILURE_LEAK) return "it leaks";
    return !failure ? "it does not fail every time" : now->is_decided ? NULL : "no single result is at fault";
}

tk_transcript tk_transcript_take(tk_test *t, const tk_property *property, const tk_tape *tape) {
    scribe *now = tk_child_share(t, sizeof *now);
    tk_property *witnessed = memcpy(tk_alloc(t, sizeof *witnessed), property, sizeof *property);
    now->witness = (tk_witness){on_call, on_return, on_fixture, NULL};
    now->property = property;
    now->suite = ((const tk_machine_plan *)property->context)->trial->suite;
    if (!now->suite->plain_calls)
        return (tk_transcript){.obstacle = "an earlier Testkit generated its model"};
    witnessed->body = run_witnessed;
    witnessed->context = now;
    tk_worker *worker = tk_worker_new(t, witnessed);
    tk_tape_copy(tk_worker_candidate(worker), tape);
    tk_time limit = tk_hang_limit();
    tk_failure failure = tk_worker_try(worker, limit && limit < TK_SECONDS(1) ? limit : TK_SECONDS(1));
    free_subject(now);
    const char *obstacle = now->obstacle && failure != TK_FAILURE_LEAK ? now->obstacle : judge(now, failure);
    return (tk_transcript){obstacle ? NULL : now->text, obstacle, now->needs_directory, failure};
}
