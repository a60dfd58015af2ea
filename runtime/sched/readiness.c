/* Waiting for descriptors. The kernel is asked without waiting, and again when another thread has acted. */
#include "sched/detour.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    struct pollfd *each;
    nfds_t count;
} poll_set;

static bool poll_is_over(const void *given) {
    const poll_set *set = given;
    int before = errno, ready = poll(set->each, set->count, 0);
    if (ready >= 0) errno = before;
    return ready != 0;
}

static void await_readiness(bool (*is_over)(const void *context), const void *context, tk_time deadline) {
    tk_point(TK_POINT_SYNC, &tk_readiness_detours);
    while (tk_cancellation_point(), !is_over(context))
        if (!tk_await((tk_wait){
                .deadline = deadline, .is_cancellable = true, .is_over = is_over, .context = context}))
            return;
}

static tk_time socket_deadline(int descriptor, short events) {
    struct timeval limit = {0};
    int before = errno;
    getsockopt(descriptor, SOL_SOCKET, events & POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &limit,
               &(socklen_t){sizeof limit});
    errno = before;
    return limit.tv_sec || limit.tv_usec
               ? tk_deadline_within(&(struct timespec){limit.tv_sec, limit.tv_usec * 1000})
               : TK_FOREVER;
}

bool tk_descriptor_await(int descriptor, short events) {
    poll_set set = {&(struct pollfd){descriptor, events, 0}, 1};
    if (descriptor < 0 || poll_is_over(&set) || fcntl(descriptor, F_GETFL) & O_NONBLOCK) return true;
    if (descriptor == STDIN_FILENO) tk_run_escape("waiting for standard input");
    await_readiness(poll_is_over, &set, socket_deadline(descriptor, events));
    if (poll_is_over(&set)) return true;
    errno = EAGAIN;
    return false;
}

static tk_time deadline_in(int milliseconds) {
    return milliseconds < 0 ? TK_FOREVER : tk_deadline_after(TK_MILLISECONDS(milliseconds));
}

static int poll_until(poll_set set, tk_time deadline) {
    if (deadline == TK_BAD_DEADLINE) return tk_fail_with_errno(EINVAL);
    await_readiness(poll_is_over, &set, deadline);
    return poll(set.each, set.count, 0);
}

TK_DETOUR(int, poll, 9, (struct pollfd * each, nfds_t count, int timeout), (each, count, timeout)) {
    return poll_until((poll_set){each, count}, deadline_in(timeout));
}

TK_DETOUR(int, __poll_chk, 15, (struct pollfd * each, nfds_t count, int timeout, size_t room),
          (each, count, timeout, room)) {
    (void)room;
    return poll_until((poll_set){each, count}, deadline_in(timeout));
}

TK_DETOUR(int, ppoll, 10,
          (struct pollfd * each, nfds_t count, const struct timespec *timeout, const sigset_t *mask),
          (each, count, timeout, mask)) {
    (void)mask;
    return poll_until((poll_set){each, count}, tk_deadline_within(timeout));
}

static int epoll_until(int descriptor, struct epoll_event *events, int most, int timeout) {
    await_readiness(poll_is_over, &(poll_set){&(struct pollfd){descriptor, POLLIN, 0}, 1},
                    deadline_in(timeout));
    return epoll_wait(descriptor, events, most, 0);
}

TK_DETOUR(int, epoll_wait, 15, (int descriptor, struct epoll_event *events, int most, int timeout),
          (descriptor, events, most, timeout)) {
    return epoll_until(descriptor, events, most, timeout);
}

TK_DETOUR(int, epoll_pwait, 16,
          (int descriptor, struct epoll_event *events, int most, int timeout, const sigset_t *mask),
          (descriptor, events, most, timeout, mask)) {
    (void)mask;
    return epoll_until(descriptor, events, most, timeout);
}

typedef struct {
    int count;
    fd_set *sets[3];
} selection;

static bool selection_is_over(const void *given) {
    const selection *wanted = given;
    fd_set copies[3] = {0};
    for (size_t i = 0; i < 3; i++)
        if (wanted->sets[i]) copies[i] = *wanted->sets[i];
    return select(wanted->count < FD_SETSIZE ? wanted->count : FD_SETSIZE, copies, copies + 1, copies + 2,
                  &(struct timeval){0}) != 0;
}

static int select_until(selection wanted, tk_time deadline) {
    if (deadline == TK_BAD_DEADLINE) return tk_fail_with_errno(EINVAL);
    await_readiness(selection_is_over, &wanted, deadline);
    return select(wanted.count, wanted.sets[0], wanted.sets[1], wanted.sets[2], &(struct timeval){0});
}

TK_DETOUR(int, select, 11,
          (int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *timeout),
          (count, reads, writes, errors, timeout)) {
    tk_time deadline =
        timeout ? tk_deadline_within(&(struct timespec){timeout->tv_sec + timeout->tv_usec / 1000000,
                                                        timeout->tv_usec % 1000000 * 1000})
                : TK_FOREVER;
    int ready = select_until((selection){count, {reads, writes, errors}}, deadline);
    struct timespec left = tk_time_to_timespec(deadline > tk_sched.t->now ? deadline - tk_sched.t->now : 0);
    if (timeout) *timeout = (struct timeval){left.tv_sec, left.tv_nsec / 1000};
    return ready;
}

TK_DETOUR(int, pselect, 12,
          (int count, fd_set *reads, fd_set *writes, fd_set *errors, const struct timespec *timeout,
           const sigset_t *mask),
          (count, reads, writes, errors, timeout, mask)) {
    (void)mask;
    return select_until((selection){count, {reads, writes, errors}}, tk_deadline_within(timeout));
}

tk_diversion tk_readiness_detours[] = {
    TK_DIVERSION(poll),        TK_DIVERSION(__poll_chk), TK_DIVERSION(ppoll),   TK_DIVERSION(epoll_wait),
    TK_DIVERSION(epoll_pwait), TK_DIVERSION(select),     TK_DIVERSION(pselect), {0},
};
