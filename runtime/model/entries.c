/* A hash table of beliefs, with a log for undoing a transaction. */
#include "model/entries.h"

#include "value/field.h"
#include "value/span.h"
#include "value/value.h"

typedef struct tk_undo {
    struct tk_undo *older;
    tk_slot *slot;
    tk_belief belief;
} undo;

static uint64_t mix(uint64_t hash, uint64_t part) {
    return (hash ^ part) * 0x9e3779b97f4a7c15U >> 1 ^ hash >> 29;
}

/* Equal values must agree, so what the user's function compares is left out. */
static uint64_t hash_of(const tk_type *type, const void *value) {
    uint64_t hash = 0;
    if (type->hooks) return hash;
    if (type->kind == TK_KIND_INTEGER || type->kind == TK_KIND_ENUM)
        return mix(1, (uint64_t)tk_integer_load(type, value));
    if (type->kind >= TK_KIND_STRING && type->kind <= TK_KIND_BYTES) {
        tk_span span = tk_span_load(type, value);
        for (size_t i = 0; span.start && i < span.length; i++)
            hash = mix(hash + 1, (unsigned char)span.start[i]);
    }
    for (size_t i = 0; type->kind == TK_KIND_ARRAY && i < type->count; i++)
        hash = mix(hash, hash_of(type->element, tk_element(tk_array_elements(type, value), i)));
    for (size_t i = 0; type->kind == TK_KIND_STRUCT && i < type->count; i++)
        if (!type->fields[i].bits && !type->fields[i].overlaps)
            hash = mix(hash, hash_of(type->fields[i].type, (const char *)value + type->fields[i].offset));
    return hash;
}

static tk_slot **bucket_of(const tk_entries *entries, const void *key) {
    return &entries->buckets[(hash_of(entries->key_type, key) >> 20) % entries->width];
}

static void widen(tk_entries *entries) {
    entries->width = entries->width * 4 + 7;
    entries->buckets = tk_arena_alloc(entries->arena, entries->width * sizeof(tk_slot *), 0);
    for (tk_slot *slot = entries->newest; slot; slot = slot->older) {
        tk_slot **bucket = bucket_of(entries, slot->key);
        slot->chain = *bucket;
        *bucket = slot;
    }
}

tk_slot *tk_entries_slot(tk_entries *entries, const void *key, bool adds) {
    if (entries->slots >= entries->width) widen(entries);
    tk_slot **bucket = bucket_of(entries, key), *slot = *bucket;
    while (slot && !tk_value_equal(entries->key_type, slot->key, key)) slot = slot->chain;
    if (slot || !adds) return slot;
    slot = tk_arena_alloc(entries->arena, sizeof *slot, 0);
    *slot = (tk_slot){key, {.may_be_absent = true}, .chain = *bucket, .older = entries->newest};
    entries->slots++;
    return *bucket = entries->newest = slot;
}

void tk_entries_believe(tk_entries *entries, tk_slot *slot, tk_belief belief) {
    if (entries->logs) {
        undo *step = tk_arena_alloc(entries->arena, sizeof *step, 0);
        *step = (undo){entries->undo, slot, slot->belief};
        entries->undo = step;
    }
    entries->least -= tk_entries_is_sure(entries, slot);
    entries->most -= slot->belief.may_be_present;
    slot->belief = belief;
    entries->least += tk_entries_is_sure(entries, slot);
    entries->most += belief.may_be_present;
}

void tk_entries_doubt(tk_entries *entries) {
    entries->era++;
    entries->least = 0;
}

void tk_entries_begin(tk_entries *entries) { entries->logs = true; }

void tk_entries_end(tk_entries *entries, bool keeps) {
    entries->logs = false;
    for (const undo *step = entries->undo; step && !keeps; step = step->older)
        tk_entries_believe(entries, step->slot, step->belief);
    entries->undo = NULL;
}
