/* A plugin that keeps each note in a file, named by its key in hexadecimal. A thread writes an audit log.
 * Format 1 had all notes in notes.txt, as lines of key=text. */
#define _GNU_SOURCE
#include "plugin.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "note-"

enum { LONGEST_KEY = 32, NAME_SIZE = sizeof PREFIX + 2 * LONGEST_KEY };

typedef struct {
    Plugin plugin;
    enum { CREATED, READY, RUNNING, STOPPED } stage;
    int directory, log, events[2];
    unsigned long limit;
    pthread_t auditor;
    char connection[PATH_MAX + sizeof "NOTES_DIRECTORY="];
} Notes;

const char *const plugin_operations[] = {"notes.put", "notes.get", "notes.delete", NULL};

static int name_of(const char *key, char name[NAME_SIZE]) {
    if (!*key || strlen(key) > LONGEST_KEY) return -EINVAL;
    name += sprintf(name, PREFIX);
    while (*key) name += sprintf(name, "%02x", (unsigned char)*key++);
    return 0;
}

/* A crash leaves the old file or the new one. */
static int replace(const Notes *notes, const char *name, const void *bytes, size_t size) {
    int file = openat(notes->directory, "draft", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) return -errno;
    int written = write(file, bytes, size) == (ssize_t)size;
    close(file);
    if (written && renameat(notes->directory, "draft", notes->directory, name) == 0) return 0;
#ifndef PLUGIN_PLANT_BUG
    unlinkat(notes->directory, "draft", 0);
#endif
    return -EIO;
}

static int read_format(const Notes *notes) {
    char text[16] = "";
    int file = openat(notes->directory, "format", O_RDONLY | O_CLOEXEC);
    if (file < 0) return errno == ENOENT ? 0 : -errno;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    return length > 0 ? atoi(text) : -EIO;
}

static int write_format(const Notes *notes) {
    char text[16];
    return replace(notes, "format", text, (size_t)sprintf(text, "%d\n", PLUGIN_FORMAT));
}

static int upgrade(const Notes *notes) {
    int file = openat(notes->directory, "notes.txt", O_RDONLY | O_CLOEXEC), error = 0;
    FILE *old = file < 0 ? NULL : fdopen(file, "r");
    if (!old) return -EIO;
    char *line = NULL, name[NAME_SIZE];
    for (size_t room = 0; !error && getline(&line, &room, old) > 0;) {
        char *text = line, *key = strsep(&text, "=");
        error = text ? name_of(key, name) : -EINVAL;
        if (!error) error = replace(notes, name, text, strcspn(text, "\n"));
    }
    free(line);
    fclose(old);
    if (!error) error = write_format(notes);
    if (!error) unlinkat(notes->directory, "notes.txt", 0);
    return error;
}

static int init(Plugin *self) {
    Notes *notes = (Notes *)self;
    if (notes->stage != CREATED) return -EALREADY;
    int format = read_format(notes);
    int error = format == 1 ? upgrade(notes) : format == PLUGIN_FORMAT ? 0 : -EPROTO;
    if (!error) notes->stage = READY;
    return error;
}

static void *audit(void *context) {
    const Notes *notes = context;
    char events[256];
    for (ssize_t length; (length = read(notes->events[0], events, sizeof events)) > 0;)
        if (write(notes->log, events, (size_t)length) < 0)
            continue; /* a full disk must not block the writers */
    return NULL;
}

static int start(Plugin *self) {
    Notes *notes = (Notes *)self;
    if (notes->stage != READY) return -EINVAL;
    notes->log = openat(notes->directory, "audit.log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (notes->log < 0) return -errno;
    if (pipe2(notes->events, O_CLOEXEC) == 0) {
        if (pthread_create(&notes->auditor, NULL, audit, notes) == 0) {
            notes->stage = RUNNING;
            return 0;
        }
        close(notes->events[0]);
        close(notes->events[1]);
    }
    close(notes->log);
    return -EAGAIN;
}

static int stop(Plugin *self) {
    Notes *notes = (Notes *)self;
    if (notes->stage != RUNNING) return -ENOTCONN;
    close(notes->events[1]);
    pthread_join(notes->auditor, NULL);
    close(notes->events[0]);
    close(notes->log);
    notes->stage = STOPPED;
    return 0;
}

static void destroy(Plugin *self) {
    stop(self);
    close(((Notes *)self)->directory);
    free(self);
}

static int put(Plugin *self, const char *key, const void *val, size_t val_len) {
    const Notes *notes = (Notes *)self;
    char name[NAME_SIZE];
    if (notes->stage != RUNNING) return -ENOTCONN;
    int error = val_len > notes->limit ? -EFBIG : name_of(key, name);
    if (!error) error = replace(notes, name, val, val_len);
    if (!error) dprintf(notes->events[1], "put %s\n", name);
    return error;
}

static int get(Plugin *self, const char *key, void *buf, size_t cap, size_t *len) {
    char name[NAME_SIZE];
    struct stat status;
    if (name_of(key, name)) return -EINVAL;
    int file = openat(((Notes *)self)->directory, name, O_RDONLY | O_CLOEXEC);
    if (file < 0) return -errno;
    int error = fstat(file, &status) ? -errno : (*len = (size_t)status.st_size) > cap ? -ERANGE : 0;
    if (!error && read(file, buf, *len) != status.st_size) error = -EIO;
    close(file);
    return error;
}

static int del(Plugin *self, const char *key) {
    char name[NAME_SIZE];
    if (name_of(key, name)) return -EINVAL;
    return unlinkat(((Notes *)self)->directory, name, 0) ? -errno : 0;
}

static int reset(Plugin *self) {
    int directory = ((Notes *)self)->directory, error = 0;
    struct dirent **entries;
    int count = scandirat(directory, ".", &entries, NULL, NULL);
    if (count < 0) return -errno;
    while (count--) {
        const char *name = entries[count]->d_name;
        if (strncmp(name, PREFIX, strlen(PREFIX)) == 0 && unlinkat(directory, name, 0)) error = -errno;
        free(entries[count]);
    }
    free(entries);
    return error;
}

Plugin *plugin_create(const char *directory, const char *config) {
    char extra;
    long limit;
    Notes *notes =
        sscanf(config, "limit=%9ld%c", &limit, &extra) == 1 && limit > 0 ? malloc(sizeof *notes) : NULL;
    if (!notes) return NULL;
    *notes = (Notes){{init, start, stop, destroy, put, get, del, reset, notes->connection},
                     .directory = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                     .limit = (unsigned long)limit};
    snprintf(notes->connection, sizeof notes->connection, "NOTES_DIRECTORY=%s", directory);
    if (notes->directory >= 0 && (read_format(notes) != 0 || write_format(notes) == 0)) return &notes->plugin;
    destroy(&notes->plugin);
    return NULL;
}
