#include "settings.h"

#include <stdlib.h>
#include <string.h>

typedef struct Entry {
    struct Entry *next;
    char name[32];
    int value;
} Entry;

typedef struct {
    Settings settings;
    Disk *disk;
    Entry *entries;
} Listed;

static Entry *find(Settings *self, const char *name) {
    Entry *entry = ((Listed *)self)->entries;
    while (entry && strcmp(entry->name, name) != 0) entry = entry->next;
    return entry;
}

static int set(Settings *self, const char *name, int value) {
    Listed *listed = (Listed *)self;
    Entry *entry = find(self, name), *added = NULL;
    if (!*name || strlen(name) >= sizeof entry->name) return -EINVAL;
    if (!entry && !(entry = added = calloc(1, sizeof *added))) return -ENOMEM;
#ifdef SETTINGS_PLANT_BUG
    entry->value = value;
#endif
    int error = listed->disk->append(listed->disk, name, value);
    if (error) {
        free(added);
        errno = error;
        return -EIO;
    }
    entry->value = value;
    if (added) {
        strcpy(added->name, name);
        added->next = listed->entries;
        listed->entries = added;
    }
    return 0;
}

static int get(Settings *self, const char *name, int *value) {
    const Entry *entry = name ? find(self, name) : NULL;
    if (entry && value) *value = entry->value;
    return entry ? 0 : -ENOENT;
}

static void close_listed(Settings *self) {
    for (Entry *entry = ((Listed *)self)->entries, *next; entry; entry = next) {
        next = entry->next;
        free(entry);
    }
    free(self);
}

Settings *settings_new(Disk *disk) {
    Listed *listed = malloc(sizeof *listed);
    if (listed) *listed = (Listed){{set, get, close_listed}, disk, NULL};
    return (Settings *)listed;
}
