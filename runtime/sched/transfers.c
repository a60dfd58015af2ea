/* Reads and writes, which wait under the scheduler and may be cut short. */
#include "disk/disk.h"
#include "sched/detour.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

typedef enum { FILE_OF_BYTES, PIPE, STREAM, OTHER } medium;

static medium medium_of(int descriptor) {
    struct stat status;
    int type = 0;
    if (fstat(descriptor, &status) != 0) return OTHER;
    if (S_ISREG(status.st_mode)) return FILE_OF_BYTES;
    if (S_ISFIFO(status.st_mode)) return PIPE;
    bool is_stream = S_ISSOCK(status.st_mode) &&
                     getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 &&
                     type == SOCK_STREAM;
    return is_stream ? STREAM : OTHER;
}

static bool begin(int descriptor, short events, int flags) {
    tk_point(TK_POINT_SYNC, (const void *)(intptr_t)descriptor);
    tk_cancellation_point();
    return flags & MSG_DONTWAIT || tk_descriptor_await(descriptor, events);
}

static ssize_t end(ssize_t result) {
    int error = errno;
    tk_wake_those_due();
    tk_point(TK_POINT_MINOR, &tk_transfer_detours);
    errno = error;
    return result;
}

/* A small write to a pipe is whole by POSIX, and so is a datagram. */
static size_t shortened(int descriptor, size_t size, bool is_write) {
    if (!(tk_sched.plan.chaos & TK_CHAOS_SHORT_IO) || tk_inside_runtime || descriptor <= STDERR_FILENO ||
        size < 2)
        return size;
    medium kind = medium_of(descriptor);
    if (kind == OTHER || (kind == PIPE && is_write && size <= PIPE_BUF)) return size;
    size_t missing = tk_fault_draw(TK_CHAOS_SHORT_IO, size - 1);
    if (missing)
        TK_TELL(TK_MOMENT_FAULT, 0, NULL, "%s moves at most %zu of %zu bytes", tk_sched.running->call,
                size - missing, size);
    return size - missing;
}

static ssize_t read_some(int descriptor, void *bytes, size_t size) {
    if (!begin(descriptor, POLLIN, 0)) return -1;
    if (!tk_descriptor_is_entropy(descriptor))
        return end(read(descriptor, bytes, shortened(descriptor, size, false)));
    tk_entropy_fill(bytes, size);
    return (ssize_t)size;
}

/* A call that waits until all is moved is made in pieces that need no wait. */
static ssize_t write_all(int descriptor, const char *bytes, size_t size, const int *flags) {
    if (!begin(descriptor, POLLOUT, flags ? *flags : 0)) return -1;
    size = shortened(descriptor, size, true);
    medium kind = size > PIPE_BUF ? medium_of(descriptor) : OTHER;
    bool may_wait = (kind == PIPE || kind == STREAM) && !(fcntl(descriptor, F_GETFL) & O_NONBLOCK) &&
                    !(flags && *flags & MSG_DONTWAIT);
    for (size_t done = 0;;) {
        size_t piece = may_wait && size - done > PIPE_BUF ? PIPE_BUF : size - done;
        ssize_t moved =
            flags ? send(descriptor, bytes + done, piece, *flags)
                  : tk_drives_wrote(descriptor, TK_AT_POSITION, write(descriptor, bytes + done, piece));
        if (moved < 0) return end(done ? (ssize_t)done : moved);
        done += (size_t)moved;
        if (!may_wait || done == size || !tk_descriptor_await(descriptor, POLLOUT)) return end((ssize_t)done);
    }
}

static ssize_t receive(int descriptor, char *bytes, size_t size, int flags) {
    bool wants_all =
        (flags & (MSG_WAITALL | MSG_PEEK | MSG_DONTWAIT)) == MSG_WAITALL && medium_of(descriptor) == STREAM;
    for (size_t done = 0;;) {
        if (!begin(descriptor, POLLIN, flags)) return done ? (ssize_t)done : -1;
        ssize_t moved = end(
            recv(descriptor, bytes + done, shortened(descriptor, size - done, false), flags & ~MSG_WAITALL));
        if (moved <= 0) return done ? (ssize_t)done : moved;
        done += (size_t)moved;
        if (!wants_all || done == size) return (ssize_t)done;
    }
}

