/* What validators find: printed as a compiler would, waived on a line, and kept for SARIF. */
#ifndef VALIDATE_FINDINGS_H
#define VALIDATE_FINDINGS_H

#include "support/source.h"

/* A line of a file at a real path. Line 0 is the whole file, and without a path it is the whole project. */
typedef struct {
    const char *path;
    unsigned line, column;
} Spot;

typedef struct {
    const char *validator, *message;
    Spot at;
    const char *waiver; /* its reason, or NULL */
} Finding;

typedef LIST(const Finding *) Findings;

/* Those that follow are this validator's. */
void findings_begin(const char *validator);

/* A comment `testkit-waive VALIDATOR: REASON`, on the line or among the comments above it, waives it. For a
 * whole file that may stand anywhere. A finding that is repeated counts once. */
void finding_at(Spot at, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool finding_is_waived(Spot at);

/* Shows what is worth knowing, and fails nothing. */
void remark_at(Spot at, const char *message);

/* A failure that has been reported as an error already, and that SARIF should show too. */
void finding_reported(const char *message);

Findings findings_so_far(void);
size_t findings_standing(void); /* not waived */

/* SARIF 2.1.0. `validators` are those that ran. */
const GString *findings_as_sarif(Names validators, const char *root);

#endif
