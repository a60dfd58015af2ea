/* Tells a group's values from its aliases, its limits and its success. */
#include "resolve/constants.h"

#include "support/diagnostic.h"
#include "support/words.h"

static Constant *member_named(const Group *group, const char *name) {
    EACH (constant, group->constants)
        if (same(constant->declaration->name, name)) return constant;
    return NULL;
}

/* Success is often declared apart from the errors. */
static Constant *adopt(Unit *unit, Group *group, const char *name) {
    Declaration *found = unit_find(unit, name);
    if (found && found->kind != DECLARATION_ENUMERATOR) found = NULL;
    EACH (macro, unit_integer_macros(unit, name))
        if (same(macro->name, name)) found = macro;
    if (!found) return NULL;
    PUSH(group->constants, NEW(Constant, .declaration = found));
    return group->constants.items[group->constants.count - 1];
}

static void take_declared_role(Unit *unit, Group *group, const Argument *argument) {
    static const struct {
        const char *key;
        ConstantRole role;
    } keys[] = {{"unknown", CONSTANT_UNKNOWN}, {"ok", CONSTANT_OK},        {"aliases", CONSTANT_ALIAS},
                {"count", CONSTANT_COUNT},     {"limits", CONSTANT_LIMIT}, {"except", CONSTANT_EXCEPTED}};
    ConstantRole role = CONSTANT_VALUE;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (same(argument->key, keys[i].key)) role = keys[i].role;
    if (!role) return;
    Constant *constant = member_named(group, argument->text);
    if (!constant && role == CONSTANT_OK) constant = adopt(unit, group, argument->text);
    if (!constant && (role == CONSTANT_LIMIT || role == CONSTANT_UNKNOWN) && same(argument->text, "none"))
        return;
    if (!constant) {
        Names names = {0};
        EACH (member, group->constants) PUSH(names, member->declaration->name);
        error_at(argument->at, "'%s' is not a constant of '%s'%s", argument->text, group->name,
                 nearest_hint(argument->text, names));
    } else if (constant->role) {
        error_at(argument->at, "'%s' is named twice in this directive", argument->text);
    } else {
        constant->role = role;
    }
}

static Names words_of(const Constant *constant) {
    Names words = {0};
    EACH (word,
          words_split(pool_take(g_strdelimit(g_strdup(snake_case(constant->declaration->name)), "_", ' '))))
        if (*word) PUSH(words, word);
    if (!words.count) PUSH(words, "");
    return words;
}

static const char *last_word(Names words) { return words.count ? words.items[words.count - 1] : ""; }

static bool has_word(Names words, const char *wanted) {
    EACH (word, words)
        if (words_contain(wanted, word)) return true;
    return false;
}

/* The words of a name after those that its group's first constant starts with too. */
static Names own_words(const Group *group, const Constant *constant) {
    Names words = words_of(constant), first = words_of(group->constants.items[0]), own = {0};
    size_t shared = 0;
    while (shared + 1 < MIN(words.count, first.count) && same(words.items[shared], first.items[shared]))
        shared++;
    for (size_t i = shared; i < words.count; i++) PUSH(own, words.items[i]);
    return own;
}

/* COLOR_COUNT, NUM_COLORS and their like; `is_at_end` if only limits and aliases follow. */
static bool sounds_like_limit(Names words, bool is_at_end) {
    const char *last = last_word(words);
    if (words_contain("first last min max", last)) return true;
    if (!is_at_end) return false;
    return words_contain("count cnt num nb end limit sentinel total", last) ||
           (words.count > 1 && words_contain("num nb nr n last force", words.items[0])) ||
           (words.count == 2 && same(words.items[0], "max") && words_contain("enum value", last)) ||
           has_word(words, "force32 32bit dontuse");
}

static void infer(Constant *constant, ConstantRole role) {
    constant->role = role;
    constant->is_inferred = true;
}

static void infer_limits(Group *group) {
    bool is_at_end = true, has_value = false;
    for (size_t i = group->constants.count; i-- > 0;) {
        Constant *constant = group->constants.items[i];
        if (constant->role) continue;
        Names all = words_of(constant);
        bool leads_with_max = i && is_at_end && same(all.items[0], "max") &&
                              !same(words_of(group->constants.items[0]).items[0], "max");
        Definition definition = constant_definition(constant->declaration);
        const char *name = constant->declaration->name;
        /* protobuf-c ends each enum with an IS_INT_SIZE. */
        bool ends = is_at_end && (g_str_has_suffix(name, "__N") || g_str_has_suffix(name, "_IS_INT_SIZE"));
        bool is_base = group->generator == DIRECTIVE_SENTINEL && words_contain("base ebase", last_word(all));
        if (leads_with_max || ends || is_base || sounds_like_limit(own_words(group, constant), is_at_end)) {
            infer(constant, CONSTANT_LIKELY_LIMIT);
        } else {
            has_value = true;
            is_at_end &= definition.names.count == 1 && !definition.computes;
        }
    }
    EACH (constant, group->constants)
        if (!has_value && constant->role == CONSTANT_LIKELY_LIMIT)
            *constant = (Constant){.declaration = constant->declaration};
}