TK_DETOUR(ssize_t, read, 9, (int descriptor, void *bytes, size_t size), (descriptor, bytes, size)) {
    return read_some(descriptor, bytes, size);
}

TK_DETOUR(ssize_t, __read_chk, 15, (int descriptor, void *bytes, size_t size, size_t room),
          (descriptor, bytes, size, room)) {
    if (size > room) tk_run_end(TK_ENDING_CRASH, "read was given %zu bytes of room for %zu", room, size);
    return read_some(descriptor, bytes, size);
}

TK_DETOUR(ssize_t, write, 10, (int descriptor, const void *bytes, size_t size), (descriptor, bytes, size)) {
    return write_all(descriptor, bytes, size, NULL);
}

TK_DETOUR(ssize_t, recv, 9, (int descriptor, void *bytes, size_t size, int flags),
          (descriptor, bytes, size, flags)) {
    return receive(descriptor, bytes, size, flags);
}

TK_DETOUR(ssize_t, send, 9, (int descriptor, const void *bytes, size_t size, int flags),
          (descriptor, bytes, size, flags)) {
    return write_all(descriptor, bytes, size, &flags);
}

#define POSITIONED(name, length, Bytes, Offset, is_write)                                       \
    TK_DETOUR(ssize_t, name, length, (int descriptor, Bytes bytes, size_t size, Offset offset), \
              (descriptor, bytes, size, offset)) {                                              \
        begin(descriptor, 0, MSG_DONTWAIT);                                                     \
        ssize_t moved = name(descriptor, bytes, shortened(descriptor, size, is_write), offset); \
        return (is_write) ? tk_drives_wrote(descriptor, offset, moved) : moved;                 \
    }

POSITIONED(pread, 10, void *, __off_t, false)
POSITIONED(pread64, 12, void *, off64_t, false)
POSITIONED(pwrite, 11, const void *, __off_t, true)
POSITIONED(pwrite64, 13, const void *, off64_t, true)

TK_DETOUR(ssize_t, writev, 11, (int descriptor, const struct iovec *parts, int count),
          (descriptor, parts, count)) {
    if (!begin(descriptor, POLLOUT, 0)) return -1;
    return end(tk_drives_wrote(descriptor, TK_AT_POSITION, writev(descriptor, parts, count)));
}

/* These wait until the descriptor is ready, and are then made as they are. */
#define WHEN_READY(Result, name, length, events, flags, parameters, arguments) \
    TK_DETOUR(Result, name, length, parameters, arguments) {                   \
        if (!begin(descriptor, events, flags)) return -1;                      \
        return (Result)end(name arguments);                                    \
    }

WHEN_READY(ssize_t, readv, 10, POLLIN, 0, (int descriptor, const struct iovec *parts, int count),
           (descriptor, parts, count))
WHEN_READY(ssize_t, recvmsg, 12, POLLIN, flags, (int descriptor, struct msghdr *message, int flags),
           (descriptor, message, flags))
WHEN_READY(ssize_t, sendmsg, 12, POLLOUT, flags, (int descriptor, const struct msghdr *message, int flags),
           (descriptor, message, flags))
WHEN_READY(int, eventfd_read, 17, POLLIN, 0, (int descriptor, eventfd_t *value), (descriptor, value))
WHEN_READY(int, eventfd_write, 18, POLLOUT, 0, (int descriptor, eventfd_t value), (descriptor, value))

tk_diversion tk_transfer_detours[] = {
    TK_DIVERSION(read),     TK_DIVERSION(__read_chk),   TK_DIVERSION(write),         TK_DIVERSION(recv),
    TK_DIVERSION(send),     TK_DIVERSION(pread),        TK_DIVERSION(pread64),       TK_DIVERSION(pwrite),
    TK_DIVERSION(pwrite64), TK_DIVERSION(readv),        TK_DIVERSION(writev),        TK_DIVERSION(recvmsg),
    TK_DIVERSION(sendmsg),  TK_DIVERSION(eventfd_read), TK_DIVERSION(eventfd_write), {0},
};
