/* Writes the lines of a trace. A call's line is begun before the call, and other members may be added until
 * it is finished. */
#ifndef TK_TRACE_LINE_H
#define TK_TRACE_LINE_H

#include "trace/encode.h"

enum { TK_TRACE_VERSION = 1 };

/* `source` is a test's name, or NULL. */
void tk_line_header(tk_text *into, const char *interface, const char *source);

/* `{"on":N` */
void tk_line_start(tk_text *into, uint64_t instance);

/* `values` is by role, and what is NULL is left out. Gives a hash of the key, or zero if there is none. */
uint64_t tk_line_call(const tk_encoder *encoder, uint64_t instance, const void *const *values);
void tk_line_outcome(const tk_encoder *encoder, tk_status status, const long long *result,
                     const void *const *values);

/* A handle is known by its bytes. One of zeros is left out. */
void tk_line_handle(tk_text *into, const char *member, const void *handle, size_t size);

void tk_line_number(tk_text *into, const char *member, long long number);
/* One that no memory has is cut down to what a JSON integer holds. */
void tk_line_size(tk_text *into, const char *member, uint64_t size);
void tk_line_text(tk_text *into, const char *member, const char *text);
void tk_line_finish(tk_text *into);

const char *tk_status_name(tk_status status);

#endif
