/* Infers a method's template from its signature. Where two readings are possible, it takes neither. */
#include "resolve/steps.h"

#include "resolve/codec.h"
#include "support/words.h"

/* One or more neighbouring parameters that carry one role. In `pattern`, @ stands for the role. */
typedef struct {
    const char *pattern;
    enum { PIECE_FIXED, PIECE_INPUT, PIECE_OUTPUT } kind;
} Piece;

typedef struct {
    Header *header;
    const Interface *interface;
    const Method *method;
    const CType *function;
    Names names;
    Names wanted;        /* the verb's inputs */
    bool strict;         /* the verb says exactly what the inputs are */
    bool joins_text;     /* `const char *` and a length after it are one role */
    bool partitioned;    /* a parameter that `partition` names is no key or value */
    const CType *handle; /* of a lease */
    bool has_receiver, has_callback, result_is_span, result_may_be_length;
    LIST(Piece) pieces;
    size_t inputs, outputs;
    const char *problem;
} Inference;

static const CType *type_at(const Inference *inference, size_t index) {
    return index < inference->names.count ? ctype_decayed(inference->function->parameters.items[index])
                                          : NULL;
}

static const char *label_at(const Inference *inference, size_t index) {
    const char *name = inference->names.items[index];
    return *name ? name : ctype_spelling(type_at(inference, index));
}

static bool is_length_at(const Inference *inference, size_t index, bool by_type_alone) {
    const CType *type = type_at(inference, index);
    if (!type || !ctype_is(type, CTYPE_INTEGER) || receiver_expression(&inference->interface->layout, type))
        return false;
    const char *name = inference->names.items[index];
    return by_type_alone || (*name ? is_length_name(name) : ctype_has_typedef(type, "size_t"));
}

static bool is_length_output_at(const Inference *inference, size_t index) {
    const CType *type = type_at(inference, index), *pointee = type ? ctype_pointee(type) : NULL;
    return pointee && ctype_is(pointee, CTYPE_INTEGER) && !ctype_is_byte(pointee) && !ctype_is_const(pointee);
}

static size_t add(Inference *inference, Piece piece, size_t parameters) {
    inference->inputs += piece.kind == PIECE_INPUT;
    inference->outputs += piece.kind == PIECE_OUTPUT;
    PUSH(inference->pieces, piece);
    return parameters;
}

static size_t give_up(Inference *inference, size_t index, const char *why) {
    const char *label = label_at(inference, index);
    if (!inference->problem) inference->problem = pool_format("its parameter '%s' %s", label, why);
    return add(inference, (Piece){pool_format("<%s>", label), PIECE_FIXED}, 1);
}

static const char *next_input(const Inference *inference) {
    return inference->inputs < inference->wanted.count ? inference->wanted.items[inference->inputs] : NULL;
}

static size_t input(Inference *inference, size_t index, const char *pattern, size_t parameters) {
    if (inference->strict && !next_input(inference))
        return give_up(inference, index,
                       pool_format("has no meaning in '%s'", inference->method->verb->name));
    return add(inference, (Piece){pattern, PIECE_INPUT}, parameters);
}

static size_t output(Inference *inference, const char *pattern, size_t parameters) {
    return add(inference, (Piece){pattern, PIECE_OUTPUT}, parameters);
}

static const char *declared_type(const Inference *inference, const char *role) {
    const Argument *argument = role ? directive_keyed(inference->interface->declared, role) : NULL;
    return argument ? argument->text : NULL;
}

