/* Finds the roles in a template, and what each is passed to. */
#include "directive/template.h"

#include "directive/syntax.h"
#include "directive/vocabulary.h"
#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

typedef struct {
    Callee callee;
    size_t argument;
} Bracket;

static bool is_arrow(const char *text) { return text[0] == '-' && text[1] == '>'; }

static const char *past_spaces(const char *text) {
    while (*text == ' ') text++;
    return text;
}

static const char *before_spaces(const char *start, const char *at) {
    while (at > start && at[-1] == ' ') at--;
    return at;
}

/* The name before the parenthesis at `open`. */
static Callee callee_before(const char *start, const char *open) {
    const char *end = before_spaces(start, open), *name = end;
    while (name > start && is_identifier_part(name[-1])) name--;
    const char *before = before_spaces(start, name);
    if (name == end || (name > start && name[-1] == '$')) return (Callee){0};
    bool member = before > start && (before[-1] == '.' || (before - start >= 2 && is_arrow(before - 2)));
    return (Callee){pool_span(name, (size_t)(end - name)), member};
}

/* The callee, if the expression at `start` is one call such as `f(x)` or `$self->ops->f(x)` and no more. */
static Callee whole_call(const char *start) {
    const char *at = start = past_spaces(start);
    while (is_identifier_part(*at) || *at == '$' || *at == '.' || *at == ' ' || is_arrow(at))
        at += *at == '-' ? 2 : 1;
    if (*at != '(') return (Callee){0};
    const char *end = past_spaces(at + syntax_unit_length(at, NULL));
    return !*end || strchr(",)", *end) ? callee_before(start, at) : (Callee){0};
}

static void read_part(RoleUse *use, const char *after) {
    static const char *const parts[] = {[PART_PTR] = "ptr", [PART_LEN] = "len", [PART_CAP] = "cap"};
    if (*after != '.' || identifier_length(after + 1) != 3) return;
    for (RolePart part = PART_PTR; part <= PART_CAP; part++)
        if (g_str_has_prefix(after + 1, parts[part])) {
            use->part = part;
            use->part_length = 4;
        }
}

static RoleUse *read_use(const char *text, const char *sign, const Bracket *bracket) {
    size_t length = identifier_length(sign + 1);
    RoleUse *use = NEW(RoleUse, .role = pool_span(sign + 1, length), .offset = (size_t)(sign - text),
                       .length = length + 1);
    read_part(use, sign + use->length);
    const char *before = before_spaces(text, sign),
               *after = past_spaces(sign + use->length + use->part_length);
    bool selects = *after == '.' || *after == '[' || is_arrow(after);
    if (before > text && before[-1] == '&' && !selects) {
        const char *operand = before_spaces(text, before - 1);
        use->addressed = operand == text || strchr("(,=)", operand[-1]);
        if (use->addressed) before = operand;
    }
    use->assigned = after[0] == '=' && after[1] != '=' && (before == text || before[-1] != '*');
    if (use->assigned) {
        use->callee = whole_call(after + 1);
    } else if (before > text && strchr("(,", before[-1]) && *after && strchr(",)", *after)) {
        use->callee = bracket->callee;
        use->argument = bracket->argument;
    }
    return use;
}

const Template *template_parse(const char *text) {
    Template *template = NEW(Template, .text = text);
    Bracket brackets[MAX_BRACKET_DEPTH + 1];
    brackets[0] = (Bracket){0};
    size_t depth = 0;
    for (const char *at = text; *at; at++) {
        if (is_identifier_part(*at) || *at == ' ') continue;
        if (*at == '"' || *at == '\'') {
            size_t length = syntax_unit_length(at, NULL);
            at += MAX(length, 1) - 1;
        } else if (*at == '$') {
            PUSH(template->uses, read_use(text, at, &brackets[depth]));
        } else if (*at == ',') {
            brackets[depth].argument++;
        } else if ((*at == '(' || *at == '[' || *at == '{') && depth < MAX_BRACKET_DEPTH) {
            brackets[++depth] = (Bracket){*at == '(' ? callee_before(text, at) : (Callee){0}, 0};
        } else if ((*at == ')' || *at == ']' || *at == '}') && depth) {
            depth--;
        }
    }
    if (brackets[0].argument) return template; /* its value is that of its last operand */
    const RoleUse *first = template->uses.count ? template->uses.items[0] : NULL;
    if (first && first->offset == 0 && first->assigned) template->target = first;
    template->callee = template->target ? template->target->callee : whole_call(text);
    return template;
}

