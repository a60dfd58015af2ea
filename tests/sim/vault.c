/* Saves all its entries by replacing one file. $FAULT names a mistake to make. */
#include "vault.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OK, NONE, FULL, ROOM = 16, LONGEST = 4096 };

typedef struct {
    int key;
    char value[LONGEST + 1];
} entry;

struct vault {
    int directory;
    bool defers;
    atomic_bool is_saving;
    size_t count, saved;
    entry entries[ROOM];
};

/* A real crash clears this. */
static bool is_open;

static bool has(const char *fault) { return getenv("FAULT") && strcmp(getenv("FAULT"), fault) == 0; }

vault *vault_open(const char *directory, int defers) {
    if (is_open) return NULL;
    is_open = true;
    vault *self = calloc(1, sizeof *self);
    self->directory = open(directory, O_RDONLY);
    self->defers = defers;
    int file = openat(self->directory, "vault", O_RDONLY);
    if (file < 0) return self;
    if (has("aborts")) abort();
    if (has("exits")) _exit(3);
    self->saved = self->count = (size_t)read(file, self->entries, sizeof self->entries) / sizeof(entry);
    close(file);
    if (has("rewrites-as-it-opens") && unlinkat(self->directory, "vault", 0) == 0) vault_save(self);
    return self;
}

static int save(vault *self, size_t count) {
    const char *name = has("truncates") || has("overwrites") ? "vault" : "new";
    int file = openat(self->directory, name, O_WRONLY | O_CREAT | (has("overwrites") ? 0 : O_TRUNC), 0600);
    ssize_t size = (ssize_t)(count * sizeof(entry));
    if (write(file, self->entries, (size_t)size) != size || ftruncate(file, size) != 0) abort();
    if (!has("unsynced")) fsync(file);
    close(file);
    renameat(self->directory, name, self->directory, "vault");
    if (!has("unsynced-name")) fsync(self->directory);
    return OK;
}

int vault_save(vault *self) {
    if (has("saves-in-parts") && self->count > self->saved + 1) save(self, self->saved + 1);
    return save(self, self->saved = self->count);
}

void vault_close(vault *self) {
    if (self->defers) vault_save(self);
    close(self->directory);
    free(self);
    is_open = false;
}

static void *save_and_say_so(void *self) {
    vault_save(self);
    ((vault *)self)->is_saving = false;
    return NULL;
}

/* The scheduler cannot see this wait, and has to break into it. */
static int save_on_a_thread(vault *self) {
    pthread_t saver;
    self->is_saving = true;
    pthread_create(&saver, NULL, save_and_say_so, self);
    for (bool waits = has("waits"); waits && self->is_saving;) continue;
    return pthread_detach(saver);
}

static int changed(vault *self) {
    if (has("waits") || has("does-not-wait")) return save_on_a_thread(self);
    return self->defers && !has("saves-early") ? OK : vault_save(self);
}

static size_t find(const vault *self, int key) {
    size_t place = 0;
    while (place < self->count && self->entries[place].key != key) place++;
    return place;
}

static int store(vault *self, size_t place, int key, const char *value) {
    if (place == ROOM || strlen(value) > LONGEST) return FULL;
    self->count += place == self->count;
    self->entries[place] = (entry){.key = key};
    memcpy(self->entries[place].value, value, strlen(value) + 1);
    return changed(self);
}

static int drop(vault *self, size_t place) {
    if (place >= self->count) return NONE;
    memmove(self->entries + place, self->entries + place + 1, (--self->count - place) * sizeof(entry));
    return has("forgets-removals") ? OK : changed(self);
}

int vault_put(vault *self, int key, const char *value) { return store(self, find(self, key), key, value); }
int vault_del(vault *self, int key) { return drop(self, find(self, key)); }
int vault_push(vault *self, int item) { return store(self, self->count, item, ""); }
size_t vault_count(vault *self) { return self->count + has("miscounts"); }

int vault_begin(vault *self) {
    (void)self;
    return OK;
}

int vault_get(vault *self, int key, const char **value) {
    size_t place = find(self, key);
    if (place == self->count) return NONE;
    *value = self->entries[place].value;
    return OK;
}

int vault_take(vault *self, int is_stack, int *item) {
    size_t place = is_stack ? self->count - 1 : 0;
    if (self->count) *item = self->entries[place].key;
    return drop(self, place);
}
