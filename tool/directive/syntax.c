/* Quoted text and brackets. */
#include "directive/syntax.h"

#include "support/bounds.h"
#include "support/words.h"

static size_t refuse(const char **problem, const char *why) {
    if (problem) *problem = why;
    return 0;
}

static size_t quoted_length(const char *text) {
    for (size_t i = 1; text[i]; i++) {
        if (text[i] == *text) return i + 1;
        if (text[i] == '\\' && text[i + 1]) i++;
    }
    return 0;
}

size_t syntax_unit_length(const char *text, const char **problem) {
    static const char openers[] = "([{", closers[] = ")]}";
    if (is_identifier_part(*text) || *text == ' ') return 1;
    char expected[MAX_BRACKET_DEPTH];
    size_t depth = 0, at = 0;
    do {
        char c = text[at];
        if (!c) return refuse(problem, pool_format("this '%c' is not closed", *text));
        size_t length = c == '"' || c == '\'' ? quoted_length(text + at) : 1;
        const char *opener = strchr(openers, c);
        if (!length) return refuse(problem, pool_format("a %c is not closed", c));
        if (opener) {
            if (depth == MAX_BRACKET_DEPTH)
                return refuse(problem,
                              pool_format("brackets nest deeper than the limit of %d", MAX_BRACKET_DEPTH));
            expected[depth++] = closers[opener - openers];
        } else if (strchr(closers, c) && (!depth || expected[--depth] != c)) {
            return refuse(problem, pool_format("a '%c' closes nothing", c));
        }
        at += length;
    } while (depth);
    return at;
}

const char *syntax_find(const char *text, const char *needle) {
    size_t length = strlen(needle);
    while (*text && (*text != *needle || strncmp(text, needle, length) != 0)) {
        size_t step = syntax_unit_length(text, NULL);
        text += MAX(step, 1);
    }
    return *text ? text : NULL;
}
