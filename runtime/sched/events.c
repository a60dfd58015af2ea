/* Writes down what happens in a narrated run. */
#include "sched/sched.h"

#include <stdio.h>
#include <string.h>

void tk_event_add(tk_moment_kind kind, const tk_thread *thread, unsigned link, const volatile void *object,
                  const char *format, ...) {
    tk_run_record *record = tk_sched.record;
    tk_event *event = &record->events[record->state.event_count % TK_MOST_EVENTS];
    *event =
        (tk_event){kind, thread->lane, link, record->state.elapsed, thread->site, (const void *)object, ""};
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(event->text, sizeof event->text, format, arguments) >= (int)sizeof event->text)
        memcpy(event->text + sizeof event->text - sizeof "...", "...", sizeof "...");
    va_end(arguments);
    record->state.event_count++;
}

unsigned tk_link_new(void) {
    static unsigned last;
    return ++last;
}
