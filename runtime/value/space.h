/* The values that one part of an object may take: its type and domain, narrowed by where it stands. */
#ifndef TK_VALUE_SPACE_H
#define TK_VALUE_SPACE_H

#include "value/field.h"
#include "value/span.h"
#include "value/value.h"

/* Inside this many slices, further ones are as short as they may be, so that a recursive type ends. */
enum { TK_DEEPEST_SLICE = 3 };

typedef struct tk_lengths {
    size_t min, max, step; /* both ends are included, and multiples of the step */
} tk_lengths;

typedef struct tk_space {
    const tk_type *type;
    tk_domain domain;
    unsigned width; /* of a bit-field, else zero */
    unsigned depth; /* how many slices lead here */
    bool in_union;  /* pointers found here must not be followed */
    bool is_length; /* of slices, which all accept `counts` */
    tk_lengths counts;
    tk_random *random;
    tk_arena *arena;
} tk_space;

tk_space tk_space_of(const tk_generator *generator);
tk_space tk_space_of_field(const tk_space *owner, const tk_field *field);
tk_space tk_space_of_elements(const tk_space *sequence);

/* False for the members of a union that take their bits from another: only one of them is generated. */
bool tk_space_generates(const tk_space *owner, const tk_field *field);

/* Whether the user's hook makes the values. */
bool tk_space_is_hooked(const tk_space *space);

/* Whether the domain lists the values one by one. */
bool tk_space_is_listed(const tk_space *space);

static inline const void *tk_space_listed(const tk_space *space, size_t index) {
    return (const char *)space->domain.oneof + index * space->type->size;
}

/* What the domain comes to for each kind of type. If it is empty, the low end lies above the high end. */

typedef struct tk_integers {
    tk_wide low, high, step; /* as in tk_lengths */
} tk_integers;

typedef struct tk_floats {
    long double low, high; /* finite */
} tk_floats;

tk_integers tk_space_integers(const tk_space *space);
tk_floats tk_space_floats(const tk_space *space);
tk_lengths tk_space_lengths(const tk_space *space);

/* The nearest length that is allowed, rounding up. */
size_t tk_lengths_fit(tk_lengths lengths, size_t wanted);

bool tk_space_holds(const tk_space *space, const void *value);
bool tk_space_holds_integer(const tk_space *space, tk_wide number);
bool tk_space_holds_span(const tk_space *space, tk_span span);

/* tk_value_plain, for a part. `into` must be zeroed. */
void tk_space_plain(const tk_space *space, void *into);

/* Points a slice at a new zeroed block with as many elements as its length field says. */
tk_elements tk_space_allocate_slice(const tk_space *owner, const tk_field *slice, void *object);

#endif
