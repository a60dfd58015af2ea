/* Scripted answers, overrides and streams. */
#include "stub/parts.h"

#include "value/scalar.h"

#include <string.h>

typedef struct tk_answer {
    struct tk_answer *next;
    tk_origin origin;
    const void *result; /* NULL: zeros */
    size_t uses;        /* left, of a counted answer */
    int error;
    bool sets_error;
    tk_clauses where, set;
} tk_answer;

typedef struct tk_stream {
    struct tk_stream *next;
    const char *items;
    size_t item_size, count, uses;
    bool inverted;
    tk_clauses where;
} tk_stream;

__thread const void *tk_stub_offered;

void tk_stub_script(tk_method_stub *method, const void *result, const tk_answer_options *options) {
    TK_RUNTIME_SCOPE;
    tk_origin origin = options->usage.origin;
    tk_arena *arena = &method->stub->arena;
    if (!tk_stub_open(method, origin)) return;
    tk_answer *answer = TK_STUB_NEW_PART(method->stub, tk_answer);
    *answer = (tk_answer){.origin = origin,
                          .uses = options->times,
                          .error = options->error,
                          .sets_error = options->error || tk_option_given(options->usage, "error")};
    if (result)
        answer->result = memcpy(tk_arena_alloc(arena, method->result_size, 0), result, method->result_size);
    if (!tk_clauses_bind(method, origin, options->where, TK_ON_CALLS, arena, &answer->where) ||
        !tk_clauses_bind(method, origin, options->set, TK_ON_OUTPUTS, arena, &answer->set))
        return;
    if (options->times) {
        *(method->counted ? &method->last_counted->next : &method->counted) = answer;
        method->last_counted = answer;
    } else if (!tk_option_given(options->usage, "times")) {
        /* One without conditions hides all before it. */
        answer->next = answer->where.count ? method->standing : NULL;
        method->standing = answer;
    }
    tk_stub_close(method);
}

void tk_answers_script_given(tk_method_stub *method, const void *result, size_t size,
                             const tk_answer_options *options) {
    TK_RUNTIME_SCOPE;
    long long given, narrowed;
    if (size != method->result_size) {
        const tk_type *type = tk_result_of(method->info)->type;
        memcpy(&given, result, sizeof given);
        tk_integer_store(type, type->kind == TK_KIND_BOOL ? given != 0 : (tk_wide)given, &narrowed);
        long long kept = (long long)tk_integer_load(type, &narrowed);
        /* As with ==, an int and an unsigned int with the same bits are equal. */
        bool same_bits = type->size == sizeof(int) && given >= INT_MIN && given <= UINT_MAX;
        if (kept != given && !same_bits) tk_stub_misfit(options->usage.origin, given, kept);
        result = &narrowed;
    }
    tk_stub_script(method, result, options);
}

void tk_stub_script_each(tk_method_stub *method, tk_origin origin, const void *results, size_t size,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        tk_answers_script_given(method, (const char *)results + i * size, size,
                                &(tk_answer_options){.usage = {origin, ""}, .times = 1});
}

void tk_stub_script_cursor(tk_method_stub *method, tk_origin origin, const char *parameter, const void *items,
                           size_t item_size, size_t count, const void *result) {
    for (size_t i = 0; i < count; i++) {
        tk_clause item = {TK_SET_VALUE, parameter, (const char *)items + i * item_size, item_size, NULL};
        tk_stub_script(method, result,
                       &(tk_answer_options){.usage = {origin, ""}, .times = 1, .set = {item}});
    }
}

void tk_stub_override(tk_method_stub *method, tk_origin origin, void (*function)(void)) {
    TK_RUNTIME_SCOPE;
    if (!tk_stub_open(method, origin)) return;
    method->override = function;
    tk_stub_close(method);
}

static const tk_answer *take_answer(tk_method_stub *method, tk_call_view view) {
    for (tk_answer *answer = method->counted, *before = NULL; answer;
         before = answer, answer = answer->next) {
        if (!tk_clauses_match(method, answer->where, view)) continue;
        if (--answer->uses) return answer;
        *(before ? &before->next : &method->counted) = answer->next;
        if (!answer->next) method->last_counted = before;
        return answer;
    }
    const tk_answer *answer = method->standing;
    while (answer && !tk_clauses_match(method, answer->where, view)) answer = answer->next;
    return answer;
}

tk_answered tk_answers_apply(tk_method_stub *method, tk_call_view view, void *call, int *error) {
    const tk_answer *answer = take_answer(method, view);
    if (!answer) return TK_UNANSWERED;
    if (answer->result) memcpy((char *)call + method->result_offset, answer->result, method->result_size);
    if (answer->sets_error) *error = answer->error;
    return tk_clauses_write(method, answer->origin, answer->set, call) ? TK_ANSWERED : TK_REFUSED_ANSWER;
}

bool tk_answers_are_fixed(const tk_method_stub *method, const void **result) {
    const tk_answer *answer = method->standing;
    *result = answer ? answer->result : NULL;
    return !method->counted &&
           (!answer || (answer->result && !answer->where.count && !answer->set.count && !answer->sets_error));
}

void tk_stub_stream(tk_method_stub *method, const void *items, size_t item_size, size_t count,
                    const tk_stream_options *options) {
    TK_RUNTIME_SCOPE;
    tk_arena *arena = &method->stub->arena;
    if (!tk_stub_open(method, options->usage.origin)) return;
    tk_stream *stream = TK_STUB_NEW_PART(method->stub, tk_stream), **end = &method->streams;
    char *copy = tk_arena_alloc(arena, item_size * count, TK_STUB_ALIGNMENT);
    bool counted = options->times || tk_option_given(options->usage, "times");
    *stream = (tk_stream){.items = count ? memcpy(copy, items, item_size * count) : copy,
                          .item_size = item_size,
                          .count = count,
                          .uses = counted ? options->times : SIZE_MAX,
                          .inverted = options->inverted};
    if (!tk_clauses_bind(method, options->usage.origin, options->where, TK_ON_CALLS, arena, &stream->where))
        return;
    /* As with answers: the counted ones in their order, and then the newest of the others. */
    while (*end && (*end)->uses <= SIZE_MAX / 2) end = &(*end)->next;
    stream->next = *end;
    *end = stream;
    tk_stub_close(method);
}

const tk_stream *tk_streams_take(tk_method_stub *method, tk_call_view view) {
    tk_stream *stream = method->streams;
    while (stream && !(stream->uses && tk_clauses_match(method, stream->where, view))) stream = stream->next;
    if (stream) stream->uses--;
    return stream;
}

bool tk_stream_run(const tk_stub_method *info, const tk_stream *stream, void *call) {
    if (!*(const tk_function *)((char *)call + info->parameters[info->visitor - 1].offset)) return true;
    TK_USER_SCOPE;
    for (size_t i = 0; i < stream->count; i++)
        if ((info->visit(call, stream->items + i * stream->item_size) != 0) != stream->inverted) return false;
    return true;
}
