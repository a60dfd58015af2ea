/* Login sessions under their tokens. A session ends when it is revoked, or has not been renewed in time. */
#ifndef SESSIONS_H
#define SESSIONS_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

/* Times are in nanoseconds. */
#define SESSION_LIFETIME (INT64_C(30) * 60 * 1000000000)

typedef struct {
    uint32_t user;
    char device[32];
} Session;

typedef enum {
    REVOKE_LOGOUT,          /* ends this session */
    REVOKE_PASSWORD_CHANGE, /* ends the user's other sessions */
    REVOKE_ACCOUNT_LOCK,    /* ends all of the user's sessions */
} Revocation;

/* A store starts with the system's clock. */
typedef struct {
    int64_t (*now)(void *context);
    void *context;
} SessionClock;

typedef struct Sessions Sessions;

//testkit:interface Sessions model=map
//testkit:status ok=0 miss=-ENOENT exists=-EEXIST nomem=-ENOMEM io=-EIO
struct Sessions {
    SessionClock clock;

    //testkit:op add; copied; atomic
    int (*create)(Sessions *self, const char *token, const Session *session);
    //testkit:op get; pure; allocs 0; latency 1ms; percentiles p50=1ms p99=10ms
    int (*find)(Sessions *self, const char *token, Session *session);
    //testkit:op count
    int (*count)(Sessions *self, size_t *live);
    /* Starts the session's lifetime again. */
    //testkit:idempotent
    int (*renew)(Sessions *self, const char *token);
    //testkit:each Revocation fn=revokes
    int (*revoke)(Sessions *self, const char *token, Revocation why);
    //testkit:op free
    void (*close)(Sessions *self);
};

//testkit:subject memory
Sessions *sessions_in_memory(void);

//testkit:subject sqlite $self = sessions_in_sqlite($tmpfile); durable
//testkit:skip allocs "SQLite allocates as it reads"
Sessions *sessions_in_sqlite(const char *path);

#endif
