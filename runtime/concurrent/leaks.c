/* Finds threads that outlive their instance.
 *
 * A library may keep a pool of threads for good, and let it grow for a while. Only a number that rises with
 * instance after instance, and does not fall again, is a leak. */
#include "concurrent/campaign.h"

#include "core/own.h"
#include "suite/world.h"

#include <dirent.h>
#include <testkit/poll.h>

enum {
    MOST_RISES = 160,
    /* Threads run out long before memory does. */
    MOST_THREADS = 1024,
    FEWEST_RISES = 8,
};

static const tk_time GRACE = TK_SECONDS(3);

/* Zero where that cannot be told. */
static size_t count_threads(void) {
    TK_RUNTIME_SCOPE;
    DIR *tasks = opendir("/proc/self/task");
    size_t count = 0;
    for (const struct dirent *entry; tasks && (entry = readdir(tasks));) count += entry->d_name[0] != '.';
    if (tasks) closedir(tasks);
    return count;
}

void tk_thread_watch_begin(tk_campaign *campaign) {
    size_t count = count_threads();
    campaign->threads = (tk_thread_watch){.before = count, .peak = count};
}

static bool some_have_ended(void *context) {
    const tk_thread_watch *threads = context;
    return count_threads() + (threads->peak - threads->before) / 4 <= threads->peak;
}

void tk_thread_watch_look(tk_campaign *campaign) {
    const tk_source *source = &campaign->trial->source;
    const tk_method *destructor = tk_interface_destructor(source->interface);
    if (tk_simulated_test() || !campaign->trial->watches_leaks || !destructor ||
        !(source->subject || source->fixture))
        return;
    tk_thread_watch *threads = &campaign->threads;
    size_t count = count_threads();
    if (count <= threads->peak) {
        threads->since_rise++;
        return;
    }
    threads->peak = count;
    threads->since_rise = 0;
    size_t left = count - threads->before;
    if (++threads->rises < (left < MOST_THREADS ? MOST_RISES : FEWEST_RISES)) return;
    if (tk_poll(campaign->t, GRACE, some_have_ended, threads)) {
        tk_thread_watch_begin(campaign);
        return;
    }
    tk_text_truncate(&campaign->t->journal, 0);
    TK_FAIL_CHECK(campaign->t,
                  "threads outlive '%s': %zu are still running, and %zu instances each added to them",
                  destructor->name, left, threads->rises);
}

bool tk_thread_watch_is_rising(const tk_campaign *campaign) {
    return campaign->threads.rises && campaign->threads.since_rise < FEWEST_RISES;
}
