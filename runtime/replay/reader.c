/* Lines, headers and versions. */
#include "replay/reader.h"

#include "trace/line.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN = 200 };

static void close_reader(void *context) {
    tk_reader *reader = context;
    json_decref(reader->line);
    free(reader->text);
    (void)fclose(reader->file);
}

tk_reader *tk_reader_open(tk_test *t, const tk_interface *interface, tk_reading reading) {
    tk_reader *reader = tk_alloc(t, sizeof *reader);
    *reader = (tk_reader){t, reading, interface, .has_header = reading.places, .is_ours = reading.places};
    reader->file = reading.descriptor ? fdopen(reading.descriptor, "r") : fopen(reading.path, "re");
    if (!reader->file) tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", reading.path, strerror(errno));
    tk_defer(t, close_reader, reader);
    return reader;
}

void tk_reader_refuse(tk_reader *reader, const char *format, ...) {
    tk_text text = {0};
    tk_text_format(&text, "%s:%zu: ", reader->reading.path, reader->place.number);
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&text, format, arguments);
    va_end(arguments);
    tk_test_fail_with(reader->t, (tk_origin){0}, &text);
    abort(); /* the test's own thread does not come back */
}

void tk_json_show(tk_text *into, const json_t *value) {
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_ENSURE_ASCII) : NULL;
    tk_text_format(into, "%.*s%s", SHOWN, text ? text : "nothing", text && strlen(text) > SHOWN ? "..." : "");
    json_free_t release = NULL;
    json_get_alloc_funcs(NULL, &release);
    if (text) release(text);
}

json_t *tk_reader_member(tk_reader *reader, const char *name, json_type type) {
    static const char *const kinds[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "an array",
                                        [JSON_STRING] = "a string",
                                        [JSON_INTEGER] = "an integer",
                                        [JSON_TRUE] = "true or false"};
    json_t *member = json_object_get(reader->line, name);
    if (member && json_typeof(member) != type && !(type == JSON_TRUE && json_is_false(member)))
        tk_reader_refuse(reader, "'%s' must be %s", name, kinds[type]);
    return member;
}

const char *tk_reader_text(tk_reader *reader, const char *name) {
    return json_string_value(tk_reader_member(reader, name, JSON_STRING));
}

size_t tk_reader_size(tk_reader *reader, const char *name) {
    json_int_t number = json_integer_value(tk_reader_member(reader, name, JSON_INTEGER));
    if (number < 0) tk_reader_refuse(reader, "'%s' cannot be negative", name);
    return (size_t)number;
}

bool tk_reader_flag(tk_reader *reader, const char *name) {
    return json_is_true(tk_reader_member(reader, name, JSON_TRUE));
}

static const tk_rule *rule_naming(const tk_interface *interface, tk_rule_kind kind, bool of_method,
                                  const char *name) {
    for (size_t i = 0; i < interface->rule_count; i++) {
        const tk_rule *rule = &interface->rules[i];
        if (rule->kind == kind && !rule->method == !of_method && strcmp(rule->name, name) == 0) return rule;
    }
    return NULL;
}

const tk_method *tk_reader_method(tk_reader *reader) {
    const tk_interface *interface = reader->interface;
    const char *called = tk_reader_text(reader, "call");
    const tk_rule *renaming = rule_naming(interface, TK_RULE_FORMERLY, true, called);
    for (size_t i = 0; i < interface->method_count; i++)
        if (strcmp(interface->methods[i].name, renaming ? renaming->method : called) == 0)
            return &interface->methods[i];
    if (rule_naming(interface, TK_RULE_DROPPED, false, called)) return NULL;
    tk_reader_refuse(
        reader, "%s has no method '%s'; put 'formerly %s' on its successor, or 'dropped %s' on the interface",
        interface->name, called, called, called);
}

tk_status tk_reader_status(tk_reader *reader) {
    const char *name = tk_reader_text(reader, "status");
    for (tk_status status = TK_STATUS_FAILURE; name && status <= TK_STATUS_UNSUPPORTED; status++)
        if (strcmp(tk_status_name(status), name) == 0) return status;
    tk_reader_refuse(reader, "a call needs a 'status' such as ok or miss, not '%s'", name ? name : "");
}

/* False for another of Testkit's formats, such as the trace of a timeline. */
static bool read_header(tk_reader *reader) {
    const char *format = tk_reader_text(reader, "format");
    if (strcmp(format, "testkit-calls") != 0) {
        if (reader->has_header || strncmp(format, "testkit-", strlen("testkit-")) != 0)
            tk_reader_refuse(reader, "the format is '%s', and not testkit-calls", format);
        return false;
    }
    size_t version = tk_reader_size(reader, "version");
    const char *name = tk_reader_text(reader, "interface");
    if (version > TK_TRACE_VERSION)
        tk_reader_refuse(reader,
                         "this trace has version %zu, and this Testkit reads up to %d; use a later one",
                         version, TK_TRACE_VERSION);
    if (!version || !name) tk_reader_refuse(reader, "a header needs a 'version' and an 'interface'");
    reader->has_header = true;
    reader->is_renamed = rule_naming(reader->interface, TK_RULE_FORMERLY, false, name);
    reader->is_ours = reader->is_renamed || strcmp(name, reader->interface->name) == 0;
    if (!reader->is_ours) (void)snprintf(reader->stranger, sizeof reader->stranger, "%s", name);
    return true;
}

static ssize_t read_text(tk_reader *reader) {
    reader->place = (tk_line_place){reader->end, reader->place.number + 1};
    if (reader->reading.places) {
        if (reader->next_place == reader->reading.place_count) return -1;
        reader->place = reader->reading.places[reader->next_place++];
        if (reader->place.offset != reader->end) (void)fseeko(reader->file, reader->place.offset, SEEK_SET);
    }
    ssize_t length = getline(&reader->text, &reader->capacity, reader->file);
    if (length < 0 && ferror(reader->file)) tk_reader_refuse(reader, "cannot read it: %s", strerror(errno));
    reader->end = reader->place.offset + length;
    return length;
}

json_t *tk_reader_next(tk_reader *reader) {
    static const char mark[] = "\xef\xbb\xbf";
    for (ssize_t length; (length = read_text(reader)) >= 0;) {
        size_t start = strncmp(reader->text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
        if (start + strspn(reader->text + start, " \t\r\n") == (size_t)length) continue;
        if (!reader->has_header && (unsigned char)*reader->text >= 0xfe)
            tk_reader_refuse(reader, "it is in UTF-16; save it as UTF-8");
        json_error_t error;
        json_decref(reader->line);
        reader->line = json_loadb(reader->text + start, (size_t)length - start,
                                  JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
        if (!reader->line && reader->text[length - 1] != '\n' && reader->text[start] == '{') {
            reader->cut_line = reader->place.number;
            return NULL;
        }
        if (!reader->line)
            tk_reader_refuse(reader, "this line is damaged: %s, at column %d", error.text, error.column);
        if (json_object_get(reader->line, "format")) {
            if (!read_header(reader)) return NULL;
            continue;
        }
        if (!reader->has_header) {

            tk_reader_refuse(
                reader,
                "a trace starts with {\"format\":\"testkit-calls\",\"version\":%d,\"interface\":\"%s\"}",
                TK_TRACE_VERSION, reader->interface->name);
        }
        if (!tk_reader_member(reader, "on", JSON_INTEGER))
            tk_reader_refuse(reader, "'on' must number the instance");
        if (reader->is_ours) return reader->line;
    }
    return NULL;
}
