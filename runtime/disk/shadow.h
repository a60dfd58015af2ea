/* The shadow of a real file: what the disk is sure to hold, and the changes that are on their way to it.
 *
 * Changes are found by comparing, so one that no detour sees, as through a stream or a mapping, is only
 * noticed later. A file then has fewer states to be left in, and never one that it could not have. */
#ifndef TK_DISK_SHADOW_H
#define TK_DISK_SHADOW_H

#include "disk/disk.h"

#include <inttypes.h>

enum { TK_USUAL_SECTOR = 512, TK_LARGEST_SECTOR = 1 << 16 };

/* Bytes, from the first to before the last. */
typedef struct tk_extent {
    uint64_t from, to;
} tk_extent;

/* For a format, and its arguments. */
#define TK_EXTENT "%" PRIu64 " byte%s at %" PRIu64
#define TK_EXTENT_PARTS(extent) \
    (extent).to - (extent).from, (extent).to - (extent).from == 1 ? "" : "s", (extent).from

#define TK_WHOLE_FILE ((tk_extent){0, UINT64_MAX})

/* A sector never changes, so images and changes share them. NULL is one of zeros. */
typedef struct tk_contents {
    uint64_t size;
    const char **sectors;
    size_t room;
} tk_contents;

typedef struct tk_sector_version {
    size_t index;
    const char *bytes;
} tk_sector_version;

typedef struct tk_change {
    uint64_t key;     /* of the decision about its fate */
    tk_extent extent; /* of a truncation, what it removes */
    bool is_truncation;
    tk_sector_version *versions;
    size_t count;
} tk_change;

typedef struct tk_shadow {
    int descriptor;
    ino_t inode;
    char *name; /* in the trace */
    size_t sector_size;
    bool writes_through; /* it has been opened with O_SYNC or O_DSYNC */
    tk_contents durable, seen;
    tk_change *changes;
    size_t change_count;
    struct tk_shadow *next;
} tk_shadow;

/* All that follows is for the running thread, within TK_SCHEDULER_SCOPE and TK_RUNTIME_SCOPE. */

/* Ends the run as a failure, with errno's text, unless the result is zero or more. */
long tk_disk_must(long result, const char *action, const char *name);

/* It owns the descriptor, and begins as that of an empty file. */
tk_shadow *tk_shadow_new(int descriptor, const char *name, size_t sector_size);
void tk_shadow_free(tk_shadow *shadow);

/* Looks for a change, which a write has made to that extent or anything to TK_WHOLE_FILE. */
bool tk_shadow_notice(tk_shadow *shadow, tk_extent extent);

/* Makes what has been noticed there durable. */
void tk_shadow_sync(tk_shadow *shadow, tk_extent extent);

/* Writes what has been noticed into an empty file, which takes the place of the old one. */
void tk_shadow_move(tk_shadow *shadow, int descriptor);

/* These change the durable contents. */
void tk_shadow_keep(tk_shadow *shadow, tk_sector_version version);
void tk_shadow_cut(tk_shadow *shadow, uint64_t size);

/* Forgets the changes. The real file is out of date until it has been moved. */
void tk_shadow_revert(tk_shadow *shadow);

#endif
