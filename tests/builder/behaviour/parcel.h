/* The struct whose builder damage.h damages. */
#ifndef PARCEL_H
#define PARCEL_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int key, value;
} Stamp;

typedef struct {
    int weight;
    const char *label;
    char code[4];
    const uint8_t *body;
    size_t body_len;
    Stamp *stamps;
    size_t stamp_count;
} Parcel;

#endif