bool template_uses_part(const Template *template, const char *role, RolePart part) {
    EACH (use, template->uses)
        if (use->part == part && same(use->role, role)) return true;
    return false;
}

bool template_uses(const Template *template, const char *role) {
    EACH (use, template->uses)
        if (same(use->role, role)) return true;
    return false;
}

bool template_mentions(const char *text, const char *identifier) {
    size_t length = strlen(identifier);
    for (const char *at = text; length && (at = strstr(at, identifier)); at++)
        if ((at == text || (!is_identifier_part(at[-1]) && at[-1] != '$')) && !is_identifier_part(at[length]))
            return true;
    return false;
}

static bool check_characters(const char *text, Location at) {
    for (const char *c = text; *c; c++) {
        Location here = location_after(at, (size_t)(c - text));
        if (*c == '"' || *c == '\'') {
            size_t length = syntax_unit_length(c, NULL);
            c += MAX(length, 1) - 1;
        } else if (!g_ascii_isprint(*c) || strchr("\\#`@", *c) || (*c == '/' && c[1] && strchr("/*", c[1]))) {
            error_at(here, "this cannot stand in a C expression in a directive");
            return false;
        }
    }
    return true;
}

bool template_check(const char *text, Location at) {
    if (!check_characters(text, at)) return false;
    if (!strchr(text, '$')) return true;
    bool valid = true;
    const Template *template = template_parse(text);
    EACH (use, template->uses) {
        if (is_role_name(use->role)) continue;
        Names roles = words_split(ROLE_NAMES);
        EACH (role, roles) *role_at = pool_format("$%s", role);
        const char *written = pool_format("$%s", use->role);
        error_at(location_after(at, use->offset), "unknown role '%s'%s", written,
                 nearest_hint(written, roles));
        valid = false;
    }
    return valid;
}

/* Where the last list in brackets opens, and where each of its items ends. */
typedef LIST(size_t) Offsets;

static Offsets argument_bounds(const char *text) {
    Offsets bounds = {0};
    size_t depth = 0;
    char quote = 0;
    for (size_t i = 0; text[i]; i++) {
        char c = text[i];
        if (quote) {
            i += c == '\\' && text[i + 1];
            if (c == quote) quote = 0;
            continue;
        }
        if (c == '"' || c == '\'') quote = c;
        if (strchr("([{", c) && depth++ == 0) bounds.count = 0;
        if (depth == 1 && strchr("(,)", c)) PUSH(bounds, i);
        if (strchr(")]}", c)) depth--;
    }
    return bounds;
}

Names template_arguments(const Template *template) {
    Offsets bounds = template->callee.name ? argument_bounds(template->text) : (Offsets){0};
    Names arguments = {0};
    for (size_t i = 1; i < bounds.count; i++)
        PUSH(arguments, pool_take(g_strstrip(g_strndup(template->text + bounds.items[i - 1] + 1,
                                                       bounds.items[i] - bounds.items[i - 1] - 1))));
    return arguments;
}

const Template *template_with_arguments(const Template *template, Names arguments) {
    Offsets bounds = argument_bounds(template->text);
    if (!bounds.count) return template;
    return template_parse(
        pool_format("%.*s(%s)", (int)bounds.items[0], template->text, names_join(arguments, ", ")));
}
