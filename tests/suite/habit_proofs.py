"""A proof for each contract that C adds, for queues, and for each directive that describes an interface."""

from proofs import GET, PUT, Bug, Proof

READS = "put/read-after-write put/overwrite get/miss"

PROOFS = [
    Proof("out-of-memory", """
        //testkit:shape Writer; status ok=0 nomem=-ENOMEM
        int s_set(S *s, int val) {
            void *first = lost = malloc(8), *second = lost = malloc(8);
            CRASH_IF(!second && fault("unchecked"));
            if (second || !fault("leaks")) free(first);
            free(second);
            return first && second ? s->n = val, 0 : fault("hides") ? 0 : fault("misnames") ? -EIO : -ENOMEM;
        }
        int s_value(const S *s) { return s->n; } //testkit:op other $out = s_value($self)
        """, {"unchecked": Bug("set/out-of-memory", "the allocation that was made to fail is in"),
              "leaks": Bug("set/out-of-memory", "each instance leaks 8 bytes"),
              "hides": Bug("set/out-of-memory", "without its usual effect"),
              "misnames": Bug("set/out-of-memory", "neither nomem nor its usual answer")}),
    Proof("out-of-memory subject interface", """
        //testkit:interface S
        typedef struct { char *name; } S;
        //testkit:subject plain s_open(&$self)
        //testkit:status ok=0 nomem=-ENOMEM
        int s_open(S **out) {
            S *s = malloc(sizeof *s);
            if (s && (s->name = malloc(8))) return *out = s, 0;
            lost = s;
            if (!fault("half-built")) free(s);
            return -ENOMEM;
        }
        void s_close(S *s) { free(s->name), free(s); } //testkit:op free
        """, {"half-built": Bug("out-of-memory", "each instance leaks 8 bytes")}),
    Proof("buffer-sizes status", """
        //testkit:op put
        int s_put(S *s, int key, const void *val, size_t len) { return table_put(&s->table, OBJECT(key), val, len); }
        //testkit:op get; status ok=0 miss=-ENOENT small=-ERANGE
        int s_get(S *s, int key, void *buf, size_t cap, size_t *len) {
            const Row *row = table_get(&s->table, OBJECT(key));
            if (!row) return fault("misnames") ? -ERANGE : -ENOENT;
            if (row->len + fault("wants-more") > cap + fault("overruns") && !fault("cuts")) return -ERANGE;
            return memcpy(buf, row->val, *len = fault("cuts") && cap < row->len ? cap : row->len), 0;
        }""", {"overruns": Bug("get/buffer-sizes", "wrote past the end of a buffer"),
               "cuts": Bug("get/buffer-sizes", "want small"),
               "wants-more": Bug("get/buffer-sizes", "which hold all"),
               "misnames": Bug("get/miss", "gave small for a key that was never written")}),
    Proof("copied input-not-retained", """
        //testkit:copied; shape Writer
        void s_rename(S *s, const char *name) {
            snprintf(s->copy, sizeof s->copy, "%s", name);
            s->name = fault("retains") ? name : s->copy;
        }
        const char *s_name(const S *s) { return s->name; } //testkit:op other $out = s_name($self)
        """, {"retains": Bug("rename/input-not-retained", "inputs of 'rename' were overwritten")},
          fields="const char *name; char copy[16];"),
    Proof("isolation", """
        int s_shared;
        #define s_CELL(s) (*(fault("static") ? &s_shared : (int *)&(s)->n))
        void s_set(S *s, int val) { s_CELL(s) = val; } //testkit:mutator
        int s_value(const S *s) { return s_CELL(s); } //testkit:op other $out = s_value($self)
        """, {"static": Bug("isolation", "calls on a second instance changed the first")}),
    Proof("singleton", """
        //testkit:interface S; singleton
        typedef struct { int n; } S;
        S s_only;
        S *s_open(void) { CRASH_IF(s_only.n); return s_only.n = 1, &s_only; } //testkit:subject plain
        void s_close(S *s) { s->n = fault("stays-open"); } //testkit:op free
        int s_twice(S *s, int x) { return 2 * x; } //testkit:pure
        """, {"stays-open": Bug("twice/pure", "SIGABRT", "leaks")}),
    Proof("allocator-honoured", """
        //testkit:interface S
        typedef struct { char *name; } S;
        void *(*s_malloc)(size_t) = malloc, (*s_release)(void *) = free;
        //testkit:subject plain
        S *s_open(void) {
            S *s = s_malloc(sizeof *s);
            return s->name = fault("bypasses") ? malloc(8) : s_malloc(8), s;
        }
        void s_close(S *s) { (fault("bypasses") ? free : s_release)(s->name), s_release(s); } //testkit:op free
        TK_HOOK(S, allocator, S *) { s_malloc = tk_honoured_malloc, s_release = tk_honoured_free; }
        """, {"bypasses": Bug("allocator-honoured", "bypassed the installed allocator")}),
    Proof("members optional", """
        //testkit:interface S
        typedef struct S {
            void (*flush)(struct S *); //testkit:skip smoke "never called"
            void (*trim)(struct S *); //testkit:optional
            void (*close)(struct S *); //testkit:op free
        } S;
        static void s_close(S *s) { free(s); }
        static void s_idle(S *s) { CRASH_IF(fault("present")); }
        //testkit:subject plain
        S *s_open(void) {
            S made = {fault("null") ? NULL : s_idle, fault("present") ? s_idle : NULL, s_close};
            return memcpy(malloc(sizeof made), &made, sizeof made);
        }""", {"null": Bug("members", "the member 'flush' is NULL"), "present": Bug("trim/smoke", "SIGABRT")},
          skips=["flush/smoke", "trim/smoke"]),
    Proof("owned leaks", PUT + """
        static void s_release(int *val) { if (!fault("keeps")) free(val); }
        //testkit:op get; owned s_release
        int *s_get(S *s, int key) { return FETCH(s, key, &s->n) ? NULL : (lost = copy_bytes(OBJECT(s->n))); }
        """, {"keeps": Bug("leaks", "during out = get(",
                           # LeakSanitizer sees it in every check that reads twice.
                           "get/smoke isolation put/overwrite put/read-after-write")}),
    Proof("taken", """
        //testkit:op other s_give($self, $in); taken; role in cstr
        void s_give(S *s, char *text) { lost = text; if (!fault("keeps")) free(text); }
        """, {"keeps": Bug("give/smoke", "each instance leaks")}),
    Proof("absent", PUT + GET + """
        //testkit:op del; absent ok
        int s_del(S *s, int key) { return DROP(s, key) && fault("refuses") ? -ENOENT : 0; }
        """, {"refuses": Bug("del/miss", "want ok")}),
    Proof("domain", GET + """
        //testkit:op put; domain key range=1..5000
        int s_put(S *s, int key, int val) {
            CRASH_IF(key < 1 || key > 5000 - fault("last"));
            return SET(s, key, val);
        }""", {"last": Bug("put/read-after-write", "put(self, 5000,", READS + " leaks")}),
    Proof("sample", """
        static inline const char *s_url(unsigned n) { return n % 2 ? "a://x" : "b://y"; }
        //testkit:shape Writer; sample s_url
        int s_visit(S *s, const char *url) { return !strstr(url, fault("picky") ? "c://" : "://"); }
        """, {"picky": Bug("visit/shape", '://')}),
    Proof("keyfield", """
        typedef struct { int id, age; } s_user;
        //testkit:op put; keyfield id
        int s_put(S *s, const s_user *user) { return SET(s, *(fault("by-age") ? &user->age : &user->id), *user); }
        int s_get(S *s, int id, s_user *user) { return FETCH(s, id, user); } //testkit:op get
        """, {"by-age": Bug("put/read-after-write", "gave failure after it was written", READS)}),
    Proof("bytes", """
        //testkit:bytes s_blob ptr=data len=size
        typedef struct { const void *data; size_t size; } s_blob;
        #define s_KEY(key) key.data, fault("text") ? strnlen(key.data, key.size) : key.size
        int s_put(S *s, s_blob key, int val) { return table_put(&s->table, s_KEY(key), OBJECT(val)); } //testkit:op put
        int s_get(S *s, s_blob key, int *val) { return !table_read(&s->table, s_KEY(key), val); } //testkit:op get
        """, {"text": Bug("put/read-after-write", "gave the wrong value", READS)}),
    Proof("length", """
        //testkit:length s_row ptr=cells len=width
        typedef struct { const int *cells; unsigned char width; } s_row;
        //testkit:shape Writer
        int s_draw(S *s, s_row row) { return row.width > 1 && row.cells[1] && fault("narrow"); }
        """, {"narrow": Bug("draw/shape", ".cells")}),
    Proof("type", """
        //testkit:type s_number gen=s_make eq=s_equal
        typedef union { int whole; char bytes[8]; } s_number;
        static inline s_number s_make(unsigned n) { return (s_number){.whole = (int)n}; }
        static inline bool s_equal(s_number a, s_number b) { return a.whole == b.whole; }
        //testkit:op put
        int s_put(S *s, int key, s_number val) { return val.bytes[fault("garbles") ? 0 : 7] ^= 1, SET(s, key, val); }
        int s_get(S *s, int key, s_number *val) { return FETCH(s, key, val); } //testkit:op get
        """, {"garbles": Bug("put/read-after-write", "gave the wrong value", READS)}),
    Proof("role op name req", GET + """
        #define s_STORE(s, key, val) (fault("drops") ? 0 : SET(s, key, val))
        //testkit:op put s_STORE($self, $key, $val); name store; role key int; role val int; req R-1
        void s_unused(S *s);
        """, {"drops": Bug("store/read-after-write/R-1", "gave failure after it was written",
                           "store/overwrite/R-1 get/miss")}),
    Proof("skip deprecated integration-only", """
        void s_current(S *s) { CRASH_IF(fault("all")); }
        void s_skipped(S *s) { CRASH_IF(fault("all")); } //testkit:skip smoke "by hand"
        void s_old(S *s) { CRASH_IF(fault("all")); } //testkit:deprecated s_current
        void s_remote(S *s) { CRASH_IF(fault("all")); } //testkit:integration-only
        """, {"all": Bug("current/smoke", "SIGABRT")}, skips=["skipped/smoke", "old/smoke", "remote/smoke"]),
    Proof("order end", """
        //testkit:op push
        int s_push(S *s, int val) { return s->n == 8 ? -ENOSPC : (s->items[s->n++] = val, 0); }
        //testkit:op pop
        int s_pop(S *s, int *val) {
            if (!s->n) return *val = 0, -!fault("bottomless");
            *val = s->items[fault("newest") ? s->n - 1 : 0];
            return s->n--, memmove(s->items, s->items + !fault("newest"), 8 * sizeof(int)), 0;
        }
        size_t s_count(S *s) { return s->n - (s->n == 8 && fault("miscounts")); } //testkit:op count
        """, {"newest": Bug("pop/order", "want the oldest item", "push/order count/count"),
              "bottomless": Bug("pop/end", "with no item there"),
              "miscounts": Bug("count/count", "gave 7, want 8")}, model="queue"),
    Proof("out-of-memory", """
        //testkit:interface S model=stack; status ok=0 end=1 nomem=-ENOMEM
        typedef struct { int *items; size_t count, room; bool locked; } S;
        //testkit:subject plain
        S *s_new(void) {
            S *s = calloc(1, sizeof *s);
            if (s && !(s->items = malloc((s->room = 12) * sizeof(int))) && !fault("overlooks")) return free(s), NULL;
            return s;
        }
        void s_free(S *s) { free(s->items), free(s); } //testkit:op free
        //testkit:op push
        int s_push(S *s, int item) {
            CRASH_IF(s->locked || !s->items);
            int *items = s->count < s->room ? s->items : realloc(s->items, 2 * s->room * sizeof(int));
            CRASH_IF(!items && fault("unchecked-growth"));
            if (!items) return s->locked = fault("stays-locked"), -ENOMEM;
            if (s->count == s->room) s->room *= 2;
            return (s->items = items)[s->count++] = item, 0;
        }
        int s_pop(S *s, int *item) { return s->count ? *item = s->items[--s->count], 0 : 1; } //testkit:op pop
        """, {"overlooks": Bug("out-of-memory", "allocation 2 of the call failed"),
              "unchecked-growth": Bug("push/out-of-memory", "allocation 1 of the call failed"),
              "stays-locked": Bug("push/out-of-memory", "allocation 1 of the call failed")}),
    Proof("out-of-memory", """
        #define s_RUNNING CRASH_IF(s->n != 2)
        //testkit:phase init
        int s_init(S *s) { return s->n ? -EINVAL : (s->n = 1, 0); }
        //testkit:phase start
        int s_start(S *s) {
            if (s->n != 1) return -EINVAL;
            return (s->buffer = malloc(8)) ? s->n = 2, 0 : fault("misnames") ? -EINVAL : -ENOMEM;
        }
        //testkit:phase stop
        int s_stop(S *s) { return free(s->buffer), s->buffer = NULL, s->n = 3, 0; }
        int s_finish(S *s) { return free(lost = malloc(1)), s->n = 3, 0; }
        int s_drain(S *s) { return s->n = 3, 0; }
        int s_put(S *s, int key, int val) { return s_RUNNING, SET(s, key, val); } //testkit:op put
        //testkit:op get; status miss=-ENOENT
        int s_get(S *s, int key, int *val) { return s_RUNNING, FETCH(s, key, val); }
        bool s_blocks_when_empty(const S *s) { return false; }
        TK_SKIP(S, "s_put/out-of-memory", "the table does not check its allocations");
        """, {"misnames": Bug("start/out-of-memory", "neither nomem nor its usual answer")},
          about="status ok=0 invalid=-EINVAL nomem=-ENOMEM", fields="void *buffer;", skips=["put/out-of-memory"]),
]
