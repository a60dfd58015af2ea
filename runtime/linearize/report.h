/* Shows a history thread by thread. */
#ifndef TK_LINEARIZE_REPORT_H
#define TK_LINEARIZE_REPORT_H

#include "core/text.h"

#include <testkit/linearize.h>

/* Adds whole lines for the calls of `history` at `indices`. Their times are numbered anew from 1. */
void tk_history_show(const tk_linearize_options *history, const size_t *indices, size_t count, tk_text *into);

#endif
