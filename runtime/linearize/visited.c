/* The points that a search has reached. */
#include "linearize/visited.h"

#include "linearize/states.h"

enum { FIRST_BUCKETS = 256 };

static bool spread(tk_visited *visited, size_t bucket_count) {
    uint32_t *buckets =
        tk_search_reserve_zeroed(visited->memory, TK_BLOCK_POINT_BUCKETS, bucket_count * sizeof *buckets);
    if (!buckets) return false;
    visited->bucket_mask = (uint32_t)bucket_count - 1;
    for (uint32_t number = 1; number <= visited->count; number++) {
        tk_point *point = tk_visited_at(visited, number);
        if (point->next == TK_POINT_COVERED) continue;
        point->next = buckets[point->hash & visited->bucket_mask];
        buckets[point->hash & visited->bucket_mask] = number;
    }
    return true;
}

bool tk_visited_begin(tk_visited *visited) { return spread(visited, FIRST_BUCKETS); }

/* It leaves out the optional calls, so that points that may cover each other share a bucket. */
static uint32_t hash_of(const tk_visited *visited, const tk_point *point) {
    uint64_t hash = tk_hash_word(0, (uint64_t)point->position << 32 | point->state);
    for (uint32_t i = 0; i < visited->required_words; i++) hash = tk_hash_word(hash, point->taken[i]);
    return (uint32_t)hash;
}

static bool covers(const tk_visited *visited, const tk_point *point, const tk_point *other) {
    for (uint32_t i = visited->required_words; i < visited->words; i++)
        if (point->taken[i] & ~other->taken[i]) return false;
    for (uint32_t i = 0; i < visited->required_words; i++)
        if (point->taken[i] != other->taken[i]) return false;
    return point->position == other->position && point->state == other->state;
}

uint32_t tk_visited_add(tk_visited *visited, const tk_point *point) {
    tk_search_memory *memory = visited->memory;
    memory->exhausted |= visited->count == INT32_MAX;
    if (!tk_search_reserve(memory, TK_BLOCK_POINTS, (visited->count + (size_t)2) * tk_point_size(visited)) ||
        memory->exhausted)
        return 0;
    uint32_t hash = hash_of(visited, point);
    uint32_t *bucket = (uint32_t *)memory->blocks[TK_BLOCK_POINT_BUCKETS] + (hash & visited->bucket_mask);
    for (uint32_t *link = bucket; *link; visited->comparisons++) {
        tk_point *earlier = tk_visited_at(visited, *link);
        if (earlier->hash == hash && covers(visited, earlier, point)) return 0;
        if (earlier->hash == hash && covers(visited, point, earlier)) {
            *link = earlier->next;
            earlier->next = TK_POINT_COVERED;
        } else {
            link = &earlier->next;
        }
    }
    tk_point *added = tk_visited_at(visited, ++visited->count);
    *added = (tk_point){point->position, point->state, *bucket, hash};
    for (uint32_t i = 0; i < visited->words; i++) added->taken[i] = point->taken[i];
    *bucket = visited->count;
    bool crowded = visited->count > visited->bucket_mask;
    return crowded && !spread(visited, 4 * (visited->bucket_mask + (size_t)1)) ? 0 : visited->count;
}
