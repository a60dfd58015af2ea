/* What other programs show of the command line, from the same tables as --help. */
#ifndef CLI_MANUAL_H
#define CLI_MANUAL_H

#include "support/pool.h"

const GString *manual_page(void);     /* testkit(1), in roff */
const GString *bash_completion(void); /* a script to source */

/* All that `testkit help` takes. */
Names help_topics(void);

#endif
