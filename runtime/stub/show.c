/* Shows recorded calls in failures. */
#include "stub/parts.h"

#include "value/value.h"

enum { SHOWN_CALLS = 8 };

void tk_show_pointees(tk_text *into, const tk_type *type, const void *start, size_t count) {
    if (count == 1 && type->kind == TK_KIND_STRUCT) {
        tk_text_add(into, "&");
        tk_value_print(type, start, into);
        return;
    }
    tk_type array = {.kind = TK_KIND_ARRAY, .size = count * type->size, .count = count, .element = type};
    tk_value_print(&array, start, into);
}

static size_t recorded_count(const tk_stub_method *info, const tk_parameter *parameter, tk_call_view view) {
    void *const *list = *(void *const *const *)(view.copied + parameter->offset);
    size_t count = 0;
    if (!parameter->ends_with_null) return tk_call_extent(info, parameter, view.passed, &count) ? count : 1;
    while (list[count]) count++;
    return count;
}

static void show_argument(tk_text *into, const tk_stub_method *info, const tk_parameter *parameter,
                          tk_call_view view) {
    const void *value = view.copied + parameter->offset;
    if (!parameter->pointee && parameter->type->kind != TK_KIND_STRING) {
        tk_value_print(parameter->type, value, into);
        return;
    }
    void *pointer = *(void *const *)value;
    size_t count = 0;
    if (pointer == *(void *const *)(view.passed + parameter->offset)) {
        tk_value_print(&tk_type_address, value, into);
    } else if (parameter->type->kind == TK_KIND_STRING) {
        tk_value_print(parameter->type, value, into);
    } else if (parameter->pointee->size == 1 && tk_call_extent(info, parameter, view.passed, &count)) {
        tk_value_print(&tk_type_bytes, &(tk_bytes){pointer, count, 0}, into);
    } else {
        tk_show_pointees(into, parameter->pointee, pointer, recorded_count(info, parameter, view));
    }
}

void tk_show_call(tk_text *into, const tk_stub_method *info, tk_call_view view) {
    tk_text_format(into, "%s(", info->name);
    for (size_t i = 0; i < info->parameter_count; i++) {
        tk_text_format(into, "%s%s = ", i ? ", " : "", info->parameters[i].name);
        show_argument(into, info, &info->parameters[i], view);
    }
    tk_text_add(into, ")");
}

void tk_show_calls(tk_text *into, const tk_method_stub *method) {
    size_t count = method->records.count;
    for (size_t i = 0; i < count && i < SHOWN_CALLS; i++) {
        tk_text_format(into, "\n    %zu: ", i);
        tk_show_call(into, method->info, tk_records_at(method, i));
    }
    if (count > SHOWN_CALLS) tk_text_format(into, "\n    and %zu more", count - SHOWN_CALLS);
}
