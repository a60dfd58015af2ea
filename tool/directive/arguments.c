/* Checks a directive's arguments against its rules in the vocabulary. */
#include "directive/directive.h"

#include "directive/syntax.h"
#include "directive/template.h"
#include "support/diagnostic.h"
#include "support/words.h"

static const char *usage(const DirectiveSpec *spec) {
    return pool_format("%s%s%s", spec->name, *spec->usage ? " " : "", spec->usage);
}

bool duration_parse(const char *text, guint64 *nanoseconds) {
    static const struct {
        const char *name;
        double nanoseconds;
    } units[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"m", 6e10}, {"h", 3.6e12}};
    size_t digits = strspn(text, "0123456789.");
    char *end = NULL;
    double amount = g_ascii_strtod(text, &end);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        double total = amount * units[i].nanoseconds;
        if (end != text + digits || !same(end, units[i].name) || !(total >= 1 && total < 9e18)) continue;
        *nanoseconds = (guint64)total;
        return true;
    }
    return false;
}

bool range_split(const char *range, const char **low, const char **high) {
    const char *dots = syntax_find(range, "..");
    if (!dots) return false;
    *low = pool_take(g_strstrip(g_strndup(range, (size_t)(dots - range))));
    *high = pool_take(g_strstrip(g_strdup(dots + 2)));
    return **low && **high && **high != '.' && !syntax_find(*high, "..");
}

static bool is_label(const char *text) {
    for (const char *c = text; *c; c++)
        if (!is_identifier_part(*c) && (c == text || !strchr("-.", *c))) return false;
    return *text;
}

static const char *range_problem(const char *text) {
    const char *low = NULL, *high = NULL;
    if (!range_split(text, &low, &high)) return "a range, such as 1..100";
    char *low_end = NULL, *high_end = NULL;
    bool reversed = g_ascii_strtod(low, &low_end) > g_ascii_strtod(high, &high_end);
    return reversed && !*low_end && !*high_end ? "a range that starts at its low end" : NULL;
}

static bool is_number_from(const char *text, guint64 least) {
    return g_ascii_string_to_unsigned(text, 10, least, G_MAXUINT32, NULL, NULL) && (*text != '0' || !text[1]);
}

/* What the text should have been, or NULL if it is that. */
static const char *expectation(ArgumentKind kind, const char *text) {
    guint64 duration = 0;
    switch (kind) {
    case ARGUMENT_LABEL: return is_label(text) ? NULL : "a name of letters, digits, '_', '-' and '.'";
    case ARGUMENT_IDENTIFIER:
    case ARGUMENT_METHOD: return is_identifier(text) ? NULL : "a C identifier";
    case ARGUMENT_RANGE: return range_problem(text);
    case ARGUMENT_COUNT: return is_number_from(text, 0) ? NULL : "a whole number";
    case ARGUMENT_POSITIVE: return is_number_from(text, 1) ? NULL : "a whole number above zero";
    case ARGUMENT_DURATION:
        return duration_parse(text, &duration)
                   ? NULL
                   : "a duration with its unit (ns, us, ms, s, m or h), such as 50us";
    default: return *text ? NULL : "a value";
    }
}

static bool check_role(const Argument *argument) {
    const char *role = argument_role(argument);
    size_t length = identifier_length(role);
    const char *name = pool_span(role, role[length] == '.' ? length : strlen(role));
    if (is_role_name(name)) return true;
    error_at(argument->at, "unknown role '%s'%s", name, nearest_hint(name, words_split(ROLE_NAMES)));
    return false;
}

static bool check_value(const DirectiveSpec *spec, const ArgumentRule *rule, const Argument *argument) {
    const char *text = argument->text, *expected = expectation(rule->kind, text);
    if (expected) {
        error_at(argument->at, "'%s' needs %s, not '%s'", spec->name, expected, text);
        return false;
    }
    if (rule->kind == ARGUMENT_CHOICE && !words_contain(rule->choices, text)) {
        error_at(argument->at, "unknown %s '%s' in '%s'%s", rule->noun, text, spec->name,
                 nearest_hint(text, words_split(rule->choices)));
        return false;
    }
    if (rule->kind == ARGUMENT_EXPRESSION || rule->kind == ARGUMENT_RANGE || rule->kind == ARGUMENT_TYPE)
        return template_check(text, argument->at);
    return rule->kind != ARGUMENT_ROLE || check_role(argument);
}