/* A `void *` or byte pointer with no length beside it. */
static size_t read_bare_pointer(Inference *inference, size_t index, const CType *pointee) {
    const char *role = next_input(inference), *declared = declared_type(inference, role);
    bool untyped = ctype_is(pointee, CTYPE_VOID);
    if (untyped && inference->has_callback && !ctype_is_const(pointee))
        return add(inference, (Piece){"$ud", PIECE_FIXED}, 1);
    if (method_is(inference->method, CODEC_VERBS) && !ctype_is_const(pointee)) {
        if (!result_may_count_bytes(inference->function->target))
            return give_up(inference, index, "points to memory of unknown size");
        inference->result_may_be_length = true;
        return output(inference, "@.ptr", 1);
    }
    if (declared && !same(declared, "bytes"))
        return input(inference, index, same(declared, "cstr") || strchr(declared, '*') ? "@" : "&@", 1);
    if (untyped && words_contain("val blk", role)) return input(inference, index, "@", 1);
    declared = inference->method->verb && inference->method->verb->gives_value
                   ? declared_type(inference, "val")
                   : NULL;
    if (!role && declared && !words_contain("cstr bytes", declared) && !ctype_is_const(pointee))
        return output(inference, "&@", 1);
    if (!role && !untyped && !ctype_is_char(pointee) && !ctype_is_const(pointee) && inference->strict &&
        !inference->outputs)
        return output(inference, "&@", 1);
    return give_up(inference, index, "points to memory of unknown size");
}

static size_t read_buffer(Inference *inference, size_t index, const CType *pointee) {
    if (is_length_output_at(inference, index + 2)) return output(inference, "@.ptr, @.cap, &@.len", 3);
    const CType *result = inference->function->target;
    bool takes = method_is(inference->method, "pop peek"),
         is_counted = (takes || method_is(inference->method, CODEC_VERBS)) && result_may_count_bytes(result);
    if (!is_counted && (ctype_is_char(pointee) || !inference->strict))
        return output(inference, "@.ptr, @.cap", 2);
    inference->result_may_be_length = ctype_is(result, CTYPE_INTEGER);
    /* A stream that cannot tell a length gives all that is asked for, or nothing. */
    if (!inference->problem && !is_counted && (!takes || inference->result_may_be_length))
        inference->problem =
            pool_format("nothing says how many bytes of '%s' are written", label_at(inference, index));
    return output(inference, "@.ptr, @.cap", 2);
}

static size_t read_bytes(Inference *inference, size_t index, const CType *pointee) {
    bool text = ctype_is_char(pointee),
         is_input =
             ctype_is_const(pointee) || (next_input(inference) && !method_is(inference->method, CODEC_VERBS));
    bool sized = is_length_at(inference, index + 1, !text || !is_input);
    if (!is_input)
        return sized ? read_buffer(inference, index, pointee) : read_bare_pointer(inference, index, pointee);
    /* Without a verb to confirm the pair, terminated text is right under both readings. */
    if (text && sized && inference->joins_text)
        return input(inference, index, inference->strict ? "@.ptr, @.len" : "@, @.len", 2);
    if (text) return input(inference, index, "@", 1);
    return sized ? input(inference, index, "@.ptr, @.len", 2) : read_bare_pointer(inference, index, pointee);
}

static bool has_any_length(const Inference *inference) {
    for (size_t i = 0; i < inference->names.count; i++)
        if (is_length_at(inference, i, false)) return true;
    return false;
}

static size_t read_pointer(Inference *inference, size_t index, const CType *pointee) {
    const CType *inner = ctype_pointee(pointee);
    if (ctype_is_byte(pointee)) return read_bytes(inference, index, pointee);
    if (!ctype_is_complete(pointee))
        return give_up(inference, index,
                       "points to a type whose fields are not known; a 'type' directive can make one");
    if (inner && ctype_is_byte(inner) && !ctype_is_const(pointee) &&
        is_length_output_at(inference, index + 1))
        return output(inference, "&@.ptr, &@.len", 2);
    bool may_be_array = inference->strict
                            ? is_length_at(inference, index + 1, false) && !same(next_input(inference), "key")
                            : has_any_length(inference);
    if (may_be_array || (inner && ctype_is_const(pointee)))
        return give_up(inference, index, "may be an array");
    if (ctype_is_const(pointee) || (next_input(inference) && !method_is(inference->method, "decode")))
        return input(inference, index, "&@", 1);
    const CType *result = ctype_pointee(inference->function->target);
    if (result && ctype_is_byte(result) && method_is(inference->method, "get " CODEC_VERBS) &&
        is_length_output_at(inference, index)) {
        inference->result_is_span = true;
        return output(inference, "&@.len", 1);
    }
    bool may_be_read = !inference->strict && ctype_is(pointee, CTYPE_RECORD) && ctype_is_nameable(pointee) &&
                       value_of(inference->header->values, pointee)->unmakeable;
    return may_be_read ? give_up(inference, index, "may have to be initialised") : output(inference, "&@", 1);
}

