"""What cannot be resolved is an error at its line, which names the cause and, where it can, the mending."""

import re

import pytest

HEAD = """#include <errno.h>
#include <stddef.h>
typedef struct Box Box;
typedef struct { int id; char *name; } User;
typedef struct { void *data; int size; } Blob;
//testkit:interface Db model=map
typedef struct Db Db;
Db *db_new(void); //testkit:subject plain
int db_put(Db *db, int key, int val); //testkit:op put
"""
GET = "int db_get(Db *db, int key, int *val);"

# The last line of each is where the error must be.
MISTAKES = [
    # Calls that cannot be inferred
    ("int db_add(Db *, int key, int val, int flags); //testkit:op add", "op add db_add($self, $key, $val, <flags>)"),
    ("int db_add(Db *, int key); //testkit:op add", "no parameter is left for $val"),
    ("int db_del(Db *, const void *key); //testkit:op del", "'key' points to memory of unknown size"),
    ("int db_get(Db *, int key, void *buf, size_t cap); //testkit:op get", "op get $out.len = db_get($self, $key"),
    ("int db_del(Db *, Db *other, int key); //testkit:op del", "is a second handle"),
    ("int db_del(Db *, int key, ...); //testkit:op del", "its parameters are not all declared"),
    ("void db_free(Db *, void (*each)(int)); //testkit:op free", "'each' is a callback"),
    ("//testkit:op del db_dle", "no function 'db_dle'"),
    # Roles
    ("//testkit:op has db_put($self, 0, 0)", "'has' needs $key in its template"),
    ("//testkit:op other SOME_MACRO($self, $in)", "nothing gives the type of $in; add 'role in TYPE'"),
    ("//testkit:op other db_put($self, $ret, 0)", "only 'status' and 'owned' can use it"),
    (f"{GET} //testkit:op get; role in int", "'db_get' has no role $in"),
    (f"{GET} //testkit:op get; role out Usr", "unknown type 'Usr'; the nearest is 'User'"),
    ("int db_get(Db *, int key, User *val); //testkit:op get", "does not fit its type 'int'"),
    ("int db_del(Db *, const char *key); //testkit:op del", "does not fit its type 'int'"),
    # Verbs, names and references
    ("int db_pop(Db *, int *val); //testkit:op pop", "the model 'map' has no verb 'pop'"),
    (f"{GET} //testkit:op get; name db_put", "two methods named 'db_put'"),
    (f"{GET} //testkit:sideeffect db_pt", "has no method 'db_pt'; the nearest is 'db_put'"),
    (f"{GET} //testkit:deprecated db_get", "must name another method"),
    ("void a(Db *); //testkit:order-after b\nvoid b(Db *); //testkit:order-after a", "in a circle"),
    (f"{GET} //testkit:op get; absent ok", "describes a method that deletes"),
    (f"{GET} //testkit:op get; optional", "a member of a struct of function pointers"),
    (f'{GET} //testkit:op get; skip mis "why"', "unknown check 'mis'; the nearest is 'miss'"),
    (f'{GET} //testkit:op get; skip overwrite "why"', "it is a check of db_put"),
    ("void db_free(Db *); //testkit:op free; lifecycle-after-close db_put", "frees the subject"),
    # Statuses
    (f"{GET} //testkit:op get; status miss=-ENOENTT", "'ENOENTT' is not declared; the nearest is 'ENOENT'"),
    ("void db_clear(Db *); //testkit:op clear; status ok=0", "has no result"),
    ("int db_clear(Db *); //testkit:op clear; status ok=($out)", "there is no $out"),
    # Ownership
    ("int *db_get(Db *, int key); //testkit:op get", "nothing says who frees what 'db_get' returns"),
    ("int *db_get(Db *, int key); //testkit:op get; owned free; borrowed self", "both describe $out"),
    ("int *db_get(Db *, int key); //testkit:op get; owned db_fre", "no function 'db_fre'"),
    ("int *db_get(Db *, int key); //testkit:op get; owned db_put", "write the call out"),
    (f"{GET} //testkit:op get; owned free", "describes a returned pointer"),
    (f"{GET} //testkit:op get; copied", "'db_get' has none"),
    ("int db_load(Db *, const char *path); //testkit:copied; taken", "both describe $in"),
    # Domains and types
    (f"{GET} //testkit:op get; domain key len=1..2", "'len' does not apply to key, which is of type 'int'"),
    (f"{GET} //testkit:op get; domain key range=0..9999999999", "does not fit the type 'int'"),
    (f"{GET} //testkit:op get; domain in range=0..9", "'db_get' has no input $in"),
    (f"{GET} //testkit:op get; domain key", "'domain' says nothing"),
    ("int db_save(Db *, User); //testkit:domain in.nme ascii", "no field 'nme'; the nearest is 'name'"),
    ("//testkit:bytes Blob ptr=data len=sizee", "no field 'sizee'; the nearest is 'size'"),
    ("//testkit:bytes Blob ptr=size len=size", "not a pointer to bytes"),
    ("//testkit:bytes Box ptr=a len=b", "needs a struct with its fields"),
    ("//testkit:type User gen=db_new", "must be declared as 'User db_new(unsigned long number)'"),
    ("//testkit:type User eq=db_put", "must have the form 'bool f(T, T)'"),
    ("//testkit:type Box gen=db_new", "has no size"),
    (f"{GET} //testkit:op get; sample db_new", "must be declared as 'int db_new("),
    # Subjects
    ("Db *db_open(const char *path, int); //testkit:subject disk", "subject disk $self = db_open(<path>, <int>)"),
    ("Db *db_other(void); //testkit:subject plain", "two subjects named 'plain'"),
    ("//testkit:subject other db_new()", "write '$self = db_new()'"),
    ("//testkit:subject other $self = db_new($key)", "a subject's template has no '$key'"),
    ("void db_init(Db *); //testkit:subject other", "the size of 'Db' is not known here"),
    # Places
    ("Db *db_other(void); //testkit:subject other; atomic", "'atomic' describes a method, but stands on a subject"),
    ("extern int verbose; //testkit:pure", "stands on the variable 'verbose'"),
    (f"{GET} //testkit:durable", "'durable' describes a subject"),
    ("//testkit:idempotent", "attached to nothing"),
    ("//testkit:op get", "attached to nothing"),
    ("\n//testkit:interface Db", "declared twice"),
]


