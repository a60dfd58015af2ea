/* The members of a trace's lines. */
#include "trace/line.h"

#include <string.h>

static void add_member(tk_text *into, const char *member) {
    tk_put(into, into->data[into->length - 1] == '{' ? "\"" : ",\"");
    tk_put(into, member);
    tk_put(into, "\":");
}

void tk_line_number(tk_text *into, const char *member, long long number) {
    add_member(into, member);
    tk_encode_number(into, number);
}

void tk_line_size(tk_text *into, const char *member, uint64_t size) {
    tk_line_number(into, member, size > INT64_MAX ? INT64_MAX : (long long)size);
}

void tk_line_text(tk_text *into, const char *member, const char *text) {
    add_member(into, member);
    tk_encode_bytes(into, text, strlen(text));
}

void tk_line_finish(tk_text *into) { tk_put(into, "}\n"); }

void tk_line_header(tk_text *into, const char *interface, const char *source) {
    tk_put(into, "{\"format\":\"testkit-calls\"");
    tk_line_number(into, "version", TK_TRACE_VERSION);
    tk_line_text(into, "interface", interface);
    if (source) tk_line_text(into, "test", source);
    tk_line_finish(into);
}

void tk_line_start(tk_text *into, uint64_t instance) {
    tk_put(into, "{");
    tk_line_number(into, "on", (long long)instance);
}

void tk_line_handle(tk_text *into, const char *member, const void *handle, size_t size) {
    size_t zeros = 0;
    while (handle && zeros < size && !((const char *)handle)[zeros]) zeros++;
    if (!handle || zeros == size) return;
    add_member(into, member);
    tk_encode_hex(into, handle, size);
}

static uint64_t add_roles(const tk_encoder *encoder, bool are_inputs, const void *const *values) {
    const tk_callable *call = &encoder->scope.method->call;
    tk_text *into = encoder->into;
    uint64_t hash = 0;
    bool has_any = false;
    for (size_t i = 0; i < call->role_count; i++) {
        const tk_role *role = &call->roles[i];
        if ((role->passing == TK_PASS_INPUT) != are_inputs || !values[i]) continue;
        if (!has_any) tk_put(into, are_inputs ? ",\"in\":{" : ",\"out\":{");
        has_any = true;
        add_member(into, role->name);
        size_t start = into->length;
        tk_encode_value(encoder, &(tk_path){NULL, role->name}, role->type, values[i]);
        if (strcmp(role->name, "key") != 0) continue;
        while (start < into->length) hash = hash * 131 + (unsigned char)into->data[start++];
        hash |= (uint64_t)1 << 63;
    }
    if (has_any) tk_put(into, "}");
    return hash;
}

uint64_t tk_line_call(const tk_encoder *encoder, uint64_t instance, const void *const *values) {
    tk_line_start(encoder->into, instance);
    tk_line_text(encoder->into, "call", encoder->scope.method->name);
    return add_roles(encoder, true, values);
}

void tk_line_outcome(const tk_encoder *encoder, tk_status status, const long long *result,
                     const void *const *values) {
    tk_line_text(encoder->into, "status", tk_status_name(status));
    if (result) tk_line_number(encoder->into, "result", *result);
    if (status == TK_STATUS_OK) add_roles(encoder, false, values);
}
