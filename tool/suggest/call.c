/* Guesses a call's template. Unlike inference, it takes the likeliest reading, and fills in the rest. */
#include "suggest/call.h"

#include "resolve/interface.h"
#include "support/words.h"

typedef struct {
    Suggestion *suggestion;
    const Function *function;
    GuessedCall *call;
    Names inputs;   /* those that are still to be placed */
    size_t numbers; /* how many of them may be numbers */
    bool wants_value, wants_count, has_handle;
} Reader;

static bool is_text(const CType *type) { return ctype_pointee(type) && ctype_is_char(ctype_pointee(type)); }

/* The function with the shortest name that puts text into a `type`, or takes it out. */
static const Function *text_converter(const Survey *survey, const CType *type, bool wraps) {
    const Handle *handle = ctype_pointee(type) ? survey_handle(survey, type) : NULL;
    const Function *best = NULL;
    EACH (function, !handle ? (Functions){0} : wraps ? handle->givers : handle->takers)
        if (function->parameters.count == 1 && !function->is_member &&
            has_word(function->words, "str string") &&
            is_text(wraps ? function_parameter(function, 0) : function->type->target) &&
            (!best || strlen(function->name) < strlen(best->name)))
            best = function;
    return best;
}

static const char *type_argument(const CType *type) {
    const char *spelling = ctype_spelling(ctype_unqualified(type));
    return is_identifier(spelling) ? spelling : pool_format("(%s)", spelling);
}

static bool note_carrier(Suggestion *suggestion, const CType *type) {
    const char *pointer = NULL, *length = NULL;
    if (!is_carrier(type, &pointer, &length)) return false;
    EACH (known, suggestion->carriers)
        if (ctype_alike(known, type)) return true;
    PUSH(suggestion->carriers, ctype_unqualified(type));
    return true;
}

static bool is_length_at(const Function *function, size_t index) {
    const CType *type = function_parameter(function, index);
    return type && ctype_is(type, CTYPE_INTEGER) &&
           (is_length_name(function->parameters.items[index]) || ctype_has_typedef(type, "size_t"));
}

static bool is_number_output_at(const Function *function, size_t index) {
    const CType *type = function_parameter(function, index), *pointee = type ? ctype_pointee(type) : NULL;
    return pointee && ctype_is(pointee, CTYPE_INTEGER) && !ctype_is_byte(pointee) && !ctype_is_const(pointee);
}

/* Each of these returns how many parameters it has given arguments for. */
static size_t place(Reader *reader, const char *text, size_t parameters) {
    PUSH(reader->call->arguments, text);
    return parameters;
}

/* The writer comes first, and so decides the types. Text and bytes can stand for each other. */
static size_t place_input(Reader *reader, const char *type, const char *text, size_t parameters) {
    const char **known =
        same(reader->inputs.items[0], "key") ? &reader->suggestion->key : &reader->suggestion->val;
    if (!*known || (same(*known, "bytes") && same(type, "cstr"))) *known = type;
    if (!same(*known, type) && !(same(*known, "cstr") && same(type, "bytes"))) return 0;
    reader->inputs.items++;
    reader->inputs.count--;
    return place(reader, text, parameters);
}

static size_t read_input(Reader *reader, size_t index) {
    Suggestion *suggestion = reader->suggestion;
    const Survey *survey = suggestion->assembly.survey;
    const CType *type = function_parameter(reader->function, index), *pointee = ctype_pointee(type),
                *object = pointee ? pointee : type;
    const char *role = pool_format("$%s", reader->inputs.items[0]),
               *name = reader->function->parameters.items[index];
    const char *passed = pointee ? pool_format("&%s", role) : role;
    if (note_carrier(suggestion, object)) return place_input(reader, type_argument(object), passed, 1);
    if (pointee && ctype_is_byte(pointee))
        return is_length_at(reader->function, index + 1)
                   ? place_input(reader, "bytes", pool_format("%s.ptr, %s.len", role, role), 2)
                   : place_input(reader, "cstr",
                                 is_text(type) || ctype_is(pointee, CTYPE_VOID)
                                     ? role
                                     : pool_format("(void *)%s", role),
                                 1);
    const Function *wrap = same(role, "$val") ? text_converter(survey, type, true) : NULL;
    if (wrap && text_converter(survey, type, false)) {
        suggestion->value_box = type;
        return place_input(reader, "cstr", pool_format("%s(%s)", wrap->name, role), 1);
    }
    if (has_part(name, "flag mode opt conf ctx context err") || !ctype_is_complete(object)) return 0;
    if (ctype_is(object, CTYPE_RECORD)) {
        const Handle *handle = survey_handle(survey, type);
        return handle && find_destructor(handle) ? 0 : place_input(reader, type_argument(object), passed, 1);
    }
    /* An array is no map: only the positions that it has can be written. */
    if (!reader->numbers || has_word(name, "index idx pos position offset") ||
        (!ctype_is_integral(object) && !ctype_is(object, CTYPE_FLOAT)) ||
        assembly_part(&suggestion->assembly, type))
        return 0;
    reader->numbers--;
    return place_input(reader, type_argument(object), passed, 1);
}

