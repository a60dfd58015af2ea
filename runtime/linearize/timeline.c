/* Calls in the order of their returns, and which of them are open just before each return. */
#include "linearize/timeline.h"

enum { WORD_BITS = 64 };

/* The first position whose event does not precede the call. */
static uint32_t opening_of(const tk_timeline *timeline, const tk_history_call *call) {
    uint32_t low = 0, high = timeline->end;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (timeline->events[middle].call->returned < call->called)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The events that open at one position are in ascending order, so each one's place in the list is final. */
static void link_openings(tk_timeline *timeline, uint32_t position, uint32_t *first) {
    tk_event *events = timeline->events;
    uint32_t previous = TK_NO_EVENT, *link = first;
    for (uint32_t added = timeline->openings[position]; added != TK_NO_EVENT;
         added = events[added].opens_beside) {
        for (; *link < added; link = &events[previous].next) previous = *link;
        events[added].previous = previous;
        events[added].next = *link;
        *link = added;
    }
}

/* The reverse, which leaves the list as it was just after the position before. */
static void unlink_openings(tk_timeline *timeline, uint32_t position) {
    tk_event *events = timeline->events;
    uint32_t kept = TK_NO_EVENT, last = TK_NO_EVENT;
    for (uint32_t added = timeline->openings[position]; added != TK_NO_EVENT;
         last = added, added = events[added].opens_beside) {
        if (events[added].previous != last) kept = events[added].previous;
        if (kept != TK_NO_EVENT) events[kept].next = events[added].next;
    }
}

void tk_timeline_move(tk_timeline *timeline, uint32_t position) {
    for (; timeline->position < position; timeline->position++) {
        uint32_t first = timeline->events[timeline->position].next;
        link_openings(timeline, timeline->position + 1, &first);
    }
    for (; timeline->position > position; timeline->position--) unlink_openings(timeline, timeline->position);
}

static uint32_t words_for(uint32_t slots) { return (slots + WORD_BITS - 1) / WORD_BITS; }

/* Gives slots from `first` on to the optional events, or to the required ones. Returns how many it took. */
static uint32_t assign_slots(tk_timeline *timeline, bool optional, uint32_t first) {
    tk_event *events = timeline->events;
    uint32_t *free_slots = timeline->spare, taken = 0, free_count = 0;
    for (uint32_t position = 0; position < timeline->end; position++) {
        for (uint32_t at = timeline->openings[position]; at != TK_NO_EVENT; at = events[at].opens_beside)
            if (events[at].optional == optional)
                events[at].slot = free_count ? free_slots[--free_count] : first + taken++;
        if (events[position].optional == optional) free_slots[free_count++] = events[position].slot;
    }
    return taken;
}

static uint32_t list_events(tk_timeline *timeline, const tk_member *members, size_t count) {
    uint32_t listed = 0;
    for (const tk_member *member = members; member < members + count; member++) {
        const tk_history_call *call = member->call;
        bool optional = member->optional || call->pending;
        if (optional && call->reads_only) continue;
        timeline->events[listed++] = (tk_event){call, .optional = optional, .reads_only = call->reads_only};
        if (!optional) timeline->end = listed;
    }
    return listed;
}

bool tk_timeline_begin(tk_timeline *timeline, const tk_member *members, size_t count,
                       tk_search_memory *memory) {
    *timeline = (tk_timeline){tk_search_reserve(memory, TK_BLOCK_EVENTS, count * sizeof(tk_event)),
                              tk_search_reserve(memory, TK_BLOCK_OPENINGS, count * sizeof(uint32_t)),
                              tk_search_reserve(memory, TK_BLOCK_SPARE, count * sizeof(uint32_t)), .end = 0};
    if (!timeline->events || !timeline->openings || !timeline->spare) return false;
    uint32_t listed = list_events(timeline, members, count), first = TK_NO_EVENT;
    for (uint32_t position = 0; position < timeline->end; position++)
        timeline->openings[position] = TK_NO_EVENT;
    while (listed--) {
        uint32_t position = opening_of(timeline, timeline->events[listed].call);
        if (position == timeline->end) continue;
        timeline->events[listed].opens_beside = timeline->openings[position];
        timeline->openings[position] = listed;
    }
    timeline->required_words = words_for(assign_slots(timeline, false, 0));
    timeline->words = timeline->required_words +
                      words_for(assign_slots(timeline, true, timeline->required_words * WORD_BITS));
    if (timeline->end) link_openings(timeline, 0, &first);
    return true;
}
