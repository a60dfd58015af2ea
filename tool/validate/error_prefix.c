/* The validator that has errors say which module they come from. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/facts.h"
#include "validate/pattern.h"
#include "validate/remarks.h"
#include "validate/sources.h"

/* The name, the sign and the digits. */
#define INTEGER_MACRO "^\\s*#\\s*define\\s+(\\w+)\\s+\\(?(-?)([0-9]+|0x[[:xdigit:]]+)\\)?\\s*(/[/*].*)?$"

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* In snake case, without `enum`. Empty if it has none. */
static const char *name_of(const Enumeration *set) {
    const char *name = g_str_has_prefix(set->type, "enum ") ? set->type + strlen("enum ") : set->type;
    return is_identifier(name) ? snake_case(name) : "";
}

static bool is_success(const char *name) { return name && matches("(^|_)(ok|success)$", snake_case(name)); }

static bool holds_errors(const Enumeration *set) {
    return matches("(^|_)(err|errc|errno|errors?)(_code)?(_t|_e)?$", name_of(set)) ||
           (matches("^$|(^|_)(status|result|code|rc|ret)(_t|_e)?$", name_of(set)) && is_success(set->zero));
}

typedef LIST(Enumeration) Enumerations;

static void end_macro_set(Enumeration *set, Enumerations *sets) {
    if (set->names.count > (set->zero ? 2 : 1)) PUSH(*sets, *set);
    *set = (Enumeration){"", .file = set->file};
}

/* Codes that are macros: the negative ones with the word ERR, and those that count on from a success of zero
 * without a blank line. */
static void add_macro_sets(const File *file, Enumerations *sets) {
    const GString *text = file_text(file->path);
    Names lines = text_lines(text ? text->str : "");
    Enumeration set = {"", .file = file};
    guint64 last = 0;
    EACH (row, lines) {
        Names parts = strstr(row, "define") ? pattern_first(INTEGER_MACRO, row).groups : (Names){0};
        if (!parts.count) {
            if (set.names.count && !matches("^\\s*(/[/*]|\\*)", row)) end_macro_set(&set, sets);
            continue;
        }
        Text name = {parts.items[1], {file->path, (unsigned)(row_at - lines.items) + 1, 0}};
        guint64 size = g_ascii_strtoull(parts.items[3], NULL, 0);
        if (!size && is_success(name.text)) {
            end_macro_set(&set, sets);
            set.zero = name.text;
        } else if (!(set.zero && size == last + 1) &&
                   !(*parts.items[2] && matches("(^|_)err(or)?(_|$)", name.text))) {
            continue;
        }
        PUSH(set.names, name);
        last = size;
    }
    end_macro_set(&set, sets);
}

/* STORE_FULL, StoreFull and kStoreFull carry `store`. */
static bool name_carries(const char *name, const char *module) {
    const char *words = snake_case(name), *start = pool_format("%s_", snake_case(module));
    return g_str_has_prefix(words, start) ||
           (g_str_has_prefix(words, "k_") && g_str_has_prefix(words + 2, start));
}

static bool message_carries(const char *message, const char *module) {
    return !g_ascii_strncasecmp(message, pool_format("%s: ", module), strlen(module) + 2);
}

/* Those of success and of an unknown code are no error's, and a code's name is no message. */
static void add_messages(const Symbol *symbol, Texts *messages) {
    EACH (text, symbol->texts)
        if (!matches("^(\\W*|ok|success\\w*|no error|not an error|unknown( \\w+)?( code)?)$", text.text) &&
            !(is_identifier(text.text) && (strchr(text.text, '_') || g_ascii_isupper(text.text[1]))))
            PUSH(*messages, text);
}

/* It takes the enum, or else an integer and is named like store_strerror. */
static bool describes(const Symbol *symbol, const Enumeration *set, const char *module) {
    if (symbol->file->is_test || !symbol->parameter_type) return false;
    if (*symbol->parameter_type)
        return same(symbol->parameter_type, set->type) &&
               matches("str|message|msg|text|descri", symbol->name);
    return matches(pool_format("^%s_(str_?err(or)?|err(or)?_?(str|string|text|msg|message))$",
                               pattern_literal(snake_case(module))),
                   snake_case(symbol->name));
}

/* From the functions that turn such a code into text, and from their tables. */
static Texts messages_of(const Facts *facts, const Enumeration *set, const char *module) {
    Texts messages = {0};
    EACH (symbol, facts->symbols) {
        if (!describes(symbol, set, module)) continue;
        add_messages(symbol, &messages);
        EACH (mention, symbol->mentions)
            EACH (table, facts_symbols(facts, mention.key))
                if (!table->is_function) add_messages(table, &messages);
    }
    return messages;
}

/* A prefix that is only guessed binds where most have it. */
static void judge(Texts texts, const char *module, bool is_declared, bool are_names) {
    Texts strays = {0};
    EACH (text, texts)
        if (!(are_names ? name_carries : message_carries)(text.text, module)) PUSH(strays, text);
    if (!is_declared && strays.count * 2 >= texts.count) return;
    EACH (stray, strays)
        if (are_names)
            finding_at(stray.at, "the error %s lacks its module's prefix %s_", stray.text,
                       pool_take(g_ascii_strup(snake_case(module), -1)));
        else
            finding_at(stray.at, "the message \"%s\" lacks its module's prefix \"%s: \"", stray.text, module);
}

static void judge_set(const Project *project, const Facts *facts, const Enumeration *set) {
    const Layer *layer = config_layer_of(project->config, set->file->path);
    const char *declared = layer ? layer->error_prefix : NULL, *title = name_of(set);
    if (!*title) title = snake_case(set->zero ? set->zero : set->names.items[0].text);
    const char *module = declared ? declared : pool_span(title, strcspn(title, "_"));
    Texts names = {0};
    EACH (name, set->names)
        if (!same(name.text, set->zero) && !matches("(^|_)(count|last|max|num)($|_)", snake_case(name.text)))
            PUSH(names, name);
    judge(names, module, declared != NULL, true);
    judge(messages_of(facts, set, module), module, declared != NULL, false);
}

size_t validate_error_prefix(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    Enumerations sets = {0};
    EACH (set, facts->enumerations)
        if (!set.file->is_test && holds_errors(&set)) PUSH(sets, set);
    EACH (path, project_files(project, ".h")) {
        const File *file = g_hash_table_lookup(facts->files, path);
        if (file && file->is_owned && !file->is_test) add_macro_sets(file, &sets);
    }
    EACH (set, sets) judge_set(project, facts, &set);
    return sets.count;
}
