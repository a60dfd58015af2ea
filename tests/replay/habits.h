/* Interfaces for habits of callers that a replay must not mistake for a divergence. $FAULT plants a fault in
 * each one's second subject. */
#ifndef HABITS_H
#define HABITS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int count;
    double sum;
} Summary;

//testkit:interface Meter
//testkit:search cases=25 steps=20
//testkit:equivalent out.sum relative=1e-9
typedef struct {
    bool is_new;
    Summary summary;
} Meter;

void meter_init(Meter *meter);     //testkit:subject old
void meter_init_new(Meter *meter); //testkit:subject new

void meter_add(Meter *meter, signed char amount);
double meter_mean(Meter *meter);
const char *meter_unit(Meter *meter);
Summary meter_summary(Meter *meter);
int meter_describe(Meter *meter, char *text, size_t cap);

typedef struct Safe Safe;

//testkit:interface Safe model=ordered-map
//testkit:status ok=0 miss=1 small=2 full=3 invalid=4
//testkit:redact key
struct SafeOps {
    //testkit:op put
    int (*put)(Safe *safe, unsigned key, const void *val, size_t val_len);
    //testkit:op get
    int (*get)(Safe *safe, unsigned key, void *buf, size_t cap, size_t *len);
    //testkit:op each
    void (*each)(Safe *safe, int (*visit)(void *cookie, unsigned key, const void *val, size_t val_len),
                 void *cookie);
    //testkit:op free
    void (*close)(Safe *safe);
};

struct Safe {
    const struct SafeOps *ops;
};

Safe *safe_old(void); //testkit:subject old
Safe *safe_new(void); //testkit:subject new

//testkit:interface Ticks

int tick(void); //testkit:op other

#endif
