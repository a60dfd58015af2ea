/* The shared object behind vault.h. Each fault("...") is one way to break one promise. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "vault.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    Vault vault;
    enum { CREATED, READY, RUNNING, STOPPED } stage;
    VaultData data;
    char directory[PATH_MAX / 2];
    bool wedged, has_failed, was_reset;
    pthread_t worker;
    sem_t stopping;
} Box;

extern VaultControl vault_control;
static char first_directory[PATH_MAX / 2], last_directory[PATH_MAX / 2];

static bool fault(const char *name) {
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, name) == 0;
}

static const char *join(char path[PATH_MAX], const char *directory, const char *name) {
    (void)snprintf(path, PATH_MAX, "%s/%s", directory, name);
    return path;
}
#define IN(directory, name) join((char[PATH_MAX]){0}, directory, name)
#define OUTSIDE(name) IN(getenv("OUTSIDE"), name)

static void append(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (file >= 0 && write(file, "x", 1) != 1) abort();
    if (file >= 0) close(file);
}

static void *idle(void *unused) {
    for (;;) pause();
    return unused;
}

static void detach(void *(*routine)(void *), void *argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, routine, argument) == 0) pthread_detach(thread);
}

static void leak_descriptor(void) {
    if (open("/dev/null", O_RDONLY) < 0) abort();
}

__attribute__((constructor)) static void on_load(void) {
    if (fault("load-writes")) append(OUTSIDE("loaded"));
    if (fault("load-prints")) (void)fputs("hello", stdout);
    if (fault("load-warns")) (void)fputs("careful\n", stderr);
    if (fault("load-thread")) detach(idle, NULL);
    if (fault("load-descriptor")) leak_descriptor();
    if (fault("load-chdir") && chdir(getenv("OUTSIDE")) != 0) abort();
    if (fault("load-setenv")) setenv("VAULT_LOADED", "1", 1);
    if (fault("load-unsetenv")) unsetenv("OUTSIDE");
    if (fault("load-aborts")) abort();
}

static int save(const Box *box, const VaultData *data) {
    VaultData stored = *data;
    if (fault("stays-old") && stored.version == VAULT_VERSION) {
        stored.version = 2;
        for (int i = 0; i < stored.count; i++) stored.entries[i].value *= -1;
    }
    if (fault("clock-lost")) stored.clock = 0;
    if (fault("deliveries-lost")) memset(stored.due, 0, sizeof stored.due);
    int file = open(IN(box->directory, "draft"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    bool written = !vault_control.disk_is_full && write(file, &stored, sizeof stored) == sizeof stored;
    if (written || !fault("failure-keeps-descriptor")) close(file);
    if (written) return rename(IN(box->directory, "draft"), IN(box->directory, "data")) ? -EIO : 0;
    if (!fault("failure-keeps-draft")) unlink(IN(box->directory, "draft"));
    return -EIO;
}

/* `lazily` is the fault under which this change waits for the next to be saved. */
static int commit(Box *box, const VaultData *next, const char *lazily) {
    int error = box->wedged ? -EIO : fault(lazily) || fault("never-saved") ? 0 : save(box, next);
    if (!error && box->has_failed && fault("retry-does-nothing")) return 0;
    box->has_failed |= error != 0;
    if (!error || fault("failure-changes-state")) box->data = *next;
    box->wedged = error && fault("failure-wedges");
    return error;
}

static int position(const VaultData *data, int key) {
    int at = 0;
    while (at < data->count && data->entries[at].key != key) at++;
    return at;
}

static int put(Vault *self, int key, int value) {
    Box *box = (Box *)self;
    if (box->stage != RUNNING && !(box->stage == STOPPED && fault("works-after-stop"))) return -ENOTCONN;
    if (value < 1 && !fault("takes-bad-input")) {
        if (fault("bad-input-clears")) box->data.count = 0;
        return -EINVAL;
    }
    VaultData next = box->data;
    int at = position(&next, key);
    if (at == VAULT_ENTRIES) return -ENOSPC;
    bool is_new = at == next.count;
    next.count += is_new;
    next.entries[at].key = key;
    next.entries[at].value = value + (box->was_reset && fault("reset-leaves-trace"));
    append(IN(fault("first-directory")  ? first_directory
              : fault("last-directory") ? last_directory
                                        : box->directory,
              "log"));
    return commit(box, &next, is_new ? "lazy-put" : "lazy-overwrite");
}

