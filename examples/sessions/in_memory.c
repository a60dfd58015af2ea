/* Sessions in a list. */
#include "now.h"
#include "sessions.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct Entry {
    struct Entry *next;
    Session session;
    int64_t expires;
    char token[];
} Entry;

typedef struct {
    Sessions sessions;
    Entry *first;
} Memory;

static void unlink_entry(Entry **link) {
    Entry *entry = *link;
    *link = entry->next;
    free(entry);
}

/* Drops those that have expired, and returns the first of the rest. */
static Entry *live_entries(Sessions *self) {
    int64_t now = sessions_now(self);
#ifdef SESSIONS_PLANT_BUG
    now--; /* a session is still there at the moment when it expires */
#endif
    for (Entry **link = &((Memory *)self)->first; *link;)
        if ((*link)->expires <= now)
            unlink_entry(link);
        else
            link = &(*link)->next;
    return ((Memory *)self)->first;
}

static Entry *entry_of(Sessions *self, const char *token) {
    Entry *entry = live_entries(self);
    while (entry && strcmp(entry->token, token) != 0) entry = entry->next;
    return entry;
}

static int create(Sessions *self, const char *token, const Session *session) {
    if (entry_of(self, token)) return -EEXIST;
    size_t token_size = strlen(token) + 1;
    Entry *entry = malloc(sizeof *entry + token_size);
    if (!entry) return -ENOMEM;
    *entry = (Entry){((Memory *)self)->first, *session, sessions_now(self) + SESSION_LIFETIME};
    memcpy(entry->token, token, token_size);
    ((Memory *)self)->first = entry;
    return 0;
}

static int find(Sessions *self, const char *token, Session *session) {
    const Entry *entry = entry_of(self, token);
    if (entry) *session = entry->session;
    return entry ? 0 : -ENOENT;
}

static int count(Sessions *self, size_t *live) {
    *live = 0;
    for (const Entry *entry = live_entries(self); entry; entry = entry->next) ++*live;
    return 0;
}

static int renew(Sessions *self, const char *token) {
    Entry *entry = entry_of(self, token);
    if (entry) entry->expires = sessions_now(self) + SESSION_LIFETIME;
    return entry ? 0 : -ENOENT;
}

static int revoke_sessions(Sessions *self, const char *token, Revocation why) {
    const Entry *named = entry_of(self, token);
    if (!named) return -ENOENT;
    uint32_t user = named->session.user;
    for (Entry **link = &((Memory *)self)->first; *link;) {
        bool ends = strcmp((*link)->token, token) == 0
                        ? why != REVOKE_PASSWORD_CHANGE
                        : why != REVOKE_LOGOUT && (*link)->session.user == user;
        if (ends)
            unlink_entry(link);
        else
            link = &(*link)->next;
    }
    return 0;
}

static void close_memory(Sessions *self) {
    Memory *memory = (Memory *)self;
    while (memory->first) unlink_entry(&memory->first);
    free(memory);
}

Sessions *sessions_in_memory(void) {
    Memory *memory = calloc(1, sizeof *memory);
    if (!memory) return NULL;
    memory->sessions = (Sessions){{0}, create, find, count, renew, revoke_sessions, close_memory};
    return &memory->sessions;
}
