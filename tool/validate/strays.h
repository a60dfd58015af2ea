/* Runs a test so that nothing of it outlives a time-out. */
#ifndef VALIDATE_STRAYS_H
#define VALIDATE_STRAYS_H

#include "campaign/process.h"

/* As process_run. If the command has to be ended, so are its descendants that have left its process group, as
 * each test of `meson test` does. */
Outcome process_run_without_strays(Names words, const char *directory, guint64 nanoseconds);

#endif
