/* The reference or the clone: the commands that build and run a source, and trying a source on both. */
#ifndef CAMPAIGN_SIDE_H
#define CAMPAIGN_SIDE_H

#include "campaign/files.h"
#include "campaign/verdict.h"

typedef enum { SIDE_COMPILER, SIDE_ADAPTER } SideKind;

typedef struct {
    SideKind kind;
    const char *path, *sha256, *version; /* of the compiler or the adapter */
    Names flags;                         /* the rest of its command */
    Names runner;                        /* what stands before the program, such as an emulator */
    Digests files;                       /* those that the commands name */
} Side;

/* Finds the programs of the commands, which are split into words. `shared` are flags for both sides. False,
 * after saying why, if a program is not there. */
bool side_find(Side *side, SideKind kind, Names command, Names runner, Names shared);

/* Adds the version and the digests. */
bool side_identify(Side *side);

typedef struct {
    Outcome reference, clone;
    Judgement judgement;
} Trial;

/* `source` is an absolute path. */
Trial sides_try(const Side *reference, const Side *clone, const char *source, Policy policy,
                guint64 nanoseconds);

#endif
