"""The kinds of interface and of subject, and the directives that decide what is called."""

import re

import pytest

pytestmark = pytest.mark.bulk

PRELUDE = '#include "table.h"\n#define FN static inline\n'
BODIES = """
FN int table_set(Table *t, int key, int val) { return table_put(t, OBJECT(key), OBJECT(val)); }
FN int table_fetch(Table *t, int key, int *val) { return !table_read(t, OBJECT(key), val); }
"""

KINDS = {
    "a context field, returned by value": """
        //testkit:interface Api model=map
        typedef struct {
            void *ctx;
            int (*put)(void *ctx, int key, int val); //testkit:op put
            int (*get)(int key, int *val, void *ctx); //testkit:op get
            void (*destroy)(void *ctx); //testkit:op free
        } Api;
        FN int put(void *c, int k, int v) { return table_set(c, k, v); }
        FN int get(int k, int *v, void *c) { return table_fetch(c, k, v); }
        FN void destroy(void *c) { table_free(c); }
        //testkit:subject plain
        FN Api api_new(void) { return (Api){table_new(), put, get, destroy}; }""",
    "a separate table, named itself": """
        struct object { const struct ops *ops; Table table; };
        //testkit:interface Api model=map
        struct ops {
            int (*put)(struct object *, int, int); //testkit:op put
            int (*get)(struct object *, int, int *); //testkit:op get
            void (*destroy)(struct object *); //testkit:op free
        };
        FN int put(struct object *o, int k, int v) { return table_set(&o->table, k, v); }
        FN int get(struct object *o, int k, int *v) { return table_fetch(&o->table, k, v); }
        FN void destroy(struct object *o) { table_clear(&o->table), free(o); }
        //testkit:subject plain
        FN struct object *object_new(void) {
            static const struct ops ops = {put, get, destroy};
            struct object *o = calloc(1, sizeof *o);
            return o->ops = &ops, o;
        }""",
    "a table and a context in an object": """
        struct ops {
            int (*put)(void *, int, int); //testkit:op put
            int (*get)(void *, int, int *); //testkit:op get
            void (*destroy)(void *); //testkit:op free
        };
        //testkit:interface Api model=map
        typedef struct { const struct ops *ops; void *state; } Api;
        FN int put(void *c, int k, int v) { return table_set(c, k, v); }
        FN int get(void *c, int k, int *v) { return table_fetch(c, k, v); }
        FN void destroy(void *c) { table_free(c); }
        static const struct ops table_ops = {put, get, destroy};
        //testkit:subject plain $self->ops = &table_ops, $self->state = table_new(); status ok=any""",
    "no receiver, on a const variable": """
        //testkit:interface Api model=map
        typedef struct {
            int (*put)(int, int); //testkit:op put
            int (*get)(int, int *); //testkit:op get
            void (*shut)(void); //testkit:op free
        } Api;
        static Table global;
        FN int put(int k, int v) { return table_set(&global, k, v); }
        FN int get(int k, int *v) { return table_fetch(&global, k, v); }
        FN void shut(void) { table_clear(&global); }
        //testkit:subject plain
        static const Api api = {put, get, shut};""",
    "no handle": """
        static Table *global;
        //testkit:interface Api model=map

        //testkit:subject plain
        FN int start(void) { return global = table_new(), 0; }
        //testkit:op put
        FN int put(int k, int v) { return table_set(global, k, v); }
        //testkit:op get
        FN int get(int k, int *v) { return table_fetch(global, k, v); }
        //testkit:op free
        FN void stop(void) { table_free(global); }""",
    "constructed in place, with a callback field that is no method": """
        //testkit:interface Api model=map
        typedef struct { Table table; unsigned (*hash)(int); } Api;
        //testkit:subject plain api_init($self, 8)
        FN bool api_init(Api *a, int size) { return a->table = (Table){0}, size; }
        FN int put(Api *a, int k, int v) { return table_set(&a->table, k, v); } //testkit:op put
        FN int get(Api *a, int k, int *v) { return table_fetch(&a->table, k, v); } //testkit:op get
        FN void fini(Api *a) { table_clear(&a->table); } //testkit:op free""",
    "constructed in place, through its address": """
        //testkit:interface Api model=map
        typedef struct { Table table; void *where; } Api;
        //testkit:subject plain api_init(&$self)
        FN void api_init(Api *a) { a->where = a; }
        FN int put(Api *a, int k, int v) { return a->where != a || table_set(&a->table, k, v); } //testkit:op put
        FN int get(Api *a, int k, int *v) { return table_fetch(&a->table, k, v); } //testkit:op get
        FN void fini(Api *a) { table_clear(&a->table); } //testkit:op free""",
    "a pointer typedef, opened and closed through its address": """
        //testkit:interface Api model=map
        //testkit:status ok=OK miss=ABSENT
        typedef struct hidden *Api;
        enum result { ABSENT, OK };
        FN enum result api_open(Api *out) { return *out = (Api)table_new(), OK; } //testkit:subject plain
        FN enum result put(Api a, int k, int v) { return !table_set((Table *)a, k, v); } //testkit:op put
        FN enum result get(Api a, int k, int *v) { return !table_fetch((Table *)a, k, v); } //testkit:op get
        FN void api_close(Api *a) { table_free((Table *)*a), *a = NULL; } //testkit:op free""",
    "an integer handle": """
        //testkit:interface Api model=map
        typedef int Api;
        static Table tables[3];
        FN Api api_open(void) { static int last; return last = last % 2 + 1; } //testkit:subject plain
        FN int put(int k, Api a, int v) { return table_set(&tables[a], k, v); } //testkit:op put
        FN int get(int k, Api a, int *v) { return table_fetch(&tables[a], k, v); } //testkit:op get
        FN void api_close(Api a) { table_clear(&tables[a]); } //testkit:op free""",
    "pairing directives and no model": """
        typedef struct Api Api;
        FN Api *api_new(void) { return (Api *)table_new(); } //testkit:subject plain
        FN void api_free(Api *a) { table_free((Table *)a); } //testkit:op free
        FN int get(Api *a, int k, int *v) { return table_fetch((Table *)a, k, v); } //testkit:req A-1
        FN int put(Api *a, int k, int v) { return table_set((Table *)a, k, v); } //testkit:read-after-write get""",
}


