/* The calls of allocators and devices, whose parameters come in any order and are told apart by type and
 * name.
 */
#include "resolve/steps.h"

#include "support/words.h"

static bool has_model(const Interface *interface, const char *name) {
    return interface->model && same(interface->model->name, name);
}

bool method_is_storage(const Interface *interface, const Method *method) {
    return method_is(method, "alloc realloc release read write erase truncate") ||
           (method_is(method, "size") && has_model(interface, "allocator"));
}

bool role_is_block(const Method *method, const char *role) {
    return (same(role, "blk") && method_is(method, "alloc realloc release size")) ||
           (same(role, "out") && method_is(method, "alloc realloc"));
}

bool method_zeroes(const Method *method) {
    const char *callee = method->call.template ? method->call.template->callee.name : NULL;
    return method_directive(method, DIRECTIVE_ZEROED) ||
           (method_is(method, "alloc") && callee &&
            (g_str_has_suffix(callee, "_calloc") || g_str_has_suffix(callee, "zalloc") ||
             same(callee, "calloc")));
}

bool result_may_count_bytes(const CType *type) {
    return type && ctype_is(type, CTYPE_INTEGER) &&
           (ctype_has_typedef(type, "ssize_t") || ctype_has_typedef(type, "ptrdiff_t") ||
            ctype_has_typedef(type, "size_t") || ctype_alike(type, ctype_builtin("size_t")));
}

typedef struct {
    const Interface *interface;
    const Method *method;
    const CType *function;
    const char *callee;
    Names names, arguments;
} Reading;

static bool name_has(const char *name, const char *parts) {
    EACH (part, words_split(parts))
        if (strstr(snake_case(name), part)) return true;
    return false;
}

static bool is_taken(const Reading *reading, const char *argument) {
    return names_contain(reading->arguments, argument);
}

static const char *unless_taken(const Reading *reading, const char *argument) {
    return is_taken(reading, argument) ? NULL : argument;
}

static const CType *type_at(const Reading *reading, size_t index) {
    return ctype_decayed(reading->function->parameters.items[index]);
}

static size_t count_integers(const Reading *reading) {
    size_t count = 0;
    for (size_t i = 0; i < reading->names.count; i++)
        count += ctype_is(type_at(reading, i), CTYPE_INTEGER) &&
                 !receiver_expression(&reading->interface->layout, type_at(reading, i));
    return count;
}

static const char *allocator_argument(const Reading *reading, size_t index) {
    const Method *method = reading->method;
    const CType *type = type_at(reading, index), *pointee = ctype_pointee(type);
    const char *name = reading->names.items[index];
    if (pointee && ctype_pointee(pointee))
        return method_is(method, "size") ? NULL : unless_taken(reading, "&$blk");
    if (pointee && method_is(method, "size") && ctype_is(pointee, CTYPE_INTEGER) && !ctype_is_byte(pointee))
        return unless_taken(reading, "&$out");
    if (pointee) return method_is(method, "alloc") ? NULL : unless_taken(reading, "$blk");
    if (!ctype_is(type, CTYPE_INTEGER) || method_is(method, "size")) return NULL;
    if (name_has(name, "align")) return unless_taken(reading, "$align");
    if (method_is(method, "alloc") && count_integers(reading) == 2 && name_has(reading->callee, "calloc"))
        return is_taken(reading, "$n") ? "1" : "$n";
    bool is_old = name_has(name, "old osize prev");
    if (!is_old && !is_length_name(name) && count_integers(reading) > 1) return NULL;
    if (method_is(method, "release"))
        return is_length_name(name) || !*name ? unless_taken(reading, "$blk.len") : NULL;
    return unless_taken(reading, is_old && method_is(method, "realloc") ? "$blk.len" : "$n");
}

/* The integer that follows the buffer is its length, unless it is named as a place. */
static const char *device_integer(const Reading *reading, size_t index) {
    const Method *method = reading->method;
    const char *name = reading->names.items[index];
    if (method_is(method, "truncate")) return unless_taken(reading, "$n");
    bool follows_buffer = index && g_str_has_suffix(reading->arguments.items[index - 1], ".ptr");
    bool is_length =
        is_length_name(name) || (!*name && is_taken(reading, "$off")) ||
        (follows_buffer && !name_has(name, "off ofs pos addr lba bl sec page index idx start where"));
    if (!is_length) return name_has(name, "flag mode") ? NULL : unless_taken(reading, "$off");
    if (method_is(method, "erase")) return unless_taken(reading, "$n");
    bool may_count_blocks = has_model(reading->interface, "blockdev") &&
                            !name_has(name, "len size sz bytes") &&
                            !(!*name && ctype_has_typedef(type_at(reading, index), "size_t"));
    return may_count_blocks ? NULL
                            : unless_taken(reading, method_is(method, "read") ? "$out.cap" : "$val.len");
}

static const char *device_argument(const Reading *reading, size_t index) {
    const Method *method = reading->method;
    const CType *type = type_at(reading, index), *pointee = ctype_pointee(type);
    if (ctype_is(type, CTYPE_INTEGER)) return device_integer(reading, index);
    if (!pointee || !method_is(method, "read write")) return NULL;
    if (ctype_is_byte(pointee))
        return unless_taken(reading, method_is(method, "read") ? "$out.ptr" : "$val.ptr");
    if (!ctype_is(pointee, CTYPE_INTEGER) || ctype_is_const(pointee)) return NULL;
    bool is_buffer = !is_taken(reading, "$out.ptr") && !is_taken(reading, "$val.ptr");
    return is_buffer ? NULL : unless_taken(reading, method_is(method, "read") ? "&$out.len" : "&$out");
}

static const char *assignment(const Reading *reading) {
    const CType *result = reading->function->target;
    if (method_is(reading->method, "alloc realloc"))
        return ctype_pointee(result) && !is_taken(reading, "&$blk") ? "$blk = " : "";
    if (method_is(reading->method, "size")) return is_taken(reading, "&$out") ? "" : "$out = ";
    return method_is(reading->method, "read") && result_may_count_bytes(result) &&
                   !is_taken(reading, "&$out.len")
               ? "$out.len = "
               : "";
}

const char *infer_storage_call(const Interface *interface, const Method *method, Declaration *callee,
                               const char **problem) {
    Reading reading = {interface, method, ctype_function(declaration_type(callee)), callee->name,
                       .names = declaration_parameter_names(callee)};
    const Layout *layout = &interface->layout;
    *problem = reading.function->variadic ? "its parameters are not all declared" : NULL;
    if (callee->kind == DECLARATION_FIELD && !layout->table_path)
        *problem = "$self does not lead to its table";
    for (size_t i = 0; i < reading.names.count; i++) {
        const char *receiver = receiver_expression(layout, type_at(&reading, i)),
                   *name = reading.names.items[i];
        const char *argument = receiver && !is_taken(&reading, receiver) ? receiver
                               : method_is(method, "alloc realloc release size")
                                   ? allocator_argument(&reading, i)
                                   : device_argument(&reading, i);
        const char *label = *name ? name : ctype_spelling(type_at(&reading, i));
        if (!argument && !*problem) *problem = pool_format("nothing says what its parameter '%s' is", label);
        PUSH(reading.arguments, argument ? argument : pool_format("<%s>", label));
    }
    const char *table = callee->kind != DECLARATION_FIELD ? ""
                        : layout->table_path              ? layout->table_path
                                                          : "<table>->";
    return pool_format("%s%s%s(%s)", assignment(&reading), table, callee->name,
                       names_join(reading.arguments, ", "));
}
