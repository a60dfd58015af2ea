/* Reads a command's options from its call of getopt, getopt_long, argp or GOption. */
#include "resolve/program_steps.h"

#include "support/words.h"

/* The values of <argp.h> and <glib/goption.h>, which are part of those libraries' ABI. */
enum { ARGP_OPTIONAL = 0x1, ARGP_ALIAS = 0x4, ARGP_DOC = 0x8 };
enum { ARGP_SILENT = 0x02, ARGP_WITHOUT_HELP = 0x10, ARGP_WITHOUT_EXIT = 0x20 };
enum { MAX_ARGP_DEPTH = 8 };

static bool is_letter(long long value) { return value > ' ' && value <= '~' && !strchr("-:;", (int)value); }

static const char *string_or_null(const Code *code) {
    return code->kind == CODE_STRING && *code->text ? code->text : NULL;
}

static bool is_zero(const Code *code) { return code->kind == CODE_NUMBER && !code->number; }

/* Also from within a call of gettext. */
static const char *strings_in(const Code *code) {
    Codes strings = {0};
    code_collect(code, CODE_STRING, &strings);
    return strings.count ? strings.items[0]->text : "";
}

const char *meaning_of(long long key) { return pool_format("%lld", key); }

bool option_spell(ProgramOption *option, const char *spelling) {
    if (*spelling != '-') return false;
    if (is_letter(spelling[1]) && !spelling[2]) return option->letter = spelling[1], true;
    if (spelling[1] != '-' || !spelling[2] || strpbrk(spelling, "= ")) return false;
    option->name = spelling + 2;
    return true;
}

const char *option_spelling(const ProgramOption *option) {
    return option->name ? pool_format("--%s", option->name) : pool_format("-%c", option->letter);
}

static ProgramOption *namesake(const ProgramCommand *command, const ProgramOption *wanted) {
    EACH (option, command->options)
        if (wanted->name && same(option->name, wanted->name)) return option;
    EACH (option, command->options)
        if (wanted->letter && option->letter == wanted->letter) return option;
    return NULL;
}

ProgramOption *option_find(const ProgramCommand *command, const char *spelling) {
    ProgramOption wanted = {0};
    return option_spell(&wanted, spelling) ? namesake(command, &wanted) : NULL;
}

ProgramOption *option_add(ProgramCommand *command, ProgramOption option) {
    ProgramOption *known = namesake(command, &option);
    if (known && option.name && !same(known->name, option.name) &&
        (known->name || known->takes != option.takes)) {
        option.letter = '\0';
        known = NULL;
    }
    if (!known) {
        known = pool_copy(&option, sizeof option);
        PUSH(command->options, known);
    }
    if (!known->name) known->name = option.name;
    if (!known->letter) known->letter = option.letter;
    return known;
}

static void read_letters(ProgramCommand *command, const char *letters) {
    for (const char *at = letters + strspn(letters, "+-:"); *at; at++) {
        size_t colons = strspn(at + 1, ":");
        Takes takes = colons > 1 ? TAKES_OPTIONAL : colons ? TAKES_VALUE : TAKES_NOTHING;
        if (is_letter(*at) && at[1] != ';')
            option_add(command, (ProgramOption){.letter = *at, .takes = takes, .meaning = meaning_of(*at)});
    }
}

/* The variable that a field of the row points to, or NULL. */
static const Code *place_in(const Code *row, const char *field) {
    EACH (part, row->parts)
        if (same(part->field, field) && !is_zero(part)) return part;
    return NULL;
}

static void note_storing(ProgramOption *option, const Code *place, long long value) {
    option->effect = effect_of_storing(place, value);
    PUSH(option->effects, option->effect);
}

/* With a flag pointer, `val` is what gets stored, and says nothing of a letter. */
static void read_long_option(ProgramCommand *command, const Frame *frame, const Code *row) {
    const Code *has_value = code_field(frame, row, "has_arg"), *key = code_field(frame, row, "val");
    ProgramOption option = {.name = string_or_null(code_field(frame, row, "name"))};
    if (!option.name || has_value->kind != CODE_NUMBER) return;
    option.takes = has_value->number == 1 ? TAKES_VALUE : has_value->number ? TAKES_OPTIONAL : TAKES_NOTHING;
    const Code *flag = place_in(row, "flag");
    if (flag) note_storing(&option, flag, key->number);
    if (!flag && key->kind == CODE_NUMBER && key->number) option.meaning = meaning_of(key->number);
    EACH (known, command->options)
        if (known->letter && option.meaning && same(known->meaning, option.meaning))
            option.letter = known->letter;
    option_add(command, option);
}