@pytest.mark.parametrize("kind", KINDS)
def test_kind_passes_until_it_is_wrong(workshop, kind):
    suite = workshop.build(PRELUDE + BODIES + KINDS[kind] + "\n", "Api")
    verdicts = suite.run()
    assert (verdicts.failed, verdicts.skipped) == ({}, {})
    assert "plain/leaks" in verdicts.passed
    assert "gave the wrong value" in suite.check("put/read-after-write", FAULT="corrupt").stdout


MAP = """
//testkit:interface Table model={model}
{interface}
//testkit:subject plain $self = table_new()
//testkit:op free table_free($self)
"""


def sidecar(workshop, methods, model="map", interface="", **options):
    return workshop.build(
        PRELUDE + BODIES + MAP.format(model=model, interface=interface) + methods + "\n", file="api.tk.h", **options)


PAIR = "//testkit:op put table_set\n//testkit:op get table_fetch\n"


def test_sidecar_names_methods_after_verbs_and_keeps_an_op_open(workshop):
    suite = sidecar(workshop, PAIR + "\n//testkit:name lookup\n\n//testkit:req R-1 R-2")
    assert "suite/Table/plain/lookup/miss/R-1/R-2" in suite.names()
    listing = workshop.kit.must(suite.program, "--list=labels", "--label", "R-2").stdout
    assert "suite/Table/plain/lookup/smoke/R-1/R-2\ttier1,Table,R-1,R-2\n" in listing


def test_set(workshop):
    suite = sidecar(workshop, """//testkit:op add table_put($self, &$key, sizeof $key, "", 0)
        //testkit:op has fault("always") || table_get($self, &$key, sizeof $key); status ok=1 miss=0
        //testkit:op del table_del($self, &$key, sizeof $key)
        //testkit:op count $out = $self->count""", model="set key=int")
    assert suite.run().failed == {}
    assert "plain/has/miss" in suite.run(FAULT="always").failed


def test_cache_may_evict_but_not_lie(workshop):
    methods = """//testkit:op put table_set($self->count > 2 ? table_clear($self), $self : $self, $key, $val)
        //testkit:op get table_fetch
        //testkit:op del table_del($self, &$key, sizeof $key)
        //testkit:op count $out = $self->count"""
    cache = sidecar(workshop, methods, model="cache")
    assert cache.run().failed == {}
    assert "plain/put/read-after-write" in cache.run(FAULT="corrupt").failed
    assert "plain/put/read-after-write" in sidecar(workshop, methods).run().failed


