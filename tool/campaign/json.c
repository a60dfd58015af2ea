/* Writes JSON that a YAML parser reads the same. */
#include "campaign/json.h"

#include <string.h>

void json_add_string(GString *json, const char *raw) {
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    g_string_append_c(json, '"');
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\') g_string_append_c(json, '\\');
        if (character < ' ' || (character > '~' && character <= 0xffff))
            g_string_append_printf(json, "\\u%04x", character);
        else
            g_string_append_unichar(json, character);
    }
    g_string_append_c(json, '"');
}

/* Items that hold more get a line each, near the top. */
static void separate(GString *json, bool is_first, bool breaks, int depth) {
    if (!is_first) g_string_append(json, breaks ? "," : ", ");
    if (breaks) g_string_append_printf(json, "\n%*s", 2 * depth, "");
}

static void write_value(GString *json, const cyaml_schema_value_t *schema, const char *data, size_t count,
                        int depth);

static void write_mapping(GString *json, const cyaml_schema_field_t *fields, const char *data, int depth) {
    bool breaks = depth < 2, is_first = true;
    g_string_append_c(json, '{');
    for (const cyaml_schema_field_t *field = fields; field->key; field++) {
        const char *member = data + field->data_offset;
        if (field->value.flags & CYAML_FLAG_POINTER) member = *(const char *const *)member;
        if (!member && field->value.type == CYAML_STRING) continue;
        size_t count = 0;
        if (field->value.type == CYAML_SEQUENCE) memcpy(&count, data + field->count_offset, sizeof count);
        separate(json, is_first, breaks, depth + 1);
        is_first = false;
        g_string_append_printf(json, "\"%s\": ", field->key);
        write_value(json, &field->value, member, count, depth + 1);
    }
    separate(json, true, breaks, depth);
    g_string_append_c(json, '}');
}

static void write_list(GString *json, const cyaml_schema_value_t *entry, const char *data, size_t count,
                       int depth) {
    bool breaks = count && depth < 3 && entry->type == CYAML_MAPPING,
         are_pointers = entry->flags & CYAML_FLAG_POINTER;
    g_string_append_c(json, '[');
    for (size_t i = 0; i < count; i++) {
        const char *item = data + i * (are_pointers ? sizeof item : entry->data_size);
        if (are_pointers) item = *(const char *const *)item;
        separate(json, !i, breaks, depth + 1);
        write_value(json, entry, item, 0, depth + 1);
    }
    separate(json, true, breaks, depth);
    g_string_append_c(json, ']');
}

static void write_value(GString *json, const cyaml_schema_value_t *schema, const char *data, size_t count,
                        int depth) {
    unsigned number = 0;
    if (schema->type == CYAML_MAPPING)
        write_mapping(json, schema->mapping.fields, data, depth);
    else if (schema->type == CYAML_SEQUENCE)
        write_list(json, schema->sequence.entry, data, count, depth);
    else if (schema->type == CYAML_STRING)
        json_add_string(json, data);
    else
        memcpy(&number, data, sizeof number);
    if (schema->type == CYAML_ENUM) json_add_string(json, schema->enumeration.strings[number].str);
    if (schema->type == CYAML_UINT) g_string_append_printf(json, "%u", number);
}

const GString *json_text(const cyaml_schema_value_t *schema, const void *object) {
    GString *json = pool_text();
    write_value(json, schema, object, 0, 0);
    return g_string_append_c(json, '\n');
}
