/* Simulated disks under nodes that crash, and wrong uses of them. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <testkit/criterion.h>
#include <unistd.h>

enum { RUNS = 60 };

static struct {
    int file, starts;
    off_t written;
} server;

/* It never closes or unlocks, and never syncs. */
static void start(tk_test *t, void *unused) {
    (void)unused;
    int directory = open(tk_sim_disk(t), O_RDONLY);
    server.starts++;
    server.file = openat(directory, "data", O_RDWR | O_CREAT | O_APPEND, 0600);
    tk_equal(t, flock(directory, LOCK_EX | LOCK_NB), 0);
    tk_equal(t, flock(server.file, LOCK_EX | LOCK_NB), 0);
    tk_true(t, lseek(server.file, 0, SEEK_END) >= server.written);
}

static void append(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    tk_equal(t, write(server.file, "x", 1), 1);
    server.written++;
}

static void serve(tk_test *t, void *unused) {
    (void)unused;
    tk_sim_workload(t, .operation = append, .node = tk_sim_node(t, "server", start, NULL));
    tk_sim_run(t, TK_SECONDS(1));
}

TK_TEST(nodes, crash) { tk_simulate(t, serve, .chaos = TK_CHAOS_CRASHES, .runs = RUNS); }
TK_TEST(nodes, power_loss) { tk_simulate(t, serve, .chaos = TK_CHAOS_POWER_LOSS, .runs = RUNS); }

static void cut_the_other(tk_test *t, void *unused) {
    (void)unused;
    tk_node node = tk_sim_node(t, "server", start, NULL);
    const char *own = tk_sim_disk(t);
    tk_true(t, strcmp(own, tk_sim_disk(t, .node = node)) != 0);
    tk_equal(t, chdir(own), 0);
    tk_equal(t, write(creat("kept", 0600), "x", 1), 1);
    tk_block_write(tk_sim_block_device(t, .size = 512), 0, "x", 1);
    tk_sim_run(t, TK_SECONDS(1));
    tk_sim_lose_power(t, node);
    tk_sim_run(t, TK_SECONDS(1));
    char bytes[3] = "";
    tk_equal(t, read(open("kept", O_RDONLY), bytes, 1), 1);
    tk_block_read(tk_sim_block_device(t), 0, bytes + 1, 1);
    tk_true(t, strcmp(bytes, "xx") == 0);
    tk_equal(t, server.starts, 2);
}

TK_TEST(nodes, apart) { tk_simulate(t, cut_the_other, .runs = RUNS / 4); }

/* The mark is written after the data, with no flush between. */
static void mark_early(tk_test *t, void *unused) {
    (void)unused;
    tk_block_device *flash = tk_sim_block_device(t, .name = "flash", .size = 8192);
    char data[2048], found[sizeof data], mark = 0;
    memset(data, 'd', sizeof data);
    for (uint64_t offset = 4096; offset < 8192; offset += 512) tk_block_write(flash, offset, data, 512);
    tk_block_write(flash, 512, data, sizeof data);
    tk_block_write(flash, 0, "m", 1);
    tk_sim_lose_power(t, 0);
    tk_block_read(flash, 0, &mark, 1);
    tk_block_read(flash, 512, found, sizeof found);
    if (getenv("TORN"))
        tk_true(t, found[0] == found[sizeof found - 1]);
    else
        tk_true(t, !mark || memchr(found, 'd', sizeof found));
}

TK_TEST(nodes, device) { tk_simulate(t, mark_early); }

static void cut_own_power(tk_test *t, void *unused) {
    (void)unused;
    tk_sim_lose_power(t, tk_sim_self(t));
}

static void misuse(tk_test *t, void *kind) {
    tk_sim_disk(t);
    tk_block_device *device = tk_sim_block_device(t, .size = 512);
    if (strcmp(kind, "node") == 0) tk_sim_disk(t, .node = 9);
    if (strcmp(kind, "sector") == 0) tk_sim_disk(t, .sector_size = 1 << 20);
    if (strcmp(kind, "options") == 0) tk_sim_disk(t, .sector_size = 4096);
    if (strcmp(kind, "resized") == 0) tk_sim_block_device(t, .size = 1024);
    if (strcmp(kind, "size") == 0) tk_sim_block_device(t, .name = "odd", .size = 100);
    if (strcmp(kind, "range") == 0) tk_block_write(device, 511, "ab", 2);
    tk_sim_node(t, "server", cut_own_power, NULL);
    tk_sim_run(t, TK_SECONDS(1));
}

TK_TEST(nodes, misuse) {
    if (strcmp(getenv("MISUSE"), "outside") == 0) tk_sim_disk(t);
    tk_simulate(t, misuse, .context = getenv("MISUSE"));
}
