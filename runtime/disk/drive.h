/* The disks of the nodes. */
#ifndef TK_DISK_DRIVE_H
#define TK_DISK_DRIVE_H

#include "disk/names.h"

typedef struct tk_drive {
    tk_node node;
    bool fsync_keeps_name;
    tk_names names;
    struct tk_drive *next;
} tk_drive;

extern tk_drive *tk_drives;

/* Looks for changes to the names and to every file. */
void tk_drive_notice(tk_drive *drive);

/* Makes all that has been noticed durable. */
void tk_drive_sync(tk_drive *drive);

/* The power may fail here: by the hazard if that is set, and otherwise as at tk_crash_point. */
void tk_drive_crash_point(void);
extern void (*tk_drive_hazard)(void);

/* Fails the test if an option is out of range, and otherwise gives its value or its default. */
tk_node tk_drive_owner(tk_node given);
size_t tk_drive_sector_size(size_t given);

/* device.c */
void tk_block_devices_strike(tk_node node, tk_outage outage);

#endif
