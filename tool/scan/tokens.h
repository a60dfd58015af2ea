/* Tells comments from code in a file that libclang has accepted. */
#ifndef SCAN_TOKENS_H
#define SCAN_TOKENS_H

#include "support/source.h"

typedef struct {
    size_t start, end;
} Span;

/* The first comment, literal, word or other character from `offset` on. At the file's end it is empty. */
Span token_next(const SourceFile *file, size_t offset);

bool token_is_comment(const SourceFile *file, Span token);

#endif
