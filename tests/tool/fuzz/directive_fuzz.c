/* A libFuzzer target: any bytes as a comment, through all that reads a directive. */
#include "../reading.h"

#include "directive/template.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_template(const char *text) {
    const Template *template = template_parse(text);
    EACH (use, template->uses) {
        g_assert(text[use->offset] == '$');
        g_assert(use->offset + use->length + use->part_length <= strlen(text));
    }
}

static void check_directive(const Directive *directive, size_t size) {
    g_assert(g_str_has_prefix(directive_text(directive), directive->spec->name));
    if (directive->rest) check_template(directive->rest);
    EACH (argument, directive->arguments) {
        g_assert(argument->at.offset + strlen(argument->text) <= size);
        g_assert(strlen(argument_text(argument)) <= strlen(argument->text));
        if (argument->kind == ARGUMENT_EXPRESSION) check_template(argument->text);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    Reading reading = read_bytes((const char *)data, size);
    g_assert(!reading.broken || strstr(reading.messages, "error: "));
    EACH (directive, reading.directives) check_directive(directive, size);
    forget_readings();
    return 0;
}