def generate(kit, folder, text, *names):
    (folder / "db.h").write_text(text + "\n")
    return kit.run("testkit", "suite", "db.h", *names, cwd=folder)


def test_the_header_is_right_without_a_mistake(kit, tmp_path):
    assert generate(kit, tmp_path, f"{HEAD}{GET} //testkit:op get", "Db").stderr == ""


@pytest.mark.parametrize("text, message", MISTAKES)
def test_mistake(kit, tmp_path, text, message):
    done = generate(kit, tmp_path, HEAD + text, "Db")
    errors = re.findall(r"^db\.h:(\d+):\d+: error: (.*)", done.stderr, re.M)
    assert done.returncode == 1
    assert [(int(line), message in said) for line, said in errors] == [((HEAD + text).count("\n") + 1,
                                                                        True)], done.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["db.h"]


@pytest.mark.parametrize("value, why", [
    ("union { int i; float f; }", "its field 'i' is in a union"),
    ("struct { struct { void *cookie; } inner; }", "its field 'cookie' is a pointer"),
    ("struct { char data[8]; size_t len; }", "its field 'data' is tied to 'len'"),
    ("struct { int *items; size_t count, capacity; }", "is a capacity"),
    ("struct node { struct node *children; size_t count; }", "its field 'children' is a pointer"),
])
def test_values_that_could_be_invalid_are_not_made_up(kit, tmp_path, value, why):
    done = generate(kit, tmp_path, f"#include <stddef.h>\ntypedef {value} Value;\ntypedef struct Db Db;\n"
                    "int db_put(Db *, int key, const Value *val); //testkit:op put", "Db")
    assert why in done.stderr and "add '//testkit:type (Value) gen=FN eq=FN'" in done.stderr


def test_a_receiver_that_nothing_supplies_is_not_guessed(kit, tmp_path):
    done = generate(kit, tmp_path,
                    "typedef struct {\nint (*put)(void *self, int key, int val); //testkit:op put\n} Ops;", "Ops")
    assert "nothing says what its receiver 'self' is" in done.stderr


@pytest.mark.parametrize("name, message", [
    ("Bd", "declares no interface or type 'Bd'; the nearest is 'Db'"),
    ("db_put", "'db_put' is a function"),
    ("User", "'User' has no methods"),
])
def test_wrong_name(kit, tmp_path, name, message):
    done = generate(kit, tmp_path, HEAD, name)
    assert done.returncode == 1 and message in done.stderr


def test_mistakes_of_every_stage_are_reported_in_one_run(kit, tmp_path):
    done = generate(kit, tmp_path,
                    f"{HEAD}{GET} //testkit:op get; atomik\nint db_del(Db *, int); //testkit:delete-removes gte\n"
                    "int db_add(Db *, int); //testkit:op add\nvoid db_sync(Db *); //testkit:pure; monotonic", "Db")
    assert sorted(re.findall(r"^db\.h:(\d+):\d+: error", done.stderr, re.M)) == ["10", "11", "12", "13"]


def test_parts_of_a_struct_that_is_not_bytes_name_the_missing_directive(kit, tmp_path):
    done = generate(kit, tmp_path, """typedef struct { const char *p; unsigned n; } Slice;
        typedef struct Db Db;
        int db_put(Db *, int key, Slice val); //testkit:op put
        long db_get(Db *, int, void *, unsigned);
        //testkit:op get $out.len = db_get($self, $key, $out.ptr, $out.cap)""", "Db")
    assert "add '//testkit:bytes (Slice) ptr=FIELD len=FIELD'" in done.stderr
