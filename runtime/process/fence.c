/* A seccomp filter hands each system call that may write to a thread outside the filter, which judges its
 * path. That thread never allocates, since the one that waits for it may hold the heap's lock. */
#include "process/fence.h"

#include "core/own.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef SECCOMP_USER_NOTIF_FLAG_CONTINUE

typedef enum { OPENS, OPENS_HOW, BINDS, CREATES, REPLACES, REMOVES, ALTERS } effect;

/* One path of one call. Arguments count from 0. The flags of an open follow its path, and the descriptor that
 * a path is relative to comes before it. */
typedef struct {
    unsigned call;
    effect effect;
    int path;
    bool is_relative;
} rule;

static const rule rules[] = {
#ifdef SYS_open
    {SYS_open, OPENS, 0, false},        {SYS_creat, REPLACES, 0, false},    {SYS_mkdir, CREATES, 0, false},
    {SYS_mknod, CREATES, 0, false},     {SYS_link, CREATES, 1, false},      {SYS_symlink, CREATES, 1, false},
    {SYS_unlink, REMOVES, 0, false},    {SYS_rmdir, REMOVES, 0, false},     {SYS_rename, REMOVES, 0, false},
    {SYS_rename, REPLACES, 1, false},   {SYS_chmod, ALTERS, 0, false},
#endif
#ifdef SYS_renameat
    {SYS_renameat, REMOVES, 1, true},   {SYS_renameat, REPLACES, 3, true},
#endif
#ifdef SYS_openat2
    {SYS_openat2, OPENS_HOW, 1, true},
#endif
#ifdef SYS_truncate64
    {SYS_truncate64, ALTERS, 0, false},
#endif
    {SYS_openat, OPENS, 1, true},       {SYS_mkdirat, CREATES, 1, true},    {SYS_mknodat, CREATES, 1, true},
    {SYS_linkat, CREATES, 3, true},     {SYS_symlinkat, CREATES, 2, true},  {SYS_unlinkat, REMOVES, 1, true},
    {SYS_renameat2, REMOVES, 1, true},  {SYS_renameat2, REPLACES, 3, true}, {SYS_truncate, ALTERS, 0, false},
    {SYS_fchmodat, ALTERS, 1, true},    {SYS_bind, BINDS, 1, false},
};

enum { RULES = sizeof rules / sizeof *rules, SMALLEST_PAGE = 4096 };

static struct {
    tk_test *t;
    const char *culprit;
    char gap[PATH_MAX + sizeof "/testkit-"]; /* how the paths of test directories begin, or empty */
    sem_t raised;
    int listener;
    atomic_bool judges, breached;
    char path[PATH_MAX]; /* of the first breach */
} fence;

/* In two parts, because the second page may not be mapped. The rest of `into` is zeroed. */
static bool fetch(pid_t thread, uint64_t address, char into[static PATH_MAX]) {
    size_t size = PATH_MAX - 1, first = SMALLEST_PAGE - address % SMALLEST_PAGE;
    if (first > size) first = size;
    struct iovec local = {memset(into, 0, PATH_MAX), size},
                 remote[] = {{(void *)(uintptr_t)address, first},
                             {(void *)(uintptr_t)(address + first), size - first}};
    return syscall(SYS_process_vm_readv, thread, &local, 1UL, remote, 2UL, 0UL) > 0;
}

