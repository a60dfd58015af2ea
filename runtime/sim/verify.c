/* Compares two runs of the same decisions, event by event. */
#include "sim/verify.h"

#include "process/child.h"

#include <string.h>

static const tk_event *event_at(const tk_run_record *record, size_t index) {
    return index < record->state.event_count ? &record->events[index % TK_MOST_EVENTS] : NULL;
}

static bool are_alike(const tk_event *one, const tk_event *other) {
    return one && other && one->kind == other->kind && one->lane == other->lane && one->link == other->link &&
           one->time == other->time && one->site == other->site && strcmp(one->text, other->text) == 0;
}

static void describe(const tk_run_record *record, size_t index, tk_text *into) {
    const tk_event *event = event_at(record, index);
    if (!event) {
        tk_text_add(into, "\n    the run has ended");
        return;
    }
    size_t before = strcspn(event->text, TK_OBJECT);
    const char *mark = event->text + before;
    tk_text_format(into, "\n    %.3f ms, %s: %.*s%s%s", (double)event->time / 1e6, record->lanes[event->lane],
                   (int)before, event->text, *mark ? "an object" : "", *mark ? mark + 1 : "");
}

void tk_run_verify(const tk_watcher *watcher) {
    tk_test *t = watcher->t;
    size_t mark = tk_test_mark(t);
    const tk_run_record *first = watcher->record;
    tk_watcher again = *watcher;
    again.record = tk_child_share(t, sizeof *again.record);
    again.record->made = tk_decisions_new(t);
    tk_decisions given = tk_decisions_new(t);
    tk_decisions_copy(&given, first->made);
    tk_watcher_run(&again, (tk_run_plan){.given = given, .narrates = true});
    size_t count = first->state.event_count > again.record->state.event_count
                       ? first->state.event_count
                       : again.record->state.event_count,
           index = count > TK_MOST_EVENTS ? count - TK_MOST_EVENTS : 0;
    while (index < count && are_alike(event_at(first, index), event_at(again.record, index))) index++;
    if (index < count || again.record->state.ending != first->state.ending) {
        tk_text text = {0};
        tk_text_format(&text, "not deterministic: two runs of one schedule differ %s",
                       index < count ? "at step" : "in how they end");
        if (index < count) {
            tk_text_format(&text, " %zu:", index + 1);
            describe(first, index, &text);
            describe(again.record, index, &text);
        }
        tk_test_hint(t, "the usual causes are files, process ids, and values that were never set");
        tk_test_fail_with(t, watcher->system->origin, &text);
    }
    tk_test_unwind(t, mark);
}
