/* The state machine that kv_testkit.c and kv_rapidcheck.cc both run: put, get and del on a probing table,
 * against an array. Each takes a number of cases, and prints how many steps it ran. */
#ifndef KV_MACHINE_H
#define KV_MACHINE_H

#include "../engine/probing.h"

enum { KEYS = 32, VALUES = 1000, LONGEST = 100 };

typedef struct {
    bool holds[KEYS];
    int values[KEYS];
} Expected;

#endif
