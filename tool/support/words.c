/* Words: comparing, listing, and finding the one that was meant. */
#include "support/words.h"

enum { MAX_COMPARED = 64 };

size_t identifier_length(const char *text) {
    size_t length = 0;
    if (is_identifier_start(*text))
        while (is_identifier_part(text[length])) length++;
    return length;
}

bool is_identifier(const char *text) { return *text && !text[identifier_length(text)]; }

bool words_contain(const char *words, const char *word) {
    if (!words || !word || !*word) return false;
    /* Sets and words are a few bytes each, too few to repay a call of strstr. */
    for (const char *at = words; *at; at += *at == ' ') {
        const char *rest = word;
        for (; *at && *at != ' ' && *at == *rest; at++) rest++;
        if (!*rest && (!*at || *at == ' ')) return true;
        while (*at && *at != ' ') at++;
    }
    return false;
}

Names words_split(const char *words) {
    Names names = {0};
    while (words && *words) {
        size_t length = strcspn(words, " ");
        if (length) PUSH(names, pool_span(words, length));
        words += MAX(length, 1);
    }
    return names;
}

bool names_contain(Names names, const char *name) {
    EACH (other, names)
        if (same(other, name)) return true;
    return false;
}

const char *names_join(Names names, const char *separator) {
    GString *text = pool_text();
    for (size_t i = 0; i < names.count; i++) {
        if (i) g_string_append(text, separator);
        g_string_append(text, names.items[i]);
    }
    return text->str;
}

static bool alike(char left, char right) { return g_ascii_tolower(left) == g_ascii_tolower(right); }

/* Insertions, deletions, replacements and swaps of neighbours, whatever the case. */
static unsigned edit_distance(const char *left, const char *right) {
    size_t rows = strnlen(left, MAX_COMPARED), columns = strnlen(right, MAX_COMPARED);
    unsigned cost[MAX_COMPARED + 1][MAX_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = (unsigned)(i + j);
                continue;
            }
            unsigned best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + !alike(left[i - 1], right[j - 1]));
            if (i > 1 && j > 1 && alike(left[i - 1], right[j - 2]) && alike(left[i - 2], right[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

static const char *hint_within(const char *word, Names candidates, unsigned limit) {
    const char *nearest = NULL;
    EACH (candidate, candidates) {
        unsigned distance = edit_distance(word, candidate);
        if (distance < limit || (distance == limit && !nearest)) {
            nearest = candidate;
            limit = distance;
        }
    }
    return nearest ? pool_format("; the nearest is '%s'", nearest) : "";
}

const char *nearest_hint(const char *word, Names candidates) {
    return hint_within(word, candidates, G_MAXUINT);
}

const char *slip_hint(const char *word, Names candidates) {
    return hint_within(word, candidates, (unsigned)strnlen(word, MAX_COMPARED) / 4 + 1);
}

const char *snake_case(const char *name) {
    GString *text = pool_text();
    if (g_ascii_isdigit(*name)) g_string_append_c(text, '_');
    for (const char *c = name; *c; c++) {
        bool starts_word = c > name && g_ascii_isupper(*c) && is_identifier_part(c[-1]) && c[-1] != '_' &&
                           (!g_ascii_isupper(c[-1]) || g_ascii_islower(c[1]));
        if (starts_word) g_string_append_c(text, '_');
        g_string_append_c(text, is_identifier_part(*c) ? g_ascii_tolower(*c) : '_');
    }
    return text->str;
}
