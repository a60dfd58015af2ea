/* Matches the ends of paths. */
#include "trace/rules.h"

#include <string.h>

static bool is_word(const char *start, size_t length, const char *word) {
    return strncmp(start, word, length) == 0 && !word[length];
}

static bool gives_back(const tk_method *method, const char *output, const char *start, size_t length) {
    if (!method || strncmp(output, "out", strlen("out")) != 0) return false;
    switch (method->verb) {
    case TK_VERB_FIRST:
    case TK_VERB_NEXT:
    case TK_VERB_SEEK:
    case TK_VERB_EACH: return is_word(start, length, "key") || is_word(start, length, "val");
    case TK_VERB_COUNT:
    case TK_VERB_SPACE:
    case TK_VERB_SIZE:
    case TK_VERB_HAS:
    case TK_VERB_OTHER: return false;
    default: return is_word(start, length, "val");
    }
}

static bool ends_with(const tk_method *method, const tk_path *path, const char *name) {
    for (size_t end = strlen(name); path; path = path->owner) {
        size_t start = end;
        while (start && name[start - 1] != '.') start--;
        if (!is_word(name + start, end - start, path->name) &&
            (path->owner || !gives_back(method, path->name, name + start, end - start)))
            return false;
        if (!start) return true;
        end = start - 1;
    }
    return false;
}

const tk_rule *tk_rule_find(tk_scope scope, tk_rule_kind kind, const tk_path *path) {
    for (size_t i = 0; i < scope.interface->rule_count; i++) {
        const tk_rule *rule = &scope.interface->rules[i];
        if (rule->kind != kind) continue;
        bool applies = !rule->method || (scope.method && strcmp(rule->method, scope.method->name) == 0);
        if (applies && ends_with(scope.method, path, rule->name)) return rule;
    }
    return NULL;
}

bool tk_method_is_harmless(const tk_method *method) {
    switch (method->verb) {
    case TK_VERB_GET:
    case TK_VERB_HAS:
    case TK_VERB_COUNT:
    case TK_VERB_PEEK:
    case TK_VERB_SPACE:
    case TK_VERB_EACH:
    case TK_VERB_SIZE:
    case TK_VERB_BOUND: return true;
    default: return method->nature == TK_NATURE_READS;
    }
}

bool tk_method_is_keyed(const tk_method *method) {
    bool has_key = false;
    for (size_t i = 0; i < method->call.role_count; i++)
        has_key |= strcmp(method->call.roles[i].name, "key") == 0;
    return has_key && method->verb >= TK_VERB_PUT && method->verb <= TK_VERB_DEL;
}
