/* Writes the tables of a program's commands. What must never be run is not in them. */
#include "emit/smoke.h"

#include "support/words.h"

static void emit_words(Writer *writer, const char *format, Names words) {
    emit(writer, format);
    emit(writer, "TK_SMOKE_WORDS(");
    EACH (word, words) emit(writer, "%q, ", word);
    emit(writer, "NULL)");
}

static void emit_options(Writer *writer, const ProgramCommand *command) {
    static const char *const takes[] = {
        [TAKES_OPTIONAL] = "TK_SMOKE_OPTIONAL_VALUE", [TAKES_VALUE] = "TK_SMOKE_VALUE"};
    emit(writer, "    .options = (const tk_smoke_option[]){\n");
    EACH (option, command->options) {
        if (option->is_never) continue;
        emit(writer, "        {");
        if (option->name) emit(writer, ".name = %q", option_spelling(option));
        if (option->letter)
            emit(writer, "%s.letter = %q", option->name ? ", " : "", pool_format("-%c", option->letter));
        if (option->takes) emit(writer, ", .takes = %s", takes[option->takes]);
        if (option->values.count) emit_words(writer, ", .values = ", option->values);
        if (option->is_help) emit(writer, ", .is_help = 1");
        if (option->is_required) emit(writer, ", .is_required = 1");
        emit(writer, "},\n");
    }
    emit(writer, "        {0}},\n");
}

static void emit_unknown_options(Writer *writer, const ProgramCommand *command) {
    Names unknown = {0};
    for (const char *letter = "%@^"; *letter && !unknown.count; letter++) {
        bool is_known = false;
        EACH (option, command->options) is_known |= option->letter == *letter;
        if (!is_known) PUSH(unknown, pool_format("-%c", *letter));
    }
    /* Plain getopt would take a long option for a cluster of letters. */
    if (command->reads_long_options) PUSH(unknown, "--testkit-unknown");
    emit_words(writer, "    .unknown = ", unknown);
    emit(writer, ",\n");
}

static void emit_statuses(Writer *writer, const ProgramCommand *command, const char *key) {
    EACH (exits, command_inherits(command, DIRECTIVE_EXITS)) {
        if (!directive_keyed(exits, key)) continue;
        emit(writer, "    .%s_statuses = (const int[]){", key);
        EACH (argument, exits->arguments)
            if (same(argument->key, key)) emit(writer, "%s, ", argument->text);
        emit(writer, "-1},\n");
        return;
    }
}

/* The first two arguments of each such directive, as one list. */
static void emit_couples(Writer *writer, const char *field, Directives directives, const char *otherwise) {
    if (!directives.count) return;
    emit(writer, "    .%s = (const tk_smoke_couple[]){", field);
    EACH (directive, directives) {
        Names texts = directive_texts(directive, 0);
        emit(writer, "{%q, %q}, ", texts.items[0], texts.count > 1 ? texts.items[1] : otherwise);
    }
    emit(writer, "{0}},\n");
}

static void emit_settings(Writer *writer, const ProgramCommand *command) {
    const Directive *operands = directives_find(command->directives, DIRECTIVE_OPERANDS);
    if (operands) emit_words(writer, "    .operands = ", directive_texts(operands, 0)), emit(writer, ",\n");
    EACH (key, words_split("ok usage help")) emit_statuses(writer, command, key);
    Directives timeouts = command_inherits(command, DIRECTIVE_TIMEOUT);
    guint64 limit = 0;
    if (timeouts.count && duration_parse(directive_word(timeouts.items[0]), &limit))
        emit(writer, "    .time_limit = %s,\n", pool_format("%" G_GUINT64_FORMAT, limit));
    emit_couples(writer, "files", command_inherits(command, DIRECTIVE_INPUT_FILE), "");
    emit_couples(writer, "scrubbers", command_inherits(command, DIRECTIVE_SCRUB), "<scrubbed>");
    if (command->children.count) emit(writer, "    .has_commands = 1,\n");
    if (command->may_default_values) emit(writer, "    .may_default_values = 1,\n");
}

static void emit_checks(Writer *writer, const ProgramCommand *command) {
    emit(writer, "    .checks = (const tk_smoke_check[]){\n");
    EACH (check, command->checks) {
        emit(writer, "        {.name = %q, .origin = ", check.name);
        emit_origin(writer, check.at);
        if (check.skipped) emit(writer, ", .skipped = %q", check.skipped);
        if (check.waived) emit(writer, ", .waived = 1");
        if (check.golden) emit_words(writer, ", .words = ", directive_texts(check.golden, 1));
        const Argument *status = directive_keyed(check.golden, "status");
        if (status) emit(writer, ", .status = %s", status->text);
        emit(writer, "},\n");
    }
    emit(writer, "        {0}},\n");
}

const GString *emit_smoke(const Program *program, const OutputNames *names) {
    Writer *writer = writer_new(names->source, "smoke", names->include);
    GHashTable *identifiers = pool_addresses();
    GString *registrations = pool_text();
    emit(writer, "#include <testkit/smoke_tables.h>\n\nTK_GENERATED_BEGIN\n\n");
    EACH (command, program->commands) {
        if (command->word && command->is_never) continue;
        const char *identifier =
            writer_identifier(writer, "command", command->word ? command_path(command, "_") : "main", NULL);
        g_hash_table_insert(identifiers, command, (gpointer)identifier);
        emit(writer, "static const tk_smoke_command %s = {\n    .word = %q,\n", identifier,
             command->word ? command->word : program->name);
        if (command->parent)
            emit(writer, "    .parent = &%s,\n",
                 (const char *)g_hash_table_lookup(identifiers, command->parent));
        emit_options(writer, command);
        if (command->parser) emit_unknown_options(writer, command);
        emit_settings(writer, command);
        emit_checks(writer, command);
        emit(writer, "};\n\n");
        g_string_append_printf(registrations, "    tk_smoke_register(&%s);\n", identifier);
    }
    emit(writer,
         "__attribute__((__constructor__)) static void tk_register(void) {\n%s}\n\nTK_GENERATED_END\n",
         registrations->str);
    return writer->text;
}
