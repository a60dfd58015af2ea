/* Gives a node its disk, and takes that through a crash. */
#include "disk/drive.h"

#include "sim/world.h"

#include <testkit/disk.h>
#include <testkit/files.h>

tk_drive *tk_drives;
void (*tk_drive_hazard)(void);

void tk_drive_crash_point(void) { tk_drive_hazard ? tk_drive_hazard() : tk_crash_point(); }

tk_node tk_drive_owner(tk_node given) {
    tk_node_check(given);
    return given ? given : tk_sched.running->node;
}

size_t tk_drive_sector_size(size_t given) {
    if (given > TK_LARGEST_SECTOR)
        tk_fail_at(tk_sched.t, tk_sched.t->origin, "a sector may have at most %d bytes", TK_LARGEST_SECTOR);
    return given ? given : TK_USUAL_SECTOR;
}

static tk_drive *drive_of(tk_node node) {
    tk_drive *drive = tk_drives;
    while (drive && drive->node != node) drive = drive->next;
    return drive;
}

static void remove_drive(void *drive) {
    tk_drive **link = &tk_drives;
    while (*link != drive) link = &(*link)->next;
    *link = (*link)->next;
}

const char *tk_sim_disk_with(tk_test *t, tk_disk_options options) {
    TK_SIM_FUNCTION(t, NULL);
    TK_RUNTIME_SCOPE;
    tk_node node = tk_drive_owner(options.node);
    size_t sector_size = tk_drive_sector_size(options.sector_size);
    tk_drive *drive = drive_of(node);
    if (!drive) {
        drive = tk_own_alloc(sizeof *drive, 0);
        *drive = (tk_drive){node, options.fsync_keeps_name, .next = tk_drives};
        tk_names_begin(&drive->names, tk_tmpdir(t), sector_size);
        tk_drives = drive;
        tk_defer(t, remove_drive, drive);
    }
    if ((options.sector_size && sector_size != drive->names.sector_size) ||
        options.fsync_keeps_name > drive->fsync_keeps_name)
        tk_fail_at(t, t->origin, "the disk of %s has been made with other options", tk_node_name(node));
    return drive->names.root;
}

void tk_drive_notice(tk_drive *drive) {
    tk_names_notice(&drive->names);
    for (tk_shadow *file = drive->names.files; file; file = file->next) tk_shadow_notice(file, TK_WHOLE_FILE);
}

void tk_drive_sync(tk_drive *drive) {
    tk_names_sync_all(&drive->names);
    for (tk_shadow *file = drive->names.files; file; file = file->next) tk_shadow_sync(file, TK_WHOLE_FILE);
}

void tk_drives_crash(tk_node node, bool loses_power) {
    TK_RUNTIME_SCOPE;
    tk_drive *drive = drive_of(node);
    if (drive) tk_drive_notice(drive);
    if (loses_power) {
        tk_outage outage = tk_outage_begin(node);
        if (drive) tk_names_strike(&drive->names, outage);
        tk_block_devices_strike(node, outage);
    }
    if (drive) tk_names_rebuild(&drive->names);
}

void tk_sim_lose_power(tk_test *t, tk_node node) {
    TK_SIM_FUNCTION(t, );
    tk_node_check(node);
    tk_host *host = &tk_world.nodes[node];
    if (host->start && node == tk_sched.running->node)
        tk_fail_at(t, t->origin, "a node with a start cannot cut its own power");
    while (host->start && !tk_node_can_crash(node)) tk_sleep(TK_MILLISECONDS(1));
    tk_fault_count(TK_CHAOS_POWER_LOSS);
    TK_TELL(TK_MOMENT_FAULT, 0, NULL, "%s loses power", tk_node_name(node));
    if (host->start) {
        tk_node_crash(node, true);
        tk_node_restart(node);
    } else {
        tk_drives_crash(node, true);
    }
}