static bool is_placed(const CType *handle) {
    const CType *pointee = ctype_pointee(handle);
    return pointee && ctype_is(pointee, CTYPE_RECORD) && ctype_is_complete(pointee);
}

/* How the acquiring method hands out what the releasing one takes last; NULL if it does not. */
static const char *handing_out(const Interface *interface, const Method *acquire, const CType *handle) {
    bool is_input = false;
    EACH (parameter, plain_parameters(interface, acquire)) {
        const CType *pointee = ctype_pointee(parameter);
        if (pointee && !ctype_is_const(pointee) && ctype_alike(pointee, handle)) return "written";
        is_input |= ctype_alike(parameter, handle);
    }
    const CType *result = ctype_function(declaration_type(acquire->declaration))->target;
    if (is_input) return is_placed(handle) && !ctype_is_const(ctype_pointee(handle)) ? "placed" : NULL;
    return ctype_alike(result, handle) ? "returned" : NULL;
}

static const CType *lease_handle(const Interface *interface, const Method *method) {
    Types taken = method->release && method->acquire->declaration
                      ? plain_parameters(interface, method->release)
                      : (Types){0};
    const CType *last = taken.count ? taken.items[taken.count - 1] : NULL;
    return last && handing_out(interface, method->acquire, last) ? last : NULL;
}

static bool is_handed(const Inference *inference, const char *how) {
    return inference->handle &&
           same(handing_out(inference->interface, inference->method->acquire, inference->handle), how);
}

/* The role that a directive gives the parameter; NULL if none does. */
static const char *assigned_role(const Inference *inference, size_t index) {
    const Interface *interface = inference->interface;
    const Method *method = inference->method;
    const CType *type = type_at(inference, index), *pointee = ctype_pointee(type);
    const char *name = inference->names.items[index];
    if (interface->context && ctype_alike(type, interface->context) &&
        (ctype_pointee(type) || ctype_is(type, CTYPE_RECORD)))
        return "$ctx";
    if (inference->partitioned && names_contain(interface->partitions, name) &&
        (!pointee || ctype_is_char(pointee)))
        return "$in";
    if (!inference->handle) return NULL;
    if (is_handed(inference, "placed")) return ctype_alike(type, inference->handle) ? "&$h" : NULL;
    if (method == method->acquire)
        return pointee && !ctype_is_const(pointee) && ctype_alike(pointee, inference->handle) ? "&$h" : NULL;
    const CType *next = type_at(inference, index + 1);
    return ctype_alike(type, inference->handle) && (!next || receiver_expression(&interface->layout, next))
               ? "$h"
               : NULL;
}

static bool is_merged_from(const Inference *inference, size_t index) {
    const Directive *merge = method_directive(inference->method, DIRECTIVE_CRDT_MERGE);
    if (!merge) return false;
    bool is_named = names_contain(inference->names, directive_word(merge));
    return is_named ? same(inference->names.items[index], directive_word(merge)) : inference->has_receiver;
}