static int get(Vault *self, int key, int *value) {
    const VaultData *data = &((Box *)self)->data;
    int at = position(data, key);
    if (at == data->count) return -ENOENT;
    *value = fault("bad-output") ? -data->entries[at].value : data->entries[at].value;
    return 0;
}

static int del(Vault *self, int key) {
    VaultData next = ((Box *)self)->data;
    int at = position(&next, key);
    if (at == next.count) return -ENOENT;
    next.entries[at] = next.entries[--next.count];
    return commit((Box *)self, &next, "lazy-delete");
}

static size_t count(Vault *self) { return (size_t)((Box *)self)->data.count; }

static int clear(Vault *self) {
    VaultData next = ((Box *)self)->data;
    next.count = 0;
    return commit((Box *)self, &next, "lazy-clear");
}

static int reset(Vault *self) {
    ((Box *)self)->was_reset = true;
    if (!fault("reset-keeps-seed")) return fault("reset-does-nothing") ? 0 : clear(self);
    ((Box *)self)->data.count = 1;
    return 0;
}

static void bind_outside(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "socket"};
    int endpoint = socket(AF_UNIX, SOCK_STREAM, 0);
    if (chdir(getenv("OUTSIDE")) == 0) (void)bind(endpoint, (struct sockaddr *)&address, sizeof address);
    close(endpoint);
}

static void *append_outside(void *unused) {
    append(OUTSIDE("threaded"));
    return unused;
}

/* No workload calls this, so only a check that calls every method finds its faults. */
static int compact(Vault *self) {
    const char *own = ((Box *)self)->directory;
    pthread_t thread;
    /* None of these writes anything. */
    mkdir(getenv("OUTSIDE"), 0700);
    unlink(OUTSIDE("absent"));
    append("/dev/null");
    close(open(OUTSIDE("existing"), O_RDONLY));
    if (fault("writes-outside")) append(OUTSIDE("new"));
    if (fault("writes-above")) append(IN(own, "../above"));
    if (fault("writes-existing")) append(OUTSIDE("existing"));
    if (fault("writes-through-link") && symlink(OUTSIDE("existing"), IN(own, "link")) == 0)
        append(IN(own, "link"));
    if (fault("writes-on-thread") && pthread_create(&thread, NULL, append_outside, NULL) == 0)
        pthread_join(thread, NULL);
    if (fault("removes-outside")) unlink(OUTSIDE("existing"));
    if (fault("moves-outside")) (void)rename(IN(own, "data"), OUTSIDE("moved"));
    if (fault("mkdir-outside")) mkdir(OUTSIDE("folder/"), 0700);
    if (fault("binds-outside")) bind_outside();
    return 0;
}

static int init(Vault *self) {
    Box *box = (Box *)self;
    if (box->stage != CREATED && fault("second-init-wipes")) box->data.count = 0;
    if (box->stage != CREATED) return -EALREADY;
    VaultData *data = &box->data;
    if (data->version > VAULT_VERSION && fault("future-touched")) append(IN(box->directory, "data"));
    if (data->version > VAULT_VERSION && fault("future-removed")) unlink(IN(box->directory, "data"));
    if (data->version > VAULT_VERSION && !fault("future-accepted")) return -EPROTO;
    if (data->version == 1 && fault("oldest-refused")) return -EPROTO;
    box->stage = READY;
    if (fault("clock-doubled")) data->clock *= 2;
    box->wedged = data->count && fault("upgrade-read-only");
    if (data->version >= VAULT_VERSION) return 0;
    if (data->version == 2 && fault("upgrade-drops")) data->count = 0;
    for (int i = 0; i < data->count; i++) data->entries[i].value *= -1;
    if (!fault("upgrade-repeats")) data->version = VAULT_VERSION;
    return save(box, data);
}

static void *work(void *context) {
    Box *box = context;
    sem_wait(&box->stopping);
    if (!fault("drops-jobs")) vault_control.jobs--;
    return NULL;
}

