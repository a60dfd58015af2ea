/* A direct-mapped cache. No lock is held while it reads from the database. */
#include "scores.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

/* 1 keeps a score that the database has refused. 2 lets a slow read put an old score back. */
#ifndef SCORES_PLANT_BUG
#define SCORES_PLANT_BUG 0
#endif

enum { SLOTS = 2 };

typedef struct {
    bool is_full;
    unsigned key;
    int val;
} Slot;

struct Scores {
    Database *database;
    pthread_mutex_t lock;
    unsigned writes;
    Slot slots[SLOTS];
};

Scores *scores_new(Database *database) {
    Scores *self = malloc(sizeof *self);
    if (self) *self = (Scores){.database = database, .lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

int scores_set(Scores *self, unsigned key, int val) {
    pthread_mutex_lock(&self->lock);
    int status = self->database->write(self->database, key, val);
    self->slots[key % SLOTS] = (Slot){SCORES_PLANT_BUG == 1 && status != 0, key, val};
    self->writes++;
    pthread_mutex_unlock(&self->lock);
    return status;
}

int scores_get(Scores *self, unsigned key, int *out) {
    pthread_mutex_lock(&self->lock);
    Slot slot = self->slots[key % SLOTS];
    unsigned writes = self->writes;
    pthread_mutex_unlock(&self->lock);
    if (slot.is_full && slot.key == key) {
        *out = slot.val;
        return 0;
    }
    int status = self->database->read(self->database, key, out);
    if (status != 0) return status;
    pthread_mutex_lock(&self->lock);
    if (self->writes == writes || SCORES_PLANT_BUG == 2) self->slots[key % SLOTS] = (Slot){true, key, *out};
    pthread_mutex_unlock(&self->lock);
    return 0;
}

void scores_free(Scores *self) {
    pthread_mutex_destroy(&self->lock);
    free(self);
}
