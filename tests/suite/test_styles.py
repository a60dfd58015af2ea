"""Maps in the styles in which C programmers write them: each passes, and fails once it stores wrong values."""

import pytest

HEAD = """
#include "table.h"
#define FN static inline
//testkit:interface Table model=map {keys}
{more}
//testkit:subject plain $self = table_new()
//testkit:op free table_free($self)

"""

# The keys of `interface`, further directives of the interface, and the methods.
STYLES = {
    "integers, and a bool with an output": ("", "", """
        //testkit:op put
        FN bool put(Table *t, int key, double val) { return !table_put(t, OBJECT(key), OBJECT(val)); }
        //testkit:op get
        FN bool get(const Table *t, int key, double *val) { return table_read(t, OBJECT(key), val); }
        //testkit:op del
        FN bool del(Table *t, int key) { return table_del(t, OBJECT(key)); }
        //testkit:op count
        FN int count(const Table *t) { return (int)t->count; }"""),
    "a count is the value, not the length of the word": ("", "", """
        //testkit:op put
        FN void put(Table *t, const char *word, int count) { table_put(t, TEXT(word), OBJECT(count)); }
        //testkit:op get
        FN int get(Table *t, const char *word) { int n; if (!table_read(t, TEXT(word), &n)) abort(); return n; }
        //testkit:op has
        FN int has(Table *t, const char *word) { return table_get(t, TEXT(word)) != NULL; }
        //testkit:op del
        FN void del(Table *t, const char *word) { if (!table_del(t, TEXT(word))) abort(); }"""),
    "a result that is -1 on a miss": ("", "", """
        //testkit:op put
        FN void put(Table *t, unsigned key, long val) { table_put(t, OBJECT(key), OBJECT(val)); }
        //testkit:op get; status miss=-1
        FN long get(Table *t, unsigned key) { long val = -1; table_read(t, OBJECT(key), &val); return val; }"""),
    "the receiver last, and a wider output": ("", "", """
        //testkit:op put
        FN int put(uint8_t key, int16_t val, Table *t) { return table_put(t, OBJECT(key), OBJECT(val)); }
        //testkit:op get
        FN int get(uint8_t key, long *out, Table *t) {
            int16_t val;
            return table_read(t, OBJECT(key), &val) ? *out = val, 0 : -1;
        }"""),
    "an owned string": ("", "", """
        //testkit:op put
        FN int put(Table *t, char *key, char *val) { return table_put(t, TEXT(key), TEXT(val)); }
        //testkit:op get; owned free
        FN char *get(Table *t, const char *key) {
            Row *r = table_get(t, TEXT(key)); return r ? strdup(r->val) : NULL;
        }"""),
    "a borrowed string through an output": ("", "", """
        //testkit:op put
        FN int put(Table *t, const char *key, const char *val) { return table_put(t, TEXT(key), TEXT(val)); }
        //testkit:op get
        FN int get(Table *t, const char *key, const char **val) {
            Row *r = table_get(t, TEXT(key));
            return r ? *val = r->val, 0 : 1;
        }"""),
    "a string into a buffer": ("", "", """
        //testkit:op put
        FN int put(Table *t, const char *key, const char *val) { return table_put(t, TEXT(key), TEXT(val)); }
        //testkit:op get
        FN int get(Table *t, const char *key, char *buf, size_t size) {
            Row *r = table_get(t, TEXT(key));
            return r && r->len < size ? strcpy(buf, r->val), 0 : -1;
        }"""),
    "bytes with int lengths, in the callee's memory": ("", "", """
        //testkit:op put
        FN int put(Table *t, const uint8_t *k, int klen, const uint8_t *v, int vlen) {
            return table_put(t, k, klen, v, vlen);
        }
        //testkit:op get; owned free
        FN int get(Table *t, const uint8_t *k, int klen, uint8_t **v, int *vlen) {
            Row *r = table_get(t, k, klen);
            return r ? *v = (uint8_t *)copy_bytes(r->val, r->len), *vlen = r->len, 0 : -1;
        }"""),
    "a length of one byte, before its pointer": ("", "", """
        //testkit:op put
        FN int put(Table *t, char key, uint8_t len, const void *val) { return table_put(t, OBJECT(key), val, len); }
        //testkit:op get get($self, $key, $out.ptr, $out.cap, &$out.len)
        FN int get(Table *t, char key, void *buf, uint8_t cap, uint8_t *len) {
            Row *r = table_get(t, OBJECT(key));
            return r && r->len <= cap ? memcpy(buf, r->val, *len = r->len), 0 : -1;
        }"""),
    "the bytes as the result": ("", "", """
        //testkit:op put
        FN int put(Table *t, const char *k, size_t k_len, const char *v, size_t v_len) {
            return table_put(t, k, k_len, v, v_len);
        }
        //testkit:op get
        FN const char *get(Table *t, const char *k, size_t k_len, size_t *v_len) {
            Row *r = table_get(t, k, k_len);
            return r ? *v_len = r->len, r->val : NULL;
        }"""),
    "the length as the result": ("", "", """
        //testkit:op put
        FN int put(Table *t, const char *key, const void *val, size_t n) { return table_put(t, TEXT(key), val, n); }
        //testkit:op get $out.len = get($self, $key, $out.ptr, $out.cap)
        FN long get(Table *t, const char *key, void *buf, size_t cap) {
            Row *r = table_get(t, TEXT(key));
            return r && r->len <= cap ? memcpy(buf, r->val, r->len), (long)r->len : -1;
        }"""),
    "the length as the result, with the interface's errors": (
        "", "//testkit:status ok=0 miss=-ENOENT\n//testkit:bytes Slice ptr=p len=n", """
        typedef struct { const char *p; size_t n; } Slice;
        //testkit:op put
        FN int put(Table *t, Slice key, Slice val) { return table_put(t, key.p, key.n, val.p, val.n); }
        //testkit:op get $out.len = get($self, $key, $out.ptr, $out.cap); status ok=($ret >= 0)
        FN long get(Table *t, Slice key, void *buf, size_t cap) {
            Row *r = table_get(t, key.p, key.n);
            return r && r->len <= cap ? memcpy(buf, r->val, r->len), (long)r->len : -ENOENT;
        }"""),
    "a put that says whether the key was new, and templates without $out": ("", "", """
        //testkit:op put
        FN bool put(Table *t, const char *key, const char *val) {
            size_t before = t->count;
            return table_put(t, TEXT(key), TEXT(val)), t->count > before;
        }
        //testkit:op get get($self, $key)
        FN const char *get(Table *t, const char *key) { Row *r = table_get(t, TEXT(key)); return r ? r->val : NULL; }
        //testkit:op count $self->count"""),
    "a put that returns the old value": ("", "", """
        //testkit:op get
        FN void *get(Table *t, int key) { void *val = NULL; table_read(t, OBJECT(key), &val); return val; }
        //testkit:op put
        FN void *put(Table *t, int key, void *val) {
            void *old = get(t, key);
            return table_put(t, OBJECT(key), OBJECT(val)), old;
        }"""),
    "a length that is also the capacity": ("", "", """
        //testkit:op put
        FN int put(Table *t, const char *key, const void *val, size_t n) { return table_put(t, TEXT(key), val, n); }
        //testkit:op get get($self, $key, $out.ptr, ($out.len = $out.cap, &$out.len))
        FN int get(Table *t, const char *key, void *buf, size_t *size) {
            Row *r = table_get(t, TEXT(key));
            return r && r->len <= *size ? memcpy(buf, r->val, *size = r->len), 0 : -1;
        }"""),
    "untyped pointers as values": ("", "", """
        //testkit:op put
        FN void put(Table *t, const char *key, void *val) { table_put(t, TEXT(key), OBJECT(val)); }
        //testkit:op get
        FN void *get(Table *t, const char *key) { void *val = NULL; table_read(t, TEXT(key), &val); return val; }"""),
    "untyped keys and values of declared types": ("key=cstr val=int64_t", "", """
        //testkit:op put
        FN int put(Table *t, const void *key, const void *val) { return table_put(t, TEXT(key), val, 8); }
        //testkit:op get; borrowed next-write
        FN void *get(Table *t, const void *key) { Row *r = table_get(t, TEXT(key)); return r ? r->val : NULL; }
        //testkit:op get read_into; name read
        FN bool read_into(Table *t, const void *key, void *val) { return table_read(t, TEXT(key), val); }"""),
    "nested structs with padding, bit-fields, arrays and an enum": ("", "", """
        typedef enum { RED, GREEN = 5, BLUE } Color;
        typedef struct { char tag; long id; } Key;
        typedef struct {
            short grid[2][3];
            struct { float x, y; } tip;
            struct { Color color; bool wet; };
            unsigned small : 3, : 2;
            signed trim : 5;
            char name[6];
            long double weight;
        } Brush;
        //testkit:op put
        FN int put(Table *t, Key key, const Brush *val) {
            long k[] = {key.tag, key.id};
            Brush dirty;
            memset(&dirty, 0x5a, sizeof dirty);
            memcpy(dirty.grid, val->grid, sizeof dirty.grid);
            dirty.tip = val->tip, dirty.color = val->color, dirty.wet = val->wet, dirty.small = val->small;
            dirty.trim = val->trim, dirty.weight = val->weight;
            strcpy(dirty.name, val->name);
            return table_put(t, OBJECT(k), OBJECT(dirty));
        }
        //testkit:op get
        FN const Brush *get(Table *t, Key key) {
            long k[] = {key.tag, key.id};
            Row *r = table_get(t, OBJECT(k));
            return r ? (Brush *)r->val : NULL;
        }"""),
    "arrays as keys and values": ("", "", """
        typedef uint8_t Digest[20];
        //testkit:op put
        FN int put(Table *t, const Digest key, const int val[3]) { return table_put(t, key, 20, val, 3 * sizeof *val); }
        //testkit:op get
        FN bool get(Table *t, const Digest key, int val[3]) { return table_read(t, key, 20, val); }"""),
    "the key inside a value whose strings and slices are kept": ("", "//testkit:keyfield name", """
        typedef struct { int age; const char *name; const short *scores; size_t score_count; } User;
        //testkit:op put
        FN int put(Table *t, const User *user) { return table_put(t, TEXT(user->name), user, sizeof *user); }
        //testkit:op get
        FN bool get(Table *t, const char *name, User *user) { return table_read(t, TEXT(name), user); }"""),
    "a struct that stands for bytes": ("", "//testkit:bytes Slice ptr=data len=size", """
        typedef struct { uint32_t size; const char *data; } Slice;
        //testkit:op put
        FN int put(Table *t, Slice key, const Slice *val) {
            return table_put(t, key.data, key.size, val->data, val->size);
        }
        //testkit:op get
        FN Slice get(Table *t, Slice *key) {
            Row *r = table_get(t, key->data, key->size);
            return r ? (Slice){r->len, r->val} : (Slice){0, NULL};
        }"""),
    "inputs that the callee takes": ("", "", """
        //testkit:op put; taken
        FN int put(Table *t, char *key, long *val) {
            table_put(t, TEXT(key), val, sizeof *val);
            free(key), free(val);
            return 0;
        }
        //testkit:op get
        FN bool get(Table *t, const char *key, long *val) { return table_read(t, TEXT(key), val); }"""),
    "an opaque value with functions of its own": (
        "", "//testkit:type (Box *) gen=box_new eq=box_equal print=box_print copy=box_copy free=free", """
        #include <stdio.h>
        typedef struct Box Box;
        FN Box *box_new(unsigned n) { return (Box *)copy_bytes(OBJECT(n)); }
        FN Box *box_copy(const Box *box) { return (Box *)copy_bytes(box, 4); }
        FN bool box_equal(const Box *a, const Box *b) { return !memcmp(a, b, 4); }
        FN void box_print(const Box *box, char *buffer, size_t size) {
            snprintf(buffer, size, "box_new(%u)", *(unsigned *)box);
        }
        //testkit:op put; taken val
        FN int put(Table *t, int key, Box *val) { table_put(t, OBJECT(key), val, 4); free(val); return 0; }
        //testkit:op get; owned free
        FN Box *get(Table *t, int key) {
            Row *r = table_get(t, OBJECT(key)); return r ? box_copy((Box *)r->val) : NULL;
        }"""),
    "errors through an output": ("", "//testkit:status ok=(!$err) miss=($err && !strcmp($err, \"no; such\"))", """
        //testkit:op put put($self, $key, $val, &$err); owned free err
        FN void put(Table *t, int key, int val, char **error) { (void)error, table_put(t, OBJECT(key), OBJECT(val)); }
        //testkit:op get get($self, $key, &$out, &$err); owned free err
        FN void get(Table *t, int key, int *val, char **error) {
            if (!table_read(t, OBJECT(key), val)) *error = strdup("no; such");
        }
        //testkit:op del del($self, $key, &$err)
        FN void del(Table *t, int key, char **error) {
            if (!table_del(t, OBJECT(key))) *error = strdup("no; such");
        }"""),
    "errno": ("", "//testkit:status ok=0 miss=($ret == -1 && $err == ENOENT)", """
        //testkit:op put
        FN int put(Table *t, int key, int val) { return table_put(t, OBJECT(key), OBJECT(val)); }
        //testkit:op get
        FN int get(Table *t, int key, int *val) {
            return table_read(t, OBJECT(key), val) ? 0 : (errno = ENOENT, -1);
        }"""),
    "macros": ("key=int val=short", "//testkit:status ok=0 miss=1", """
        #define PUT(t, k, v) do { table_put(t, OBJECT(k), OBJECT(v)); } while (0)
        #define GET(t, k, v) (!table_read(t, OBJECT(k), &(v)))
        #define SIZE(t) ((t)->count)
        //testkit:op put PUT($self, $key, $val)
        //testkit:op get GET($self, $key, $out)
        //testkit:op count $out = SIZE($self)"""),
    "domains": ("", "//testkit:domain key len=2..KEY_MAX ascii\n"
                "//testkit:domain val.age range=18..99; domain val.kind oneof=2,4", """
        #include <assert.h>
        #define KEY_MAX 5
        typedef struct { int age, kind; } Person;
        //testkit:op put
        FN int put(Table *t, const char *key, Person p) {
            assert(strlen(key) >= 2 && strlen(key) <= KEY_MAX);
            assert(p.age >= 18 && p.age <= 99 && (p.kind == 2 || p.kind == 4));
            for (const char *c = key; *c; c++) assert(!(*c & 0x80));
            return table_put(t, TEXT(key), OBJECT(p));
        }
        //testkit:op get
        FN bool get(Table *t, const char *key, Person *p) {
            assert(strlen(key) <= KEY_MAX); return table_read(t, TEXT(key), p);
        }"""),
    "few keys": ("", "//testkit:domain key oneof=red,\"dark green\"", """
        //testkit:op put
        FN int put(Table *t, const char *key, bool val) {
            return *key == 'r' || *key == 'd' ? table_put(t, TEXT(key), OBJECT(val)) : (abort(), 0);
        }
        //testkit:op get
        FN bool get(Table *t, const char *key, bool *val) { return table_read(t, TEXT(key), val); }
        //testkit:op del
        FN bool del(Table *t, const char *key) { return table_del(t, TEXT(key)); }
        //testkit:op count
        FN size_t count(Table *t) { return t->count; }"""),
    "samples": ("", "", """
        #include <stdio.h>
        FN const char *path(unsigned n) { static char text[20]; sprintf(text, "/a/%u", n); return text; }
        //testkit:op put; sample path
        FN int put(Table *t, const char *key, int val) {
            return *key == '/' ? table_put(t, TEXT(key), OBJECT(val)) : (abort(), 0);
        }
        //testkit:op get
        FN bool get(Table *t, const char *key, int *val) {
            return *key == '/' ? table_read(t, TEXT(key), val) : (abort(), 0);
        }"""),
    "a fixed size, and keys that are refused": (
        "", "//testkit:status ok=0 miss=1 full=2 invalid=3\n//testkit:absent ok", """
        //testkit:op put
        FN int put(Table *t, const char *key, int val) {
            if (!*key || strlen(key) > 12) return 3;
            return t->count == 3 && !table_get(t, TEXT(key)) ? 2 : table_put(t, TEXT(key), OBJECT(val));
        }
        //testkit:op get
        FN int get(Table *t, const char *key, int *val) { return !*key ? 3 : !table_read(t, TEXT(key), val); }
        //testkit:op del
        FN int del(Table *t, const char *key) { return table_del(t, TEXT(key)), 0; }
        //testkit:op count
        FN void count(Table *t, unsigned *n) { *n = t->count; }
        //testkit:op clear
        FN void clear(Table *t) { table_clear(t); }"""),
}


