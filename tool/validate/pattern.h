/* Regular expressions over text in any encoding. `^` and `$` match at each line. */
#ifndef VALIDATE_PATTERN_H
#define VALIDATE_PATTERN_H

#include "support/pool.h"

typedef struct {
    Names groups; /* the whole match, then each group or ""; empty if there is no match */
    size_t offset;
} Match;

typedef LIST(Match) Matches;

Match pattern_first(const char *pattern, const char *text);
Matches pattern_all(const char *pattern, const char *text);
const char *pattern_literal(const char *text);

/* From 1. */
unsigned line_at(const char *text, size_t offset);

#endif