def test_a_check_without_its_hook_is_skipped_and_strict_fails_it(workshop):
    suite = sidecar(workshop, PAIR + "//testkit:latency 5us; cross audit put get",
                    interface="//testkit:fuzz")
    assert set(suite.run().skipped) == {"plain/get/cross-audit"}
    assert suite.check("get/cross-audit", "--strict").returncode == 1


def test_skip_switches_a_check_off_with_its_reason(workshop):
    suite = sidecar(workshop,
                    '//testkit:op put table_set; skip overwrite "*/ 100% \\"sure\\"??/"\n//testkit:op get table_fetch\n'
                    '//testkit:subject other $self = table_new(); skip miss "not here"')
    skipped = suite.run().skipped
    assert set(skipped) == {"plain/put/overwrite", "other/put/overwrite", "other/get/miss"}
    assert 'switched off: */ 100% "sure"??/' in skipped["plain/put/overwrite"]
    assert suite.check("other/get/miss", "--strict").returncode == 77


def test_skipped_leaks_are_not_found_by_smoke_either(workshop):
    methods = PAIR + "//testkit:op other keep(); name grow\n\nstatic void **all;\n" \
        "FN void keep(void) { void **more = malloc(8); *more = all, all = more; }"
    assert set(sidecar(workshop, methods).run().failed) == {"plain/grow/smoke"}
    assert sidecar(workshop, methods, interface='//testkit:skip leaks "grows for good"').run().failed == {}
    assert sidecar(workshop, methods.replace("name grow", 'name grow; skip leaks "grows"')).run().failed == {}


def test_order_after_calls_the_earlier_method_first(workshop):
    suite = sidecar(workshop, """//testkit:op other (started++ ? abort() : (void)0); name start
        //testkit:op put started ? table_set($self, $key, $val) : -1; order-after start
        //testkit:op get table_fetch
        //testkit:skip miss "unrelated"

        static int started;""", interface='//testkit:skip leaks "starts once"')
    assert suite.check("put/overwrite").returncode == 0


def test_integration_only_and_deprecated_methods_are_not_called(workshop):
    suite = sidecar(workshop, PAIR + "//testkit:op other abort(); name remote; integration-only\n"
                    "//testkit:op other abort(); name old; deprecated get")
    verdicts = suite.run()
    assert verdicts.failed == {} and "use 'get'" in verdicts.skipped["plain/old/smoke"]
    assert "TESTKIT_INTEGRATION=1" in verdicts.skipped["plain/remote/smoke"]
    assert set(suite.run(TESTKIT_INTEGRATION="1").failed) == {"plain/remote/smoke"}


def test_optional_member_may_be_null(workshop):
    header = KINDS["no receiver, on a const variable"].replace(
        "} Api;", "size_t (*count)(void); //testkit:op count; optional\n} Api;").replace("shut};", "shut, NULL};")
    verdicts = workshop.build(PRELUDE + BODIES + header + "\n", "Api").run()
    assert verdicts.failed == {} and set(verdicts.skipped) == {"plain/count/smoke", "plain/count/count"}


FAMILY = """
#include <stddef.h>
typedef struct Bag Bag;
Bag *bag_new(void); //testkit:subject plain
void bag_free(Bag *); //testkit:op free
void bag_unref(Bag *);
char *bag_describe(const Bag *);
int bag_label(Bag *, const char *text, int count);
int bag_load(Bag *, const int *items, size_t n);
void bag_merge(Bag *, Bag *other);
void bag_each(Bag *, void (*visit)(int, void *), void *cookie);
void bag_undefined(Bag *); //testkit:skip smoke "only on another platform"
"""
FAMILY_SOURCE = """
#include <stdlib.h>
#include <string.h>
Bag *bag_new(void) { return malloc(1); }
void bag_free(Bag *bag) { free(bag); }
void bag_unref(Bag *bag) { free(bag); }
char *bag_describe(const Bag *bag) { (void)bag; return strdup("a bag"); }
int bag_label(Bag *bag, const char *text, int count) { (void)bag; return (int)strlen(text) + count; }
"""


