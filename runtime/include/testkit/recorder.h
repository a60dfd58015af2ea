/* Records the calls that a program makes through a generated proxy. It needs neither Criterion nor the
 * engine.
 *
 * All of this may be called from any thread. A NULL recorder is valid, and records nothing. */
#ifndef TESTKIT_RECORDER_H
#define TESTKIT_RECORDER_H

#include <stdint.h>

typedef struct tk_recorder tk_recorder;

/* Give one of `path` and `shadow`. */
typedef struct tk_recorder_options {
    const char *path; /* of the trace, which must not exist yet */
    const char
        *shadow; /* a program from `testkit differential-rollout`, which is started and told of each call */
    uint64_t limit; /* recording stops before it has taken more bytes than this; zero is no limit */
} tk_recorder_options;

/* NULL, with errno, if the file cannot be made or the program cannot be started. */
tk_recorder *tk_recorder_open(tk_recorder_options options);

typedef struct tk_recorder_state {
    uint64_t recorded, lost; /* calls */
    int error;               /* why recording has stopped: an errno, or zero */
    int shadow_status;       /* after tk_recorder_close: 0 if every candidate matched, and 1 if not */
} tk_recorder_state;

/* Writes what is buffered. Once a write fails, recording stops for good and the calls go on. */
tk_recorder_state tk_recorder_flush(tk_recorder *recorder);

/* Also waits for the shadow. Proxies may still be used, and record nothing. */
tk_recorder_state tk_recorder_close(tk_recorder *recorder);

/* For a hand-written test: NULL unless TESTKIT_RECORD is set. The test closes it. */
struct tk_test;
tk_recorder *tk_test_recorder(struct tk_test *t);

#endif