static bool begins(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* The path as this thread can reach it. False if the call names no file. */
static bool path_of(const struct seccomp_notif *request, const rule *how, char *into, size_t size) {
    char given[PATH_MAX];
    const char *path = given;
    if (!fetch((pid_t)request->pid, request->data.args[how->path], given)) return false;
    if (how->effect == BINDS) {
        sa_family_t family;
        memcpy(&family, given, sizeof family);
        if (family != AF_UNIX || request->data.args[2] > sizeof(struct sockaddr_un)) return false;
        given[request->data.args[2]] = '\0';
        path += offsetof(struct sockaddr_un, sun_path);
        if (request->data.args[2] <= offsetof(struct sockaddr_un, sun_path)) return false;
    }
    if (!*path || begins(path, "/proc/") || begins(path, "/dev/std") || begins(path, "/dev/fd/"))
        return false;
    int base = how->is_relative ? (int)request->data.args[how->path - 1] : AT_FDCWD;
    int length = *path == '/'       ? snprintf(into, size, "%s", path)
                 : base == AT_FDCWD ? snprintf(into, size, "/proc/%u/cwd/%s", request->pid, path)
                                    : snprintf(into, size, "/proc/%u/fd/%d/%s", request->pid, base, path);
    while (length > 1 && (size_t)length < size && into[length - 1] == '/') into[--length] = '\0';
    return (size_t)length < size;
}

static bool open_writes(const struct seccomp_notif *request, const rule *how, const char *path) {
    uint64_t flags = request->data.args[how->path + 1];
    char given[PATH_MAX];
    if (how->effect == OPENS_HOW) {
        if (!fetch((pid_t)request->pid, flags, given)) return false;
        memcpy(&flags, given, sizeof flags);
    }
    struct stat status;
    if (flags & O_PATH) return false;
    if (stat(path, &status) != 0) return flags & O_CREAT;
    return S_ISREG(status.st_mode) && (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL) &&
           ((flags & O_ACCMODE) != O_RDONLY || flags & O_TRUNC);
}

/* A call that is bound to fail writes nothing: `mkdir -p` tries every directory from the root down. */
static bool writes(const struct seccomp_notif *request, const rule *how, const char *path) {
    struct stat status;
    if (how->effect == OPENS || how->effect == OPENS_HOW) return open_writes(request, how, path);
    if (lstat(path, &status) != 0) return how->effect != REMOVES && how->effect != ALTERS;
    return how->effect != CREATES && how->effect != BINDS && !S_ISCHR(status.st_mode);
}

/* Without links or dots. False if the directory does not exist. */
static bool resolve(char *path, const rule *how, char into[static PATH_MAX]) {
    bool follows = how->effect == OPENS || how->effect == OPENS_HOW || how->effect == ALTERS;
    if (follows && realpath(path, into)) return true;
    char *slash = strrchr(path, '/');
    *slash = '\0';
    if (!realpath(*path ? path : "/", into)) return false;
    size_t length = into[1] ? strlen(into) : 0;
    return (size_t)snprintf(into + length, PATH_MAX - length, "/%s", slash + 1) < PATH_MAX - length;
}

static bool is_in_gap(const char *path) {
    return *fence.gap && begins(path, fence.gap) &&
           strcspn(path + strlen(fence.gap), "/") == strlen("XXXXXX");
}

static bool is_breach(const struct seccomp_notif *request) {
    for (const rule *how = rules; how < rules + RULES; how++) {
        char path[PATH_MAX], resolved[PATH_MAX];
        if (how->call != (unsigned)request->data.nr || !path_of(request, how, path, sizeof path) ||
            !writes(request, how, path) || !resolve(path, how, resolved) || is_in_gap(resolved))
            continue;
        if (!fence.breached) memcpy(fence.path, resolved, strlen(resolved) + 1);
        fence.breached = true;
        return true;
    }
    return false;
}

static void *keep_watch(void *unused) {
    tk_inside_runtime = true;
    while (sem_wait(&fence.raised) != 0) continue;
    while (fence.listener >= 0) {
        struct seccomp_notif request = {0};
        if (ioctl(fence.listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) {
            if (errno == EINTR || errno == ENOENT) continue;
            break;
        }
        bool refused = fence.judges && is_breach(&request);
        struct seccomp_notif_resp answer = {.id = request.id,
                                            .error = refused ? -EACCES : 0,
                                            .flags = refused ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
        if (ioctl(fence.listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) != 0 && errno == EINVAL)
            close(fence.listener); /* before Linux 5.5; the call then fails with ENOSYS */
    }
    return unused;
}

static int install_filter(void) {
    struct sock_filter code[RULES + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    for (unsigned i = 0; i < RULES; i++)
        code[i + 1] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, rules[i].call,
                                                   (unsigned char)(RULES - i), 0);
    code[RULES + 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    code[RULES + 2] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) != 0) return -1;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                        &(struct sock_fprog){RULES + 3, code});
}

/* The thread takes no signal that is meant for the subject. */
static bool start_watch(void) {
    sigset_t all, before;
    pthread_t thread;
    sem_init(&fence.raised, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, keep_watch, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) pthread_detach(thread);
    return started;
}

static void report_breach(void *unused) {
    (void)unused;
    fence.judges = false;
    if (fence.breached) tk_test_record(fence.t, fence.t->origin, "%s: %s", fence.culprit, fence.path);
}

const char *tk_fence_raise(tk_test *t, tk_fence_gap gap, const char *culprit) {
    TK_RUNTIME_SCOPE;
    static const char obstacle[] =
        "writes cannot be watched here: that needs the seccomp of Linux 5.5 or later, "
        "which valgrind and emulators do not pass on";
    char probe[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    if (gap == TK_FENCE_TEST_DIRECTORIES && temporary && realpath(temporary, probe))
        (void)snprintf(fence.gap, sizeof fence.gap, "%s/testkit-", probe);
    fence.t = t;
    fence.culprit = culprit;
    if (!fetch(getpid(), (uintptr_t)obstacle, probe) || !start_watch()) return obstacle;
    fence.listener = install_filter();
    sem_post(&fence.raised);
    if (fence.listener < 0) return obstacle;
    /* The filter stands by now, so nothing more could be opened. */
    if (unlinkat(AT_FDCWD, "", 0) != 0 && errno == ENOSYS) tk_skip(t, "%s", obstacle);
    fence.judges = true;
    tk_defer(t, report_breach, NULL);
    return NULL;
}

#else

const char *tk_fence_raise(tk_test *t, tk_fence_gap gap, const char *culprit) {
    (void)t, (void)gap, (void)culprit;
    return "writes cannot be watched: Testkit was built with the headers of a Linux before 5.5";
}

#endif
