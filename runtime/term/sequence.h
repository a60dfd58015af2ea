/* Splits a program's output into characters, controls and escape sequences. libvterm's own parser cannot be
 * used for this: it drops much of what it does not know without telling. */
#ifndef TK_TERM_SEQUENCE_H
#define TK_TERM_SEQUENCE_H

#include "core/text.h"

#include <stdbool.h>

enum { TK_SEQUENCE_MOST_ARGUMENTS = 32, TK_SEQUENCE_ABSENT = -1 };

typedef enum {
    TK_SEQUENCE_MALFORMED,
    TK_SEQUENCE_CHARACTER,
    TK_SEQUENCE_CONTROL,
    TK_SEQUENCE_ESCAPE,
    TK_SEQUENCE_CSI,
    TK_SEQUENCE_STRING, /* OSC, DCS and their kin */
} tk_sequence_kind;

typedef struct {
    tk_sequence_kind kind;
    const char *start;
    size_t length;
    char name[4]; /* all but the ESC, the bracket and the arguments: "?h", " q", "(B"; "]" for an OSC */
    int count;
    int arguments[TK_SEQUENCE_MOST_ARGUMENTS];
    bool after_colon[TK_SEQUENCE_MOST_ARGUMENTS];
} tk_sequence;

/* Reads the first one. False if more bytes are needed. */
bool tk_sequence_read(const char *start, size_t available, tk_sequence *sequence);

static inline int tk_sequence_argument(const tk_sequence *sequence, int index, int otherwise) {
    bool given = index < sequence->count && sequence->arguments[index] != TK_SEQUENCE_ABSENT;
    return given ? sequence->arguments[index] : otherwise;
}

/* In quotes, with C's escapes, and cut short if it is long. */
void tk_sequence_quote(const char *start, size_t length, tk_text *into);

#endif
