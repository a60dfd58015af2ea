"""A proof for each of the 21 shapes."""

from proofs import GET, PUT, Bug, Proof

SHAPED_PUT = "int s_put(S *s, int key, int val) { return SET(s, key, val); } //testkit:shape CompositeWriter\n"
READS = "put/read-after-write put/overwrite get/miss"

PROOFS = [
    Proof("Reader shape", SHAPED_PUT + """
        //testkit:shape Reader
        int s_get(S *s, int key, int *val) {
            int status = FETCH(s, key, val);
            if (fault("consumes")) (void)DROP(s, key);
            return fault("never-misses") ? 0 : status;
        }""", {"never-misses": Bug("get/miss", "gave ok for a key that was never written"),
               "consumes": Bug("put/read-after-write", "when it was read again", READS + " isolation")}),
    Proof("ReaderNoError", """
        int s_get(S *s, int key) { return key + (fault("drifts") ? s->n++ : 0); } //testkit:shape ReaderNoError
        """, {"drifts": Bug("get/shape", "another answer to the same call")}),
    Proof("ReaderWithBool outputs-written", SHAPED_PUT + """
        //testkit:shape ReaderWithBool
        bool s_get(S *s, int key, int *val) {
            int unseen;
            return FETCH(s, key, fault("unwritten") ? &unseen : val) == 0 || fault("always");
        }""", {"always": Bug("get/miss", "gave ok for a key that was never written"),
               "unwritten": Bug("get/outputs-written", "depend on what their memory held", READS)}),
    Proof("Lookup", SHAPED_PUT + """
        //testkit:shape Lookup
        bool s_get(S *s, int key, int *val, long *size) {
            if (!fault("second-unwritten")) *size = sizeof *val;
            return FETCH(s, key, val) == 0 || fault("always");
        }""", {"always": Bug("get/miss", "gave ok for a key that was never written"),
               "second-unwritten": Bug("get/outputs-written", "depend on what their memory held")}),
    Proof("PointerReader borrowed", SHAPED_PUT + """
        //testkit:shape PointerReader; borrowed next-call
        int *s_get(S *s, int key) {
            if (FETCH(s, key, &s->n) != 0) return fault("never-null") ? &s->n : NULL;
            return fault("stale") ? s->items : &s->n;
        }""", {"never-null": Bug("get/miss", "gave ok for a key that was never written"),
               "stale": Bug("put/read-after-write", "gave the wrong value", READS)}),
    Proof("MultiReader", """
        //testkit:read-after-write s_get
        int s_put(S *s, int key, int width, long height) {
            long both[2] = {width, height}, old[2];
            if (FETCH(s, key, old) == 0 && fault("torn")) both[1] = old[1];
            return SET(s, key, both);
        }
        //testkit:shape MultiReader
        int s_get(S *s, int key, int *width, long *height) {
            long both[2] = {0};
            int status = FETCH(s, key, both);
            return *width = (int)both[0], *height = both[1], status;
        }
        TK_HOOK(S, seed, S *) { for (int key = 0; key < 1000; key++) s_put(*self, key, 1, 2); }
        """, {"torn": Bug("put/read-after-write", "does not show what 'put' wrote")}),
    Proof("BatchReader", PUT + GET + """
        //testkit:shape BatchReader
        int s_many(S *s, const int *keys, size_t count, int *vals) {
            CRASH_IF(!count && fault("none"));
            for (size_t i = 0, next = 0; i < count; i++) {
                int *into = &vals[fault("closes-gaps") ? next : i];
                next += FETCH(s, keys[fault("reversed") ? count - 1 - i : i], into) == 0;
            }
            return 0;
        }""", {"reversed": Bug("many/shape", "gave another value for"),
               "closes-gaps": Bug("many/shape", "beside a missing key"),
               "none": Bug("many/shape", "SIGABRT", "many/smoke")}),
    Proof("Writer read-after-write", """
        typedef struct { int id; char name[8]; } s_user;
        //testkit:shape Writer; read-after-write s_last
        int s_add(S *s, const s_user *user) {
            if (!fault("drops")) memcpy(s->items, user, sizeof *user);
            return fault("refuses") ? -EINVAL : 0;
        }
        int s_last(S *s, s_user *user) { return memcpy(user, s->items, sizeof *user), 0; }
        """, {"refuses": Bug("add/shape", "for ordinary inputs, want ok", "add/read-after-write"),
              "drops": Bug("add/read-after-write", "'last' does not show what 'add' wrote")}),
    Proof("CompositeWriter", """
        //testkit:shape CompositeWriter
        int s_put(S *s, int key, int val) {
            int old;
            return FETCH(s, key, &old) == 0 && fault("keeps-old") ? 0 : SET(s, key, val);
        }
        int s_get(S *s, int key, int *val) { return FETCH(s, key, val); } //testkit:shape Reader
        """, {"keeps-old": Bug("put/overwrite", "wrong value after it was overwritten")}),
    Proof("MultiArgWriter", """
        int s_move(S *s, int from, int to, long amount) { return -fault("refuses"); } //testkit:shape MultiArgWriter
        """, {"refuses": Bug("move/shape", "for ordinary inputs, want ok")}),
    Proof("Mutator mutator", """
        void s_touch(S *s, int value) { CRASH_IF(fault("overflows") && ++s->n > 8); } //testkit:mutator
        """, {"overflows": Bug("touch/shape", "SIGABRT")}),
    Proof("not-mutator", """
        void s_log(S *s, int value) { CRASH_IF(fault("overflows") && ++s->n > 8); } //testkit:not-mutator
        """, {"overflows": Bug("log/shape", "SIGABRT")}),
    Proof("Deleter deleter", PUT + GET + """
        //testkit:deleter
        int s_del(S *s, int key) {
            int old;
            return fault("keeps") ? FETCH(s, key, &old) : DROP(s, key);
        }""", {"keeps": Bug("del/delete-removes", "gave ok after it was deleted")}),
    Proof("StreamReader", PUT + GET + """
        //testkit:shape StreamReader
        int s_each(S *s, int (*visit)(int key, int val, void *context), void *context) {
            void *cursor = lost = malloc(8);
            for (Row *row = s->table.rows; row; row = fault("endless") ? row : row->next) {
                if (fault("skips") && !row->next) break;
                if (!visit(*(int *)row->key, *(int *)row->val, context) || fault("ignores-stop")) continue;
                if (fault("stop-leaks")) cursor = NULL;
                break;
            }
            return free(cursor), 0;
        }""", {"skips": Bug("each/stream", "0 times after the writes, want 1"),
               "ignores-stop": Bug("each/stream", "goes on whatever its callback returns"),
               "stop-leaks": Bug("each/stream", "each instance leaks"),
               "endless": Bug("each/stream", "does not end", "each/smoke")}),
    Proof("StreamReader", PUT + GET + """
        static int s_at(const Row *row, int *key) { return row ? *key = *(int *)row->key, 0 : -ENOENT; }
        int s_first(S *s, int *key) { return s_at(s->table.rows, key); } //testkit:op first
        //testkit:op next
        int s_next(S *s, int after, int *key) {
            const Row *row = table_get(&s->table, OBJECT(after))->next;
            return s_at(row && fault("strides") ? row->next : row ? row : fault("wraps") ? s->table.rows : NULL, key);
        }""", {"strides": Bug("first/stream", "0 times after the writes, want 1"),
               "wraps": Bug("first/stream", "does not end", "first/smoke next/smoke")}),
    Proof("StreamConsumer", """
        //testkit:shape StreamConsumer
        int s_load(S *s, long (*read)(void *context, void *buffer, size_t size), void *context, int *bytes) {
            char buffer[16];
            long got;
            for (*bytes = 0; (got = read(context, buffer, sizeof buffer)) > 0;) {
                *bytes += (int)got;
                if (fault("short-read-ends") && got < 16) break;
            }
            return got < 0 && !fault("hides-error") ? -EIO : 0;
        }""", {"short-read-ends": Bug("load/shape", "another result when its source came in pieces of 1"),
               "hides-error": Bug("load/shape", "gave ok, though its source failed")}),
    Proof("Aggregator", """
        size_t s_total(S *s) { return fault("drifts") ? s->n++ : 0; } //testkit:shape Aggregator
        """, {"drifts": Bug("total/shape", "another answer to the same call")}),
    Proof("MultiAggregator", """
        //testkit:shape MultiAggregator
        int s_stats(S *s, int *low, long *high) {
            *low = fault("drifts") ? s->n++ : 0;
            if (!fault("unwritten")) *high = 9;
            return 0;
        }""", {"drifts": Bug("stats/shape", "another answer to the same call"),
               "unwritten": Bug("stats/outputs-written", "depend on what their memory held")}),
    Proof("Lifecycle", """
        int s_start(S *s) { return -fault("fails"); } //testkit:shape Lifecycle
        """, {"fails": Bug("start/shape", "on a fresh subject, want ok")}),
    Proof("VoidLifecycle", PUT + GET + """
        void s_reset(S *s) { CRASH_IF(s->table.count && fault("when-used")); } //testkit:shape VoidLifecycle
        """, {"when-used": Bug("reset/shape", "SIGABRT")}),
    Proof("PoisonAccessor", """
        //testkit:shape PoisonAccessor
        int s_error(S *s) {
            int error = fault("dirty") ? EBADF : s->n;
            if (fault("clears")) s->n = 0;
            return error;
        }
        TK_HOOK(S, poison, S *) { (*self)->n = EIO; }
        """, {"dirty": Bug("error/shape", "on a fresh subject, want ok"),
              "clears": Bug("error/shape", "did not stick")}),
    Proof("Pure", """
        //testkit:shape Pure
        const char *s_name(const S *s) { return fault("per-instance") && s->n % 2 ? "odd" : "plain"; }
        TK_HOOK(S, seed, S *) { (*self)->n = serial++; }
        """, {"per-instance": Bug("name/shape", "another answer on a second instance")}),
    Proof("Predicate", PUT + GET + """
        bool s_empty(const S *s) { return s->table.count <= fault("off-by-one"); } //testkit:shape Predicate
        """, {"off-by-one": Bug("empty/shape", "is true after a write")}),
    Proof("StreamConsumer", """
        //testkit:shape StreamConsumer
        int s_sniff(S *s, int (*read)(void *cookie, void *buf, size_t cap), void *cookie, int *first) {
            char byte;
            return read(cookie, &byte, 1) == 1 ? *first = byte, 0 : -EIO;
        }
        //testkit:shape StreamConsumer; status ok=0 invalid=-EINVAL
        int s_parse(S *s, int (*read)(void *cookie, void *buf, size_t cap), void *cookie, int *first) {
            return s_sniff(s, read, cookie, first) || *first != '{' ? -EINVAL : 0;
        }
        double s_created(const S *s) { return s->n; }
        void s_merge(S *s, const S *other) {} //testkit:crdt-merge other
        S *s_numbered(void) { S *s = s_new(); return s->n = ++serial, s; } //testkit:subject numbered
        """, {}, skips=["parse/shape", "merge/crdt-merge", "numbered/parse/shape", "numbered/merge/crdt-merge"]),
    Proof("BatchReader", PUT + GET + """
        int s_sum(const S *s, const int *terms, size_t count, int *sum) {
            for (*sum = 0; count--;) *sum += terms[count];
            return 0;
        }
        int s_get_many(const S *s, const int *keys, size_t count, int *vals) {
            while (count--) (void)FETCH(s, keys[count], &vals[fault("one-slot") ? 0 : count]);
            return 0;
        }""", {"one-slot": Bug("get_many/shape", "gave another value for")}, skips=["sum/smoke"]),
]