static size_t read_output(Reader *reader, size_t index) {
    const Function *function = reader->function;
    GuessedCall *call = reader->call;
    const CType *pointee = ctype_pointee(function_parameter(function, index)),
                *result = ctype_pointee(function->type->target);
    if (!pointee || ctype_is_const(pointee) || ctype_function(pointee)) return 0;
    if (reader->wants_count) return is_number_output_at(function, index) ? place(reader, "&$out", 1) : 0;
    const CType *inner = ctype_pointee(pointee);
    if (result && ctype_is_byte(result) && is_number_output_at(function, index)) {
        call->before = "$out.ptr = ";
        call->found = "$out.ptr";
        call->hands = ctype_is_const(result) ? HANDS_BORROWED : HANDS_OWNED;
        return place(reader, "&$out.len", 1);
    }
    if (ctype_is_byte(pointee) && is_length_at(function, index + 1)) {
        if (is_number_output_at(function, index + 2))
            return place(reader, "$out.ptr, $out.cap, &$out.len", 3);
        if (!ctype_is_char(pointee) && ctype_is(function->type->target, CTYPE_INTEGER))
            call->before = "$out.len = ";
        return place(reader, "$out.ptr, $out.cap", 2);
    }
    if (!ctype_is_complete(pointee)) return 0;
    bool is_span = inner && ctype_is_byte(inner) && is_number_output_at(function, index + 1);
    if (inner)
        call->hands = ctype_is_const(inner) || !ctype_is_byte(inner) ? HANDS_BORROWED
                      : is_span || ctype_is_char(inner)              ? HANDS_OWNED
                                                                     : HANDS_BACK;
    if (note_carrier(reader->suggestion, pointee)) call->hands = HANDS_BORROWED;
    return is_span ? place(reader, "&$out.ptr, &$out.len", 2) : place(reader, "&$out", 1);
}

static size_t read_parameter(Reader *reader, size_t index) {
    Suggestion *suggestion = reader->suggestion;
    const CType *type = function_parameter(reader->function, index);
    if (!reader->has_handle &&
        survey_handle(suggestion->assembly.survey, type) == suggestion->handle->handle) {
        reader->has_handle = true;
        return place(reader, part_argument(suggestion->handle), 1);
    }
    if (is_error_parameter(reader->function, index) && !reader->call->error_type) {
        reader->call->error_type = ctype_pointee(type);
        return place(reader, "&$err", 1);
    }
    size_t used = reader->inputs.count ? read_input(reader, index) : 0;
    if (used) return used;
    if (!reader->inputs.count && (reader->wants_value || reader->wants_count) &&
        (used = read_output(reader, index))) {
        reader->wants_value = reader->wants_count = false;
        return used;
    }
    const Part *part = assembly_part(&suggestion->assembly, type);
    if (part) return part == suggestion->handle ? 0 : place(reader, part_argument(part), 1);
    if (ctype_is_integral(type)) reader->call->flags = reader->call->arguments.count + 1;
    return neutral_argument(type) ? place(reader, neutral_argument(type), 1) : 0;
}

static bool read_result(Reader *reader) {
    Suggestion *suggestion = reader->suggestion;
    GuessedCall *call = reader->call;
    const CType *result = reader->function->type->target, *pointee = ctype_pointee(result);
    call->before = "$out = ";
    if (reader->wants_count) return ctype_is(result, CTYPE_INTEGER);
    if (note_carrier(suggestion, result)) {
        call->found = "$out.ptr";
        call->hands = HANDS_OWNED;
        return true;
    }
    if (!pointee) return !ctype_is(result, CTYPE_VOID) && same(suggestion->val, type_argument(result));
    call->found = "$out";
    call->hands = ctype_is(pointee, CTYPE_VOID)                        ? HANDS_BACK
                  : ctype_is_char(pointee) && !ctype_is_const(pointee) ? HANDS_OWNED
                                                                       : HANDS_BORROWED;
    if (!suggestion->value_box || !ctype_alike(result, suggestion->value_box))
        return same(suggestion->val, ctype_is_byte(pointee) ? "cstr" : type_argument(pointee));
    call->before =
        pool_format("$out = %s(", text_converter(suggestion->assembly.survey, result, false)->name);
    call->after = ")";
    return true;
}

static bool read_call(Reader *reader) {
    for (size_t index = 0, used = 0; index < reader->function->parameters.count; index += used)
        if (!(used = read_parameter(reader, index))) return false;
    return reader->has_handle && !reader->inputs.count &&
           (!(reader->wants_value || reader->wants_count) || read_result(reader));
}

bool guess_call(Suggestion *suggestion, const Function *function, const char *verb, GuessedCall *call) {
    const Verb *meaning = verb_find(verb);
    const Suggestion start = *suggestion;
    Names inputs = words_split(meaning->inputs);
    /* A number is a key or a value only where nothing else can be: it may as well be flags. */
    for (size_t numbers = 0; numbers <= inputs.count; numbers++) {
        *suggestion = start;
        *call = (GuessedCall){.before = "", .after = ""};
        if (read_call(&(Reader){suggestion, function, call, inputs, numbers, meaning->gives_value,
                                same(verb, "count"), false}))
            return true;
    }
    return false;
}