def header(style):
    keys, more, methods = STYLES[style]
    return HEAD.format(keys=keys, more=more) + methods + "\n"


@pytest.mark.parametrize("style", [  # Only LeakSanitizer sees what the runtime keeps of a value that is taken.
    pytest.param(style, marks=[] if "; taken" in header(style) else [pytest.mark.bulk]) for style in STYLES])
def test_style_passes_until_it_is_wrong(workshop, style):
    suite = workshop.build(header(style), "Table")
    verdicts = suite.run()
    assert verdicts.failed == {}
    assert {"plain/put/read-after-write", "plain/put/overwrite", "plain/leaks"} <= set(verdicts.passed)
    done = suite.check("put/read-after-write", FAULT="corrupt")
    assert done.returncode == 1 and "gave the wrong value" in done.stdout


@pytest.mark.plain_only
@pytest.mark.parametrize("cc, flags", [
    ("clang", ["-std=gnu99", "-Weverything", "-Wno-padded"]),
    ("gcc", ["-std=gnu2x", "-O2", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wcast-qual", "-Wmissing-prototypes"]),
])
def test_generated_code_has_no_warnings(workshop, cc, flags):
    for style in STYLES:
        # The subject's own header is not what is under test.
        assert workshop.generate("#pragma GCC system_header\n" + header(style), "Table").returncode == 0, style
        includes = [f"-I{workshop.kit.root}/tests/suite/support", *workshop.kit.package("--cflags", "testkit")]
        workshop.kit.must(cc, "-Wall", "-Wextra", "-Werror", *flags, *includes, "-c", "api.gen.c", cwd=workshop.folder)


@pytest.mark.bulk
def test_struct_values_show_which_field_differs(workshop):
    suite = workshop.build(header("domains"), "Table")
    assert "value.age: got " in suite.check("put/read-after-write", FAULT="corrupt").stdout


@pytest.mark.bulk
def test_owned_pointer_that_is_called_borrowed_leaks(workshop):
    suite = workshop.build(header("an owned string").replace("owned free", "borrowed next-call"), "Table")
    assert "during out = get(self" in suite.check("plain/leaks").stdout


@pytest.mark.bulk
def test_taken_input_that_is_never_freed_leaks(workshop):
    suite = workshop.build(header("inputs that the callee takes").replace("free(key), ", ""), "Table")
    assert "each instance leaks" in suite.check("plain/leaks").stdout


@pytest.mark.bulk
def test_binary_keys_compared_as_text_are_told_apart(workshop):
    text = header("the bytes as the result").replace("table_get(t, k, k_len)", "as_text(t, k, k_len)").replace(
        "//testkit:op put", """FN Row *as_text(Table *t, const char *key, size_t len) {
            Row *row = t->rows;
            while (row && (row->key_len != len || strncmp(row->key, key, len))) row = row->next;
            return row;
        }
        //testkit:op put""")
    assert "gave the wrong value" in workshop.build(text, "Table").check("put/read-after-write").stdout
