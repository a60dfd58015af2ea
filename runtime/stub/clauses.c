/* The entries of `.where` and `.set`: matching arguments, and writing through them. */
#include "stub/parts.h"

#include "value/field.h"
#include "value/value.h"

#include <string.h>

typedef struct tk_bound_clause {
    tk_clause_kind kind;
    const char *path;
    const tk_parameter *parameter;
    bool is_inside; /* the path goes on past the parameter, */
    bool through;   /* and through its pointer */
    size_t offset;
    const tk_type *type; /* of what the path names */
    const void *value;   /* a copy */
    size_t size;
    const void *pointee; /* a copy of what a pointer value points to */
    bool (*predicate)(const void *call, void *context);
} bound_clause;

static size_t word_length(const char *text) { return strcspn(text, " .-[("); }

static bool is_word(const char *text, const char *word) {
    return word && strlen(word) == word_length(text) && strncmp(text, word, word_length(text)) == 0;
}

static const char *follow_path(const tk_stub_method *info, bound_clause *clause) {
    const char *path = clause->path;
    for (size_t i = 0; i < info->parameter_count; i++)
        if (is_word(path, info->parameters[i].name)) clause->parameter = &info->parameters[i];
    if (!clause->parameter) return "is not one of its parameters";
    clause->type = clause->parameter->type;
    for (path += word_length(path); *(path += strspn(path, " ")); path += word_length(path)) {
        bool arrow = *path == '-';
        if (*path != '.' && !(arrow && !clause->is_inside && clause->parameter->pointee))
            return "leads through something that is not recorded";
        const tk_type *owner = arrow ? clause->parameter->pointee : clause->type;
        const tk_field *field = NULL;
        path += strspn(path, " .->");
        for (size_t i = 0; owner->kind == TK_KIND_STRUCT && i < owner->count; i++)
            if (is_word(path, owner->fields[i].name)) field = &owner->fields[i];
        if (!field || field->bits || field->type->kind == TK_KIND_SLICE)
            return "is a field that cannot be matched alone; use tk_when";
        clause->is_inside = true;
        clause->through |= arrow;
        clause->offset += field->offset;
        clause->type = field->type;
    }
    return NULL;
}

static const void *copy_of(const void *value, size_t size, tk_arena *arena) {
    void *copy = tk_arena_alloc(arena, size, TK_STUB_ALIGNMENT);
    return size ? memcpy(copy, value, size) : copy;
}

/* A pointer to a byte, unlike one to an int or a struct, seldom leads to just one. */
static bool has_fixed_extent(const tk_parameter *parameter) {
    return parameter->pointee && !parameter->length && !parameter->ends_with_null &&
           (parameter->count || !tk_type_is_byte(parameter->pointee));
}

/* Whether only the running call can show if the bytes are there. */
static bool reaches_past_record(const tk_parameter *parameter, const void *bytes, size_t size) {
    if (parameter->length || parameter->count) return false;
    if (parameter->type->kind == TK_KIND_STRING) return size && memchr(bytes, 0, size);
    return !parameter->pointee || size != parameter->pointee->size;
}

static void keep_expected_value(bound_clause *clause, const void *value, tk_arena *arena) {
    const tk_type *type = clause->type;
    if (type->kind == TK_KIND_ARRAY) {
        clause->value = tk_capture_elements(type, *(void *const *)value, 1, arena);
        return;
    }
    /* The value for a char[N] arrives as a string. */
    if (type->kind == TK_KIND_TEXT) type = &tk_type_string;
    void *copy = (void *)copy_of(value, type->size, arena);
    clause->value = copy;
    tk_capture_value(type, copy, arena);
    const tk_parameter *parameter = clause->parameter;
    if (!clause->is_inside && has_fixed_extent(parameter))
        clause->pointee = tk_capture_elements(parameter->pointee, *(void *const *)value,
                                              parameter->count ? parameter->count : 1, arena);
}

