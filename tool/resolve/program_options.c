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

static const char *meaning_of(long long key) { return pool_format("%lld", key); }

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

/* With a flag pointer, `val` is what gets stored, and says nothing of a letter. */
static void read_long_option(ProgramCommand *command, const Frame *frame, const Code *row) {
    const Code *has_value = code_field(frame, row, "has_arg"), *key = code_field(frame, row, "val");
    ProgramOption option = {.name = string_or_null(code_field(frame, row, "name"))};
    if (!option.name || has_value->kind != CODE_NUMBER) return;
    option.takes = has_value->number == 1 ? TAKES_VALUE : has_value->number ? TAKES_OPTIONAL : TAKES_NOTHING;
    bool has_flag = false;
    EACH (part, row->parts) has_flag |= same(part->field, "flag") && !is_zero(part);
    if (!has_flag && key->kind == CODE_NUMBER && key->number) option.meaning = meaning_of(key->number);
    EACH (known, command->options)
        if (known->letter && option.meaning && same(known->meaning, option.meaning))
            option.letter = known->letter;
    option_add(command, option);
}

static void read_argp_options(ProgramCommand *command, const Frame *frame, const Code *table) {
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
        }
        option.name = string_or_null(code_field(frame, row, "name"));
        option.letter = (char)(is_letter(key) ? key : 0);
        if (!is_text && (option.name || option.letter)) option_add(command, option);
    }
}

static void read_argp(ProgramCommand *command, const Frame *frame, const Code *argp, unsigned depth) {
    const Code *options = code_field(frame, argp, "options");
    if (options->kind == CODE_ARRAY) read_argp_options(command, frame, options);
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
    if (option.name) option_add(command, option);
}

bool read_option_table(ProgramCommand *command, const Frame *frame, const Code *table) {
    if (table->kind == CODE_RECORD && same(table->text, "argp"))
        return read_argp(command, frame, table, 0), true;
    if (table->kind != CODE_ARRAY || !table->parts.count) return false;
    const char *type = table->parts.items[0]->text;
    if (same(type, "argp_option")) return read_argp_options(command, frame, table), true;
    if (!same(type, "option") && !same(type, "_GOptionEntry")) return false;
    EACH (row, table->parts)
        (same(type, "option") ? read_long_option : read_glib_option)(command, frame, row);
    return true;
}

static void find_case(const Code *code, const char *meaning, Codes *body) {
    bool is_open = false;
    EACH (part, code->parts) {
        const Code *statement = part;
        for (; statement->kind == CODE_CASE || statement->kind == CODE_DEFAULT;
             statement = statement->parts.items[statement->parts.count - 1])
            is_open |= same(
                meaning, statement->kind == CODE_CASE ? meaning_of(statement->parts.items[0]->number) : NULL);
        if (is_open) PUSH(*body, statement);
        if (is_open && (statement->kind == CODE_BREAK || statement->kind == CODE_JUMP)) return;
        if (!body->count) find_case(statement, meaning, body);
    }
}

/* The statements of the first case for this value, or of the default for NULL. */
static const Code *case_body(const Frame *frame, const char *meaning) {
    Code *body = NEW(Code, .text = "");
    find_case(frame->body, meaning, &body->parts);
    return body;
}

static bool holds(const Code *code, CodeKind kind) {
    Codes found = {0};
    code_collect(code, kind, &found);
    return found.count;
}

/* Not __FILE__, as in an assert: it differs from one checkout to the next. */
static void add_words(const Code *code, GString *words) {
    if (*code->text && !g_str_has_suffix(code->text, ".c")) g_string_append_printf(words, " %s", code->text);
    EACH (part, code->parts) add_words(part, words);
}

static const char *words_in(const Code *code) {
    GString *words = pool_text();
    add_words(code, words);
    return words->str;
}

static void read_cases(ProgramCommand *command, const Frame *frame, const char *letters) {
    EACH (option, command->options) {
        if (!option->meaning || option->hints) continue;
        option->hints = words_in(case_body(frame, option->meaning));
        option->is_help = option->letter == 'h' && !option->name && option->takes == TAKES_NOTHING &&
                          text_mentions(option->hints, "usage help");
    }
    const Code *unknown = case_body(frame, meaning_of('?')), *missing = case_body(frame, meaning_of(':'));
    if (!unknown->parts.count) unknown = case_body(frame, NULL);
    bool is_silent = letters[strspn(letters, "+-")] == ':' || strstr(words_in(frame->body), " opterr");
    bool objects =
        holds(unknown, CODE_JUMP) || text_mentions(words_in(unknown), "err usage exit fail die bad");
    if (is_silent && !objects && holds(frame->body, CODE_SWITCH))
        command->tolerance = "it silences getopt, and passes over what it does not know";
    command->may_default_values = missing->parts.count && !strstr(words_in(missing), " stderr");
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
        read_cases(command, frame, letters ? letters : "");
    } else if (same(call->text, "argp_parse")) {
        const Code *flags = code_argument(frame, call, 3);
        read_option_table(command, frame, code_argument(frame, call, 0));
        if (flags->number & (ARGP_SILENT | ARGP_WITHOUT_EXIT))
            command->tolerance = "it tells argp to leave errors to the program";
        if (flags->kind == CODE_NUMBER && !(flags->number & (ARGP_WITHOUT_HELP | ARGP_SILENT)))
            option_add(command, (ProgramOption){.name = "help"});
    }
}
