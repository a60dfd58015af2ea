/* How much lies behind each pointer among a stub's parameters. */
#include "resolve/stub.h"

#include "resolve/steps.h"
#include "support/words.h"

static bool is_length(const StubMethod *method, size_t index) {
    const StubParameter *parameter = index < method->recorded.count ? method->recorded.items[index] : NULL;
    if (!parameter || parameter->value->kind != VALUE_INTEGER || parameter->is_extra) return false;
    bool unnamed = g_str_has_prefix(parameter->name, "arg") && g_ascii_isdigit(parameter->name[3]);
    return unnamed ? ctype_has_typedef(parameter->type, "size_t") : is_length_name(parameter->name);
}

/* A test compares such a pointer with the one that it handed out, so it is not copied. */
static bool is_handle(Header *header, const Layout *layout, const CType *type) {
    Declaration *record = ctype_resolve(ctype_pointee(type))->declaration;
    if (layout && words_contain("$self", receiver_expression(layout, type))) return true;
    if (!ctype_is(ctype_pointee(type), CTYPE_RECORD) || ctype_is_const(ctype_pointee(type))) return false;
    if (*record->name == '_' || g_str_has_prefix(ctype_spelling(ctype_pointee(type)), "pthread_"))
        return true;
    if (!header->returned) {
        header->returned = pool_addresses();
        EACH (function, unit_declarations(header->unit)) {
            const CType *result =
                function->kind == DECLARATION_FUNCTION && function->at.file == unit_header(header->unit)
                    ? ctype_pointee(ctype_function(declaration_type(function))->target)
                    : NULL;
            if (result && !ctype_is_const(result))
                g_hash_table_add(header->returned, ctype_resolve(result)->declaration);
        }
    }
    return g_hash_table_contains(header->returned, record);
}

static const char *lower_case(const char *name) { return pool_take(g_ascii_strdown(name, -1)); }

/* As argc counts argv, and objc objv. */
static bool is_count_of_vector(const StubParameter *count, const StubParameter *vector) {
    size_t stem = strlen(vector->name) - 1;
    return count->value->kind == VALUE_INTEGER && vector->name[stem] == 'v' &&
           strncmp(count->name, vector->name, stem) == 0 && same(count->name + stem, "c");
}

/* A number before a pointer is often the size of something else, so it takes more evidence than one after. */
static bool is_counted_before(const StubMethod *method, size_t index, const CType *declared) {
    if (!index || (index >= 2 && method->recorded.items[index - 2]->length == index)) return false;
    const StubParameter *count = method->recorded.items[index - 1],
                        *parameter = method->recorded.items[index];
    if (is_count_of_vector(count, parameter)) return true;
    if (!is_length(method, index - 1)) return false;
    const CType *pointee = ctype_pointee(parameter->type), *inner = ctype_pointee(pointee);
    if (ctype_is(declared, CTYPE_ARRAY) || (ctype_is_byte(pointee) && !ctype_is_char(pointee))) return true;
    const char *name = lower_case(count->name);
    bool is_input = !parameter->writable || (inner && ctype_is_const(inner));
    return is_input && !ctype_is_char(pointee) && g_str_has_suffix(parameter->name, "s") &&
           !ctype_is(pointee, CTYPE_RECORD) && !strstr(name, "size") && !strstr(name, "bytes");
}

/* Without a length, only a list that the callee does not fill in can be known to end with NULL. */
static bool is_string_list(const StubParameter *parameter, const CType *declared) {
    const CType *inner = ctype_pointee(ctype_pointee(parameter->type));
    return inner && ctype_is_char(inner) &&
           (words_contain("argv envp", parameter->name) ||
            (!parameter->writable && ctype_is(declared, CTYPE_ARRAY)));
}

/* `typedef struct { ... } image, *image_pointer;` gives the pointee no name of its own. */
static const CType *named_pointee(Unit *unit, const CType *pointer) {
    const CType *pointee = ctype_pointee(pointer);
    if (ctype_is_nameable(pointee)) return pointee;
    EACH (declaration, unit_declarations(unit))
        if (declaration->kind == DECLARATION_TYPEDEF && pointee->declaration &&
            declaration->at.file == pointee->declaration->at.file &&
            ctype_resolve(declaration_type(declaration))->declaration == pointee->declaration)
            return declaration_type(declaration);
    return NEW(CType, CTYPE_TYPEDEF, .target = pointee, .size = pointee->size,
               .name = pool_format("__typeof__(*(%s)0)", ctype_spelling(pointer)));
}

