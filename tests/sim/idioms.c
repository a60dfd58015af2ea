/* Correct code that leans on the less usual promises of Linux and its C library. */
#define _GNU_SOURCE
#include "cases.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { THREADS = 3 };

static volatile int is_set[THREADS];

static void crowd(void *(*routine)(void *)) {
    static unsigned numbers[THREADS] = {0, 1, 2};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, routine, &numbers[i]);
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static pthread_rwlock_t for_writers = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

/* The readers overlap, so the lock is free only if it holds them back. */
static void *read_until_written(void *given) {
    unsigned number = *(unsigned *)given;
    sleep(THREADS - number);
    if (!number) {
        pthread_rwlock_wrlock(&for_writers);
        *is_set = 1;
        pthread_rwlock_unlock(&for_writers);
    }
    for (int round = 0; !*is_set; round++) {
        assert(round < THREADS);
        pthread_rwlock_rdlock(&for_writers);
        if (BROKEN) sleep(THREADS), pthread_rwlock_rdlock(&for_writers);
        sleep(2 * THREADS);
        pthread_rwlock_unlock(&for_writers);
    }
    return NULL;
}

PROGRAM(idiom, writers_first, 0) { crowd(read_until_written); }

static void *wake_by_bits(void *given) {
    static unsigned word;
    unsigned number = *(unsigned *)given;
    while (number && !is_set[number]) syscall(SYS_futex, &word, FUTEX_WAIT_BITSET, 0, NULL, NULL, number);
    for (unsigned other = THREADS - 1; !number && other; other--) {
        sleep(1);
        is_set[other] = 1;
        assert(syscall(SYS_futex, &word, FUTEX_WAKE_BITSET, 1, NULL, NULL, other) == 1);
    }
    return NULL;
}

PROGRAM(idiom, futex_bits, 0) { crowd(wake_by_bits); }

PROGRAM(idiom, processor_time, 0) {
    clockid_t own = 0;
    struct timespec used;
    sleep(60);
    while (clock() < CLOCKS_PER_SEC) continue;
    assert(pthread_getcpuclockid(pthread_self(), &own) == 0);
    assert(clock_gettime(own, &used) == 0 && used.tv_sec == 1);
    assert(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) == 0 && used.tv_sec == 1);
    assert(clock_gettime(CLOCK_TAI + 1000, &used) == -1 && errno == EINVAL);
}

PROGRAM(idiom, socket_timeouts, 0) {
    static char bytes[1 << 20];
    int ends[2];
    struct timeval minute = {.tv_sec = 60};
    assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    setsockopt(*ends, SOL_SOCKET, SO_RCVTIMEO, &minute, sizeof minute);
    setsockopt(*ends, SOL_SOCKET, SO_SNDTIMEO, &minute, sizeof minute);
    time_t start = time(NULL);
    assert(recv(*ends, bytes, 1, 0) == -1 && errno == EAGAIN && time(NULL) == start + 60);
    assert(write(*ends, bytes, sizeof bytes) > 0 && write(*ends, bytes, 1) == -1 && errno == EAGAIN);
}

PROGRAM(idiom, fresh_folder, 0) {
    assert(chdir(getenv("TMPDIR")) == 0 && open("once", O_CREAT | O_EXCL, 0600) >= 0);
}

static void note_signal(int number) { *is_set = number; }

PROGRAM(idiom, own_signal, 0) {
    (void)signal(SIGUSR1, note_signal);
    assert(kill(getpid(), SIGUSR1) == 0 && *is_set == SIGUSR1);
}

static void *signal_the_process(void *unused) { return kill(getpid(), SIGUSR1), unused; }

PROGRAM(escape, kill, 0) {
    (void)signal(SIGUSR1, note_signal);
    crowd(signal_the_process);
}

static void *poll_for_file(void *given) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    if (!*(unsigned *)given) sleep(1), close(creat("ready", 0600));
    while (access("ready", F_OK) != 0) continue;
    return NULL;
}

/* Its time goes into the kernel, where no thread can be switched. */
PROGRAM(spin, in_the_library, 0) {
    assert(chdir(getenv("TMPDIR")) == 0);
    crowd(poll_for_file);
}
