/* The little of C's lexical grammar that directives need: quoted text and brackets. */
#ifndef DIRECTIVE_SYNTAX_H
#define DIRECTIVE_SYNTAX_H

#include <stddef.h>

/* The length of the quoted text or bracketed group that `text` starts with, and otherwise 1. Zero, with
 * `*problem` set if it is not NULL, for one that does not close or nests too deeply. */
size_t syntax_unit_length(const char *text, const char **problem);

/* The first `needle` outside quotes and brackets, or NULL. The text must be well-formed. */
const char *syntax_find(const char *text, const char *needle);

#endif