/* Stores an argument, or each element of a list where the rule takes several. */
static bool take(Directive *directive, const ArgumentRule *rule, const Argument *written) {
    bool valid = true;
    for (const char *at = written->text; at;) {
        const char *comma = rule->repeats && rule->kind != ARGUMENT_WORD ? syntax_find(at, ",") : NULL;
        Argument *element = pool_copy(written, sizeof *written);
        size_t length = comma ? (size_t)(comma - at) : strlen(at);
        while (length && at[length - 1] == ' ') length--;
        element->text = pool_span(at, length);
        element->at = location_after(written->at, (size_t)(at - written->text));
        element->kind = rule->kind;
        valid &= check_value(directive->spec, rule, element);
        PUSH(directive->arguments, element);
        at = comma && comma[1] ? comma + 1 + strspn(comma + 1, " ") : NULL;
    }
    return valid;
}

static bool rule_has_key(const ArgumentRule *rule, const char *key) {
    if (same(rule->keys, "p#")) return key[0] == 'p' && is_number_from(key + 1, 1);
    return words_contain(rule->keys, key);
}

static const ArgumentRule *keyed_rule(const Directive *directive, const Argument *argument) {
    const DirectiveSpec *spec = directive->spec;
    const ArgumentRule *rule = spec->arguments;
    while (rule->kind && !rule_has_key(rule, argument->key)) rule++;
    if (rule->kind && (rule->repeats || !directive_keyed(directive, argument->key))) return rule;
    if (rule->kind) {
        error_at(argument->key_at, "'%s=' is given twice", argument->key);
        return NULL;
    }
    Names keys = {0};
    for (rule = spec->arguments; rule->kind; rule++) {
        Names more = words_split(same(rule->keys, "p#") ? "p50 p95 p99" : rule->keys);
        EACH (key, more) PUSH(keys, key);
    }
    error_at(argument->key_at, "unknown key '%s' in '%s'%s", argument->key, spec->name,
             keys.count ? nearest_hint(argument->key, keys) : ", which takes no keys");
    return NULL;
}

static void report_surplus(const Directive *directive, const Argument *argument) {
    error_at(argument->at, "unexpected '%s'; write '%s'", argument->text, usage(directive->spec));
    if (vocabulary_find(argument->text))
        note_at(NOWHERE, "put a ';' between two directives on one line");
    else
        note_at(NOWHERE, "a type or an expression with spaces goes in parentheses, and text in quotes");
}

static bool check_marshalling(const Directive *directive) {
    const Argument *to = directive_keyed(directive, "marshal"),
                   *from = directive_keyed(directive, "unmarshal");
    if (!to == !from) return true;
    error_at((to ? to : from)->key_at, "'marshal=' and 'unmarshal=' go together");
    return false;
}

bool directive_take_arguments(Directive *directive, Arguments written) {
    const DirectiveSpec *spec = directive->spec;
    const ArgumentRule *positional = spec->arguments;
    bool valid = true, used[MAX_ARGUMENT_RULES] = {false};
    EACH (argument, written) {
        const ArgumentRule *rule = positional;
        if (argument->key) {
            rule = keyed_rule(directive, argument);
        } else if (!positional->kind || positional->keys) {
            report_surplus(directive, argument);
            return false;
        } else if (!positional->repeats) {
            positional++;
        }
        if (rule) used[rule - spec->arguments] = true;
        valid &= rule && take(directive, rule, argument);
    }
    bool complete = directive->id != DIRECTIVE_ROLE || directive->rest;
    for (const ArgumentRule *rule = spec->arguments; rule->kind; rule++)
        complete &= !rule->required || used[rule - spec->arguments];
    if (valid && !complete)
        error_at(directive->at, "'%s' lacks an argument; write '%s'", spec->name, usage(spec));
    if (!valid || !complete || !check_marshalling(directive)) return false;
    /* Keys may come anywhere, but readers find the first positional argument in front. */
    const Argument *first = directive_positional(directive, 0);
    EACH (argument, directive->arguments)
        if (argument == first) *argument_at = directive->arguments.items[0];
    if (first) directive->arguments.items[0] = first;
    return !directive->rest || template_check(directive->rest, directive->rest_at);
}
