/* The threads, descriptors and child processes that this process has. */
#ifndef TK_PROCESS_CENSUS_H
#define TK_PROCESS_CENSUS_H

#include "core/test.h"

/* The test owns it. */
typedef struct tk_census tk_census;

tk_census *tk_census_take(tk_test *t);

/* Names one that has come since, such as `descriptor 5 (/tmp/log)`; NULL if there is none. A thread that is
 * on its way out gets a few seconds. The test owns the text. */
const char *tk_census_excess(tk_census *before);

#endif
