/* What the scheduler and the nodes tell the simulated disks. All is for the running thread, within
 * TK_SCHEDULER_SCOPE. */
#ifndef TK_DISK_DISK_H
#define TK_DISK_DISK_H

#include "sched/sched.h"

#include <sys/types.h>

/* drive.c. The node's threads have been stopped. */
void tk_drives_crash(tk_node node, bool loses_power);

/* calls.c */
extern tk_diversion tk_disk_detours[];

/* Follows a write, and gives back its result and errno. */
#define TK_AT_POSITION ((off64_t)(-1))
ssize_t tk_drives_wrote(int descriptor, off64_t offset, ssize_t result);

/* Precedes a system call that is made by its number, since it may be a sync. */
void tk_drives_system_call(long number, long first_argument);

#endif
