"""The structural validators that read C: depguard, error-prefix, skip-expiry, reachability and no-copy."""

import pytest

from folder import Folder
from marked import HEAD, assert_marked, with_flags

pytestmark = pytest.mark.bulk

LAYERS = {
    ".testkit.yaml": """validate:
  layers:
    - {name: app, paths: [app], uses: [service]}
    - {name: service, paths: [service], uses: [disk]}
    - {name: disk, paths: [disk]}
""",
    "app/main.c": '#include "../service/service.h"\n#include "../config.h"\n#include <stddef.h>\n',
    "app/app_test.c": '#include "../disk/disk.h"\n',
    "config.h": "",
    "service/service.h": '#pragma once\n#include "../disk/disk.h"\n',
    "disk/disk.h": '#pragma once\n#if 0\n#include "../service/service.h"\n#endif\n',
}

ERRORS = {
    "store.h": '''
typedef enum { OK, STORE_FULL, STORE_BUSY, STORE_LOST, ERROR_COUNT } StoreError;
enum parse_error { NONE, BAD_TOKEN, BAD_NUMBER, TRUNCATED };
enum log_level { LOG_INFO, LOG_ERROR, LOG_FATAL, QUIET };
''',
    "store.c": '''#include <assert.h>
#include "store.h"
static const char *const texts[] = {"ok", "store: full", "store: busy", "store: lost"};
const char *store_strerror(StoreError error) { assert(error >= 0 && "a code"); return texts[error]; }
const char *store_error_name(StoreError error) { return "full"; }
''',
}

LIBRARY = {
    "include/lib.h": "int lib_used(void), lib_wrapped(void), lib_scripted(void);\n#define lib_wrap() lib_wrapped()\n",
    "src/lib.c": '''#include "lib.h"
#include <stdlib.h>
static void release(int *n) {}
static int on_windows(void) { return 1; }
static int in_table(void) { return 1; }
static int (*const table[])(void) = {in_table};
__attribute__((constructor)) static void begin(void) {}
int from_assembly(void) { return 1; }
int abs(int n) { return n; }
int lib_wrapped(void) { return 0; }
int lib_scripted(void) { return 0; }
int lib_used(void) {
    __attribute__((cleanup(release))) int n = 0;
#ifdef _WIN32
    on_windows();
#endif
    return table[0]();
}
''',
    "src/start.S": "call from_assembly\n",
    "tests/lib_test.c": '#include "lib.h"\nint main(void) { return lib_used() + lib_wrap(); }\n',
    "tests/drive.py": "library.lib_scripted()\n",
}

LOCKS = {"locks.c": '''#include <pthread.h>
#include <string.h>
//testkit:single-owner Handle
typedef struct handle { int fd; } Handle;
typedef struct { pthread_mutex_t lock; int n; } Counter;
typedef struct { Counter counters[2]; } Bank;
typedef struct { Counter *counter; } View;
static const Counter fresh = {PTHREAD_MUTEX_INITIALIZER};
void take(struct handle handle);
Handle handle_open(void) { Handle made = {3}; return made; }
int sound(Counter *counter, View view) {
    Handle handle = handle_open();
    View other = view;
    *counter = fresh;
    *counter = (Counter){.lock = PTHREAD_MUTEX_INITIALIZER};
    (void)handle;
    return sizeof *counter + _Generic(*counter, Counter: 1) + (*counter).n + other.counter->n;
}
'''}

SKIPS = {"skip_test.c": HEAD + '''
Test(a, in_its_text) { cr_skip("TODO(ann): expires 2999-01-01"); }
TK_TEST(a, in_a_comment) {
    /* TODO(disk team): needs a disk,
     * expires 2999-01-01 */
    tk_skip(t, "no disk");
}
Test(a, is_off, .disabled = 1, .description = "TODO(ann) expires 2999-12-31") {}
Test(a, is_on, .disabled = 0) {}
TK_SKIP(Store, "allocs", "SQLite allocates");
'''}