static size_t read_parameter(Inference *inference, size_t index) {
    const Layout *layout = &inference->interface->layout;
    const CType *declared = inference->function->parameters.items[index], *type = type_at(inference, index);
    const char *receiver = receiver_expression(layout, type);
    if (receiver && is_merged_from(inference, index)) {
        const char *self = strstr(receiver, "$self");
        return add(
            inference,
            (Piece){pool_format("%.*s$other%s", (int)(self - receiver), receiver, self + strlen("$self")),
                    PIECE_FIXED},
            1);
    }
    if (receiver && !inference->has_receiver) {
        inference->has_receiver = true;
        return add(inference, (Piece){receiver, PIECE_FIXED}, 1);
    }
    if (receiver && receiver != layout->context) return give_up(inference, index, "is a second handle");
    const char *assigned = assigned_role(inference, index);
    if (assigned) return add(inference, (Piece){assigned, PIECE_FIXED}, 1);
    if (ctype_is_va_list(type)) return give_up(inference, index, "is a va_list");
    if (!ctype_is_nameable(type)) return give_up(inference, index, "has a type without a name");
    if (values_hooks(inference->header->values, type)) return input(inference, index, "@", 1);
    if (ctype_function(type)) {
        if (inference->strict) return give_up(inference, index, "is a callback");

        return add(inference, (Piece){"$cb", PIECE_FIXED}, 1);
    }
    if (ctype_is(declared, CTYPE_ARRAY) && ctype_resolve(declared)->length > 0)
        return ctype_is_const(declared) || next_input(inference) ? input(inference, index, "@", 1)
                                                                 : output(inference, "@", 1);
    if (ctype_is(declared, CTYPE_ARRAY) && !ctype_is_byte(ctype_pointee(type)))
        return give_up(inference, index, "is an array of unknown length");
    if (ctype_pointee(type)) return read_pointer(inference, index, ctype_pointee(type));
    const CType *next = type_at(inference, index + 1), *bytes = next ? ctype_pointee(next) : NULL;
    if (bytes && ctype_is_byte(bytes) && !ctype_is_char(bytes) && ctype_is_const(bytes) &&
        *inference->names.items[index] && is_length_at(inference, index, false) &&
        !is_length_at(inference, index + 2, false))
        return input(inference, index, "@.len, @.ptr", 2);
    return input(inference, index, "@", 1);
}

static Names wanted_inputs(const Interface *interface, const Method *method, Declaration *callee) {
    if (method_is(method, "bound feed")) return words_split(codec_guess_input(interface, method, callee));
    bool writes = method_is(method, "put add");
    if (writes && method->key_field) return words_split("val");
    if (writes && interface->model && same(interface->model->name, "set")) return words_split("key");
    return words_split(method->verb ? method->verb->inputs : NULL);
}

static Inference attempt(Inference inference) {
    EACH (parameter, inference.function->parameters)
        inference.has_callback |= !inference.strict && ctype_function(parameter);
    for (size_t index = 0; index < inference.names.count;) index += read_parameter(&inference, index);
    return inference;
}

typedef struct {
    const char *stem;
    size_t number; /* zero for the only one of its kind */
} RoleName;

static RoleName numbered(const char *stem, size_t number, size_t count) {
    return (RoleName){stem, count > 1 ? number : 0};
}

static void append_digits(GString *text, size_t number) {
    if (!number) return;
    append_digits(text, number / 10);
    g_string_append_c(text, (char)('0' + number % 10));
}

static void append_arguments(GString *text, const Inference *inference) {
    size_t inputs = 0, outputs = 0, wanted = inference->wanted.count;
    for (size_t i = 0; i < inference->pieces.count; i++) {
        Piece piece = inference->pieces.items[i];
        RoleName role = {"", 0};
        if (piece.kind == PIECE_OUTPUT) role = numbered("out", ++outputs, inference->outputs);
        if (piece.kind == PIECE_INPUT && ++inputs <= wanted) role.stem = inference->wanted.items[inputs - 1];
        if (piece.kind == PIECE_INPUT && inputs > wanted)
            role = numbered("in", inputs - wanted, inference->inputs - wanted);
        if (i) g_string_append(text, ", ");
        for (const char *c = piece.pattern; *c; c++) {
            g_string_append_c(text, *c == '@' ? '$' : *c);
            if (*c == '@') append_digits(g_string_append(text, role.stem), role.number);
        }
    }
}

/* `const char *` may be memory without a terminator. */
static bool may_be_unterminated(const char *name) {
    EACH (word, words_split("data buf ptr bytes raw begin end peek cursor at"))
        if (strstr(snake_case(name), pool_format("_%s", word)) || same(name, word)) return true;
    return false;
}

/* An integer result is compared as it is, unless it is to be the same as an input. */
static bool result_is_compared(const Inference *inference) {
    const Method *method = inference->method;
    const CType *result = inference->function->target, *pointee = ctype_pointee(result);
    bool asked =
        method->is_read_back || method_declares(method, "pure cacheable concurrent-readers eventually shape");
    if ((method->verb && !method_is(method, "other")) || method->asserts || method->acquire) return false;
    if (ctype_is_integral(result))
        return method->is_read_back && !ctype_is(result, CTYPE_BOOL) &&
               !method_declares(method, "status errors");
    if (!pointee && !ctype_is(result, CTYPE_FLOAT) && !ctype_is(result, CTYPE_RECORD)) return false;
    bool is_wanted =
        asked || inference->header->traces_results || has_const_receiver(inference->interface, method);
    if (!ctype_is_nameable(result) || !is_wanted) return false;
    if (!pointee) return asked || !value_of(inference->header->values, result)->holds_pointer;
    if (ctype_is_char(pointee))
        return asked || (ctype_is_const(pointee) && !may_be_unterminated(method->name));
    return asked && ctype_is_complete(pointee) && !ctype_is_byte(pointee) && !ctype_pointee(pointee) &&
           !ctype_function(result);
}

