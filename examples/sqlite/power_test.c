/* A bank in SQLite, on a node that loses power. $BANK_PRAGMAS and $BANK_VFS try other settings. */
#include "disk_vfs.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <testkit/criterion.h>
#include <unistd.h>

enum { ACCOUNTS = 6 };

static struct {
    sqlite3 *db;
    int acknowledged, attempted; /* transfers */
} bank;

static const char *setting(const char *name, const char *usual) {
    return getenv(name) ? getenv(name) : usual;
}

static void execute(tk_test *t, const char *sql) {
    if (sqlite3_exec(bank.db, sql, NULL, NULL, NULL) != SQLITE_OK) tk_fail(t, "%s", sqlite3_errmsg(bank.db));
}

static int ask(tk_test *t, const char *sql) {
    sqlite3_stmt *query = NULL;
    if (sqlite3_prepare_v2(bank.db, sql, -1, &query, NULL) != SQLITE_OK || sqlite3_step(query) != SQLITE_ROW)
        tk_fail(t, "%s", sqlite3_errmsg(bank.db));
    int answer = sqlite3_column_int(query, 0);
    sqlite3_finalize(query);
    return answer;
}

/* Each account fills a page, so a transfer changes several. */
static const char schema[] = "BEGIN;"
                             "CREATE TABLE IF NOT EXISTS accounts(id INTEGER PRIMARY KEY, balance, padding);"
                             "CREATE TABLE IF NOT EXISTS transfers(id INTEGER PRIMARY KEY);"
                             "INSERT OR IGNORE INTO accounts SELECT column1, 0, zeroblob(3000)"
                             "    FROM (VALUES (1), (2), (3), (4), (5), (6));"
                             "COMMIT";

static void recover(tk_test *t, void *unused) {
    (void)unused;
    const char *directory = tk_sim_disk(t);
    tk_equal(t, disk_vfs_register(directory), SQLITE_OK);
    tk_equal(t, chdir(directory), 0);
    tk_equal(t,
             sqlite3_open_v2("bank", &bank.db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                             setting("BANK_VFS", "disk")),
             SQLITE_OK);
    execute(t, setting("BANK_PRAGMAS", "PRAGMA synchronous=FULL"));
    execute(t, schema);
    tk_true(t, ask(t, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
    tk_equal(t, ask(t, "SELECT sum(balance) FROM accounts"), 0);
    int transfers = ask(t, "SELECT count(*) FROM transfers");
    if (transfers != bank.attempted) tk_equal(t, transfers, bank.acknowledged);
    bank.attempted = bank.acknowledged = transfers;
}

static void transfer(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    int from = (int)tk_sim_choose(t, 1, ACCOUNTS);
    char sql[256];
    sqlite3_snprintf(sizeof sql, sql,
                     "BEGIN; UPDATE accounts SET balance = balance - 10 WHERE id = %d;"
                     "UPDATE accounts SET balance = balance + 10 WHERE id = %d;"
                     "INSERT INTO transfers DEFAULT VALUES; COMMIT",
                     from, from % ACCOUNTS + 1);
    bank.attempted++;
    execute(t, sql);
    bank.acknowledged++;
}

static void serve(tk_test *t, void *unused) {
    (void)unused;
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD); /* its locks would fill the trace */
    tk_node server = tk_sim_node(t, "server", recover, NULL);
    tk_sim_workload(t, .name = "transfer", .operation = transfer, .operations = 5, .node = server);
    tk_sim_run(t, TK_SECONDS(1));
    tk_sim_lose_power(t, server);
    tk_sim_run(t, TK_SECONDS(1));
}

TK_TEST(bank, survives_power_loss) { tk_simulate(t, serve, .chaos = TK_CHAOS_POWER_LOSS, .runs = 60); }
