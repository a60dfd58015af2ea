/* What a loss of power does to each change that has not been synced. */
#ifndef TK_DISK_FATE_H
#define TK_DISK_FATE_H

#include "disk/shadow.h"

typedef struct tk_outage {
    unsigned lane;
    unsigned severity; /* in eighths, how many changes it proposes to harm */
} tk_outage;

tk_outage tk_outage_begin(tk_node node);

/* Zero if the change with that key is kept, and otherwise a number from 1 to `most`. */
uint64_t tk_outage_decide(tk_outage outage, uint64_t key, uint64_t most);

#define TK_TELL_HARM(outage, ...)                                                                   \
    (tk_sched.plan.narrates                                                                         \
         ? tk_event_add(TK_MOMENT_FAULT, &(tk_thread){.lane = (outage).lane}, 0, NULL, __VA_ARGS__) \
         : (void)0)

/* Settles the file's changes, and reverts it to what is then durable. */
void tk_outage_strike(tk_outage outage, tk_shadow *shadow);

#endif
