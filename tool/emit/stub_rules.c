/* Emits what directives and a model add to a stub's method. */
#include "emit/stub.h"

#include "emit/descriptors.h"
#include "support/words.h"

/* The text of a tk_fake_role's initialiser. Its descriptors go to `writer` at once. */
static const char *fake_role(Writer *writer, const FakeRole *role) {
    static const char *const passings[] = {"INPUT", "OUTPUT", "POINTER", "SPAN", "BUFFER"};
    if (!role->value) return "{0}";
    GString *text = pool_text();
    g_string_printf(text, "{&%s, TK_PASS_%s, .whole = %u, .pointer = %u, .length = %u, .capacity = %u%s%s%s",
                    emit_type(writer, role->value), passings[role->passing], role->whole, role->pointer,
                    role->length, role->capacity, role->indirect ? ", .indirect = 1" : "",
                    role->taken ? ", .taken = 1" : "", role->owned ? ", .owned = 1" : "");
    if (role->carrier && role->whole) {
        const char *type = ctype_spelling(role->carrier->type), *length = role->carrier->length->name;
        g_string_append_printf(text,
                               ",\n        .pointer_field = &(const tk_field){.offset = offsetof(%s, %s)},\n",
                               type, role->carrier->pointer->name);
        g_string_append_printf(
            text,
            "        .length_field = &(const tk_field){.offset = offsetof(%s, %s), .type = &(const tk_type){"
            ".kind = TK_KIND_INTEGER, .size = sizeof ((%s *)0)->%s}}",
            type, length, type, length);
    }
    return g_string_append_c(text, '}')->str;
}

static const char *emit_fake(Writer *writer, const StubMethod *method) {
    const Fake *fake = method->fake;
    const char *key = fake_role(writer, &fake->key), *value = fake_role(writer, &fake->value),
               *output = fake_role(writer, &fake->output);
    const char *name = writer_identifier(writer, "fake", method->call_type, NULL);
    emit(writer, "static const tk_fake_method %s = {\n    ", name);
    emit(writer, fake->verb ? ".verb = TK_VERB_%s," : ".constructs = 1,",
         constant_name(fake->verb ? fake->verb : ""));
    emit(writer, " .receiver = %u,%s", fake->receiver, fake->absent_ok ? " .absent_ok = 1," : "");
    if (fake->key_field) emit(writer, " .key_field = %q,", fake->key_field);
    emit(writer, "\n    .key = %s,\n    .value = %s,\n    .output = %s,\n", key, value, output);
    emit(writer, "    .ok = %s, .miss = %s, .exists = %s, .small = %s, .end = %s,\n};\n", fake->ok,
         fake->miss, fake->exists, fake->small, fake->end);
    return name;
}

/* The cause goes where the directive reads it from, if that can be written to, and otherwise to errno. */
static const char *cause_target(const StubMethod *method, const Argument *cause) {
    const char *text = cause->text;
    if (*text == '(') text = pool_span(text + 1, strlen(text) - 2);
    bool through_self =
        g_str_has_prefix(text, "$self->") && method->receiver &&
        !ctype_is(ctype_pointee(method->recorded.items[method->receiver - 1]->type), CTYPE_VOID);
    const char *path = through_self ? text + strlen("$self->") : text;
    if (path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.->")]) return "errno";
    return through_self
               ? pool_format("tk_call->%s->%s", method->recorded.items[method->receiver - 1]->name, path)
               : path;
}

static const char *emit_wrapping(Writer *writer, const StubMethod *method, const Directive *directive) {
    const char *name = writer_identifier(writer, "wrap", method->call_type, NULL),
               *wrapper = directive_word(directive);
    emit(writer, "static void %s(void *tk_any_call) {\n    %s *tk_call = tk_any_call;\n", name,
         method->call_type);
    emit_blame(writer, directive->at);
    emit(writer, "    %s = tk_call->result, tk_call->result = %s;\n",
         cause_target(method, directive_keyed(directive, "cause")), wrapper);
    emit_unblame(writer);
    emit(writer, "}\n");
    return name;
}

const char *emit_stub_rules(Writer *writer, const StubMethod *method) {
    const Directive *deprecated = directives_find(method->directives, DIRECTIVE_DEPRECATED);
    const Directive *wrapped = directives_find(method->directives, DIRECTIVE_WRAPPED_VIA);
    bool integration_only = directives_find(method->directives, DIRECTIVE_INTEGRATION_ONLY);
    if (!deprecated && !wrapped && !integration_only && !method->after && !method->fake && !method->no_fake)
        return NULL;
    const Argument *early =
        directive_keyed(directives_find(method->directives, DIRECTIVE_ORDER_AFTER), "else");
    const char *fake = method->fake ? emit_fake(writer, method) : NULL,
               *wrap = wrapped ? emit_wrapping(writer, method, wrapped) : NULL;
    const char *name = writer_identifier(writer, "rules", method->call_type, NULL);
    emit(writer, "static const tk_stub_rules %s = {", name);
    if (method->after) emit(writer, ".after = %z, ", method->after);
    if (method->after && early)
        emit(writer, ".early_result = &(const %s){%s}, ", method->result->value->spelling, early->text);
    if (deprecated) emit(writer, ".replacement = %q, ", directive_word(deprecated));
    if (wrap) emit(writer, ".wrap_fault = %s, ", wrap);
    if (fake) emit(writer, ".fake = &%s, ", fake);
    if (method->no_fake) emit(writer, ".no_fake = %q, ", method->no_fake);
    emit(writer, "%s};\n", integration_only ? ".integration_only = 1" : "");
    return name;
}
