/* What the runner and its workers tell each other beside Criterion's protocol, which a signal handler cannot
 * speak. It is a file in memory: the runner writes a table of jobs, and workers append notes. */
#ifndef TK_RUNNER_CHANNEL_H
#define TK_RUNNER_CHANNEL_H

#include "core/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* An address that means the same in another process of this program. */
typedef struct tk_place {
    size_t module; /* counted in the order of loading */
    uintptr_t offset;
} tk_place;

tk_place tk_place_of(uintptr_t address);
uintptr_t tk_place_address(tk_place place);

typedef struct tk_job {
    double limit;        /* seconds; zero is none */
    tk_place test, file; /* of a hand-written test: Criterion's function for it, and its file's name */
} tk_job;

typedef enum tk_note_kind {
    TK_NOTE_STARTED,
    TK_NOTE_FAILED,   /* with the report */
    TK_NOTE_SKIPPED,  /* with the reason */
    TK_NOTE_WAIVED,   /* likewise */
    TK_NOTE_EXITED,   /* with the report that applies unless Criterion itself called exit() */
    TK_NOTE_RUNS,     /* with how many were simulated, in decimal */
    TK_NOTE_FINISHED, /* the test and its .fini have returned */
} tk_note_kind;

typedef struct tk_note {
    size_t job;
    pid_t process;
    tk_note_kind kind;
    size_t length; /* of the text that follows */
} tk_note;

/* The runner's side. Creating fails with errno set. */
bool tk_channel_create(const tk_job *jobs, size_t count);
bool tk_channel_receive(tk_note *note, tk_text *text);
void tk_channel_close(void);

/* A worker's side. Sending is safe in a signal handler, and false if this process has not joined. */
bool tk_channel_join(size_t number, tk_job *job);
bool tk_channel_send(tk_note_kind kind, const char *text);

#endif
