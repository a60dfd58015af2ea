/* Tells characters that can be shown from bytes that must be escaped. */
#ifndef TK_CORE_UTF8_H
#define TK_CORE_UTF8_H

#include <stddef.h>

/* The bytes in the first character, or zero unless it is one that XML, JSON and a terminal all accept. Safe
 * in a signal handler. */
size_t tk_printable_length(const char *start, size_t available);

#endif
