/* Lists a disk's directory after each change, and puts it back as one of the lists has it. */
#include "disk/names.h"

#include "core/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_EXPECTED = 64, OPEN_DIRECTORIES = 16 };

typedef struct {
    char *path; /* below the root */
    mode_t mode;
    ino_t inode;     /* of a directory */
    tk_shadow *file; /* of a regular file */
    char *target;    /* of a symbolic link */
} entry;

/* A directory comes before what it holds. */
struct tk_roster {
    entry *entries;
    size_t count;
    uint64_t key;
    char change[120];
};

#define EACH_ENTRY(each, roster)                       \
    entry *each = (roster)->entries;                   \
    each &&each < (roster)->entries + (roster)->count; \
    each++

static ino_t expected[MOST_EXPECTED];

void tk_names_expect(ino_t inode) {
    static size_t next;
    expected[next++ % MOST_EXPECTED] = inode;
}

void tk_names_begin(tk_names *names, const char *root, size_t sector_size) {
    int descriptor = (int)tk_disk_must(open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open", root);
    struct stat status;
    tk_disk_must(fstat(descriptor, &status), "examine", root);
    *names = (tk_names){root,          descriptor,  status.st_dev,
                        status.st_ino, sector_size, .rosters = tk_own_alloc(sizeof(tk_roster), 0),
                        .count = 1};
}

static tk_roster *latest(const tk_names *names) { return &names->rosters[names->count - 1]; }

tk_shadow *tk_names_file(const tk_names *names, ino_t inode) {
    tk_shadow *file = names->files;
    while (file && file->inode != inode) file = file->next;
    return file;
}

static tk_shadow *adopt(tk_names *names, const char *path, ino_t inode) {
    tk_shadow *file = tk_names_file(names, inode);
    if (file) return file;
    long descriptor = tk_disk_must(openat(names->descriptor, path, O_RDONLY | O_CLOEXEC), "open", path);
    file = tk_shadow_new((int)descriptor, path, names->sector_size);
    file->next = names->files;
    for (size_t i = 0; i < MOST_EXPECTED; i++) {
        if (expected[i] != inode) continue;
        expected[i] = 0;
        tk_shadow_notice(file, TK_WHOLE_FILE);
        tk_shadow_sync(file, TK_WHOLE_FILE);
    }
    return names->files = file;
}

static int is_a_name(const struct dirent *found) {
    return strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0;
}

static int by_name(const struct dirent **one, const struct dirent **other) {
    return strcmp((*one)->d_name, (*other)->d_name);
}

/* Sockets and pipes are left out, and so do not survive a crash. */
static void list_entry(tk_names *names, char *path, tk_roster *into) {
    struct stat64 status;
    tk_disk_must(fstatat64(names->descriptor, path, &status, AT_SYMLINK_NOFOLLOW), "examine", path);
    entry found = {path, .mode = status.st_mode};
    if (S_ISREG(status.st_mode)) {
        found.file = adopt(names, path, status.st_ino);
    } else if (S_ISDIR(status.st_mode)) {
        found.inode = status.st_ino;
    } else if (S_ISLNK(status.st_mode)) {
        char target[PATH_MAX];
        target[tk_disk_must(readlinkat(names->descriptor, path, target, sizeof target - 1), "read", path)] =
            '\0';
        found.target = tk_own_string(target);
    } else {
        tk_own_free(path);
        return;
    }
    into->entries = tk_own_resize(into->entries, (into->count + 1) * sizeof found);
    into->entries[into->count++] = found;
}

static void list_directory(tk_names *names, const char *directory, tk_roster *into) {
    struct dirent **found = NULL;
    long count =
        tk_disk_must(scandirat(names->descriptor, *directory ? directory : ".", &found, is_a_name, by_name),
                     "list", *directory ? directory : names->root);
    for (long i = 0; i < count; i++) {
        tk_text path = {0};
        tk_text_format(&path, "%s%s%s", directory, *directory ? "/" : "", found[i]->d_name);
        list_entry(names, path.data, into);
        free(found[i]);
    }
    free((void *)found);
}

static tk_roster list(tk_names *names) {
    tk_roster all = {0};
    list_directory(names, "", &all);
    for (size_t i = 0; i < all.count; i++)
        if (S_ISDIR(all.entries[i].mode)) list_directory(names, all.entries[i].path, &all);
    return all;
}

static void free_roster(tk_roster *roster) {
    for (EACH_ENTRY(each, roster)) {
        tk_own_free(each->path);
        tk_own_free(each->target);
    }
    tk_own_free(roster->entries);
}

static bool is_same(const entry *one, const entry *other) {
    return one->file == other->file && !one->target == !other->target &&
           strcmp(one->path, other->path) == 0 && (!one->target || strcmp(one->target, other->target) == 0);
}

static bool has(const tk_roster *roster, const entry *wanted, size_t likely_place) {
    for (size_t i = 0; i < roster->count; i++)
        if (is_same(&roster->entries[(likely_place + i) % roster->count], wanted)) return true;
    return false;
}

/* Either part may be NULL, for any. */
typedef struct {
    const char *directory;
    const tk_shadow *file;
} filter;

static bool passes(const entry *each, filter wanted) {
    if (!wanted.directory) return !wanted.file || each->file == wanted.file;
    const char *slash = strrchr(each->path, '/');
    size_t length = slash ? (size_t)(slash - each->path) : 0;
    return length == strlen(wanted.directory) && strncmp(each->path, wanted.directory, length) == 0;
}

/* The first such entry of one roster that the other lacks, or NULL. */
static const entry *only_in(const tk_roster *one, const tk_roster *other, filter wanted) {
    for (size_t i = 0; i < one->count; i++)
        if (passes(&one->entries[i], wanted) && !has(other, &one->entries[i], i)) return &one->entries[i];
    return NULL;
}

static bool describe(tk_roster *now, const tk_roster *before) {
    const entry *added = only_in(now, before, (filter){0}),
                *removed = only_in(before, now, (filter){.file = added ? added->file : NULL});
    if (added && removed && added->file == removed->file) {
        (void)snprintf(now->change, sizeof now->change, "the renaming of %s to %s", removed->path,
                       added->path);
        TK_TELL(TK_MOMENT_SYNC, 0, NULL, "renames %s to %s", removed->path, added->path);
    } else if (added || removed) {
        const char *path = (added ? added : removed)->path;
        (void)snprintf(now->change, sizeof now->change, "the %s of %s", added ? "creation" : "removal", path);
        TK_TELL(TK_MOMENT_SYNC, 0, NULL, "%s %s", added ? "creates" : "removes", path);
    }
    return added || removed;
}

static void name_files(const tk_roster *roster) {
    for (EACH_ENTRY(each, roster)) {
        if (!each->file || strcmp(each->file->name, each->path) == 0) continue;
        tk_own_free(each->file->name);
        each->file->name = tk_own_string(each->path);
    }
}

bool tk_names_notice(tk_names *names) {
    tk_roster now = list(names);
    bool has_changed = describe(&now, latest(names));
    if (has_changed) {
        now.key = tk_key_new();
        names->rosters = tk_own_resize(names->rosters, ++names->count * sizeof now);
        name_files(&now);
    } else {
        /* The modes may be new, and so may the inodes of directories. */
        now.key = latest(names)->key;
        memcpy(now.change, latest(names)->change, sizeof now.change);
        free_roster(latest(names));
    }
    *latest(names) = now;
    return has_changed;
}

static bool is_named(const tk_names *names, const tk_shadow *file) {
    for (size_t i = names->count; i--;)
        for (EACH_ENTRY(each, &names->rosters[i]))
            if (each->file == file) return true;
    return false;
}

/* Keeps the rosters from `first` to before `end`. */
static void narrow(tk_names *names, size_t first, size_t end) {
    if (end - first == names->count) return;
    for (size_t i = 0; i < names->count; i++)
        if (i < first || i >= end) free_roster(&names->rosters[i]);
    names->count = end - first;
    memmove(names->rosters, names->rosters + first, names->count * sizeof *names->rosters);
    for (tk_shadow **link = &names->files; *link;) {
        tk_shadow *file = *link;
        if (is_named(names, file)) {
            link = &file->next;
        } else {
            *link = file->next;
            tk_shadow_free(file);
        }
    }
}

static void sync_last_change(tk_names *names, filter wanted) {
    size_t last = names->count - 1;
    while (last && !only_in(&names->rosters[last], &names->rosters[last - 1], wanted) &&
           !only_in(&names->rosters[last - 1], &names->rosters[last], wanted))
        last--;
    narrow(names, last, names->count);
}

bool tk_names_sync_directory(tk_names *names, ino_t inode) {
    const char *path = inode == names->inode ? "" : NULL;
    for (EACH_ENTRY(each, latest(names)))
        if (each->inode == inode) path = each->path;
    if (!path) return false;
    TK_TELL(TK_MOMENT_SYNC, 0, NULL, "syncs the directory%s%s", *path ? " " : "", path);
    sync_last_change(names, (filter){.directory = path});
    return true;
}

void tk_names_sync_file(tk_names *names, const tk_shadow *file) {
    sync_last_change(names, (filter){.file = file});
}
void tk_names_sync_all(tk_names *names) { narrow(names, names->count - 1, names->count); }

void tk_names_strike(tk_names *names, tk_outage outage) {
    size_t kept = 1;
    while (kept < names->count && !tk_outage_decide(outage, names->rosters[kept].key, 1)) kept++;
    for (size_t i = kept; i < names->count; i++) TK_TELL_HARM(outage, "%s is lost", names->rosters[i].change);
    narrow(names, kept - 1, kept);
    name_files(latest(names));
    for (tk_shadow *file = names->files; file; file = file->next) tk_outage_strike(outage, file);
}

static int remove_below_root(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind;
    return walk->level ? remove(path) : 0;
}

static void make_file(const tk_names *names, const entry *wanted) {
    int root = names->descriptor;
    const entry *first = latest(names)->entries;
    while (first->file != wanted->file) first++;
    if (first != wanted) {
        tk_disk_must(linkat(root, first->path, root, wanted->path, 0), "link", wanted->path);
        return;
    }
    int descriptor =
        openat(root, wanted->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, wanted->mode & ALLPERMS);
    tk_shadow_move(wanted->file, (int)tk_disk_must(descriptor, "create", wanted->path));
}

/* The root stays, since it may be the working directory. */
static void unlock_root(const tk_names *names) {
    for (int descriptor = 0; descriptor < FD_SETSIZE && flock(names->descriptor, LOCK_EX | LOCK_NB);
         descriptor++) {
        struct stat64 status;
        if (fstat64(descriptor, &status) == 0 && status.st_dev == names->device &&
            status.st_ino == names->inode)
            flock(descriptor, LOCK_UN);
    }
    flock(names->descriptor, LOCK_UN);
}

void tk_names_rebuild(tk_names *names) {
    tk_disk_must(nftw(names->root, remove_below_root, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT),
                 "empty", names->root);
    for (EACH_ENTRY(each, latest(names))) {
        if (each->file)
            make_file(names, each);
        else
            tk_disk_must(each->target ? symlinkat(each->target, names->descriptor, each->path)
                                      : mkdirat(names->descriptor, each->path, each->mode & ALLPERMS),
                         "create", each->path);
    }
    unlock_root(names);
}
