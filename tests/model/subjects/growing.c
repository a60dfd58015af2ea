/* Implements growing.h. */
#define _GNU_SOURCE
#include "growing.h"

#include "table.h"

#include <search.h>
#include <sys/stat.h>

struct Crowd {
    void *root;
    unsigned long count;
};

static int compare(const void *left, const void *right) {
    return (*(const int *)left > *(const int *)right) - (*(const int *)left < *(const int *)right);
}

Crowd *crowd_new(void) { return calloc(1, sizeof(Crowd)); }

void crowd_free(Crowd *crowd) {
    tdestroy(crowd->root, free);
    free(crowd);
}

bool crowd_has(const Crowd *crowd, int id) { return tfind(&id, &crowd->root, compare); }

bool crowd_add(Crowd *crowd, int id) {
    if (crowd_has(crowd, id)) return false;
    /* A fault here would take long to shrink, so the subject only leaves a mark. */
    if (++crowd->count == 2500 && getenv("MARK")) mkdir(getenv("MARK"), 0700);
    return tsearch(copy_bytes(&id, sizeof id), &crowd->root, compare);
}

unsigned long crowd_version(const Crowd *crowd) { return fault("wraps") ? crowd->count % 4 : crowd->count; }

unsigned long crowd_enrol(Crowd *crowd) {
    crowd_add(crowd, (int)crowd->count);
    return crowd->count;
}

struct Roll {
    int *ids;
    size_t count, capacity;
};

Roll *roll_new(void) { return calloc(1, sizeof(Roll)); }

void roll_free(Roll *roll) {
    free(roll->ids);
    free(roll);
}

bool roll_has(const Roll *roll, int id) {
    for (size_t i = 0; i < roll->count; i++)
        if (roll->ids[i] == id) return true;
    return false;
}

int roll_add(Roll *roll, int id) {
    if (roll_has(roll, id)) return roll->count > 2 && fault("hides-repeat") ? 0 : 1;
    if (roll->count == roll->capacity) {
        size_t capacity = roll->capacity * 3 + 2;
        int *ids = realloc(roll->ids, capacity * sizeof *ids);
        if (!ids && roll->count == 26 && fault("drops-one")) roll->count--;
        if (!ids) return 2;
        roll->ids = ids;
        roll->capacity = capacity;
    }
    roll->ids[roll->count++] = id;
    return 0;
}
