/* Moves a model's values out of a call's arguments, and into its outputs. */
#ifndef TK_STUB_FAKE_ROLES_H
#define TK_STUB_FAKE_ROLES_H

#include "stub/state.h"

typedef struct tk_fake_call {
    const tk_stub_method *info;
    char *call;
    tk_arena *arena;
} tk_fake_call;

/* A copy of the input, in the arena; NULL if the method has no such role. What the callee takes is freed. */
const void *tk_fake_read(tk_fake_call fake, const tk_fake_role *role);

/* False if a buffer is too small. */
bool tk_fake_write(tk_fake_call fake, const tk_fake_role *role, const void *value);

/* Stores a number in the result, or through an output. */
void tk_fake_write_number(tk_fake_call fake, unsigned index, long long number);

#endif