def test_methods_without_directives_are_called_only_where_that_is_sound(workshop):
    verdicts = workshop.build(FAMILY, "Bag", source=FAMILY_SOURCE).run()
    assert verdicts.failed == {}
    assert set(verdicts.skipped) == {f"plain/bag_{name}/smoke" for name in ("load", "merge", "each", "undefined")}
    assert "'//testkit:op other bag_load($self, <items>, $in)'" in verdicts.skipped["plain/bag_load/smoke"]


def test_subject_that_nothing_frees_is_not_called_a_leak(workshop):
    verdicts = workshop.build(FAMILY.replace("//testkit:op free", ""), "Bag", source=FAMILY_SOURCE).run()
    assert verdicts.failed == {} and "op free" in verdicts.skipped["plain/leaks"]


def test_interface_without_state_needs_no_subject(workshop):
    suite = workshop.build("//testkit:interface Maths\n\n//testkit:op other\nint twice(int n);\n",
                           source="int twice(int n) { return 2 * n; }")
    assert suite.check("Maths/twice/smoke").returncode == 0


def test_interface_with_state_and_no_subject_fails(workshop):
    suite = workshop.build(FAMILY.replace("//testkit:subject plain", ""), "Bag", source=FAMILY_SOURCE)
    assert "Bag has no subject to test" in suite.run().failed["subjects"]


FIXTURE = FAMILY_SOURCE + """
#include <stdio.h>
#include <testkit/fixture.h>
static void say(void *text) { puts(text); }
TK_SUBJECT(Bag, kept, Bag *) {
    tk_defer(t, say, "cleaned up");
    tk_alloc(t, 100);
    printf("in %s\\n", tk_tmpdir(t));
    *self = bag_new();
}
TK_SUBJECT(Bag, null, Bag *) {}
TK_SUBJECT(Bag, absent, Bag *) { tk_skip(t, "no device"); }
TK_SUBJECT(Bag, mistyped, char) { *self = 0; }
TK_SUBJECT(Bga, stray, Bag *) {}
"""


def test_fixture_subjects(workshop, tmp_path):
    suite = workshop.build(FAMILY, "Bag", source=FIXTURE)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    done = suite.check("kept/leaks", TMPDIR=str(scratch))
    assert done.returncode == 0 and done.stdout.count("cleaned up") == done.stdout.count(f"in {scratch}/") == 1
    assert not list(scratch.iterdir())
    assert "*self is NULL" in suite.check("null/leaks").stdout
    assert suite.check("absent/leaks").returncode == 77
    assert "is declared with 'char', but the self of Bag is 'Bag *'" in suite.check("mistyped/leaks").stdout
    assert "this program has no interface 'Bga'" in workshop.kit.must(suite.program, "--list").stderr


def test_several_interfaces_go_into_one_file(workshop):
    header = PRELUDE + "".join(f"""
        typedef struct {name} {name};
        FN {name} *{name}_new(void) {{ return malloc(1); }} //testkit:subject plain
        FN void {name}_free({name} *self) {{ free(self); }} //testkit:op free
        """ for name in ("One", "Two", "Three"))
    assert workshop.build(header, "One", "Two").names() == [
        "suite/One/plain/One_free/smoke", "suite/One/plain/leaks",
        "suite/Two/plain/Two_free/smoke", "suite/Two/plain/leaks"]


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("method", ["op del table_dle($self, $key)", "op del table_del($self, 4, &$key)",
                                    "op del table_del($self, &$key, 4); status ok=(NO_SUCH_CODE)"])
def test_compiler_blames_a_wrong_template_on_its_directive(workshop, cc, method):
    header = PRELUDE + BODIES + MAP.format(model="map", interface="") + PAIR + f"//testkit:{method}\n"
    done = workshop.generate(header, file="api.tk.h")
    if done.returncode == 0:
        done = workshop.kit.run(cc, "-fsyntax-only", "api.gen.c", f"-I{workshop.kit.root}/tests/suite/support",
                                *workshop.kit.package("--cflags", "testkit"), cwd=workshop.folder)
    assert done.returncode == 1
    assert re.search(rf"^api.tk.h:{len(header.splitlines())}:.*error", done.stderr, re.M)
