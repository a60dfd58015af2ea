/* A block device: a file of a fixed size, without a name. */
#include "disk/drive.h"
#include "sim/world.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <testkit/disk.h>
#include <unistd.h>

#define LARGEST_DEVICE ((uint64_t)1 << 32)

/* The file holds each byte XOR the fill, so a fresh device is a hole. */
struct tk_block_device {
    tk_node node;
    unsigned char fill;
    tk_shadow *file;
    tk_block_device *next;
};

static tk_block_device *devices;

static int new_file(const char *name) {
    return (int)tk_disk_must(memfd_create("testkit", MFD_CLOEXEC), "create", name);
}

tk_block_device *tk_sim_block_device_with(tk_test *t, tk_block_device_options options) {
    TK_SIM_FUNCTION(t, NULL);
    TK_RUNTIME_SCOPE;
    const char *name = options.name ? options.name : "device";
    tk_node node = tk_drive_owner(options.node);
    size_t sector_size = tk_drive_sector_size(options.sector_size);
    for (tk_block_device *each = devices; each; each = each->next) {
        if (each->node != node || strcmp(each->file->name, name) != 0) continue;
        if ((options.size && options.size != each->file->seen.size) ||
            (options.fill && options.fill != each->fill) ||
            (options.sector_size && sector_size != each->file->sector_size))
            tk_fail_at(t, t->origin, "'%s' of %s has been made with other options", name, tk_node_name(node));
        return each;
    }
    if (!options.size || options.size > LARGEST_DEVICE || options.size % sector_size)
        tk_fail_at(t, t->origin, "a block device needs a size of whole sectors, up to 4 GiB");
    tk_block_device *device = tk_own_alloc(sizeof *device, 0);
    *device =
        (tk_block_device){node, options.fill, tk_shadow_new(new_file(name), name, sector_size), devices};
    device->file->seen.size = device->file->durable.size = options.size;
    tk_disk_must(ftruncate64(device->file->descriptor, (off64_t)options.size), "resize", name);
    return devices = device;
}

static void begin(const tk_block_device *device, uint64_t offset, size_t size) {
    tk_point(TK_POINT_SYNC, device);
    uint64_t end = device->file->seen.size;
    if (offset > end || size > end - offset)
        tk_fail_at(tk_sched.t, tk_sched.t->origin,
                   "%s of %zu bytes at %" PRIu64 " goes past the %" PRIu64 " of '%s'", tk_sched.running->call,
                   size, offset, end, device->file->name);
}

static void apply_fill(const tk_block_device *device, unsigned char *to, const unsigned char *from,
                       size_t size) {
    for (size_t i = 0; i < size; i++) to[i] = from[i] ^ device->fill;
}

void tk_block_read(tk_block_device *device, uint64_t offset, void *into, size_t size) {
    TK_SIM_FUNCTION(tk_sched.t, );
    begin(device, offset, size);
    for (size_t done = 0; done < size;)
        done += (size_t)tk_disk_must(
            pread64(device->file->descriptor, (char *)into + done, size - done, (off64_t)(offset + done)),
            "read", device->file->name);
    apply_fill(device, into, into, size);
}

void tk_block_write(tk_block_device *device, uint64_t offset, const void *bytes, size_t size) {
    TK_SIM_FUNCTION(tk_sched.t, );
    begin(device, offset, size);
    TK_RUNTIME_SCOPE;
    unsigned char *stored = tk_own_alloc(size + 1, 0);
    apply_fill(device, stored, bytes, size);
    for (size_t done = 0; done < size;)
        done += (size_t)tk_disk_must(
            pwrite64(device->file->descriptor, stored + done, size - done, (off64_t)(offset + done)), "write",
            device->file->name);
    tk_own_free(stored);
    tk_shadow_notice(device->file, (tk_extent){offset, offset + size});
    tk_drive_crash_point();
}

void tk_block_flush(tk_block_device *device) {
    TK_SIM_FUNCTION(tk_sched.t, );
    begin(device, 0, 0);
    TK_RUNTIME_SCOPE;
    tk_drive_crash_point();
    TK_TELL(TK_MOMENT_SYNC, 0, NULL, "flushes %s", device->file->name);
    tk_shadow_sync(device->file, TK_WHOLE_FILE);
}

void tk_block_devices_strike(tk_node node, tk_outage outage) {
    for (tk_block_device *each = devices; each; each = each->next) {
        if (each->node != node || !each->file->change_count) continue;
        tk_outage_strike(outage, each->file);
        tk_shadow_move(each->file, new_file(each->file->name));
    }
}
