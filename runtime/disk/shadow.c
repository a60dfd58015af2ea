/* Finds the changes to a file, and keeps its contents by sector. */
#include "disk/shadow.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Out of the way of the subject's descriptors, which it may hand to select. */
enum { FIRST_DESCRIPTOR = 256 };

/* Only the running thread uses these. */
static char buffer[TK_LARGEST_SECTOR], zeros[TK_LARGEST_SECTOR];

long tk_disk_must(long result, const char *action, const char *name) {
    if (result < 0)
        tk_run_end(TK_ENDING_FAILURE, "the simulated disk cannot %s %s: %s", action, name, strerror(errno));
    return result;
}

static uint64_t least(uint64_t one, uint64_t other) { return one < other ? one : other; }

static size_t sectors_in(const tk_shadow *shadow, uint64_t size) {
    return (size_t)((size + shadow->sector_size - 1) / shadow->sector_size);
}

static const char *sector_of(const tk_contents *contents, size_t index) {
    return index < contents->room ? contents->sectors[index] : NULL;
}

static void put(tk_contents *contents, tk_sector_version version) {
    if (version.index >= contents->room) {
        if (!version.bytes) return;
        size_t room = 2 * version.index + 1;
        contents->sectors = tk_own_resize(contents->sectors, room * sizeof *contents->sectors);
        while (contents->room < room) contents->sectors[contents->room++] = NULL;
    }
    contents->sectors[version.index] = version.bytes;
}

static const char *new_sector(const tk_shadow *shadow, const char *bytes, size_t size) {
    return memcmp(bytes, zeros, size) ? memcpy(tk_own_alloc(shadow->sector_size, 0), bytes, size) : NULL;
}

static void cut(const tk_shadow *shadow, tk_contents *contents, uint64_t size) {
    size_t last = (size_t)(size / shadow->sector_size);
    if (sector_of(contents, last))
        contents->sectors[last] = new_sector(shadow, contents->sectors[last], size % shadow->sector_size);
    for (size_t i = last + 1; i < contents->room; i++) contents->sectors[i] = NULL;
    contents->size = size;
}

void tk_shadow_keep(tk_shadow *shadow, tk_sector_version version) { put(&shadow->durable, version); }
void tk_shadow_cut(tk_shadow *shadow, uint64_t size) { cut(shadow, &shadow->durable, size); }

static void own(tk_shadow *shadow, int descriptor) {
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR);
    if (moved >= 0) close(descriptor);
    shadow->descriptor = moved >= 0 ? moved : descriptor;
    struct stat status;
    tk_disk_must(fstat(shadow->descriptor, &status), "examine", shadow->name);
    shadow->inode = status.st_ino;
}

tk_shadow *tk_shadow_new(int descriptor, const char *name, size_t sector_size) {
    tk_shadow *shadow = tk_own_alloc(sizeof *shadow, 0);
    *shadow = (tk_shadow){.name = tk_own_string(name), .sector_size = sector_size};
    own(shadow, descriptor);
    return shadow;
}

static void forget_changes(tk_shadow *shadow) {
    while (shadow->change_count) tk_own_free(shadow->changes[--shadow->change_count].versions);
}

void tk_shadow_free(tk_shadow *shadow) {
    forget_changes(shadow);
    close(shadow->descriptor);
    tk_own_free(shadow->changes);
    tk_own_free(shadow->durable.sectors);
    tk_own_free(shadow->seen.sectors);
    tk_own_free(shadow->name);
    tk_own_free(shadow);
}

/* Room doubles whenever the count is a power of two. */
static bool is_full(size_t count) { return !(count & (count - 1)); }

static void add_change(tk_shadow *shadow, tk_change change) {
    if (is_full(shadow->change_count))
        shadow->changes = tk_own_resize(shadow->changes, (2 * shadow->change_count + 1) * sizeof change);
    change.key = tk_key_new();
    shadow->changes[shadow->change_count++] = change;
}

static void compare_sector(tk_shadow *shadow, size_t index, const char *bytes, tk_change *change) {
    const char *old = sector_of(&shadow->seen, index);
    if ((!old && bytes == zeros) || memcmp(old ? old : zeros, bytes, shadow->sector_size) == 0) return;
    tk_sector_version version = {index, new_sector(shadow, bytes, shadow->sector_size)};
    if (is_full(change->count))
        change->versions = tk_own_resize(change->versions, (2 * change->count + 1) * sizeof version);
    change->versions[change->count++] = version;
    put(&shadow->seen, version);
}

/* A mapped file is often vast and mostly a hole, which is not read. */
static void compare(tk_shadow *shadow, tk_extent extent, tk_change *change) {
    size_t unit = shadow->sector_size, batch = sizeof buffer / unit, end = sectors_in(shadow, extent.to);
    off64_t data = 0;
    for (size_t first = (size_t)(extent.from / unit); first < end; first += batch) {
        size_t count = (size_t)least(batch, end - first), size = count * unit;
        off64_t offset = (off64_t)first * (off64_t)unit;
        if (count == batch && data <= offset && (data = lseek64(shadow->descriptor, offset, SEEK_DATA)) < 0)
            data = errno == ENXIO ? INT64_MAX : 0;
        bool is_hole = data >= offset + (off64_t)size;
        if (is_hole && first >= shadow->seen.room) continue;
        if (!is_hole) {
            size_t got =
                (size_t)tk_disk_must(pread64(shadow->descriptor, buffer, size, offset), "read", shadow->name);
            memset(buffer + got, 0, size - got);
        }
        for (size_t i = 0; i < count; i++)
            compare_sector(shadow, first + i, is_hole ? zeros : buffer + i * unit, change);
    }
}