static const char *bind(const tk_stub_method *info, const tk_clause *written, tk_clause_use use,
                        tk_arena *arena, bound_clause *clause) {
    *clause = (bound_clause){
        .kind = written->kind, .path = written->path, .value = written->value, .size = written->size};
    bool sets = use == TK_ON_OUTPUTS;
    if ((written->kind >= TK_SET_VALUE) != sets) return sets ? "belongs in .where" : "belongs in .set";
    if (written->kind == TK_MATCH_PREDICATE) {
        clause->predicate = (bool (*)(const void *, void *))written->predicate;
        return clause->predicate ? NULL : "is NULL";
    }
    const char *problem = follow_path(info, clause);
    if (problem) return problem;
    if (written->kind <= TK_MATCH_DIFFERENT) {
        keep_expected_value(clause, written->value, arena);
        return clause->value ? NULL : "is compared with NULL";
    }
    const tk_parameter *parameter = clause->parameter;
    if (clause->is_inside ||
        (parameter->type->kind != TK_KIND_POINTER && parameter->type->kind != TK_KIND_STRING))
        return "is not a pointer parameter";
    if (sets && !parameter->writable) return "points to const";
    if (!written->value && written->size) return "is given NULL for its bytes";
    if (use == TK_ON_RECORDS && reaches_past_record(parameter, written->value, written->size))
        return "has no known length, so those bytes are not recorded; tk_expect matches them during the call";
    clause->value = copy_of(written->value, written->size, arena);
    return NULL;
}

bool tk_clauses_bind(tk_method_stub *method, tk_origin origin, const tk_clause written[TK_MOST_CLAUSES],
                     tk_clause_use use, tk_arena *arena, tk_clauses *bound) {
    *bound = (tk_clauses){0};
    while (bound->count < TK_MOST_CLAUSES && written[bound->count].kind) bound->count++;
    if (bound->count) bound->items = tk_arena_alloc(arena, bound->count * sizeof(bound_clause), 0);
    for (size_t i = 0; i < bound->count; i++) {
        const char *problem = bind(method->info, &written[i], use, arena, &bound->items[i]);
        if (!problem) continue;
        if (arena != &method->stub->arena) tk_arena_clear(arena);
        tk_stub_refuse(method->stub, origin, "for '%s', '%s' %s", method->info->name, written[i].path,
                       problem);
        return false;
    }
    return true;
}

/* What the parameter points to; NULL if that is not known. */
static const char *followed(const tk_parameter *parameter, tk_call_view view) {
    const char *pointer = *(char *const *)(view.copied + parameter->offset);
    return view.stage == TK_CALL_UNRECORDED || pointer != *(char *const *)(view.passed + parameter->offset)
               ? pointer
               : NULL;
}

static bool text_matches(const tk_stub_method *info, const tk_parameter *parameter, tk_call_view view,
                         const void *bytes, size_t size) {
    const char *pointer = followed(parameter, view);
    size_t count = 0;
    bool sized = tk_call_extent(info, parameter, view.passed, &count),
         live = view.stage == TK_CALL_UNRECORDED;
    if (!pointer) return sized && !count && !size;
    /* The number beside text may be something else than its length. */
    size_t length = live ? 0 : strlen(pointer);
    bool terminated = !live || tk_peek_string_length(pointer, size + 1, &length);
    if (terminated && length == size && memcmp(pointer, bytes, size) == 0) return true;
    return sized && count == size && (live || strnlen(pointer, size) == size || memchr(bytes, 0, size)) &&
           memcmp(pointer, bytes, size) == 0;
}

static bool bytes_match(const tk_stub_method *info, const tk_parameter *parameter, tk_call_view view,
                        const void *bytes, size_t size) {
    const char *passed = *(char *const *)(view.passed + parameter->offset);
    if (reaches_past_record(parameter, bytes, size)) return passed && tk_peek_equals(passed, bytes, size);
    if (parameter->type->kind == TK_KIND_STRING) return text_matches(info, parameter, view, bytes, size);
    size_t count = 0;
    bool sized = tk_call_extent(info, parameter, view.passed, &count);
    if ((parameter->length && !sized) || count * parameter->pointee->size != size) return false;
    const char *copy = followed(parameter, view);
    if (copy) return memcmp(copy, bytes, size) == 0;
    return view.stage == TK_CALL_OVER ? !size : tk_peek_equals(passed, bytes, size);
}

