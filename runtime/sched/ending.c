/* Ends a run, and says who holds and who waits if it is stuck. */
#include "process/child.h"
#include "sched/sched.h"

#include <execinfo.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Of a long text, the end matters most. */
static void keep(char *into, size_t size, const tk_text *text) {
    const char *start = tk_text_string(text);
    if (text->length >= size) {
        start += text->length - size + 1;
        start += strcspn(start, "\n");
    }
    memcpy(into, start, strlen(start) + 1);
}

void tk_run_end(tk_ending ending, const char *format, ...) {
    tk_is_controlled = false;
    tk_inside_runtime = true;
    tk_run_record *record = tk_sched.record;
    record->state.ending = ending;
    record->state.is_waived = tk_sched.t->waived;
    if (ending != TK_ENDING_PASS) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(record->message, sizeof record->message, format, arguments);
        va_end(arguments);
        keep(record->journal, sizeof record->journal, &tk_sched.t->journal);
        keep(record->hints, sizeof record->hints, &tk_sched.t->hints);
        if (tk_sched.plan.narrates)
            record->state.frame_count = (unsigned)backtrace((void **)record->frames, TK_MOST_FRAMES);
    }
    /* Another thread may hold the stream's lock. */
    if (tk_sched.plan.narrates) (void)fflush_unlocked(stdout);
    if (ending == TK_ENDING_PASS && tk_sched.plan.learns) tk_child_save_coverage();
    record->state.is_over = true;
    syscall(SYS_futex, &record->state.is_over, FUTEX_WAKE, 1);
    _exit(0);
}

void tk_run_end_by_verdict(void) {
    const tk_test *t = tk_sched.t;
    tk_run_end(t->verdict == TK_PASSED    ? TK_ENDING_PASS
               : t->verdict == TK_SKIPPED ? TK_ENDING_SKIP
                                          : TK_ENDING_FAILURE,
               "%s", tk_text_string(&t->messages));
}

void tk_run_escape(const char *call) {
    tk_run_end(TK_ENDING_ESCAPE, "%s escapes the scheduler's control", call);
}

static void describe_holder(const tk_thread *thread) {
    for (const tk_held *held = thread->held; held < thread->held + thread->held_count; held++) {
        if (!tk_waiter_count(held->lock)) continue;
        tk_thread there = {.lane = thread->lane, .site = held->site};
        tk_event_add(TK_MOMENT_VIOLATION, &there, 0, held->lock, "%s " TK_OBJECT "%s",
                     thread->state == TK_THREAD_ENDED ? "has ended without releasing" : "holds",
                     held->is_shared ? " for reading" : "");
    }
}

static void describe_waiter(const tk_thread *thread) {
    const tk_wait *wait = &thread->wait;
    const tk_thread *other = wait->is_for_lock ? tk_holder_of(wait->object) : NULL;
    bool joins = (uintptr_t)wait->object - (uintptr_t)tk_sched.threads < sizeof tk_sched.threads;
    if (thread->state == TK_THREAD_READY)
        tk_event_add(TK_MOMENT_VIOLATION, thread, 0, NULL, "is still running");
    else if (joins)
        tk_event_add(TK_MOMENT_VIOLATION, thread, 0, NULL, "waits in %s for %s", thread->call,
                     tk_thread_name((const tk_thread *)wait->object));
    else if (wait->is_for_lock)
        tk_event_add(TK_MOMENT_VIOLATION, thread, 0, wait->object,
                     "waits in %s for " TK_OBJECT ", which %s holds%s", thread->call,
                     other == thread ? "it"
                     : other         ? tk_thread_name(other)
                                     : "no thread of this run",
                     other == thread ? " itself" : "");
    else if (wait->object && !wait->is_unnamed)
        tk_event_add(TK_MOMENT_VIOLATION, thread, 0, wait->object, "waits in %s for " TK_OBJECT,
                     thread->call);
    else if (thread->call)
        tk_event_add(TK_MOMENT_VIOLATION, thread, 0, NULL, "waits in %s", thread->call);
}

void tk_run_end_stuck(tk_ending ending) {
    if (tk_sched.is_winding_up && ending == TK_ENDING_DEADLOCK) tk_run_end_by_verdict();
    for (const tk_thread *each = tk_sched.threads;
         tk_sched.plan.narrates && each < tk_sched.threads + tk_sched.thread_count; each++) {
        describe_holder(each);
        if (each->state <= TK_THREAD_WAITING) describe_waiter(each);
    }
    tk_run_end(ending,
               ending == TK_ENDING_HANG ? "the run does not end" : "threads wait for what can never come");
}

static bool waits_for_good(const tk_thread *thread) {
    return thread && thread->state == TK_THREAD_WAITING && thread->wait.is_for_lock &&
           thread->wait.deadline == TK_FOREVER;
}

/* Other threads may keep the run going for ever. A thread that waits for itself is left until they stop,
 * since some code has another thread unlock. */
void tk_look_for_lock_cycle(void) {
    const tk_thread *me = tk_sched.running, *holder = tk_holder_of(me->wait.object);
    if (holder && holder->state == TK_THREAD_FROZEN && !tk_sched.is_winding_up)
        tk_run_end(TK_ENDING_VOID, "void");
    if (holder == me) return;
    for (size_t length = 0; length < tk_sched.live_count && waits_for_good(holder); length++) {
        if (holder == me) tk_run_end_stuck(TK_ENDING_DEADLOCK);
        holder = tk_holder_of(holder->wait.object);
    }
}
