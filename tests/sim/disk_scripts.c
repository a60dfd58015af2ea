/* Runs $SCRIPT on a simulated disk, cuts the power, and appends what is left to the file $STATES. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <testkit/criterion.h>
#include <unistd.h>

enum { RUNS = 3, ROUNDS = 100, SECTOR = 2, DEVICE = 4 };

static tk_test *test;
static FILE *states;

static int opened(const char *path, int flags) {
    int descriptor = open(path, O_RDWR | O_CREAT | flags, 0600);
    tk_true(test, descriptor >= 0);
    return descriptor;
}

static void write_mapped(int file, const char *text, bool syncs) {
    char *memory = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, file, 0);
    for (size_t i = 0; text[i]; i++) memory[i] = text[i];
    tk_equal(test, msync(memory, 1, syncs ? MS_SYNC : MS_ASYNC), 0);
    munmap(memory, 1);
}

static bool write_stream(const char *path, const char *mode, const char *text) {
    FILE *stream = fopen(path, mode);
    return fputs(text, stream) >= 0 && fclose(stream) == 0;
}

static bool link_synced(const char *path, const char *text) {
    char outside[4096];
    (void)snprintf(outside, sizeof outside, "%s/outside", tk_tmpdir(test));
    int file = opened(outside, 0);
    return write(file, text, strlen(text)) > 0 && fsync(file) == 0 && close(file) == 0 &&
           rename(outside, path) == 0;
}

#define IS(name) (strcmp(verb, name) == 0)

static bool use_file(const char *verb, int file, off_t at, char *text) {
    size_t size = strlen(text);
    struct iovec part = {text, size};
    if (IS("write") || IS("dsync")) return pwrite(file, text, size, at) > 0;
    if (IS("append")) return write(file, text, size) > 0;
    if (IS("writev")) return writev(file, &part, 1) > 0;
    if (IS("pwritev")) return pwritev(file, &part, 1, at) > 0;
    if (IS("flagged")) return pwritev2(file, &part, 1, at, RWF_DSYNC) > 0;
    if (IS("dprintf-dsync")) return dprintf(file, "%s", text) > 0;
    if (IS("truncate")) return ftruncate(file, at) == 0;
    if (IS("fdatasync")) return fdatasync(file) == 0;
    if (IS("syscall")) return syscall(SYS_fsync, file) == 0;
    if (IS("syncfs")) return syncfs(file) == 0;
    if (IS("map") || IS("msync")) write_mapped(file, text, IS("msync"));
    return IS("create") || IS("map") || IS("msync");
}

/* A step is "verb [path [number or path [text]]]". */
static bool take_step(const char *step) {
    char verb[16] = "", path[16] = "", second[16] = "", text[16] = "";
    (void)sscanf(step, "%15s %15s %15s %15s", verb, path, second, text);
    off_t at = strtol(second, NULL, 10);
    if (IS("sync")) return sync(), true;
    if (IS("rename")) return rename(path, second) == 0;
    if (IS("link")) return link(path, second) == 0;
    if (IS("symlink")) return symlink(path, second) == 0;
    if (IS("unlink")) return unlink(path) == 0;
    if (IS("mkdir")) return mkdir(path, 0700) == 0;
    if (IS("fopen")) return write_stream(path, second, text);
    if (IS("import")) return link_synced(path, second);
    if (IS("block")) return tk_block_write(tk_sim_block_device(test), (uint64_t)at, text, strlen(text)), true;
    if (IS("flush")) return tk_block_flush(tk_sim_block_device(test)), true;
    int file = IS("fsync")
                   ? open(path, O_RDONLY)
                   : opened(path, (IS("append") ? O_APPEND : 0) | (strstr(verb, "dsync") ? O_DSYNC : 0));
    return (IS("fsync") ? fsync(file) == 0 : use_file(verb, file, at, text)) && close(file) == 0;
}

/* Zeros are dots, and a long run of them is one tilde. */
static void show_file(const char *path) {
    int file = open(path, O_RDONLY);
    char bytes[16];
    off_t size = lseek(file, 0, SEEK_END), from = size > (off_t)sizeof bytes ? size - SECTOR : 0;
    ssize_t got = pread(file, bytes, sizeof bytes, from);
    (void)fputs(from ? "=~" : "=", states);
    for (ssize_t i = 0; i < got; i++) (void)fputc(bytes[i] ? bytes[i] : '.', states);
    close(file);
}

static int show_and_remove(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    if (!walk->level) return 0;
    (void)fprintf(states, " %s%s", path + strlen("./"), kind == FTW_DP ? "/" : kind == FTW_SL ? "@" : "");
    if (S_ISREG(status->st_mode)) show_file(path);
    return remove(path);
}

static void run_rounds(tk_test *t, void *script) {
    test = t;
    states = fopen(getenv("STATES"), "a");
    tk_equal(t, chdir(tk_sim_disk(t, .sector_size = SECTOR, .fsync_keeps_name = getenv("KEEPS_NAME"))), 0);
    tk_block_device *device = tk_sim_block_device(t, .size = DEVICE, .sector_size = SECTOR, .fill = '-');
    for (int round = 0; round < ROUNDS; round++) {
        for (const char *step = script; *step; step += strspn(step, ";")) {
            char words[64] = "";
            size_t length = strcspn(step, ";");
            if (!take_step(memcpy(words, step, length))) tk_fail(t, "%s: %s", words, strerror(errno));
            step += length;
        }
        tk_sim_lose_power(t, 0);
        tk_equal(t, nftw(".", show_and_remove, 4, FTW_DEPTH | FTW_PHYS), 0);
        char blocks[DEVICE + 1] = "";
        tk_block_read(device, 0, blocks, DEVICE);
        (void)fprintf(states, " %s\n", strstr(script, "block") ? blocks : "");
        tk_block_write(device, 0, "----", DEVICE);
        tk_block_flush(device);
        sync();
    }
    (void)fclose(states);
}

TK_TEST(disk, script) { tk_simulate(t, run_rounds, .context = getenv("SCRIPT"), .runs = RUNS); }
