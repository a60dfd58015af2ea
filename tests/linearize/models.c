/* The string model, for the oracle and for the checker. */
#include "models.h"

#include <stdio.h>
#include <string.h>

static bool holds(const unsigned char *state, size_t size, span value) {
    return size == value.length && (!size || memcmp(state, value.start, size) == 0);
}

static void put_at(unsigned char *state, size_t *size, size_t offset, span value) {
    if (value.length) memcpy(state + offset, value.start, value.length);
    *size = offset + value.length;
}

bool string_step(unsigned char *state, size_t *size, const tk_history_call *call) {
    const operation *made = call->operation;
    bool matches = false;
    switch (made->does) {
    case READ: return call->pending || holds(state, *size, made->value);
    case WRITE: put_at(state, size, 0, made->value); return true;
    case APPEND: put_at(state, size, *size, made->value); return true;
    case SWAP:
        matches = holds(state, *size, made->expected);
        if (matches) put_at(state, size, 0, made->value);
        return call->pending || matches == made->swapped;
    case TAKE:
        matches = holds(state, *size > 0, made->value);
        if (*size) memmove(state, state + 1, --*size);
        return call->pending || matches;
    }
    return false;
}

static bool step(tk_history_state *state, const tk_history_call *call, void *context) {
    (void)context;
    const operation *made = call->operation;
    size_t size = state->size;
    if (made->does != READ) tk_history_state_resize(state, size + made->value.length);
    bool possible = string_step(state->data, &size, call);
    if (made->does != READ) tk_history_state_resize(state, size);
    return possible;
}

static void print(const tk_history_call *call, char *buffer, size_t size, void *context) {
    static const char *const names[] = {"read", "write", "append", "swap", "take"};
    (void)context;
    const operation *made = call->operation;
    (void)snprintf(buffer, size, "%s \"%.*s\"", names[made->does], (int)made->value.length,
                   made->value.length ? made->value.start : "");
}

const tk_history_model string_model = {.step = step, .print = print};
