/* Runs a command that may hang, flood its output or leave descendants behind. */
#ifndef CAMPAIGN_PROCESS_H
#define CAMPAIGN_PROCESS_H

#include "campaign/verdict.h"

#include <signal.h>

/* From now on SIGINT, SIGTERM and SIGHUP set `interruption`, and end the command that is running. */
void catch_interruptions(void);
extern volatile sig_atomic_t interruption;

/* Undoes that, and ends the program by the signal if there was one. */
void release_interruptions(void);

/* `words` starts with a path. It runs in `directory` or, if that is NULL, here. Its log says why it could
 * not. */
Outcome process_run(Names words, const char *directory, guint64 nanoseconds);

#endif
