/* Sessions in an SQLite file. */
#include "now.h"
#include "sessions.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Sessions sessions;
    sqlite3 *db;
} Database;

/* What has been written survives the process, though not a power cut. */
static const char schema[] =
    "PRAGMA synchronous = OFF; PRAGMA journal_mode = PERSIST;"
    "CREATE TABLE IF NOT EXISTS sessions"
    " (token TEXT PRIMARY KEY, user INTEGER, device TEXT, expires INTEGER) WITHOUT ROWID";

/* In every statement ?1 is the time, ?2 a token, ?3 a new time of expiry, ?4 a user and ?5 a device. */
#define LIVE "expires > ?1"
#define NAMED "token = ?2 AND " LIVE
#define SAME_USER "user = (SELECT user FROM sessions WHERE " NAMED ")"

static int bind(sqlite3_stmt *statement, int64_t now, const char *token, const Session *session) {
    int count = sqlite3_bind_parameter_count(statement), code = sqlite3_bind_int64(statement, 1, now);
    if (!code && count >= 2) code = sqlite3_bind_text(statement, 2, token, -1, SQLITE_STATIC);
    if (!code && count >= 3) code = sqlite3_bind_int64(statement, 3, now + SESSION_LIFETIME);
    if (!code && session) code = sqlite3_bind_int64(statement, 4, session->user);
    if (!code && session) code = sqlite3_bind_text(statement, 5, session->device, -1, SQLITE_STATIC);
    return code;
}

static int error_of(int code) { return code == SQLITE_NOMEM ? -ENOMEM : -EIO; }

/* Runs a statement up to its first row. The caller finalizes it. */
static int start(Sessions *self, const char *sql, const char *token, const Session *session,
                 sqlite3_stmt **statement) {
    int code = sqlite3_prepare_v2(((Database *)self)->db, sql, -1, statement, NULL);
    if (!code) code = bind(*statement, sessions_now(self), token, session);
    return code ? code : sqlite3_step(*statement);
}

/* Returns `unchanged` if the statement touched no row. */
static int change(Sessions *self, const char *sql, const char *token, const Session *session, int unchanged) {
    sqlite3_stmt *statement = NULL;
    int code = start(self, sql, token, session, &statement);
    sqlite3_finalize(statement);
    if (code != SQLITE_DONE) return error_of(code);
    return sqlite3_changes(((Database *)self)->db) ? 0 : unchanged;
}

static int create(Sessions *self, const char *token, const Session *session) {
    int error = change(self, "DELETE FROM sessions WHERE NOT " LIVE, NULL, NULL, 0);
    if (error) return error;
    return change(self, "INSERT OR IGNORE INTO sessions VALUES (?2, ?4, ?5, ?3)", token, session, -EEXIST);
}

static int find(Sessions *self, const char *token, Session *session) {
    sqlite3_stmt *statement = NULL;
    int code = start(self, "SELECT user, device FROM sessions WHERE " NAMED, token, NULL, &statement);
    const unsigned char *device = code == SQLITE_ROW ? sqlite3_column_text(statement, 1) : NULL;
    if (device) {
        *session = (Session){.user = (uint32_t)sqlite3_column_int64(statement, 0)};
        snprintf(session->device, sizeof session->device, "%s", (const char *)device);
    }
    sqlite3_finalize(statement);
    if (code == SQLITE_ROW) return device ? 0 : -ENOMEM;
    return code == SQLITE_DONE ? -ENOENT : error_of(code);
}

static int count(Sessions *self, size_t *live) {
    sqlite3_stmt *statement = NULL;
    int code = start(self, "SELECT count(*) FROM sessions WHERE " LIVE, NULL, NULL, &statement);
    if (code == SQLITE_ROW) *live = (size_t)sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return code == SQLITE_ROW ? 0 : error_of(code);
}

static int renew(Sessions *self, const char *token) {
    return change(self, "UPDATE sessions SET expires = ?3 WHERE " NAMED, token, NULL, -ENOENT);
}

static int revoke_sessions(Sessions *self, const char *token, Revocation why) {
    static const char *const statements[] = {
        [REVOKE_LOGOUT] = "DELETE FROM sessions WHERE " NAMED,
#ifdef SESSIONS_PLANT_BUG /* everybody else is logged out too */
        [REVOKE_PASSWORD_CHANGE] = "DELETE FROM sessions WHERE token != ?2",
#else
        [REVOKE_PASSWORD_CHANGE] = "DELETE FROM sessions WHERE token != ?2 AND " SAME_USER,
#endif
        [REVOKE_ACCOUNT_LOCK] = "DELETE FROM sessions WHERE " SAME_USER,
    };
    Session session;
    int error = find(self, token, &session);
    return error ? error : change(self, statements[why], token, NULL, 0);
}

static void close_database(Sessions *self) {
    sqlite3_close(((Database *)self)->db);
    free(self);
}

Sessions *sessions_in_sqlite(const char *path) {
    Database *database = calloc(1, sizeof *database);
    if (!database) return NULL;
    database->sessions = (Sessions){{0}, create, find, count, renew, revoke_sessions, close_database};
    if (sqlite3_open(path, &database->db) == SQLITE_OK &&
        sqlite3_exec(database->db, schema, NULL, NULL, NULL) == SQLITE_OK)
        return &database->sessions;
    close_database(&database->sessions);
    return NULL;
}
