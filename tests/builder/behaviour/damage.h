/* Included before a generated builder of Parcel, this damages its calls of the runtime as $FAULT says. */
#include "parcel.h"
#include "planted.h"

#include <testkit/builder_tables.h>

enum { PARCEL_WEIGHT, PARCEL_LABEL, PARCEL_CODE }; /* members, in the order of the fields */

static const tk_builder *last_builder;
static Parcel *last_built;
static const char *lent_label;
static const void *lent_body;

static inline tk_builder *damaged_set(tk_builder *builder, size_t member, const void *given) {
    if (planted("ignores-value")) return builder;
    if (planted("cuts-text") && member == PARCEL_CODE && strlen(given) >= sizeof last_built->code)
        return builder;
    if (planted("hits-neighbour")) tk_builder_set(builder, PARCEL_CODE, "z");
    if (planted("borrows-string") && member == PARCEL_LABEL) lent_label = *(const char *const *)given;
    tk_builder_set(builder, member, given);
    return planted("loses-builder") ? NULL : builder;
}

static inline tk_builder *damaged_items(tk_builder *builder, size_t member, const void *items, size_t count) {
    if (planted("borrows-items")) lent_body = items;
    return tk_builder_set_items(builder, member, items, count);
}

static inline tk_builder *damaged_append(tk_builder *builder, size_t member, const void *given) {
    return planted("overwrites") ? tk_builder_set_items(builder, member, given, 1)
                                 : tk_builder_append(builder, member, given);
}

static inline Parcel *damaged_build(const tk_builder *builder) {
    Parcel *built = tk_builder_build(builder);
    if (planted("reuses-object") && last_built) return memcpy(last_built, built, sizeof *built);
    if (lent_label) built->label = lent_label;
    if (lent_body) built->body = lent_body;
    if (planted("shares-string") && builder == last_builder && last_built->label)
        built->label = last_built->label;
    last_builder = builder;
    return last_built = built;
}

#define tk_builder_set damaged_set
#define tk_builder_set_items damaged_items
#define tk_builder_append damaged_append
#define tk_builder_build damaged_build
#define tk_builder_set_string(builder, member, text) \
    tk_builder_set_string(builder, member, planted("wrong-bytes") ? "y" : (text))
#define tk_builder_set_entry(builder, member, key, given) \
    tk_builder_set_entry(builder, member, planted("wrong-key") ? &(const int){-77} : (key), given)
#define tk_builder_clone(builder) \
    (planted("clone-is-self") ? (tk_builder *)(builder) : tk_builder_clone(builder))
#define tk_builder_open(builder) \
    (planted("mutates-copy") ? tk_builder_build(builder) : tk_builder_open(builder))
#define tk_builder_close(builder) (planted("mutate-loses-builder") ? NULL : tk_builder_close(builder))
