/* A recorder's file or shadow. Nothing that happens to either may stop the program. */
#include "trace/recorder.h"

#include "core/own.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BUFFERED = 64 << 10, MOST_BEHIND = 64 << 20, SECONDS_OF_PATIENCE = 30 };

static tk_recorder *_Atomic newest;

/* Past a limit on the size of files, or on a pipe without a reader, a write raises a fatal signal. */
static ssize_t write_unharmed(int descriptor, const char *start, size_t size) {
    sigset_t fatal, before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGXFSZ);
    sigaddset(&fatal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    ssize_t written = write(descriptor, start, size);
    int error = errno;
    if (written < 0 && (error == EFBIG || error == EPIPE)) sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return written;
}

static void stop(tk_recorder *recorder, int error) {
    if (!recorder->state.error) recorder->state.error = error;
}

static void drop_unsent(tk_recorder *recorder) {
    for (const char *line = recorder->buffer.data + recorder->sent; (line = strchr(line, '\n')); line++)
        if (recorder->state.recorded) recorder->state.recorded--, recorder->state.lost++;
    recorder->sent = recorder->buffer.length;
}

static void drain(tk_recorder *recorder, bool may_wait) {
    tk_text *buffer = &recorder->buffer;
    int cancellable = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    while (recorder->sent < buffer->length) {
        const char *start = buffer->data + recorder->sent;
        size_t size = buffer->length - recorder->sent;
        ssize_t written = recorder->shadow ? send(recorder->descriptor, start, size,
                                                  MSG_NOSIGNAL | (may_wait ? 0 : MSG_DONTWAIT))
                                           : write_unharmed(recorder->descriptor, start, size);
        if (written < 0 && errno == EAGAIN && !may_wait) break;
        if (written < 0 && errno == EAGAIN) errno = ETIMEDOUT;
        if (written >= 0) recorder->sent += (size_t)written;
        if (written >= 0 || errno == EINTR) continue;
        stop(recorder, errno);
        drop_unsent(recorder);
    }
    if (recorder->sent > buffer->length / 2) {
        memmove(buffer->data, buffer->data + recorder->sent, buffer->length - recorder->sent);
        tk_text_truncate(buffer, buffer->length - recorder->sent);
        recorder->sent = 0;
    }
    pthread_setcancelstate(cancellable, NULL);
}

void tk_recorder_add(tk_recorder *recorder, const tk_interface *interface, const tk_text *line) {
    tk_text *buffer = &recorder->buffer;
    size_t before = buffer->length;
    if (recorder->interface != interface) tk_line_header(buffer, interface->name, NULL);
    recorder->interface = interface;
    recorder->size += buffer->length - before + line->length;
    if (recorder->limit && recorder->size > recorder->limit) stop(recorder, EFBIG);
    if (before - recorder->sent > MOST_BEHIND) stop(recorder, ENOBUFS);
    if (recorder->state.error || recorder->descriptor < 0) {
        tk_text_truncate(buffer, before);
        recorder->state.lost++;
        return;
    }
    tk_text_add_span(buffer, line->data, line->length);
    recorder->state.recorded++;
    if (recorder->shadow || buffer->length >= BUFFERED) drain(recorder, false);
}

tk_recorder_state tk_recorder_flush(tk_recorder *recorder) {
    if (!recorder) return (tk_recorder_state){0};
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&recorder->lock);
    if (recorder->descriptor >= 0) drain(recorder, false);
    tk_recorder_state state = recorder->state;
    pthread_mutex_unlock(&recorder->lock);
    return state;
}

static int await_shadow(pid_t shadow) {
    int status = -1;
    while (waitpid(shadow, &status, 0) < 0 && errno == EINTR) {
    }
    return status != 0;
}

tk_recorder_state tk_recorder_close(tk_recorder *recorder) {
    if (!recorder) return (tk_recorder_state){0};
    TK_RUNTIME_SCOPE;
    recorder->is_on = false;
    pthread_mutex_lock(&recorder->lock);
    if (recorder->descriptor >= 0) {
        drain(recorder, true);
        if (recorder->shadow && recorder->state.error == ETIMEDOUT) kill(recorder->shadow, SIGKILL);
        if (recorder->shadow) shutdown(recorder->descriptor, SHUT_WR);
        if (close(recorder->descriptor) != 0) stop(recorder, errno);
        if (recorder->shadow) recorder->state.shadow_status = await_shadow(recorder->shadow);
        recorder->descriptor = -1;
        tk_text_free(&recorder->buffer);
    }
    tk_recorder_state state = recorder->state;
    pthread_mutex_unlock(&recorder->lock);
    return state;
}

static void flush_all(void) {
    for (tk_recorder *recorder = newest; recorder; recorder = recorder->older) tk_recorder_flush(recorder);
}

/* A fork's calls are made on copies of the instances, and have no place in its parent's trace. */
static void leave_to_parent(void) {
    for (tk_recorder *recorder = newest; recorder; recorder = recorder->older) {
        recorder->is_on = false;
        recorder->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        if (recorder->descriptor >= 0) close(recorder->descriptor);
        recorder->descriptor = -1;
    }
}

static void watch_process(void) {
    (void)atexit(flush_all);
    pthread_atfork(NULL, NULL, leave_to_parent);
}

/* It reads the calls from its standard input, and reports on this program's standard error. */
static int start_shadow(const char *program, pid_t *shadow) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return -1;
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = SECONDS_OF_PATIENCE},
               sizeof(struct timeval));
    size_t count = 0;
    while (environ[count]) count++;
    char **environment = tk_own_alloc((count + 2) * sizeof(char *), 0);
    environment[0] = "TESTKIT_SHADOW=1";
    memcpy(environment + 1, environ, count * sizeof(char *));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    int error = posix_spawnp(shadow, program, &actions, NULL, (char *[]){(char *)program, "--verbose", NULL},
                             environment);
    posix_spawn_file_actions_destroy(&actions);
    tk_own_free(environment);
    close(ends[1]);
    if (error) close(ends[0]);
    errno = error;
    return error ? -1 : ends[0];
}

tk_recorder *tk_recorder_open(tk_recorder_options options) {
    TK_RUNTIME_SCOPE;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!options.path == !options.shadow) {
        errno = EINVAL;
        return NULL;
    }
    pid_t shadow = 0;
    int descriptor = options.shadow ? start_shadow(options.shadow, &shadow)
                                    : open(options.path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) return NULL;
    pthread_once(&once, watch_process);
    tk_recorder *recorder = tk_own_alloc(sizeof *recorder, 0);
    *recorder =
        (tk_recorder){newest, true, PTHREAD_MUTEX_INITIALIZER, descriptor, shadow, .limit = options.limit};
    while (!atomic_compare_exchange_weak(&newest, &recorder->older, recorder)) {
    }
    return recorder;
}