static int start(Vault *self) {
    Box *box = (Box *)self;
    if (box->stage == RUNNING && fault("second-start-spawns")) detach(idle, NULL);
    if (box->stage == CREATED && fault("early-start-wedges")) box->stage = STOPPED;
    if (box->stage != READY && !(box->stage == CREATED && fault("starts-before-init"))) return -EINVAL;
    for (int i = 0; i < VAULT_DELIVERIES && fault("delivers-early"); i++)
        vault_control.delivered[i] = box->data.due[i];
    sem_init(&box->stopping, 0, 0);
    if (pthread_create(&box->worker, NULL, work, box) != 0) return -EAGAIN;
    vault_control.jobs++;
    box->stage = RUNNING;
    return 0;
}

static int stop(Vault *self) {
    Box *box = (Box *)self;
    if (box->stage == READY && fault("early-stop-wedges")) box->stage = STOPPED;
    if (box->stage != RUNNING) return -ENOTCONN;
    sem_post(&box->stopping);
    pthread_join(box->worker, NULL);
    box->stage = STOPPED;
    if (!fault("never-saved")) save(box, &box->data);
    return fault("stop-fails") ? -EIO : 0;
}

static void *write_late(void *path) {
    usleep(700 * 1000);
    append(path);
    free(path);
    return NULL;
}

static void destroy(Vault *self) {
    Box *box = (Box *)self;
    if (box->stage == RUNNING) abort(); /* every check must stop what it has started */
    if (fault("thread-outlives")) detach(idle, NULL);
    if (fault("writes-late")) detach(write_late, strdup(IN(box->directory, "late")));
    if (fault("process-outlives") && fork() == 0) idle(NULL);
    if (fault("unstarted-keeps-descriptor") && box->stage == READY) leak_descriptor();
    free(box);
}

Vault *vault_create(const char *directory, const char *config) {
    Box *box = calloc(1, sizeof *box);
    box->vault = (Vault){init,  start, stop,  destroy, put, get, fault("null-operation") ? NULL : del,
                         count, clear, reset, compact};
    box->data.version = VAULT_VERSION;
    (void)snprintf(box->directory, sizeof box->directory, "%s", directory);
    (void)snprintf(last_directory, sizeof last_directory, "%s", directory);
    if (!*first_directory) memcpy(first_directory, last_directory, sizeof first_directory);
    bool valid = !config || (strcmp(config, "negative") == 0 && fault("takes-bad-config"));
    if (!valid && fault("bad-config-writes")) append(IN(directory, "config"));
    static bool has_failed;
    int file = open(IN(directory, "data"), O_RDONLY);
    bool opened =
        valid && (file < 0 ? save(box, &box->data) == 0 : read(file, &box->data, sizeof box->data) > 0);
    if (file >= 0) close(file);
    if (file >= 0 && fault("reopen-crashes")) abort();
    if (file >= 0 && fault("reopen-hangs")) idle(NULL);
    if (file >= 0 && fault("reopen-exits")) exit(0);
    if (opened && !(has_failed && fault("create-wedges"))) return &box->vault;
    has_failed = true;
    if (fault("create-keeps-thread")) detach(idle, NULL);
    if (!fault("create-leaks")) free(box);
    return NULL; // NOLINT(clang-analyzer-unix.Malloc): that is the fault
}

static int import(Vault *self, const int *values, size_t length) {
    for (size_t i = 0; i < length && !fault("half-imports"); i++)
        if (values[i] < 1) return fault("takes-bad-seed") ? 0 : -EINVAL;
    int error = 0;
    for (size_t i = 0; i < length && !error; i++) error = put(self, -1 - (int)i, values[i]);
    return error;
}

static void advance(Vault *self, int64_t duration) {
    VaultData next = ((Box *)self)->data;
    next.clock += duration;
    for (int i = 0; i < VAULT_DELIVERIES; i++) {
        if (!next.due[i] || next.due[i] > next.clock) continue;
        vault_control.delivered[i] = true;
        next.due[i] = 0;
    }
    commit((Box *)self, &next, "lazy-advance");
}

static void schedule(Vault *self, int number, int64_t delay) {
    VaultData next = ((Box *)self)->data;
    next.due[number] = next.clock + delay;
    commit((Box *)self, &next, "lazy-schedule");
}

static const VaultData *data_of(Vault *self) { return &((Box *)self)->data; }
static const char *directory_of(Vault *self) { return ((Box *)self)->directory; }

VaultControl vault_control = {import, advance, schedule, data_of, directory_of, .jobs = 0};

#ifndef VAULT_HIDES_EXTRA
const int vault_extra = 1;
#endif
