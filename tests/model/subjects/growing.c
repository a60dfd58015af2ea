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
