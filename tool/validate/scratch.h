/* Temporary folders, so that a validator never writes in the project. */
#ifndef VALIDATE_SCRATCH_H
#define VALIDATE_SCRATCH_H

#include "support/pool.h"

/* A real path. The folder goes at exit. NULL, after saying why, if it cannot be made. */
const char *scratch_folder(void);

/* The names in a folder that are not hidden, in order. */
Names folder_entries(const char *folder);

#endif
