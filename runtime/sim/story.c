/* Names what the events point at. No address is shown, since they differ from process to process. */
#include "sim/story.h"

#include "interpose/heap.h"
#include "sched/sched.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 40, MOST_CAUSES = 10 };

typedef struct {
    const void *address;
    const char *name;
} object;

typedef struct {
    tk_test *t;
    void *tree; /* of objects, for tsearch */
    unsigned unnamed;
} naming;

static int by_address(const void *left, const void *right) {
    uintptr_t one = (uintptr_t)((const object *)left)->address,
              other = (uintptr_t)((const object *)right)->address;
    return (one > other) - (one < other);
}

static void leave(void *unused) { (void)unused; }

static char *copy_of(tk_test *t, const char *text, size_t length) {
    return memcpy(tk_alloc(t, length + 1), text, length);
}

static const char *keep(tk_test *t, tk_text *text) {
    const char *kept = copy_of(t, tk_text_string(text), text->length);
    tk_text_free(text);
    return kept;
}

static const char *name_of(naming *names, const void *address) {
    object *const *known = tfind(&(object){.address = address}, &names->tree, by_address);
    if (known) return (*known)->name;
    tk_text name = {0};
    if (!tk_static_describe(address, &name)) tk_text_format(&name, "object %u", ++names->unnamed);
    /* The compiler numbers a function's static variables, and the number means nothing to the user. */
    size_t stem = strcspn(name.data, ".");
    if (name.data[stem] && !name.data[stem + 1 + strspn(name.data + stem + 1, "0123456789")])
        tk_text_truncate(&name, stem);
    object *added = tk_alloc(names->t, sizeof *added);
    *added = (object){address, keep(names->t, &name)};
    tsearch(added, &names->tree, by_address);
    return added->name;
}

static const char *text_of(naming *names, const tk_event *event) {
    const char *mark = event->object ? strstr(event->text, TK_OBJECT) : NULL;
    if (!mark) return copy_of(names->t, event->text, strlen(event->text));
    tk_text text = {0};
    tk_text_format(&text, "%.*s%s%s", (int)(mark - event->text), event->text, name_of(names, event->object),
                   mark + 1);
    return keep(names->t, &text);
}

/* After abort() or exit(), it is the frame that called the C library. */
static const void *site_of_crash(const tk_run_record *record) {
    if (record->state.culprit || record->state.ending != TK_ENDING_CRASH) return record->state.culprit;
    for (size_t i = 1; i < record->state.frame_count; i++)
        if (tk_is_system_code(record->frames[i - 1]) && !tk_is_system_code(record->frames[i]))
            return record->frames[i];
    return NULL;
}

/* The message may start with "file:line: ". */
static tk_moment last_moment(tk_test *t, const tk_run_record *record, tk_place place) {
    const char *text = record->message;
    size_t length = strcspn(text, ":\n");
    char *end = NULL;
    unsigned line = text[length] == ':' ? (unsigned)strtoul(text + length + 1, &end, 10) : 0;
    if (line && strncmp(end, ": ", 2) == 0) {
        place = (tk_place){copy_of(t, text, length), .line = line};
        text = end + 2;
    }
    return (tk_moment){TK_MOMENT_VIOLATION,
                       record->state.lane,
                       0,
                       record->state.elapsed,
                       copy_of(t, text, strcspn(text, "\n")),
                       place};
}

