/* Simulated disks, for any thread of a run. When a node loses power, each write that it has not synced may be
 * lost, torn by sector, or overtaken by a later one. */
#ifndef TESTKIT_DISK_H
#define TESTKIT_DISK_H

#include <testkit/sim.h>

typedef struct tk_disk_options {
    tk_node node;           /* whose disk it is; by default the caller's */
    size_t sector_size;     /* what is written whole or not at all; by default 512 */
    _Bool fsync_keeps_name; /* syncing a file saves its name too, which POSIX does not promise */
    char tk_none;           /* lets the macro take no option */
} tk_disk_options;

/* tk_sim_disk(t, options...) gives the directory of a node's disk, for the C library's ordinary calls. The
 * first call makes it, empty, and later ones need only say the node. */
#define tk_sim_disk(...) TK_SIM_DISK(__VA_ARGS__, .tk_none = 0)

typedef struct tk_block_device tk_block_device;

typedef struct tk_block_device_options {
    uint64_t size;      /* in bytes */
    const char *name;   /* in the trace; by default "device" */
    tk_node node;       /* whose device it is; by default the caller's */
    size_t sector_size; /* by default 512 */
    unsigned char fill; /* what each byte holds at first */
    char tk_none;       /* lets the macro take no option */
} tk_block_device_options;

/* tk_sim_block_device(t, options...) gives a node's device of that name. The first call makes it, and later
 * ones need only say the name and the node. */
#define tk_sim_block_device(...) TK_SIM_BLOCK_DEVICE(__VA_ARGS__, .tk_none = 0)

/* These take any range of bytes, and fail the test if it goes past the end. */
void tk_block_read(tk_block_device *device, uint64_t offset, void *into, size_t size);
void tk_block_write(tk_block_device *device, uint64_t offset, const void *bytes, size_t size);
void tk_block_flush(tk_block_device *device);

/* The node loses power now, whichever faults the run has. One with a `start` crashes and starts again. Any
 * other keeps its threads, and must open its files afresh. */
void tk_sim_lose_power(tk_test *t, tk_node node);

/* These serve the macros. */

#define TK_SIM_DISK(t, ...) tk_sim_disk_with(t, (tk_disk_options){__VA_ARGS__})
#define TK_SIM_BLOCK_DEVICE(t, ...) tk_sim_block_device_with(t, (tk_block_device_options){__VA_ARGS__})
const char *tk_sim_disk_with(tk_test *t, tk_disk_options options);
tk_block_device *tk_sim_block_device_with(tk_test *t, tk_block_device_options options);

#endif
