/* The validator that has errors say which module they come from. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/facts.h"

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* In snake case, without `enum`. Empty if it has none. */
static const char *name_of(const Enumeration *set) {
    const char *name = g_str_has_prefix(set->type, "enum ") ? set->type + strlen("enum ") : set->type;
    return is_identifier(name) ? snake_case(name) : "";
}

static bool holds_errors(const Enumeration *set) {
    return matches("(^|_)(err|errc|errno|errors?)(_code)?(_t|_e)?$", name_of(set)) ||
           (matches("(^|_)(status|result|code)(_t|_e)?$", name_of(set)) && set->zero &&
            matches("(^|_)(ok|success)$", snake_case(set->zero)));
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

/* From the functions that turn such a code into text, and from their tables. */
static Texts messages_of(const Facts *facts, const Enumeration *set) {
    Texts messages = {0};
    EACH (symbol, facts->symbols) {
        if (symbol->file->is_test || !same(symbol->parameter_type, set->type) ||
            !matches("str|message|msg|text|descri", symbol->name))
            continue;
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

size_t validate_error_prefix(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    size_t count = 0;
    EACH (set, facts->enumerations) {
        if (set.file->is_test || !holds_errors(&set)) continue;
        const Layer *layer = config_layer_of(project->config, set.file->path);
        const char *declared = layer ? layer->error_prefix : NULL, *type = name_of(&set),
                   *module = declared ? declared : pool_span(type, strcspn(type, "_"));
        Texts names = {0};
        EACH (name, set.names)
            if (!same(name.text, set.zero) &&
                !matches("(^|_)(count|last|max|num)($|_)", snake_case(name.text)))
                PUSH(names, name);
        judge(names, module, declared != NULL, true);
        judge(messages_of(facts, &set), module, declared != NULL, false);
        count++;
    }
    return count;
}
