/* Stand-ins for redacted values. */
#ifndef TK_TRACE_SECRETS_H
#define TK_TRACE_SECRETS_H

#include <stddef.h>
#include <stdint.h>

/* Equal within a process and its forks for equal bytes. Its key is random and never written, so a guess at
 * the bytes cannot be checked against it. */
uint64_t tk_secret_token(const char *bytes, size_t size);

#endif