static bool result_is_output(const Inference *inference) {
    const Method *method = inference->method;
    bool yields = method->verb && (method->verb->yields || (method->verb->gives_value && inference->strict));
    return !inference->outputs && !ctype_is(inference->function->target, CTYPE_VOID) &&
           (yields || method_directive(method, DIRECTIVE_BOUNDED) ||
            method_directive(method, DIRECTIVE_MONOTONIC) || result_is_compared(inference));
}

static const char *overall_problem(const Inference *inference, const Declaration *callee) {
    const Layout *layout = &inference->interface->layout;
    const CType *first = type_at(inference, 0), *pointee = first ? ctype_pointee(first) : NULL;
    if (callee->kind == DECLARATION_FIELD && !layout->table_path) return "$self does not lead to its table";
    if (callee->kind == DECLARATION_FIELD && !inference->has_receiver && pointee &&
        ctype_is(pointee, CTYPE_VOID) &&
        words_contain("self ctx context impl opaque state this userdata user", inference->names.items[0]))
        return pool_format("nothing says what its receiver '%s' is", inference->names.items[0]);
    if (inference->problem) return inference->problem;
    if (inference->function->variadic || (!inference->function->has_prototype && layout->self))
        return "its parameters are not all declared";
    if (inference->strict && next_input(inference))
        return pool_format("no parameter is left for $%s", next_input(inference));
    return NULL;
}

size_t infer_input_count(Header *header, const Interface *interface, const Method *method) {
    Declaration *callee = method->declaration;
    if (!callee) return 0;
    return attempt((Inference){header, interface, method, ctype_function(declaration_type(callee)),
                               declaration_parameter_names(callee), .joins_text = true})
        .inputs;
}

const char *infer_template(Header *header, const Interface *interface, const Method *method,
                           Declaration *callee, const char **problem, const char **sketch) {
    if (method_is_storage(interface, method)) {
        *sketch = infer_storage_call(interface, method, callee, problem);
        return *problem ? NULL : *sketch;
    }
    const Verb *verb = method->verb;
    Inference start = {header,
                       interface,
                       method,
                       ctype_function(declaration_type(callee)),
                       declaration_parameter_names(callee),
                       wanted_inputs(interface, method, callee),
                       .strict = verb && verb->runs && verb->inputs,
                       .joins_text = true,
                       .handle = lease_handle(interface, method)};
    start.partitioned = verb && verb->walks && interface->partitions.count;
    Inference inference = attempt(start);
    /* Where the verb's own roles account for every parameter, the key itself is the partition. */
    if (start.strict && inference.problem && interface->partitions.count) {
        start.partitioned = true;
        inference = attempt(start);
    }
    if (inference.strict && next_input(&inference)) {
        /* In `put(const char *word, int count)`, the count is the value. */
        start.joins_text = false;
        inference = attempt(start);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (inference.result_may_be_length) g_string_append(text, "$out.len = ");
    if (inference.result_is_span) g_string_append(text, "$out.ptr = ");
    if (method == method->acquire && is_handed(&inference, "returned"))
        g_string_append(text, "$h = ");
    else if (result_is_output(&inference))
        g_string_append(text, "$out = ");
    if (callee->kind == DECLARATION_FIELD)
        g_string_append(text, interface->layout.table_path ? interface->layout.table_path : "<table>->");
    g_string_append_c(g_string_append(text, callee->name), '(');
    append_arguments(text, &inference);
    *sketch = pool_string(g_string_append_c(text, ')')->str);
    *problem = overall_problem(&inference, callee);
    return *problem ? NULL : *sketch;
}
