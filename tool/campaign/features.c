/* The names of features, and the features of number types. */
#include "campaign/features.h"

#include "support/words.h"

static const char *const names_by_bit[] = {
    "bool",     "enum",         "long",      "size",      "int64",       "float",   "string",   "bytes",
    "struct",   "array",        "bit-field", "char-sign", "negative",    "extreme", "empty",    "large",
    "nul-byte", "small-buffer", "sample",    "files",     "transaction", "cursor",  "callback", "fingerprint",
};
G_STATIC_ASSERT(FEATURES_ALL == (1U << G_N_ELEMENTS(names_by_bit)) - 1);

Names feature_names(Features features) {
    Names names = {0};
    for (size_t bit = 0; bit < G_N_ELEMENTS(names_by_bit); bit++)
        if (features >> bit & 1) PUSH(names, names_by_bit[bit]);
    return names;
}

Features features_named(Names names) {
    Features features = 0;
    for (size_t bit = 0; bit < G_N_ELEMENTS(names_by_bit); bit++)
        if (names_contain(names, names_by_bit[bit])) features |= 1U << bit;
    return features;
}

static bool has_any_typedef(const CType *type, const char *names) {
    EACH (name, words_split(names))
        if (ctype_has_typedef(type, name)) return true;
    return false;
}

Features features_of_number(const CType *type) {
    const CType *resolved = ctype_resolve(type);
    if (resolved->kind == CTYPE_BOOL) return FEATURE_BOOL;
    if (resolved->kind == CTYPE_ENUM) return FEATURE_ENUM;
    if (resolved->kind == CTYPE_FLOAT) return FEATURE_FLOAT;
    if (has_any_typedef(type, "size_t ssize_t ptrdiff_t intptr_t uintptr_t") ||
        same(resolved->name, "size_t"))
        return FEATURE_SIZE;
    if (has_any_typedef(type, "int64_t uint64_t int_least64_t uint_least64_t int_fast64_t uint_fast64_t "
                              "intmax_t uintmax_t") ||
        strstr(resolved->name, "long long") || resolved->size > 8)
        return FEATURE_INT64;
    return strstr(resolved->name, "long") ? FEATURE_LONG : 0;
}