void stub_find_extent(Header *header, const Layout *layout, StubMethod *method, size_t index,
                      const CType *declared) {
    StubParameter *parameter = method->recorded.items[index];
    const CType *pointee = ctype_pointee(parameter->type), *array = ctype_resolve(declared);
    if (!pointee || index + 1 == method->receiver || (pointee->qualifiers & QUALIFIER_VOLATILE) ||
        ctype_is_va_list(pointee))
        return;
    bool untyped = ctype_is(pointee, CTYPE_VOID), is_array = array->kind == CTYPE_ARRAY;
    /* An array of something that cannot be spelled is passed as void *, but its length is not in bytes. */
    if (untyped ? !ctype_is(array->target, CTYPE_VOID)
                : !ctype_is_complete(pointee) || is_handle(header, layout, parameter->type))
        return;
    bool counted_before = is_counted_before(method, index, declared);
    if (is_array && array->length > 0) {
        parameter->count = (unsigned)array->length;
    } else if (counted_before && (!is_length(method, index + 1) || array->length == VARIABLE_LENGTH ||
                                  is_count_of_vector(method->recorded.items[index - 1], parameter))) {
        parameter->length = (unsigned)index;
    } else if (is_length(method, index + 1) ||
               (index + 1 < method->recorded.count &&
                is_count_of_vector(method->recorded.items[index + 1], parameter))) {
        parameter->length = (unsigned)index + 2;
        /* As in fwrite(data, size, count, stream). */
        if (untyped && same(method->recorded.items[index + 1]->name, "size") && is_length(method, index + 2))
            parameter->second_length = (unsigned)index + 3;
    } else {
        parameter->ends_with_null = is_string_list(parameter, declared);
    }
    if (parameter->value->kind != VALUE_STRING && (!untyped || parameter->length))
        parameter->pointee = value_of(header->values, untyped ? ctype_builtin("unsigned char")
                                                              : named_pointee(header->unit, parameter->type));
}

/* Whether the names differ as pTxData and pRxData do, and the length's does not take sides as rx_size does.
 */
static bool are_counterparts(const char *left, const char *right, const char *length) {
    static const char *const pairs[][2] = {
        {"tx", "rx"},      {"src", "dst"},   {"src", "dest"},  {"source", "destination"}, {"in", "out"},
        {"from", "to"},    {"mosi", "miso"}, {"send", "recv"}, {"write", "read"},         {"wr", "rd"},
        {"left", "right"}, {"lhs", "rhs"},   {"s1", "s2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        for (size_t side = 0; side < 2; side++) {
            const char *own = pairs[i][side], *other = pairs[i][!side], *found = strstr(left, own);
            if (found && !strstr(length, own) && !strstr(length, other) &&
                same(right, pool_format("%.*s%s%s", (int)(found - left), left, other, found + strlen(own))))
                return true;
        }
    return false;
}

static void share_length(const StubMethod *method, const StubParameter *from, StubParameter *to) {
    const CType *pointee = ctype_pointee(to->type);
    if (!from->length || !from->pointee || to->length || to->count || !pointee ||
        !ctype_alike(pointee, ctype_pointee(from->type)) || (pointee->qualifiers & QUALIFIER_VOLATILE) ||
        !are_counterparts(lower_case(from->name), lower_case(to->name),
                          lower_case(method->recorded.items[from->length - 1]->name)))
        return;
    to->length = from->length;
    to->second_length = from->second_length;
    to->pointee = from->pointee;
}

void stub_share_lengths(StubMethod *method) {
    for (size_t i = 1; i < method->recorded.count; i++) {
        share_length(method, method->recorded.items[i], method->recorded.items[i - 1]);
        share_length(method, method->recorded.items[i - 1], method->recorded.items[i]);
    }
}