static bool parameter_equals(const tk_stub_method *info, const bound_clause *clause, tk_call_view view) {
    const tk_parameter *parameter = clause->parameter;
    if (!parameter->pointee && parameter->type->kind != TK_KIND_STRING)
        return tk_value_equal(parameter->type, view.copied + parameter->offset, clause->value);
    const char *wanted = *(char *const *)clause->value,
               *passed = *(char *const *)(view.passed + parameter->offset);
    if (parameter->type->kind == TK_KIND_STRING)
        return wanted ? text_matches(info, parameter, view, wanted, strlen(wanted)) : !passed;
    const char *got = followed(parameter, view);
    bool equal = got && clause->pointee;
    for (size_t i = 0, size = parameter->pointee->size;
         equal && i < (parameter->count ? parameter->count : 1); i++)
        equal = tk_value_equal(parameter->pointee, got + i * size, (const char *)clause->pointee + i * size);
    return equal || wanted == passed;
}

static bool field_equals(const bound_clause *clause, tk_call_view view) {
    const char *object =
        clause->through ? followed(clause->parameter, view) : view.copied + clause->parameter->offset;
    if (!object) return false;
    if (clause->type->kind != TK_KIND_TEXT)
        return tk_value_equal(clause->type, object + clause->offset, clause->value);
    const char *wanted = *(char *const *)clause->value;
    return wanted && strlen(wanted) <= clause->type->size &&
           strncmp(object + clause->offset, wanted, clause->type->size) == 0;
}

/* The predicate takes its own method's struct of calls. */
__attribute__((no_sanitize("undefined"))) static bool holds(const tk_stub_method *info,
                                                            const bound_clause *clause, tk_call_view view) {
    if (clause->kind == TK_MATCH_PREDICATE) return clause->predicate(view.copied, (void *)clause->value);
    if (clause->kind == TK_MATCH_BYTES)
        return bytes_match(info, clause->parameter, view, clause->value, clause->size);
    bool equal = clause->is_inside ? field_equals(clause, view) : parameter_equals(info, clause, view);
    return equal == (clause->kind == TK_MATCH_EQUAL);
}

bool tk_clauses_match(const tk_method_stub *method, tk_clauses clauses, tk_call_view view) {
    for (size_t i = 0; i < clauses.count; i++)
        if (!holds(method->info, &clauses.items[i], view)) return false;
    return true;
}

/* How many bytes the clause may write; SIZE_MAX for a buffer whose length only the test knows. */
static size_t room_for(const tk_stub_method *info, const bound_clause *clause, const void *call) {
    const tk_parameter *parameter = clause->parameter;
    size_t unit = parameter->pointee ? parameter->pointee->size : 1, room = 0;
    /* The number beside a pointer to a larger value may count something else. */
    if (clause->kind == TK_SET_VALUE && !(parameter->pointee && unit == 1)) return SIZE_MAX;
    if (!parameter->length && !parameter->count) return unit == 1 ? SIZE_MAX : unit;
    if (!tk_call_extent(info, parameter, call, &room)) return 0;
    return __builtin_mul_overflow(room, unit, &room) ? SIZE_MAX : room;
}

bool tk_clauses_write(tk_method_stub *method, tk_origin origin, tk_clauses clauses, const void *call) {
    for (const bound_clause *clause = clauses.items; clauses.count--; clause++) {
        void *target = *(void *const *)((const char *)call + clause->parameter->offset);
        size_t room = room_for(method->info, clause, call);
        if (target && clause->size > room) {
            tk_stub_refuse(method->stub, origin, "%zu bytes do not fit '%s' of '%s', which has room for %zu",
                           clause->size, clause->path, method->info->name, room);
            return false;
        }
        if (target) memcpy(target, clause->value, clause->size);
    }
    return true;
}

void tk_clauses_show(tk_text *into, tk_clauses clauses) {
    for (size_t i = 0; i < clauses.count; i++) {
        const bound_clause *clause = &clauses.items[i];
        tk_text_format(into, " %s %s", i ? "and" : "where", clause->path);
        if (clause->kind == TK_MATCH_PREDICATE) continue;
        tk_text_add(into, clause->kind == TK_MATCH_DIFFERENT ? " != " : " == ");
        if (clause->kind == TK_MATCH_BYTES)
            tk_value_print(&tk_type_bytes, &(tk_bytes){(void *)clause->value, clause->size, 0}, into);
        else if (clause->pointee)
            tk_show_pointees(into, clause->parameter->pointee, clause->pointee,
                             clause->parameter->count ? clause->parameter->count : 1);
        else
            tk_value_print(clause->type->kind == TK_KIND_TEXT ? &tk_type_string : clause->type, clause->value,
                           into);
    }
}
