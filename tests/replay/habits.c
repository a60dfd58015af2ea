/* The subjects of habits.h. */
#include "habits.h"

#include "table.h"

#include <stdio.h>

void meter_init(Meter *meter) { *meter = (Meter){0}; }
void meter_init_new(Meter *meter) { *meter = (Meter){.is_new = true}; }

void meter_add(Meter *meter, signed char amount) {
    meter->summary.count++;
    meter->summary.sum += amount;
}

double meter_mean(Meter *meter) {
    return meter->summary.sum / (meter->summary.count + (meter->is_new && fault("mean") ? 2 : 1));
}

const char *meter_unit(Meter *meter) {
    if (!meter->summary.count) return NULL;
    return meter->is_new && fault("unit") ? "ft" : "m";
}

Summary meter_summary(Meter *meter) {
    return (Summary){meter->summary.count + (meter->is_new && fault("summary")), meter->summary.sum};
}

int meter_describe(Meter *meter, char *text, size_t cap) {
    if (text && !cap) return -1;
    if (text && meter->is_new) memset(text, 0, cap);
    return snprintf(text, cap, meter->is_new && fault("describe") ? "N=%d" : "n=%d", meter->summary.count);
}

int tick(void) {
    static int ticks;
    if (ticks && fault("second-tick")) abort();
    return ++ticks;
}

typedef struct {
    unsigned key;
    size_t length;
    char value[32];
} Box;

typedef struct {
    Safe safe;
    bool is_new;
    size_t count;
    Box boxes[64];
} Vault;

static Box *place_of(Vault *vault, unsigned key) {
    Box *box = vault->boxes;
    while (box < vault->boxes + vault->count && box->key < key) box++;
    return box;
}

static int put(Safe *safe, unsigned key, const void *val, size_t val_len) {
    Vault *vault = (Vault *)safe;
    Box *box = place_of(vault, key), *end = vault->boxes + vault->count;
    if (!key || val_len > sizeof box->value) return 4;
    if (vault->count == sizeof vault->boxes / sizeof *box || (vault->is_new && fault("no-room"))) return 3;
    if (box == end || box->key != key) {
        memmove(box + 1, box, (size_t)(end - box) * sizeof *box);
        vault->count++;
    }
    *box = (Box){key, val_len, ""};
    memcpy(box->value, val, val_len);
    return 0;
}

/* Without a buffer, it tells the length. */
static int get(Safe *safe, unsigned key, void *buf, size_t cap, size_t *len) {
    Vault *vault = (Vault *)safe;
    const Box *box = place_of(vault, key);
    if (box == vault->boxes + vault->count || box->key != key) return 1;
    *len = box->length;
    if (buf && cap < box->length) return 2;
    if (buf) memcpy(buf, box->value, box->length);
    return 0;
}

static void each(Safe *safe, int (*visit)(void *cookie, unsigned key, const void *val, size_t val_len),
                 void *cookie) {
    const Vault *vault = (Vault *)safe;
    for (const Box *box = vault->boxes; box < vault->boxes + vault->count; box++)
        if (visit(cookie, box->key, box->value, box->length)) return;
}

static void close_vault(Safe *safe) { free(safe); }

static Safe *vault_new(bool is_new) {
    static const struct SafeOps ops = {put, get, each, close_vault};
    Vault *vault = malloc(sizeof *vault);
    if (vault) *vault = (Vault){{&ops}, .is_new = is_new};
    return (Safe *)vault;
}

Safe *safe_old(void) { return vault_new(false); }
Safe *safe_new(void) { return vault_new(true); }