tk_picture tk_story_of(tk_test *t, const tk_run_record *record, const char *message) {
    size_t total = record->state.event_count, count = total < TK_MOST_EVENTS ? total : TK_MOST_EVENTS,
           omitted = total - count;
    const void **sites = tk_alloc(t, (count + 1) * sizeof *sites);
    tk_place *places = tk_alloc(t, (count + 1) * sizeof *places);
    tk_moment *moments = tk_alloc(t, (count + 1) * sizeof *moments);
    for (size_t i = 0; i < count; i++) sites[i] = record->events[(omitted + i) % TK_MOST_EVENTS].site;
    sites[count] = site_of_crash(record);
    tk_places_find(t, sites, count + 1, places);
    naming names = {.t = t};
    for (size_t i = 0; i < count; i++) {
        const tk_event *event = &record->events[(omitted + i) % TK_MOST_EVENTS];
        moments[i] = (tk_moment){event->kind, event->lane, event->link, event->time, text_of(&names, event),
                                 places[i]};
    }
    tdestroy(names.tree, leave);
    bool is_marked = count && moments[count - 1].kind == TK_MOMENT_VIOLATION;
    if (message && !is_marked && record->state.ending != TK_ENDING_PASS) {
        moments[count] = last_moment(t, record, places[count]);
        count++;
    }
    const char **lanes = tk_alloc(t, (record->state.lane_count + 1) * sizeof *lanes);
    for (size_t i = 0; i < record->state.lane_count; i++)
        lanes[i] = copy_of(t, record->lanes[i], strlen(record->lanes[i]));
    return (tk_picture){message, lanes, record->state.lane_count, moments, count, omitted, .has_clock = true};
}

static void print_place(tk_place place, tk_text *into) {
    if (place.file && place.line)
        tk_text_format(into, "  (%s:%u)", basename(place.file), place.line);
    else if (place.function)
        tk_text_format(into, "  (%s)", place.function);
    tk_text_add(into, "\n");
}

void tk_story_print_last_place(const tk_picture *story, tk_text *into) {
    const tk_moment *last = &story->moments[story->count - 1];
    if (last->lane >= story->lane_count) return; /* it died before it had a thread */
    tk_text_format(into, "    in %s", story->lanes[last->lane]);
    print_place(last->place, into);
}

void tk_story_print_violations(const tk_picture *story, tk_text *into) {
    size_t lines = 0;
    for (const tk_moment *each = story->moments; each < story->moments + story->count; each++) {
        if (each->kind != TK_MOMENT_VIOLATION || lines++ >= MOST_LINES) continue;
        tk_text_format(into, "    %s %s", story->lanes[each->lane], each->text);
        print_place(each->place, into);
    }
    if (lines > MOST_LINES) tk_text_format(into, "    and %zu more\n", lines - MOST_LINES);
}

static bool is_shown(const tk_moment *moment, bool is_brief) {
    if (is_brief)
        return moment->kind == TK_MOMENT_SWITCH || moment->kind == TK_MOMENT_FAULT ||
               moment->kind == TK_MOMENT_FAULT_BEGIN;
    return moment->kind != TK_MOMENT_VIOLATION && *moment->text;
}

/* Prints the last `most` of the moments before `end`. Returns where they start, or zero if there are no more.
 */
static size_t print_last(const tk_picture *story, size_t end, size_t most, bool is_brief, tk_text *into) {
    size_t first = end;
    int width = 0;
    for (size_t lines = 0; first && (lines < most || !is_shown(&story->moments[first - 1], is_brief));)
        lines += is_shown(&story->moments[--first], is_brief);
    for (size_t lane = 0; lane < story->lane_count; lane++)
        if ((int)strlen(story->lanes[lane]) > width) width = (int)strlen(story->lanes[lane]);
    for (const tk_moment *each = story->moments + first; each < story->moments + end; each++) {
        if (!is_shown(each, is_brief)) continue;
        tk_text_format(into, "  %10.3f ms  %-*s  %s", (double)each->time / 1e6, width,
                       story->lanes[each->lane], each->text);
        print_place(each->place, into);
    }
    return first;
}

void tk_story_print_steps(const tk_picture *story, bool is_brief, tk_text *into) {
    tk_text steps = {0}, causes = {0};
    size_t first = print_last(story, story->count, MOST_LINES, is_brief, &steps);
    if (!is_brief) print_last(story, first, MOST_CAUSES, true, &causes);
    if (causes.length) tk_text_format(into, "Earlier faults and switches:\n%s", causes.data);
    if (steps.length)
        tk_text_format(into, "%s:\n%s",
                       is_brief                  ? "The faults and switches"
                       : first || story->omitted ? "The last steps"
                                                 : "The steps",
                       steps.data);
    tk_text_free(&steps);
    tk_text_free(&causes);
}
