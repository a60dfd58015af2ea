/* What a program is doing, with its threads and the processes beneath it. */
#ifndef TK_SMOKE_ACTIVITY_H
#define TK_SMOKE_ACTIVITY_H

#include "core/test.h"

#include <sys/types.h>

typedef struct tk_activity {
    bool is_busy; /* a thread runs, or waits for a processor or a disk */
    tk_time processor_time;
} tk_activity;

tk_activity tk_smoke_activity(pid_t process);

#endif