# A validator, a sound project, and the lines that are added to its files.
CASES = [
    ("depguard", LAYERS, {
        "app/main.c": '#include "../disk/disk.h" // FINDS depguard: \'disk\' is not among its \'uses\'\n',
        "service/service.h": '#include "more.h"\n',
        "service/more.h": '#include "service.h" // FINDS depguard: service/service.h -> service/more.h -> service/\n'}),
    ("error-prefix", ERRORS, {"store.c": '''
typedef enum { NET_OK, NET_DOWN, NET_SLOW,
               REFUSED } net_status; // FINDS error-prefix: the error REFUSED lacks its module's prefix NET_
const char *net_message(net_status status) {
    switch (status) {
    case NET_DOWN: return "net: down";
    case NET_SLOW: return "net: slow";
    case REFUSED: return "refused"; // FINDS error-prefix: lacks its module's prefix "net: "
    default: return "unknown error";
    }
}
'''}),
    ("reachability", LIBRARY, {"include/lib.h": "int lib_untested(void);\n", "src/lib.c": '''
static int pong(void);
static int ping(void) { return pong(); } // FINDS reachability: ping is dead
static int pong(void) { return ping(); } // FINDS reachability: pong is dead
int forgotten(void) { return 0; } // FINDS reachability: forgotten is dead
static int helper(void) { return 0; }
int lib_untested(void) { return helper(); } // FINDS reachability: lib_untested lacks evidence
''', "tests/lib_test.c": "/* lib_untested(), forgotten() */\n"}),
    ("no-copy", LOCKS, {"locks.c": '''
/* testkit:single-owner Holder */ // FINDS no-copy: 'Holder' is no struct or union
Counter peek(Counter *counter) { return *counter; } // FINDS no-copy: holds a pthread_mutex_t
void faulty(Bank *bank, Bank *other, Handle *handle) {
    Counter copy = bank->counters[1]; // FINDS no-copy: this copies a Counter
    *other = *bank; // FINDS no-copy: this copies a Bank
    take(*handle); // FINDS no-copy: struct handle, which must not be copied
    Bank listed = {.counters = {copy}}; // FINDS no-copy: this copies a Counter
    memcpy(other, bank, sizeof *bank); // FINDS no-copy: this copies a Bank
}
'''}),
    ("skip-expiry", SKIPS, {"skip_test.c": '''
Test(b, bare) { cr_skip("later"); } // FINDS skip-expiry: needs 'TODO
Test(b, endless) { cr_skip("TODO(ann)"); } // FINDS skip-expiry: needs 'expires
Test(b, ownerless) { cr_skip("TODO() expires 2999-01-01"); } // FINDS skip-expiry: needs 'TODO
TK_TEST(b, old) { tk_skip(t, "TODO(ann) expires 2001-01-01"); } // FINDS skip-expiry: of ann expired on 2001-01-01
Test(b, odd) { cr_skip("TODO(ann) expires 2999-02-30"); } // FINDS skip-expiry: no date
Test(b, off, .disabled = 1) {} // FINDS skip-expiry: this skip needs
TK_SKIP(Store, "pure", "TODO(bo) expires 2001-01-01"); // FINDS skip-expiry: of bo expired
''', "store.h": '/* testkit:skip pure "TODO(cy) expires 2001-01-01" */ // FINDS skip-expiry: of cy expired\n'}),
]


@pytest.mark.parametrize("name, sound, faults", CASES, ids=[case[0] for case in CASES])
def test_sound_project_passes_and_each_fault_is_found(kit, tmp_path, name, sound, faults):
    folder = Folder(kit, tmp_path, sound)
    assert f"{name}: passed" in with_flags(folder).passes(name)
    faulty = {path: sound.get(path, "") + text for path, text in faults.items()}
    folder.write(faulty)
    assert_marked(with_flags(folder).fails(name), faulty)


def test_layers_must_be_filled_and_in_order(kit, tmp_path):
    layers = LAYERS[".testkit.yaml"].replace("paths: [disk]", "paths: [dsk], uses: [app]")
    found = Folder(kit, tmp_path, LAYERS | {".testkit.yaml": layers}).fails("depguard")
    assert "the layers form a cycle: app -> service -> disk -> app" in found
    assert "no file is in the layer 'disk'" in found


def test_declared_prefix_binds_every_error(kit, tmp_path):
    layers = {".testkit.yaml": "validate: {layers: [{name: all, paths: [.], error-prefix: store}]}"}
    found = Folder(kit, tmp_path, ERRORS | layers).fails("error-prefix")
    assert "the error BAD_TOKEN lacks its module's prefix STORE_" in found and found.count("error:") == 3
