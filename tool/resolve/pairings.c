/* What one method's directives say of another, as far as that decides how the two are called. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

static Method *named_by(const Interface *interface, const Method *method, DirectiveId id) {
    const Directive *directive = method_directive(method, id);
    Method *named =
        directive ? g_hash_table_lookup(interface->method_by_name, directive_word(directive)) : NULL;
    return named == method ? NULL : named;
}

static void imply(Method *method, const char *verb, unsigned group) {
    if (method->verb) return;
    method->verb = verb_find(verb);
    method->verb_implied = true;
    method->group = group;
}

static bool has_key_and_value(Header *header, const Interface *interface, const Method *writer) {
    size_t least = inherited_directive(interface, writer, DIRECTIVE_KEYFIELD) ? 1 : 2;
    size_t most = interface->partitions.count || interface->context ? 3 : 2;
    return plain_parameters(interface, writer).count >= least &&
           infer_input_count(header, interface, writer) <= most;
}

/* `read-after-write get` on a method with a key and a value makes the two the put and the get of a map. */
static void pair_up(Header *header, const Interface *interface, Method *method, DirectiveId id) {
    Method *reader = named_by(interface, method, id);
    if (!reader) return;
    bool deletes = id == DIRECTIVE_DELETE_REMOVES;
    size_t reader_parameters = plain_parameters(interface, reader).count;
    reader->is_read_back = true;
    if (method->verb
            ? !method_is(method, "put add del")
            : !(deletes ? plain_parameters(interface, method).count
                        : has_key_and_value(header, interface, method)) ||
                  (!reader->verb && reader->declaration && !infer_input_count(header, interface, reader)) ||
                  (!reader->verb && !reader_parameters))
        return;
    unsigned group = reader->verb   ? reader->group
                     : method->verb ? method->group
                                    : (unsigned)reader->index + 1;
    const CType *signature =
        reader->declaration ? ctype_function(declaration_type(reader->declaration)) : NULL;
    bool only_asks =
        deletes && signature && ctype_is(signature->target, CTYPE_BOOL) && reader_parameters == 1;
    imply(method, deletes ? "del" : "put", group);
    imply(reader, only_asks ? "has" : "get", group);
}

static bool declares_shape(const Method *method, const char *shapes) {
    const Directive *shape = method_directive(method, DIRECTIVE_SHAPE);
    return !method->verb && shape && words_contain(shapes, directive_word(shape));
}

static bool has_same_key(const Interface *interface, const Method *writer, const Method *method) {
    Types written = plain_parameters(interface, writer), taken = plain_parameters(interface, method);
    return written.count && taken.count && ctype_alike(written.items[0], taken.items[0]);
}

static const CType *behind_pointers(const CType *type) {
    while (ctype_pointee(type)) type = ctype_pointee(type);
    return type;
}

static bool gives_back_value(const Interface *interface, const Method *writer, const Method *reader) {
    Types written = plain_parameters(interface, writer), taken = plain_parameters(interface, reader);
    const CType *given =
        taken.count > 1 ? taken.items[1] : ctype_function(declaration_type(reader->declaration))->target;
    return written.count > 1 && ctype_alike(behind_pointers(written.items[1]), behind_pointers(given));
}

/* Declared shapes make a map too, where only one method can be its writer. */
static void join_shapes(Header *header, const Interface *interface) {
    Method *writer = NULL;
    bool has_reader = false, has_deleter = false;
    EACH (method, interface->methods) {
        bool writes = method_is(method, "put") || (declares_shape(method, "CompositeWriter") &&
                                                   has_key_and_value(header, interface, method));
        if (writes && writer) return;
        if (writes) writer = method;
        has_reader |= method_is(method, "get");
        has_deleter |= method_is(method, "del");
    }
    if (!writer) return;
    EACH (reader, interface->methods) {
        if (has_reader || !declares_shape(reader, READER_SHAPES) ||
            !has_same_key(interface, writer, reader) || !gives_back_value(interface, writer, reader) ||
            infer_input_count(header, interface, reader) != 1)
            continue;
        imply(writer, "put", 0);
        imply(reader, "get", writer->group);
        has_reader = true;
    }
    EACH (method, interface->methods) {
        bool deletes = !has_deleter &&
                       (declares_shape(method, "Deleter") || method_directive(method, DIRECTIVE_DELETER));
        if (writer->verb && deletes && has_same_key(interface, writer, method) &&
            infer_input_count(header, interface, method) == 1)
            imply(method, "del", writer->group);
        if (writer->verb && declares_shape(method, "StreamReader")) imply(method, "each", writer->group);
    }
}

/* The parameter that is named like a context, or else the first that points to a struct. */
static const CType *context_of(const Interface *interface, const Method *method) {
    const CType *function = ctype_function(declaration_type(method->declaration)), *found = NULL;
    Names names = declaration_parameter_names(method->declaration);
    for (size_t i = 0; i < names.count; i++) {
        const CType *type = function->parameters.items[i];
        if (receiver_expression(&interface->layout, type)) continue;
        if (words_contain("ctx context cancel cancelled cancellable token", names.items[i])) return type;
        if (!found && ctype_pointee(type) && record_behind(type)) found = type;
    }
    return found;
}

static void note_others(Interface *interface, Method *method) {
    Method *release = named_by(interface, method, DIRECTIVE_LEASE);
    if (release) {
        method->acquire = release->acquire = method;
        method->release = release->release = release;
    }
    EACH (directive, method->directives) {
        if (directive->id == DIRECTIVE_PARTITION &&
            !names_contain(interface->partitions, directive_word(directive)))
            PUSH(interface->partitions, directive_word(directive));
        if (directive->id == DIRECTIVE_CTX && method->declaration && !interface->context)
            interface->context = context_of(interface, method);
        EACH (argument, directive->arguments) {
            Method *named = g_hash_table_lookup(interface->method_by_name, argument->text);
            if (named && directive->id == DIRECTIVE_HOOKS) named->registers = true;
            if (named && directive->id == DIRECTIVE_SIDEEFFECT) named->is_read_back = true;
        }
    }
}

void resolve_pairings(Header *header, Interface *interface) {
    EACH (method, interface->methods) note_others(interface, method);
    EACH (method, interface->methods) pair_up(header, interface, method, DIRECTIVE_READ_AFTER_WRITE);
    EACH (method, interface->methods) pair_up(header, interface, method, DIRECTIVE_DELETE_REMOVES);
    join_shapes(header, interface);
    interface->writers = pool_alloc((interface->methods.count + 1) * sizeof(Method *));
    EACH (method, interface->methods) {
        const Method **writer = &interface->writers[method->group];
        Method *stream = named_by(interface, method, DIRECTIVE_STREAM_REFLECTS_MUTATIONS);
        if (stream && method_is(method, "put add del clear")) imply(stream, "each", method->group);
        if (method_is(method, "put add") && !method_directive(method, DIRECTIVE_DEPRECATED) &&
            (!*writer || (method_is(method, "put") && !method_is(*writer, "put"))))
            *writer = method;
    }
}
