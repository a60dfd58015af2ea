/* Messages in a compiler's style. Reporting never stops the run, so that one run shows every mistake. */
#ifndef SUPPORT_DIAGNOSTIC_H
#define SUPPORT_DIAGNOSTIC_H

#include "support/source.h"

#define NOWHERE ((Location){0})

void error_at(Location at, const char *format, ...) G_GNUC_PRINTF(2, 3);
void warning_at(Location at, const char *format, ...) G_GNUC_PRINTF(2, 3);
void note_at(Location at, const char *format, ...) G_GNUC_PRINTF(2, 3); /* adds to the message before it */

unsigned error_count(void);

/* The run has failed and shows no more, so a message that is costly to compose can be left out. */
bool messages_exhausted(void);

/* Starts counting again, and sends messages to `sink` or, if that is NULL, to stderr. */
void diagnostics_reset(GString *sink);

#endif
