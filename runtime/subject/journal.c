/* Shows calls as C. */
#include "subject/journal.h"

#include "subject/instance.h"
#include "value/value.h"

#include <string.h>

static size_t length_of(const tk_role *role, const void *value) {
    if (role->type->kind == TK_KIND_BYTES) return ((const tk_bytes *)value)->len;
    const char *string = *(const char *const *)value;
    return string ? strlen(string) : 0;
}

static void show_whole(tk_text *into, const tk_role *role, const void *value) {
    const tk_carrier *carrier = role->carrier;
    if (role->by_pointer) tk_text_add(into, "&");
    bool needs_object =
        role->type->kind <= TK_KIND_STRING && role->type->name && into->data[into->length - 1] == '&';
    if (carrier)
        tk_text_format(into, "(%s){.%s = ", carrier->type, carrier->pointer_field);
    else if (needs_object)
        tk_text_format(into, "(%s){", role->type->name);
    tk_value_print(role->type, value, into);
    if (carrier) tk_text_format(into, ", .%s = %zu", carrier->length_field, length_of(role, value));
    if (carrier || needs_object) tk_text_add(into, "}");
}

/* Shows the role that `text` starts with, and returns what follows it. */
static const char *show_role(tk_text *into, const tk_callable *call, void *const *slots, const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789");
    const char *rest = text + length;
    for (size_t i = 0; i < call->role_count; i++) {
        const tk_role *role = &call->roles[i];
        if (role->passing != TK_PASS_INPUT || strncmp(role->name, text, length) != 0 || role->name[length])
            continue;
        bool has_parts = role->type->kind == TK_KIND_BYTES || role->type->kind == TK_KIND_STRING;
        if (has_parts && strncmp(rest, ".len", 4) == 0) {
            tk_text_format(into, "%zu", length_of(role, slots[i]));
        } else if (has_parts && strncmp(rest, ".ptr", 4) == 0) {
            tk_value_print(role->type, slots[i], into);
        } else {
            show_whole(into, role, slots[i]);
            return rest;
        }
        return rest + 4;
    }
    tk_text_add_span(into, text, length);
    return rest;
}

void tk_journal_call(tk_text *into, const tk_callable *call, void *const *slots, unsigned nulled) {
    char quote = 0;
    tk_text_add(into, "    ");
    for (const char *at = call->text; *at;) {
        if (*at == '$' && !quote) {
            at = show_role(into, call, slots, at + 1);
            continue;
        }
        size_t length = quote && *at == '\\' && at[1] ? 2 : 1;
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        tk_text_add_span(into, at, length);
        at += length;
    }
    tk_text_add(into, ";");
    if (nulled) tk_text_format(into, " /* with NULL for argument %u */", nulled);
}

static void show_result(tk_text *into, const tk_type *type, long long result) {
    for (size_t i = 0; type && i < type->count; i++)
        if (type->enumerators[i].value == result) {
            tk_text_add(into, type->enumerators[i].name);
            return;
        }
    tk_text_format(into, "%lld", result);
}

void tk_journal_outcome(tk_text *into, const tk_callable *call, tk_status status, const long long *result,
                        const void *const *outputs) {
    const char *separator = "  // ";
    bool judged = call->statuses != 1U << TK_STATUS_OK;
    if (result) {
        tk_text_add(into, separator);
        show_result(into, call->result, *result);
        if (judged) tk_text_format(into, " (%s)", tk_status_name(status));
    } else if (judged) {
        tk_text_format(into, "%s%s", separator, tk_status_name(status));
    }
    if (result || judged) separator = ", ";
    for (size_t i = 0; i < call->role_count; i++) {
        if (!outputs[i]) continue;
        tk_text_format(into, "%s%s = ", separator, call->roles[i].name);
        tk_value_print(call->roles[i].type, outputs[i], into);
        separator = ", ";
    }
    tk_text_add(into, "\n");
}
