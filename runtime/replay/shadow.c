/* The `live` check: every subject follows the calls that a running program sends to the standard input. */
#include "replay/checks.h"

#include "replay/standings.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { GLANCE_MS = 50 };

typedef struct {
    tk_test *t;
    tk_bout *bouts;
    int *feeds;
    size_t count;
} audience;

static bool is_ready(const audience *all, int descriptor, short events) {
    tk_bouts_poll(all->t, all->bouts, all->count);
    return poll(&(struct pollfd){descriptor, events, 0}, 1, GLANCE_MS) > 0;
}

static void feed(const audience *all, size_t index, const char *start, size_t size) {
    while (size && all->bouts[index].end == TK_BOUT_RUNNING) {
        ssize_t sent = is_ready(all, all->feeds[index], POLLOUT)
                           ? send(all->feeds[index], start, size, MSG_NOSIGNAL | MSG_DONTWAIT)
                           : 0;
        if (sent > 0) start += sent, size -= (size_t)sent;
    }
}

static void relay(const audience *all) {
    static char piece[1 << 16];
    for (;;) {
        if (!is_ready(all, STDIN_FILENO, POLLIN)) continue;
        ssize_t size = read(STDIN_FILENO, piece, sizeof piece);
        if (size < 0 && errno == EINTR) continue;
        if (size <= 0) return;
        for (size_t i = 0; i < all->count; i++) feed(all, i, piece, (size_t)size);
    }
}

static void seat(audience *all, tk_source source) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        tk_fail_at(all->t, all->t->origin, "cannot connect to a candidate: %s", strerror(errno));
    const tk_reading reading = {"the primary's calls", .descriptor = ends[0]};
    all->bouts[all->count] =
        tk_bout_play(all->t, &(tk_play){source, &reading, 1, .goes_on = true, .is_live = true}, false);
    all->feeds[all->count++] = ends[1];
    close(ends[0]);
}

static bool report_on(tk_test *t, const tk_bout *bout, double threshold, tk_text *report) {
    tk_standing standing = tk_standing_new(t, bout->source);
    tk_standing_add(&standing, bout);
    tk_ruling ruling = tk_standing_rule(&standing, threshold, false);
    tk_text_format(report, "%s/%s against the primary: %s: ", bout->source.interface->name,
                   tk_source_name(bout->source), tk_ruling_name(ruling));
    tk_standing_show(&standing, report);
    if (!standing.calls && *bout->score->stranger)
        tk_text_format(report, "  the calls are of %s; to follow them, say 'formerly %s'\n",
                       bout->score->stranger, bout->score->stranger);
    if (bout->end != TK_BOUT_FINISHED) {
        tk_text_format(report, "  at line %zu, ", bout->score->current.line);
        tk_bout_describe_end(bout, report);
        tk_text_add(report, "\n");
    }
    return ruling == TK_RULING_MATCH;
}

void tk_check_shadow(tk_test *t, const tk_suite *const *suites, size_t suite_count) {
    tk_source *sources = NULL;
    size_t count = 0, calls = 0;
    for (size_t i = 0; i < suite_count; i++)
        count += tk_sources_of(t, suites[i]->interface, "rollout", &sources);
    audience all = {t, tk_alloc(t, count * sizeof(tk_bout)), tk_alloc(t, count * sizeof(int)), 0};
    double *thresholds = tk_alloc(t, count * sizeof *thresholds);
    for (size_t i = 0; i < suite_count; i++)
        for (size_t left = tk_sources_of(t, suites[i]->interface, "rollout", &sources); left--; sources++) {
            thresholds[all.count] = suites[i]->threshold;
            seat(&all, *sources);
        }
    relay(&all);
    for (size_t i = 0; i < count; i++) {
        shutdown(all.feeds[i], SHUT_WR);
        close(all.feeds[i]);
    }
    tk_bouts_await(t, all.bouts, count);
    tk_text report = {0};
    bool all_match = true;
    for (size_t i = 0; i < count; i++) calls += all.bouts[i].score->calls;
    /* The primary need not use every interface. */
    for (size_t i = 0; i < count; i++)
        if (!calls || all.bouts[i].score->calls || all.bouts[i].end != TK_BOUT_FINISHED)
            all_match &= report_on(t, &all.bouts[i], thresholds[i], &report);
    if (all_match) (void)printf("%s", tk_text_string(&report));
    if (!all_match) tk_test_fail_with(t, t->origin, &report);
    tk_text_free(&report);
}
