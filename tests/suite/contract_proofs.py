"""A proof for each directive that states a contract."""

from proofs import GET, PUT, Bug, Proof

BREAKABLE = """
    TK_HOOK(S, break, S *) { (*self)->flag = true, hook->value = ENOSPC; }
    TK_HOOK(S, heal, S *) { (*self)->flag = false; }
"""
TOTAL = "int s_total(const S *s) { return s->n; } //testkit:op other $out = s_total($self)\n"
LOCKED = """
    #define s_LOCKED(call) (fault("unlocked") ? 0 : pthread_mutex_lock(&s->lock), status = (call), \\
                            fault("unlocked") ? 0 : pthread_mutex_unlock(&s->lock), status)
"""

PROOFS = [
    Proof("errors", PUT + """
        //testkit:op get; errors -ENOENT -EPERM
        int s_get(S *s, int key, int *val) {
            if (s->flag) return fault("other-error") ? -EIO : -EPERM;
            return FETCH(s, key, val) == 0 ? 0 : fault("undeclared") ? -ESRCH : -ENOENT;
        }
        TK_HOOK(S, provoke, S *) { (*self)->flag = hook->value == -EPERM; }
        """, {"undeclared": Bug("get/errors", "(-3), which is not among its errors"),
              "other-error": Bug("get/errors", "provoked for -EPERM, 'get' gave -5")}),
    Proof("wrapped-via", BREAKABLE + """
        //testkit:wrapped-via -EIO cause=($self->n)
        int s_sync(S *s) {
            if (s->flag && !fault("loses-cause")) s->n = ENOSPC;
            return !s->flag ? 0 : fault("unwrapped") ? -ENOSPC : -EIO;
        }""", {"unwrapped": Bug("sync/wrapped-via", "(-28), want -EIO"),
               "loses-cause": Bug("sync/wrapped-via", "the cause is lost")}),
    Proof("idempotent", TOTAL + """
        void s_raise(S *s, int to) { s->n = fault("adds") ? s->n + to : to; } //testkit:idempotent
        """, {"adds": Bug("raise/idempotent", "after a second 'raise' differs")}),
    Proof("pure", TOTAL + """
        //testkit:pure
        int s_twice(S *s, int x) {
            if (fault("writes")) s->n = x;
            return 2 * x + (fault("per-instance") ? s->items[0] : 0);
        }
        TK_HOOK(S, seed, S *) { (*self)->items[0] = serial++; }
        """, {"writes": Bug("twice/pure", "changed the state"),
              "per-instance": Bug("twice/pure", "on a second instance with the same history")}),
    Proof("cacheable", """
        //testkit:cacheable
        int s_square(S *s, int x) {
            if (s->items[0] != x) s->items[0] = x, s->n++;
            return x * x + (fault("stale") && s->n > 8);
        }""", {"stale": Bug("square/cacheable", "another answer to the same call")}),
    Proof("monotonic", """
        unsigned s_ticket(S *s) { return ++s->n % (fault("wraps") ? 256 : 100000); } //testkit:monotonic
        """, {"wraps": Bug("ticket/monotonic", "went down from")}),
    Proof("bounded", PUT + GET + """
        //testkit:bounded 0..10
        int s_load(S *s) { return s->table.count < 10 || fault("unclamped") ? (int)s->table.count : 10; }
        """, {"unclamped": Bug("load/bounded", "gave 11, outside 0..10")}),
    Proof("concurrent", TOTAL + LOCKED + """
        static int s_add(S *s) {
            int seen = *(volatile int *)&s->n;
            return sched_yield(), s->n = seen + 1, 0;
        }
        int s_bump(S *s) { int status; return s_LOCKED(s_add(s)); } //testkit:concurrent
        """, {"unlocked": Bug("bump/concurrent", "an update was lost")}),
    Proof("concurrent", LOCKED + """
        static int s_store(S *s, int key, int val) {
            int slot = 0, used = s->n;
            while (slot < used && s->keys[slot] != key) slot++;
            sched_yield();
            s->keys[slot] = key, s->vals[slot] = val;
            return slot == used ? s->n = used + 1, 0 : 0;
        }
        static int s_load(S *s, int key, int *val) {
            for (int slot = 0; slot < s->n; slot++)
                if (s->keys[slot] == key) return *val = s->vals[slot], 0;
            return -ENOENT;
        }
        int s_put(S *s, int k, int v) { int status; return s_LOCKED(s_store(s, k, v)); } //testkit:op put
        int s_get(S *s, int k, int *v) { int status; return s_LOCKED(s_load(s, k, v)); } //testkit:op get
        """, {"unlocked": Bug("put/concurrent", "get(", "get/concurrent")},
          about="concurrent", fields="int keys[4096], vals[4096];"),
    Proof("concurrent-readers", """
        //testkit:concurrent-readers
        int s_square(S *s, int x) {
            volatile int own, *scratch = fault("shared-scratch") ? &s->n : &own;
            return *scratch = x, sched_yield(), *scratch * x;
        }""", {"shared-scratch": Bug("square/concurrent-readers", "among other readers than alone")}),
    Proof("nilsafe", PUT + """
        //testkit:op get; nilsafe
        int s_get(S *s, int key, int *val) {
            CRASH_IF((!s && fault("self")) || (s && s->table.count && !val && fault("seeded")));
            return s && val ? FETCH(s, key, val) : -EINVAL;
        }""", {"self": Bug("get/nilsafe", "'s' was NULL, on a fresh subject"),
               "seeded": Bug("get/nilsafe", "'val' was NULL, on a seeded subject")}),
    Proof("atomic", GET + BREAKABLE + """
        //testkit:op put; atomic
        int s_put(S *s, int key, int val) {
            if (fault("drops-first")) (void)DROP(s, key);
            return s->flag ? -EIO : SET(s, key, val);
        }""", {"drops-first": Bug("put/atomic", "and yet changed the state")}),
    Proof("ctx", TOTAL + """
        typedef struct { bool cancelled; } s_context;
        //testkit:ctx; status ok=0 cancelled=-ECANCELED
        int s_add(S *s, const s_context *ctx, int amount) {
            if (!ctx->cancelled || fault("effect")) s->n += amount;
            return ctx->cancelled && !fault("ignores") ? -ECANCELED : 0;
        }
        TK_SAMPLE(S, s_add, ctx, s_context *) { return tk_alloc(t, sizeof(s_context)); }
        TK_HOOK(S, cancel, S *) { (*(s_context **)hook->argument)->cancelled = true; }
        """, {"ignores": Bug("add/ctx", "with a cancelled context, want cancelled"),
              "effect": Bug("add/ctx", "and yet changed the state")}),
    Proof("timeout", """
        //testkit:timeout 2s
        int s_ping(S *s) {
            tk_time wait = s->stall < TK_SECONDS(2) || fault("waits") ? s->stall : TK_SECONDS(2);
            if (s->t) tk_clock_advance(s->t, fault("slow") ? TK_SECONDS(3) : wait);
            return 0;
        }
        TK_HOOK(S, seed, S *) { (*self)->t = t; }
        TK_HOOK(S, stall, S *) { (*self)->stall = hook->duration; }
        """, {"slow": Bug("ping/timeout", "took 3 seconds, and may take 2"),
              "waits": Bug("ping/timeout", "took 20 seconds while its dependency stalled")}, fields="tk_time stall;"),
    Proof("lease", """
        //testkit:lease s_unlock; status ok=0 busy=-EBUSY
        int s_lock(S *s) {
            if (s->flag && fault("refusal-leaks")) lost = malloc(8);
            return s->flag && !fault("shared") ? -EBUSY : (s->flag = true, 0);
        }
        int s_unlock(S *s) { return s->flag = fault("kept"), 0; }
        """, {"shared": Bug("lock/lease", "while the lease was held, want busy"),
              "kept": Bug("lock/lease", "while nothing held the lease"),
              "refusal-leaks": Bug("lock/lease", "each instance leaks")}),
    Proof("retryable", TOTAL + BREAKABLE + """
        //testkit:retryable
        int s_add(S *s, int amount) {
            if (s->flag && fault("sticks")) s->items[0] = 1;
            if (!s->flag || fault("effect")) s->n += amount;
            return s->flag || s->items[0] ? -EAGAIN : 0;
        }""", {"effect": Bug("add/retryable", "and yet changed the state"),
               "sticks": Bug("add/retryable", "when it was tried again")}),
    Proof("retry-succeeds-on-attempt", TOTAL + BREAKABLE + """
        //testkit:retryable; retry-succeeds-on-attempt 3
        int s_send(S *s) { return (s->items[0] += s->flag) > 2 - fault("gives-up") || s->flag ? -EAGAIN : 0; }
        """, {"gives-up": Bug("send/retry-succeeds-on-attempt", "on the attempt that must succeed")}),
    Proof("sideeffect", TOTAL + """
        void s_bump(S *s) { s->n += !fault("idle"); } //testkit:sideeffect s_total
        """, {"idle": Bug("bump/sideeffect", "'total' gives the same before and after 'bump'")}),
    Proof("order-after", """
        int s_start(S *s) { return s->flag = !fault("never-starts"), 0; }
        int s_send(S *s) { return s->flag || fault("early") ? 0 : -EINVAL; } //testkit:order-after s_start else=-EINVAL
        """, {"early": Bug("send/order-after", "before 'start', want -EINVAL"),
              "never-starts": Bug("send/order-after", "even after 'start'")}),
    Proof("partition", """
        static long long s_slot(short tenant, int key) { return (fault("mixed") ? 0 : tenant * (1LL << 32)) + key; }
        //testkit:partition tenant; read-after-write s_get
        int s_put(S *s, short tenant, int key, int val) {
            long long slot = s_slot(tenant, key);
            return SET(s, slot, val);
        }
        int s_get(S *s, short tenant, int key, int *val) {
            long long slot = s_slot(tenant, key);
            return s->flag && (tenant == s->n || fault("spreads")) ? -EIO : FETCH(s, slot, val);
        }
        TK_HOOK(S, break, S *) { (*self)->flag = hook->done = true, (*self)->n = *(short *)hook->argument; }
        """, {"mixed": Bug("put/partition", "though it was written in another partition"),
              "spreads": Bug("put/partition", "while another partition was broken")}),
    Proof("partition", """
        #define s_NAME(name) name, fault("mixed") ? 0 : strlen(name)
        //testkit:op put; partition name
        int s_put(S *s, const char *name, const void *val, size_t len) {
            return table_put(&s->table, s_NAME(name), val, len);
        }
        //testkit:op get
        int s_get(S *s, const char *name, void *buf, size_t cap, size_t *len) {
            const Row *row = table_get(&s->table, s_NAME(name));
            return row && row->len <= cap ? memcpy(buf, row->val, *len = row->len), 0 : -1;
        }""", {"mixed": Bug("put/partition", "in another partition", "put/read-after-write put/overwrite get/miss")}),
    Proof("validates", TOTAL + """
        typedef struct { int port; const char *host; } s_address;
        //testkit:domain in.port range=1..65535; domain in.host len=1..8; validates port; validates host
        int s_bind(S *s, const s_address *address) {
            bool valid = address->port >= 1 && address->port <= 65535 + fault("high") &&
                         strlen(address->host) <= 8 && (*address->host || fault("empty"));
            if (valid || fault("effect")) s->n = address->port;
            return valid ? 0 : -EINVAL;
        }""", {"high": Bug("bind/validates", "with in.port outside its domain"),
               "empty": Bug("bind/validates", "with in.host outside its domain"),
               "effect": Bug("bind/validates", "and yet changed the state")}),
    Proof("invariant", GET + """
        int s_put(S *s, int key, int val) { return s->n++, SET(s, key, val); } //testkit:op put
        static inline bool s_sound(const S *s) { return !fault("late") || s->n < 210; }
        """, {"late": Bug("invariant/sound", "'sound' does not hold: few writes", "put/read-after-write leaks")},
          about='invariant "few writes" fn=s_sound'),
    Proof("hooks", """
        typedef void s_callback(void *context);
        void s_on_begin(S *s, s_callback *fn, void *context) { s->fn[0] = fn, s->context[0] = context; }
        void s_on_end(S *s, s_callback *fn, void *context) { s->fn[1] = fn, s->context[1] = context; }
        //testkit:hooks s_on_begin s_on_end
        void s_commit(S *s) {
            for (int turn = 0; turn < 2 - fault("forgets"); turn++) {
                int i = fault("reversed") ? 1 - turn : turn;
                if (s->fn[i]) s->fn[i](fault("cookie") ? s : s->context[i]);
            }
        }""", {"forgets": Bug("commit/hooks", "did not fire the callback registered with 'on_end'"),
               "reversed": Bug("commit/hooks", "'on_end' fired before that of 'on_begin'"),
               "cookie": Bug("commit/hooks", "cookie")}, fields="void (*fn[2])(void *), *context[2];"),
    Proof("eventually", PUT.replace("return SET", "return s->n = 0, SET") + """
        //testkit:op get; eventually 5s
        int s_get(S *s, int key, int *val) { return s->n < 5 + fault("late") ? -ENOENT : FETCH(s, key, val); }
        TK_HOOK(S, advance, S *) { (*self)->n += (int)(hook->duration / TK_SECONDS(1)); }
        """, {"late": Bug("get/eventually", "after 5 seconds",
                          "put/read-after-write put/overwrite get/miss")}),
    Proof("scope", TOTAL + """
        //testkit:scope admin; status ok=0 denied=-EACCES
        int s_add(S *s, int amount) {
            if (s->flag || fault("effect")) s->n += amount;
            return (s->flag || fault("open")) && !fault("shut") ? 0 : -EACCES;
        }
        TK_HOOK(S, enter_scope, S *) { (*self)->flag = strcmp(hook->name, "admin") == 0; }
        TK_HOOK(S, leave_scope, S *) { (*self)->flag = false; }
        """, {"open": Bug("add/scope", "outside its scope, want denied"),
              "effect": Bug("add/scope", "was denied, and yet changed the state"),
              "shut": Bug("add/scope", "inside its scope, want ok")}),
    Proof("pagination", PUT + GET + """
        //testkit:pagination cursor; skip smoke "the cursor must be one of its own"
        size_t s_list(S *s, size_t *cursor, int *keys, size_t most) {
            size_t count = 0, at = 0;
            for (Row *row = s->table.rows; row && count < most; row = row->next)
                if (at++ >= *cursor) keys[count++] = *(int *)row->key;
            *cursor += count + fault("gap") - (fault("overlap") && count > 1) - (fault("endless") ? count : 0);
            return count;
        }
        TK_HOOK(S, page, S *) {
            int keys[16];
            size_t count = s_list(*self, hook->argument, keys, hook->value < 16 ? (size_t)hook->value : 16);
            for (size_t i = 0; i < count; i++) tk_observe(t, "%d", keys[i]);
            hook->done = count < (size_t)hook->value;
        }""", {"gap": Bug("list/pagination", "hold other items than one large page"),
               "overlap": Bug("list/pagination", "twice"),
               "endless": Bug("list/pagination", "do not end")}, skips=["list/smoke"]),
    Proof("delete-removes", PUT + GET + """
        //testkit:delete-removes s_get
        int s_evict(S *s, int key) { int old; return fault("keeps") ? FETCH(s, key, &old) : DROP(s, key); }
        """, {"keeps": Bug("evict/delete-removes", "gave ok after it was deleted")}),
    Proof("stream-reflects-mutations", GET + """
        //testkit:op put; stream-reflects-mutations s_each
        int s_put(S *s, int key, int val) {
            int old;
            s->flag |= FETCH(s, key, &old) == 0 && fault("stale");
            return SET(s, key, val);
        }
        void s_each(S *s, void (*visit)(void *context, int key, int val), void *context) {
            for (Row *row = s->table.rows; row; row = row->next)
                visit(context, *(int *)row->key, *(int *)row->val ^ s->flag);
        }""", {"stale": Bug("put/stream-reflects-mutations", "'each' gave the wrong value")}),
    Proof("lifecycle-after-close", PUT + """
        //testkit:op get; status ok=0 miss=-ENOENT closed=-EBADF
        int s_get(S *s, int key, int *val) { return s->flag ? -EBADF : FETCH(s, key, val); }
        int s_close(S *s) { return s->flag = !fault("stays-open"), 0; } //testkit:lifecycle-after-close s_get
        """, {"stays-open": Bug("close/lifecycle-after-close", "after the close, want closed")}),
    Proof("crdt-merge", TOTAL + """
        int s_raise(S *s, int to) { return s->n = to > s->n ? to : s->n, 0; }
        //testkit:crdt-merge other
        int s_merge(S *s, S *other) {
            s->n = fault("adds") ? s->n + other->n : fault("last-wins") || other->n > s->n ? other->n : s->n;
            if (fault("drains")) other->n = 0;
            return 0;
        }""",
          {"adds": Bug("merge/crdt-merge", "not idempotent"), "last-wins": Bug("merge/crdt-merge", "not commutative"),
           "drains": Bug("merge/crdt-merge", "changed its source")}),
    Proof("cross", """
        int s_deposit(S *s, int amount) { return s->n += amount, 0; }
        int s_withdraw(S *s, int amount) { return s->n -= amount + fault("fee"), 0; }
        static inline bool s_balances(S *s) { return s_deposit(s, 5), s_withdraw(s, 5), s->n == 0; }
        """, {"fee": Bug("cross-balances", "'balances' does not hold")},
          about="cross s_balances s_deposit s_withdraw"),
    Proof("each", """
        typedef enum { s_RED, s_GREEN, s_BLUE } s_colour;
        int s_paint(S *s, s_colour colour) { return colour == s_BLUE && fault("forgotten") ? -EINVAL : 0; }
        TK_HOOK(S, s_paints, S *) { if (s_paint(*self, (s_colour)hook->value)) tk_fail(t, "no %s", hook->name); }
        """, {"forgotten": Bug("each/BLUE", "no BLUE")}, about="each s_colour fn=s_paints"),
    Proof("atomic", TOTAL + BREAKABLE + """
        int s_last_error(const S *s) { return s->items[0]; } //testkit:shape Aggregator
        int s_getCapacity(const S *s) { return s->items[1]; }
        int s_terrain(const S *s) { return s->items[2]; }
        int s_now(const S *s) { return serial++; } //testkit:skip shape "it tells the time"
        //testkit:atomic
        int s_grow(S *s, int by) {
            s->items[1] += by, s->items[2] += fault("spills");
            return s->flag ? s->items[0] = -EIO : (s->n += by, 0);
        }""", {"spills": Bug("grow/atomic", "got:  terrain(): ok (1)")}, skips=["now/shape"]),
    Proof("sideeffect", TOTAL + """
        bool s_is_on(const S *s) { return s->flag; }
        void s_turn(S *s, bool on) { s->flag = on; } //testkit:sideeffect s_is_on
        void s_count(S *s, int by) { s->n += by; } //testkit:sideeffect s_total
        void s_zero(S *s) { s->n *= fault("keeps"); } //testkit:sideeffect s_total
        """, {"keeps": Bug("zero/sideeffect", "'total' gives the same before and after 'zero'")}),
    Proof("bounded", """
        float s_rate(S *s) { return fault("above") ? 0.10001F : 0.1F; } //testkit:bounded 0..0.1
        """, {"above": Bug("rate/bounded", "outside 0..0.1")}),
    Proof("concurrent", TOTAL + """
        //testkit:concurrent; status ok=0 busy=-EBUSY
        int s_try(S *s) {
            if (pthread_mutex_trylock(&s->lock)) return fault("drops") ? 0 : -EBUSY;
            return sched_yield(), s->n++, pthread_mutex_unlock(&s->lock);
        }""", {"drops": Bug("try/concurrent", "an update was lost")}),
    Proof("read-after-write", """
        //testkit:read-after-write s_label
        void s_set(S *s, const char *label) { snprintf(s->label, fault("cuts") ? 3 : sizeof s->label, "%s", label); }
        int s_label(const S *s, char *buf, size_t cap) { return (size_t)snprintf(buf, cap, "%s", s->label) >= cap; }
        """, {"cuts": Bug("set/read-after-write", "'label' does not show what 'set' wrote")}, fields="char label[64];"),
    # What holds of any method that always refuses, or never does, is no proof.
    Proof("idempotent", TOTAL + """
        //testkit:idempotent; copied; sideeffect s_total; domain in2 range=1..99; validates port
        int s_connect(S *s, const char *url, int port) { return strchr(url, ':') ? s->n++, 0 : -EINVAL; }
        int s_bump(S *s) { return s->n++, 0; } //testkit:atomic; status ok=0 nomem=-ENOMEM
        """, {}, skips=["connect/idempotent", "connect/input-not-retained", "connect/sideeffect", "connect/validates",
                        "bump/atomic"]),
    Proof("crdt-merge", TOTAL + """
        void s_merge(S *s, const S *other) {} //testkit:crdt-merge other
        TK_HOOK(S, seed, S *) { (*self)->n = 1; }
        """, {}, skips=["merge/crdt-merge"]),
    Proof("pagination", """
        int s_list(S *s, int cursor) { return cursor < s->n ? cursor : -1; } //testkit:pagination cursor
        TK_HOOK(S, seed, S *) { (*self)->n = 600; }
        TK_HOOK(S, page, S *) {
            int *at = hook->argument, end = *at + (int)hook->value;
            for (; *at < end && s_list(*self, *at) >= 0; ++*at) tk_observe(t, "%d", *at);
            *at += fault("skips") && *at == 590;
            hook->done = s_list(*self, *at) < 0;
        }""", {"skips": Bug("list/pagination", "pages of size 1 hold other items")}),
]
