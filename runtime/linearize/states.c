/* A model's states, and the steps between them. */
#include "linearize/states.h"

#include "core/own.h"

#include <string.h>

enum { FIRST_BUCKETS = 64, FIRST_TRANSITIONS = 1024 };

typedef struct {
    size_t offset, size;
    uint32_t hash, next;
} record;

static void set_size(tk_scratch_state *scratch, size_t size) {
    if (size >= scratch->capacity) {
        scratch->capacity = size + size / 2 + 1;
        scratch->block = tk_own_resize(scratch->block, scratch->capacity);
    }
    scratch->state = (tk_history_state){scratch->block, size};
}

void *tk_history_state_resize(tk_history_state *state, size_t size) {
    size_t before = state->size;
    set_size((tk_scratch_state *)state, size);
    if (size > before) memset((char *)state->data + before, 0, size - before);
    return state->data;
}

static uint64_t word_at(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Two sums, so that one multiplication need not wait for the last. */
static uint32_t hash_of(const unsigned char *bytes, size_t size) {
    uint64_t even = size, odd = 0;
    for (; size >= 16; bytes += 16, size -= 16) {
        even = tk_hash_word(even, word_at(bytes));
        odd = tk_hash_word(odd, word_at(bytes + 8));
    }
    unsigned char rest[16] = {0};
    memcpy(rest, bytes, size);
    even = tk_hash_word(tk_hash_word(even, word_at(rest)), word_at(rest + 8));
    return (uint32_t)tk_hash_word(tk_hash_word(even, odd), 0);
}

static record *records_of(const tk_states *states) { return states->memory->blocks[TK_BLOCK_STATE_RECORDS]; }

static const char *bytes_of(const tk_states *states, const record *stored) {
    return (const char *)states->memory->blocks[TK_BLOCK_STATE_BYTES] + stored->offset;
}

static bool scratch_equals(const tk_states *states, const record *stored) {
    const tk_history_state *state = &states->scratch->state;
    return stored->size == state->size && memcmp(bytes_of(states, stored), state->data, state->size) == 0;
}

static bool spread(tk_states *states, size_t bucket_count) {
    uint32_t *buckets =
        tk_search_reserve_zeroed(states->memory, TK_BLOCK_STATE_BUCKETS, bucket_count * sizeof *buckets);
    if (!buckets) return false;
    states->bucket_mask = (uint32_t)bucket_count - 1;
    for (uint32_t number = 1; number <= states->count; number++) {
        record *stored = &records_of(states)[number];
        stored->next = buckets[stored->hash & states->bucket_mask];
        buckets[stored->hash & states->bucket_mask] = number;
    }
    return true;
}

static uint32_t intern_scratch(tk_states *states) {
    tk_search_memory *memory = states->memory;
    const tk_history_state *state = &states->scratch->state;
    uint32_t hash = hash_of(state->data, state->size);
    uint32_t *bucket = (uint32_t *)memory->blocks[TK_BLOCK_STATE_BUCKETS] + (hash & states->bucket_mask);
    record *records = records_of(states);
    for (uint32_t number = *bucket; number; number = records[number].next)
        if (records[number].hash == hash && scratch_equals(states, &records[number])) return number;

    char *bytes = tk_search_reserve(memory, TK_BLOCK_STATE_BYTES, states->bytes_used + state->size);
    records =
        tk_search_reserve(memory, TK_BLOCK_STATE_RECORDS, (states->count + (size_t)2) * sizeof *records);
    memory->exhausted |= states->count == INT32_MAX;
    if (memory->exhausted) return TK_NO_STATE;
    memcpy(bytes + states->bytes_used, state->data, state->size);
    records[++states->count] = (record){states->bytes_used, state->size, hash, *bucket};
    states->bytes_used += state->size;
    *bucket = states->count;
    bool crowded = states->count > states->bucket_mask;
    return crowded && !spread(states, 2 * (states->bucket_mask + (size_t)1)) ? TK_NO_STATE : states->count;
}

uint32_t tk_states_begin(tk_states *states) {
    const tk_history_model *model = states->model;
    states->transition_mask = FIRST_TRANSITIONS - 1;
    if (!spread(states, FIRST_BUCKETS) ||
        !tk_search_reserve_zeroed(states->memory, TK_BLOCK_TRANSITIONS,
                                  FIRST_TRANSITIONS * sizeof(tk_transition)) ||
        !tk_search_reserve(states->memory, TK_BLOCK_STATE_BYTES, model->initial_size))
        return TK_NO_STATE;
    set_size(states->scratch, 0);
    void *data = tk_history_state_resize(&states->scratch->state, model->initial_size);
    if (model->initial) memcpy(data, model->initial, model->initial_size);
    return intern_scratch(states);
}

static bool model_allows(const tk_states *states, const tk_history_call *call) {
    TK_USER_SCOPE;
    return states->model->step(&states->scratch->state, call, states->model->context);
}

static uint32_t ask_model(tk_states *states, uint32_t from, const tk_history_call *call) {
    const record *stored = &records_of(states)[from];
    set_size(states->scratch, stored->size);
    memcpy(states->scratch->block, bytes_of(states, stored), stored->size);
    if (!model_allows(states, call)) return TK_NO_STATE;
    if (scratch_equals(states, stored)) return from;
    if (call->reads_only) states->false_reader = call;
    return intern_scratch(states);
}

uint32_t tk_states_step(tk_states *states, uint32_t from, uint32_t event, const tk_history_call *call) {
    tk_transition *known = (tk_transition *)states->memory->blocks[TK_BLOCK_TRANSITIONS] +
                           ((from * 0x9e3779b1U + event) & states->transition_mask);
    if (known->from != from || known->event != event)
        *known = (tk_transition){from, event, ask_model(states, from, call)};
    return known->to;
}