static bool notice_truncation(tk_shadow *shadow, uint64_t size) {
    if (size >= shadow->seen.size) return false;
    add_change(shadow, (tk_change){.extent = {size, shadow->seen.size}, .is_truncation = true});
    cut(shadow, &shadow->seen, size);
    TK_TELL(TK_MOMENT_SYNC, 0, NULL, "truncates %s to %" PRIu64 " bytes", shadow->name, size);
    return true;
}

/* The sectors that differ, and all that the file has grown by. */
static tk_extent extent_of(const tk_shadow *shadow, const tk_change *change, uint64_t size) {
    uint64_t unit = shadow->sector_size, before = shadow->seen.size;
    if (!change->count) return (tk_extent){before, size};
    return (tk_extent){least(change->versions[0].index * unit, before),
                       size > before ? size
                                     : least((change->versions[change->count - 1].index + 1) * unit, size)};
}

bool tk_shadow_notice(tk_shadow *shadow, tk_extent extent) {
    struct stat64 status;
    tk_disk_must(fstat64(shadow->descriptor, &status), "examine", shadow->name);
    uint64_t size = (uint64_t)status.st_size;
    bool is_known = size == (extent.to > shadow->seen.size ? extent.to : shadow->seen.size),
         has_shrunk = notice_truncation(shadow, size);
    tk_change change = {0};
    compare(shadow,
            is_known ? (tk_extent){least(extent.from, shadow->seen.size), extent.to} : (tk_extent){0, size},
            &change);
    if (!change.count && size == shadow->seen.size) return has_shrunk;
    change.extent = is_known ? extent : extent_of(shadow, &change, size);
    shadow->seen.size = size;
    add_change(shadow, change);
    TK_TELL(TK_MOMENT_SYNC, 0, NULL, "writes " TK_EXTENT " of %s", TK_EXTENT_PARTS(change.extent),
            shadow->name);
    if (!is_known && shadow->writes_through) tk_shadow_sync(shadow, TK_WHOLE_FILE);
    return true;
}

static void copy(tk_contents *to, const tk_contents *from) {
    for (size_t i = to->room > from->room ? to->room : from->room; i--;)
        put(to, (tk_sector_version){i, sector_of(from, i)});
    to->size = from->size;
}

void tk_shadow_sync(tk_shadow *shadow, tk_extent extent) {
    bool is_whole = !extent.from && extent.to >= shadow->seen.size;
    for (size_t i = 0; i < shadow->change_count; i++) is_whole |= shadow->changes[i].is_truncation;
    if (is_whole) {
        copy(&shadow->durable, &shadow->seen);
        forget_changes(shadow);
        return;
    }
    extent.to = least(extent.to, shadow->seen.size);
    if (extent.from >= extent.to) return;
    size_t first = (size_t)(extent.from / shadow->sector_size), end = sectors_in(shadow, extent.to), left = 0;
    for (size_t i = first; i < end; i++)
        put(&shadow->durable, (tk_sector_version){i, sector_of(&shadow->seen, i)});
    if (extent.to > shadow->durable.size) shadow->durable.size = extent.to;
    for (tk_change *change = shadow->changes; change < shadow->changes + shadow->change_count; change++) {
        size_t count = 0;
        for (size_t i = 0; i < change->count; i++)
            if (change->versions[i].index < first || change->versions[i].index >= end)
                change->versions[count++] = change->versions[i];
        change->count = count;
        if (count || change->extent.to > shadow->durable.size)
            shadow->changes[left++] = *change;
        else
            tk_own_free(change->versions);
    }
    shadow->change_count = left;
}

void tk_shadow_revert(tk_shadow *shadow) {
    tk_shadow_cut(shadow, shadow->durable.size);
    copy(&shadow->seen, &shadow->durable);
    forget_changes(shadow);
}

void tk_shadow_move(tk_shadow *shadow, int descriptor) {
    const tk_contents *seen = &shadow->seen;
    size_t unit = shadow->sector_size;
    for (size_t index = 0; index < seen->room;) {
        off64_t offset = (off64_t)index * (off64_t)unit;
        size_t size = 0;
        for (; sector_of(seen, index) && size + unit <= sizeof buffer; size += unit)
            memcpy(buffer + size, seen->sectors[index++], unit);
        for (size_t done = 0; done < size;)
            done +=
                (size_t)tk_disk_must(pwrite64(descriptor, buffer + done, size - done, offset + (off64_t)done),
                                     "write", shadow->name);
        index += !size;
    }
    tk_disk_must(ftruncate64(descriptor, (off64_t)seen->size), "resize", shadow->name);
    close(shadow->descriptor);
    own(shadow, descriptor);
    shadow->writes_through = false;
}
