/* The comments that belong to a line, in C, SQL, protobuf, YAML or Markdown. */
#ifndef VALIDATE_REMARKS_H
#define VALIDATE_REMARKS_H

#include "support/pool.h"

/* Without a byte order mark and line ends, of whichever kind. */
Names text_lines(const char *text);

/* The line of that number, counted from 1, and then each line of the comments that stand alone directly above
 * it, upwards. Lines that only lead up to it, such as `static int` or `if (done)`, may come between. */
Names remarks_of(Names lines, unsigned number);

#endif
