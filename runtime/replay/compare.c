/* Equivalence of values, as JSON, so that the two sides may have had different types. */
#include "replay/compare.h"

#include "core/own.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool differ(tk_comparison *comparison, const tk_path *path, const json_t *got, const json_t *want) {
    tk_text *into = &comparison->difference;
    tk_text_truncate(into, 0);
    if (path) tk_path_show(into, path);
    tk_text_add(into, path ? " is " : "it visited ");
    tk_json_show(into, got);
    tk_text_add(into, ", and was ");
    tk_json_show(into, want);
    return false;
}

static bool have_same_key(const json_t *left, const json_t *right) {
    if (json_equal(left, right)) return true;
    tk_text one = {0}, other = {0};
    tk_json_key(&one, left);
    tk_json_key(&other, right);
    bool is_same = strcmp(one.data, other.data) == 0;
    tk_text_free(&one);
    tk_text_free(&other);
    return is_same;
}

static bool is_unset(const json_t *json) {
    return json_is_null(json) || (json_is_string(json) && !json_string_length(json)) ||
           (tk_json_number(json) && tk_json_real(tk_json_number(json)) == 0);
}

/* A read must give what stands for the recorded id. A write may hand out a new one, also one that was used
 * before. */
static bool agree_as_ids(tk_comparison *comparison, const json_t *got, const json_t *want) {
    if (json_is_null(got) || json_is_null(want)) return json_equal(got, want);
    tk_text recorded = {0}, given = {0};
    tk_json_key(&recorded, want);
    tk_json_key(&given, got);
    const json_t *alias = json_object_get(comparison->aliases, recorded.data),
                 *owner = json_object_get(comparison->owners, given.data);
    const tk_method *method = comparison->scope.method;
    bool gives_back = tk_method_is_harmless(method) || method->verb == TK_VERB_POP,
         is_address = json_object_get(want, "address");
    bool agrees = alias ? have_same_key(alias, got) || !gives_back || (is_address && !method->verb)
                        : !owner || !gives_back || is_address;
    if (agrees) {
        json_object_set(comparison->aliases, recorded.data, (json_t *)got);
        json_object_set(comparison->owners, given.data, (json_t *)want);
    }
    tk_text_free(&recorded);
    tk_text_free(&given);
    return agrees;
}

static bool agree_as_numbers(tk_scope scope, const tk_path *path, const json_t *got, const json_t *want) {
    if (have_same_key(got, want)) return true;
    long double left = tk_json_real(tk_json_number(got)), right = tk_json_real(tk_json_number(want));
    const tk_rule *within = tk_rule_find(scope, TK_RULE_WITHIN, path),
                  *relative = tk_rule_find(scope, TK_RULE_RELATIVE, path);
    if (!isfinite(left) || !isfinite(right)) return isnan(left) && isnan(right);
    long double gap = fabsl(left - right);
    return (left == 0 && right == 0) || (within && gap <= within->amount) ||
           (relative && gap <= relative->amount * fmaxl(fabsl(left), fabsl(right)));
}

static bool agree_by_member(tk_comparison *comparison, const tk_path *path, const json_t *got,
                            const json_t *want) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)want, name, value) {
        const tk_path inner = {path, name};
        const json_t *own = json_object_get(got, name);
        if (!own && (!path || tk_rule_find(comparison->scope, TK_RULE_DROPPED, &inner))) continue;
        if (!own) return differ(comparison, &inner, own, value);
        if (!tk_json_agree(comparison, &inner, own, value)) return false;
    }
    json_object_foreach((json_t *)got, name, value) {
        const tk_path inner = {path, name};
        if (path && !json_object_get(want, name) && !tk_rule_find(comparison->scope, TK_RULE_ADDED, &inner))
            return differ(comparison, &inner, value, NULL);
    }
    return true;
}

/* What a callback visits has no path, and its members are roles. */
static bool agree_as_elements(tk_comparison *comparison, const tk_path *path, const json_t *got,
                              const json_t *want) {
    return path ? tk_json_agree(comparison, path, got, want) : agree_by_member(comparison, NULL, got, want);
}

typedef struct {
    char *key;
    const json_t *json;
} element;

static int by_key(const void *left, const void *right) {
    return strcmp(((const element *)left)->key, ((const element *)right)->key);
}

static element *sorted(const json_t *array) {
    element *all = tk_own_alloc(json_array_size(array) * sizeof *all, 0);
    for (size_t i = 0; i < json_array_size(array); i++) {
        tk_text key = {0};
        tk_json_key(&key, json_array_get(array, i));
        all[i] = (element){key.data, json_array_get(array, i)};
    }
    qsort(all, json_array_size(array), sizeof *all, by_key);
    return all;
}

/* Sorting pairs equal elements at once. Only those that are merely equivalent are searched for. */
bool tk_json_agree_unordered(tk_comparison *comparison, const tk_path *path, const json_t *got,
                             const json_t *want) {
    size_t count = json_array_size(want), paired = 0;
    if (json_array_size(got) != count) return differ(comparison, path, got, want);
    element *left = sorted(got), *right = sorted(want);
    for (size_t tried = 0; paired < count && tried < count; tried++) {
        if (!agree_as_elements(comparison, path, left[tried].json, right[paired].json)) continue;
        element first = left[paired];
        left[paired] = left[tried];
        left[tried] = first;
        tried = paired++;
    }
    for (size_t i = 0; i < count; i++) tk_own_free(left[i].key), tk_own_free(right[i].key);
    tk_own_free(left);
    tk_own_free(right);
    return paired == count || differ(comparison, path, got, want);
}

bool tk_json_agree_in_order(tk_comparison *comparison, const tk_path *path, const json_t *got,
                            const json_t *want) {
    if (json_array_size(got) != json_array_size(want)) return differ(comparison, path, got, want);
    for (size_t i = 0; i < json_array_size(want); i++)
        if (!agree_as_elements(comparison, path, json_array_get(got, i), json_array_get(want, i)))
            return false;
    return true;
}

bool tk_json_agree(tk_comparison *comparison, const tk_path *path, const json_t *got, const json_t *want) {
    tk_scope scope = comparison->scope;
    if (tk_rule_find(scope, TK_RULE_ANY, path) || json_object_get(want, "redacted") ||
        json_is_null(json_object_get(want, "opaque")))
        return true;
    if (json_is_array(got) && json_is_array(want))
        return tk_rule_find(scope, TK_RULE_UNORDERED, path)
                   ? tk_json_agree_unordered(comparison, path, got, want)
                   : tk_json_agree_in_order(comparison, path, got, want);
    const json_t *fields = json_object_get(got, "struct"), *wanted_fields = json_object_get(want, "struct");
    bool agrees = false;
    if (tk_rule_find(scope, TK_RULE_TIMESTAMP, path))
        agrees = is_unset(got) == is_unset(want);
    else if (json_object_get(want, "address") || tk_rule_find(scope, TK_RULE_ID, path))
        agrees = agree_as_ids(comparison, got, want);
    else if (fields && wanted_fields)
        return agree_by_member(comparison, path, fields, wanted_fields);
    else if (tk_json_number(got) && tk_json_number(want))
        agrees = agree_as_numbers(scope, path, got, want);
    else
        agrees = have_same_key(got, want);
    return agrees || differ(comparison, path, got, want);
}