static void read_argp_options(ProgramCommand *command, const Frame *frame, const Code *table,
                              const Code *parser) {
    ProgramOption option = {0};
    bool is_text = false;
    EACH (row, table->parts) {
        long long key = code_field(frame, row, "key")->number,
                  flags = code_field(frame, row, "flags")->number;
        const Code *value = code_field(frame, row, "arg");
        if (!(flags & ARGP_ALIAS)) {
            is_text = flags & ARGP_DOC;
            option = (ProgramOption){.meaning = meaning_of(key), .hints = strings_in(value)};
            if (!is_zero(value)) option.takes = flags & ARGP_OPTIONAL ? TAKES_OPTIONAL : TAKES_VALUE;
            if (parser) read_argp_case(&option, frame, parser);
        }
        option.name = string_or_null(code_field(frame, row, "name"));
        option.letter = (char)(is_letter(key) ? key : 0);
        if (!is_text && (option.name || option.letter)) option_add(command, option);
    }
}

static void read_argp(ProgramCommand *command, const Frame *frame, const Code *argp, unsigned depth) {
    const Code *options = code_field(frame, argp, "options");
    if (options->kind == CODE_ARRAY)
        read_argp_options(command, frame, options, code_field(frame, argp, "parser"));
    if (depth == MAX_ARGP_DEPTH) return;
    EACH (child, code_field(frame, argp, "children")->parts)
        read_argp(command, frame, code_field(frame, child, "argp"), depth + 1);
}

static void read_glib_option(ProgramCommand *command, const Frame *frame, const Code *row) {
    long long letter = code_field(frame, row, "short_name")->number,
              flags = code_field(frame, row, "flags")->number, kind = code_field(frame, row, "arg")->number;
    bool is_file = kind == G_OPTION_ARG_FILENAME || kind == G_OPTION_ARG_FILENAME_ARRAY;
    ProgramOption option = {.name = string_or_null(code_field(frame, row, "long_name")),
                            .letter = (char)(is_letter(letter) ? letter : 0),
                            .takes = kind == G_OPTION_ARG_NONE ? TAKES_NOTHING : TAKES_VALUE,
                            .hints =
                                pool_format("%s%s", strings_in(code_field(frame, row, "arg_description")),
                                            is_file ? " file" : "")};
    if (kind == G_OPTION_ARG_CALLBACK && flags & G_OPTION_FLAG_NO_ARG) option.takes = TAKES_NOTHING;
    if (kind == G_OPTION_ARG_CALLBACK && flags & G_OPTION_FLAG_OPTIONAL_ARG) option.takes = TAKES_OPTIONAL;
    const Code *place = place_in(row, "arg_data");
    if (place) note_storing(&option, place, !(flags & G_OPTION_FLAG_REVERSE));
    if (option.name) option_add(command, option);
}

bool read_option_table(ProgramCommand *command, const Frame *frame, const Code *table) {
    if (table->kind == CODE_RECORD && same(table->text, "argp"))
        return read_argp(command, frame, table, 0), true;
    if (table->kind != CODE_ARRAY || !table->parts.count) return false;
    const char *type = table->parts.items[0]->text;
    if (same(type, "argp_option")) return read_argp_options(command, frame, table, NULL), true;
    if (!same(type, "option") && !same(type, "_GOptionEntry")) return false;
    EACH (row, table->parts)
        (same(type, "option") ? read_long_option : read_glib_option)(command, frame, row);
    return true;
}

static void add_argp_defaults(ProgramCommand *command, const Frame *frame) {
    option_add(command, (ProgramOption){.name = "help"});
    if (g_hash_table_contains(frame->definitions, CODE_EXTERNAL "argp_program_version") ||
        g_hash_table_contains(frame->definitions, CODE_EXTERNAL "argp_program_version_hook"))
        option_add(command, (ProgramOption){.name = "version"});
}

bool is_parser(const Code *call) {
    return *call->text &&
           words_contain("getopt getopt_long getopt_long_only argp_parse g_option_context_parse "
                         "g_option_context_parse_strv",
                         call->text);
}

void read_parser(ProgramCommand *command, const Frame *frame, const Code *call) {
    command->parser = call->text;
    command->reads_long_options |= !same(call->text, "getopt");
    if (g_str_has_prefix(call->text, "getopt")) {
        const char *letters = string_or_null(code_argument(frame, call, 2));
        if (letters) read_letters(command, letters);
        read_option_table(command, frame, code_argument(frame, call, 3));
        read_getopt_cases(command, frame, letters ? letters : "");
    } else if (same(call->text, "argp_parse")) {
        const Code *flags = code_argument(frame, call, 3);
        read_option_table(command, frame, code_argument(frame, call, 0));
        if (flags->number & (ARGP_SILENT | ARGP_WITHOUT_EXIT))
            command->tolerance = "it tells argp to leave errors to the program";
        if (flags->kind == CODE_NUMBER && !(flags->number & (ARGP_WITHOUT_HELP | ARGP_SILENT)))
            add_argp_defaults(command, frame);
    }
}
