/* Words: comparing, listing, and finding the one that was meant. */
#ifndef SUPPORT_WORDS_H
#define SUPPORT_WORDS_H

#include "support/pool.h"

#include <string.h>

/* NULL equals only NULL. */
static inline bool same(const char *left, const char *right) {
    return left && right ? *left == *right && strcmp(left, right) == 0 : left == right;
}

static inline bool is_identifier_start(char c) { return g_ascii_isalpha(c) || c == '_'; }
static inline bool is_identifier_part(char c) { return g_ascii_isalnum(c) || c == '_'; }

/* The length of the C identifier that `text` starts with. */
size_t identifier_length(const char *text);
bool is_identifier(const char *text);

/* `KeyValueStore`, `HTTPCache` and `uart-hal` become `key_value_store`, `http_cache` and `uart_hal`. */
const char *snake_case(const char *name);

/* Word sets are written as one string, with a space between the words. */
bool words_contain(const char *words, const char *word);
Names words_split(const char *words);

bool names_contain(Names names, const char *name);
const char *names_join(Names names, const char *separator);

/* "; the nearest is 'atomic'", to end a message with. Empty if there are no candidates. */
const char *nearest_hint(const char *word, Names candidates);

/* For a large set of candidates: empty too, unless one is close enough to be a slip of the hand. */
const char *slip_hint(const char *word, Names candidates);

#endif
