/* Where a proxy's lines go. */
#ifndef TK_TRACE_RECORDER_H
#define TK_TRACE_RECORDER_H

#include "trace/line.h"

#include <pthread.h>
#include <sys/types.h>
#include <testkit/recorder.h>

enum { TK_MOST_RUNNING = 64 };

/* A call that has begun and not ended. */
typedef struct tk_running_call {
    uintptr_t instance;
    uint64_t key; /* zero: it may concern any */
    bool writes, has_overlapped;
} tk_running_call;

/* It is never freed, since a proxy may outlive its closing. */
struct tk_recorder {
    struct tk_recorder *older;
    _Atomic bool is_on;
    pthread_mutex_t lock; /* guards the rest */
    int descriptor;       /* negative once closed */
    pid_t shadow;
    const tk_interface *interface; /* of the last header */
    tk_text buffer;
    size_t sent; /* of the buffer */
    uint64_t limit, size;
    tk_recorder_state state;
    uint64_t running; /* a bit for each slot */
    size_t crowd;     /* running calls that have found no slot */
    tk_running_call slots[TK_MOST_RUNNING];
};

/* With the lock held. */
void tk_recorder_add(tk_recorder *recorder, const tk_interface *interface, const tk_text *line);

#endif