static bool has_role(const Group *group, ConstantRole role) {
    EACH (constant, group->constants)
        if (constant->role == role) return true;
    return false;
}

static bool sounds_like_success(const Constant *constant) {
    Names words = words_of(constant);
    const char *last = last_word(words), *before = words.count > 1 ? words.items[words.count - 2] : "";
    return words_contain("ok okay eok success esuccess succeeded none enone noerr noerror enoerr", last) ||
           (same(before, "no") && words_contain("err error", last));
}

static bool sounds_unknown(const Group *group, const Constant *constant) {
    Names words = own_words(group, constant);
    if (has_word(words, "unknown eunknown undefined unspecified unrecognized unrecognised")) return true;
    return words_contain(group->generator == DIRECTIVE_ENUM ? "invalid none unset undef null bad other"
                                                            : "other generic",
                         last_word(words));
}

static ConstantRole role_by_definition(const Group *group, const Constant *constant) {
    Definition definition = constant_definition(constant->declaration);
    size_t members = 0;
    EACH (name, definition.names) {
        const Constant *other = member_named(group, name);
        members += other && other != constant && other->role <= CONSTANT_COMBINATION;
    }
    if (members == 1 && definition.names.count == 1 && !definition.computes) return CONSTANT_ALIAS;
    bool combines = definition.unites || members > 1 || has_word(own_words(group, constant), "all mask any");
    return combines && group_has_flags(group) ? CONSTANT_COMBINATION : CONSTANT_VALUE;
}

void infer_constant_roles(Group *group) {
    if (!group_key(group, "limits")) infer_limits(group);
    bool lacks_ok = group->generator == DIRECTIVE_SENTINEL && !has_role(group, CONSTANT_OK);
    EACH (constant, group->constants) {
        if (constant->role) continue;
        ConstantRole role = role_by_definition(group, constant);
        if (!role && lacks_ok && sounds_like_success(constant)) role = CONSTANT_OK;
        if (!role && !group_key(group, "unknown") && sounds_unknown(group, constant)) role = CONSTANT_UNKNOWN;
        lacks_ok &= role != CONSTANT_OK;
        if (role) infer(constant, role);
    }
}

/* PAINT_ of PAINT_EDRY, and E of EPERM. */
static const char *leading_part(const char *name) {
    const char *underscore = strchr(name + strspn(name, "_"), '_');
    return pool_span(name, underscore ? (size_t)(underscore - name) + 1 : 1);
}

/* The leading part that the most codes start with; of two that do equally well, the longer. */
static const char *usual_prefix(const Group *group) {
    Names names = {0};
    EACH (constant, group->constants)
        if (constant->role <= CONSTANT_UNKNOWN) PUSH(names, constant->declaration->name);
    const char *best = NULL;
    size_t most = 0;
    EACH (name, names) {
        const char *part = leading_part(name);
        if (same(part, best)) continue;
        size_t count = 0;
        EACH (other, names) count += g_str_has_prefix(other, part);
        if (!best || count > most || (count == most && strlen(part) > strlen(best)))
            best = part, most = count;
    }
    return names.count > 1 ? best : NULL;
}

void resolve_constant_roles(Header *header, Group *group) {
    for (size_t i = 0; group->declared && i < group->declared->arguments.count; i++)
        take_declared_role(header->unit, group, group->declared->arguments.items[i]);
    infer_constant_roles(group);
    bool has_value = false;
    EACH (constant, group->constants) has_value |= constant->role <= CONSTANT_UNKNOWN;
    if (!has_value)
        error_at(group->at, "'%s' has no %s left to check", group->name,
                 group->generator == DIRECTIVE_ENUM ? "value" : "error code");
    const Argument *names = group_key(group, "names");
    if (names)
        group->name_prefix = names->text;
    else if (group->generator == DIRECTIVE_SENTINEL && !group_key(group, "macros"))
        group->name_prefix = usual_prefix(group);
}
