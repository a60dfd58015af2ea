/* The search for an order: depth first, placing each call as late as its return allows. */
#include "linearize/search.h"

#include "linearize/visited.h"

enum { WORK_BETWEEN_TICKS = 1 << 14, COMPARISONS_PER_WORK = 8 };

/* A point is visited twice: for the call that returns next and, if that leads nowhere, for the others. */
typedef struct {
    uint32_t point : 31, second_visit : 1;
} task;

typedef struct {
    tk_search_memory *memory;
    tk_timeline timeline;
    tk_states states;
    tk_visited visited;
    tk_point *current, *successor;
    size_t task_count, work;
    uint32_t furthest;
    bool found;
} search;

static bool is_taken(const tk_point *point, const tk_event *event) {
    return point->taken[event->slot / 64] >> event->slot % 64 & 1;
}

static void flip(tk_point *point, const tk_event *event) {
    point->taken[event->slot / 64] ^= UINT64_C(1) << event->slot % 64;
}

static void copy_point(const search *now, tk_point *into, const tk_point *point) {
    into->position = point->position;
    into->state = point->state;
    for (uint32_t i = 0; i < now->timeline.words; i++) into->taken[i] = point->taken[i];
}

static void pass_returns(search *now, tk_point *point) {
    const tk_event *events = now->timeline.events;
    while (point->position < now->timeline.end && is_taken(point, &events[point->position]))
        flip(point, &events[point->position++]);
    if (point->position > now->furthest) now->furthest = point->position;
    now->found |= point->position == now->timeline.end;
}

static task *agenda(const search *now) { return now->memory->blocks[TK_BLOCK_AGENDA]; }

static void schedule(search *now, uint32_t point, bool second_visit) {
    if (point && tk_search_reserve(now->memory, TK_BLOCK_AGENDA, (now->task_count + 1) * sizeof(task)))
        agenda(now)[now->task_count++] = (task){point, second_visit};
}

static uint32_t state_after(search *now, uint32_t event) {
    now->work++;
    return tk_states_step(&now->states, now->current->state, event, now->timeline.events[event].call);
}

static void branch(search *now, const tk_event *event, uint32_t state) {
    copy_point(now, now->successor, now->current);
    now->successor->state = state;
    flip(now->successor, event);
    pass_returns(now, now->successor);
    if (!now->found) schedule(now, tk_visited_add(&now->visited, now->successor), false);
}

static void try_event(search *now, uint32_t number) {
    const tk_event *event = &now->timeline.events[number];
    uint32_t state = state_after(now, number);
    if (state && !(event->optional && state == now->current->state)) branch(now, event, state);
}

/* A read that fits now loses nothing by being placed now, so it is no choice. False if none does. */
static bool take_reads(search *now) {
    tk_point *point = now->current;
    const tk_event *events = now->timeline.events;
    bool any = false;
    for (uint32_t position = TK_NO_EVENT; position != point->position && !now->found;) {
        position = point->position;
        tk_timeline_move(&now->timeline, position);
        for (uint32_t at = position; at != TK_NO_EVENT; at = events[at].next) {
            if (!events[at].reads_only || is_taken(point, &events[at]) || !state_after(now, at)) continue;
            flip(point, &events[at]);
            any = true;
        }
        pass_returns(now, point);
    }
    return any;
}

static void visit_first(search *now, uint32_t point) {
    if (take_reads(now)) point = now->found ? 0 : tk_visited_add(&now->visited, now->current);
    if (!point) return;
    const tk_event *due = &now->timeline.events[now->current->position];
    if (due->next != TK_NO_EVENT) schedule(now, point, true);
    if (due->optional) branch(now, due, now->current->state);
    if (!due->reads_only) try_event(now, now->current->position);
}

/* A call that has been open for long is probably stalled, and an optional one may not be needed at all. */
static bool is_likelier(const tk_event *event, const tk_event *other) {
    return event->optional != other->optional ? other->optional : event->call->called > other->call->called;
}

/* All successors are recorded before any is followed, so that one optional call covers the detours through
 * two. The likeliest is scheduled last, and so followed first. */
static void visit_again(search *now) {
    const tk_event *events = now->timeline.events;
    tk_timeline_move(&now->timeline, now->current->position);
    uint32_t *choices = now->timeline.spare, count = 0;
    for (uint32_t at = events[now->current->position].next; at != TK_NO_EVENT; at = events[at].next) {
        if (events[at].reads_only || is_taken(now->current, &events[at])) continue;
        uint32_t place = count++;
        for (; place && is_likelier(&events[choices[place - 1]], &events[at]); place--)
            choices[place] = choices[place - 1];
        choices[place] = at;
    }
    for (uint32_t i = 0; i < count; i++) try_event(now, choices[i]);
}

static void begin(search *now, const tk_member *members, size_t count) {
    if (!tk_timeline_begin(&now->timeline, members, count, now->memory)) return;
    now->found = now->timeline.end == 0;
    now->visited = (tk_visited){now->memory, now->timeline.required_words, now->timeline.words, .count = 0};
    size_t size = tk_point_size(&now->visited);
    char *both = tk_search_reserve_zeroed(now->memory, TK_BLOCK_CANDIDATE, 2 * size);
    if (now->found || !both || !tk_visited_begin(&now->visited)) return;
    now->current = (tk_point *)both;
    now->successor = (tk_point *)(both + size);
    now->current->state = tk_states_begin(&now->states);
    schedule(now, tk_visited_add(&now->visited, now->current), false);
}

static size_t work_of(const search *now) {
    return now->work + now->visited.comparisons / COMPARISONS_PER_WORK;
}

tk_finding tk_search(tk_checker *checker, const tk_member *members, size_t count, size_t most_work) {
    tk_search_memory *memory = &checker->memory;
    search now = {memory, .states = {checker->model, memory, &checker->scratch, .count = 0}, .work = count};
    begin(&now, members, count);
    for (size_t tick = 0; now.task_count && !now.found && !memory->exhausted && work_of(&now) < most_work;) {
        if (work_of(&now) >= tick) {
            tk_test_progress(checker->t);
            tick += WORK_BETWEEN_TICKS;
        }
        task next = agenda(&now)[--now.task_count];
        const tk_point *point = tk_visited_at(&now.visited, next.point);
        if (point->next == TK_POINT_COVERED) continue;
        copy_point(&now, now.current, point);
        if (next.second_visit)
            visit_again(&now);
        else
            visit_first(&now, next.point);
    }
    tk_finding finding = {.out_of_memory = memory->exhausted, .work = work_of(&now)};
    if (now.found) {
        finding.verdict = TK_LINEARIZABLE_YES;
    } else if (!now.task_count && !memory->exhausted) {
        finding.verdict = TK_LINEARIZABLE_NO;
        finding.stuck_at = now.timeline.events[now.furthest].call->returned;
    }
    if (now.states.false_reader) checker->false_reader = now.states.false_reader;
    tk_search_memory_clear(memory);
    return finding;
}
