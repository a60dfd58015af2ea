"""The validators of the group test-quality."""

import pytest

from folder import Folder
from marked import HEAD, assert_marked, with_flags

pytestmark = pytest.mark.bulk

TESTS = HEAD + r'''
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <testkit/sim.h>
#include <unistd.h>
#include "lib.h"
#include "../src/hidden.h" // FINDS test-boundary: src/hidden.h is private
#include "support.h"

static void holds(int n) { cr_assert(n); }
static void endless(int n) { if (n) endless(n - 1); }
static void afterwards(void) { holds(1); }
static void (*const steps[])(void) = {afterwards};
#define MY_TEST(name) Test(wrapped, name)

Test(asserts, through_helpers) { steps[0](); }
Test(asserts, in_another_file) { shared_helper(); }
Test(asserts, in_its_teardown, .fini = afterwards) { lib_run(); }
Test(asserts, by_dying, .signal = SIGABRT) { lib_run(); }
Test(asserts, by_leaving, .exit_code = 0) { lib_run(); }
TK_TEST(asserts, with_testkit) { tk_equal(t, lib_run(), 0); }
Test(empty, in_words) { lib_run(); /* cr_assert(1); */ } // FINDS assertion-free: empty/in_words asserts nothing
Test(empty, but_for_setup, .init = afterwards) { endless(2); } // FINDS assertion-free: empty/but_for_setup
TK_TEST(empty, with_testkit) { tk_tmpdir(t); } // FINDS assertion-free: empty/with_testkit
MY_TEST(is_empty) {} // FINDS assertion-free: wrapped/is_empty
TK_CHECK(Lib, run, is_empty, int) { lib_run(); } // FINDS assertion-free: Lib/run/is_empty
TK_CHECK(Lib, run, gives_zero, int) { tk_equal(t, lib_run(), 0); }

Test(empty, but_likely) { __builtin_expect(lib_run(), 0); } // FINDS assertion-free: empty/but_likely

Test(names, test_404) { holds(1); }
Test(names, temp) { holds(1); }
Test(names, test_001) { holds(1); } // FINDS test-naming: names/test_001 does not say
Test(names, utf8) { holds(1); }
Test(names, test_and_set) { holds(1); }
Test(names, test2) { holds(1); } // FINDS test-naming: names/test2 does not say

static void nap(tk_test *t, void *unused) { sleep(1); }
TK_TEST(time, is_virtual) { tk_simulate(t, nap); }
Test(time, is_only_named) { cr_assert("sleep(1)"); }
Test(time, ends_with_input) { holds(poll(&(struct pollfd){0}, 1, 10) + select(1, &(fd_set){0}, 0, 0, 0)); }
Test(time, is_polled) { holds(poll(NULL, 0, 10)); } // FINDS time-sleep: poll waits
Test(time, is_selected) { holds(select(0, 0, 0, 0, &(struct timeval){1})); } // FINDS time-sleep: select waits
Test(time, is_real) { holds(!usleep(10)); } // FINDS time-sleep: usleep waits for real time

static int fake_clock(void) { return 1; }
static int fake_disk(void) { return 1; } // FINDS orphaned-doubles: nothing uses the double fake_disk
int fake_read(void) { return 1; } // FINDS orphaned-doubles: fake_read
int fake_file(void) { return fake_read(); } // FINDS orphaned-doubles: fake_file
int fake_bus(void) { return 1; }
int fake_board(void) { return fake_bus(); }
static int fake_port(void) { return 1; }
Test(doubles, are_used) {
    holds(fake_clock());
#ifdef ELSEWHERE
    fake_port();
#endif
}

static const char log_path[] = "/tmp/log";
Test(paths, writes) { holds(!fopen(log_path, "w")); }
Test(paths, reads) { holds(open("/tmp/log", O_RDONLY)); } // FINDS parallel-safety: paths/writes and paths/reads
Test(paths, reads_data) { holds(!fopen("data.txt", "r") && !fopen("/dev/null", "w") && lib_parse("/tmp/a")); }
Test(paths, reads_more) { holds(!fopen("data.txt", "r") && !fopen("/dev/null", "w") && lib_parse("/tmp/a")); }
Test(paths, saves) { holds(lib_save("/tmp/db")); }
Test(paths, saves_too) { holds(lib_save("/tmp/db")); } // FINDS parallel-safety: share the path "/tmp/db"
Test(paths, moves) { holds(!chdir(getenv("OWN")) && fopen("out", "w")); }
Test(paths, moves_too) { holds(!chdir(getenv("OWN")) && fopen("out", "w")); }
static const char *plain = "/tmp/plain", *chosen = "/tmp/chosen";
Test(paths, plain) { holds(!fopen(plain, "w")); chosen = getenv("OWN"); unlink(chosen); }
Test(paths, plain_too) { holds(unlink(plain)); unlink(chosen); } // FINDS parallel-safety: "/tmp/plain"
Test(paths, refused) { holds(!fopen("/nonexistent/a", "w") && !fopen("no/such/dir/a", "w")); }
Test(paths, refused_too) { holds(!fopen("/nonexistent/a", "w") && !fopen("no/such/dir/a", "w")); }
int sqlite3_open(const char *path, void *db);
Test(paths, database) { holds(sqlite3_open(":memory:", 0) + sqlite3_open("a.db", 0)); }
Test(paths, database_too) { holds(sqlite3_open(":memory:", 0)); }
Test(paths, database_again) { holds(sqlite3_open("a.db", 0)); } // FINDS parallel-safety: "a.db"
static void start_on(int port, int backlog) { holds(bind(3, NULL, htons(port))); }
Test(ports, given) { start_on(9000, 4096); start_on(80, 1); }
Test(ports, given_another) { start_on(9001, 4096); start_on(80, 1); }
Test(ports, given_too) { start_on(9000, 1); } // FINDS parallel-safety: share the port 9000
static void serve(int port) { holds(bind(3, (void *)&(struct sockaddr_in){.sin_port = port}, 16)); }
Test(ports, any) { serve(htons(0)); }
Test(ports, any_too) { serve(htons(0)); }
Test(ports, only_converted) { holds(htons(8080)); }
Test(ports, fixed) { serve(htons(8080)); }
Test(ports, fixed_too) { serve(htons(8080)); } // FINDS parallel-safety: ports/fixed and ports/fixed_too

static pthread_t thread;
static void *idle(void *unused) { return NULL; }
static void *wander(void *unused) { chdir("/"); return NULL; } // FINDS parallel-safety: chdir changes
static void start(void) { holds(!pthread_create(&thread, NULL, idle, NULL)); }
static void stop(void) { pthread_join(thread, NULL); }
Test(threads, end_first) { setenv("A", "1", 1); start(); stop(); start(); stop(); unsetenv("A"); }
Test(threads, still_run) { start(); setenv("A", "1", 1); stop(); } // FINDS parallel-safety: setenv changes
Test(threads, change) { holds(!pthread_create(&thread, NULL, wander, NULL)); stop(); }
'''

CMOCKA = '''
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <cmocka.h>
static void test_writes(void **state) { assert_non_null(fopen("out", "w")); }
static void test_idles(void **state) { fopen("out", "w"); } // FINDS assertion-free: test_idles asserts nothing
static void test_is_asked(void **state) { will_return(ask, 1); }
static void test_forgotten(void **state) { fail(); } // FINDS test-naming: nothing runs it
int main(void) {
    const struct CMUnitTest all[] = {cmocka_unit_test(test_writes), cmocka_unit_test(test_idles),
                                     cmocka_unit_test(test_is_asked)};
    return cmocka_run_group_tests(all, NULL, NULL);
}
'''

FILES = {
    "include/lib.h": "int lib_run(void), lib_parse(const char *path), lib_save(const char *path);\n",
    "src/hidden.h": "int hidden(void);\n",
    "src/lib.c": '#include <assert.h>\n#include <stdio.h>\n#include <unistd.h>\n#include "lib.h"\n'
                 "int lib_run(void) { assert(1); return sleep(1); }\nint lib_parse(const char *p) { return *p; }\n"
                 'int lib_save(const char *path) { return !fopen(path, "w"); }\n',
    "src/stray.c": HEAD + "Test(stray, holds) { cr_assert(1); } // FINDS test-naming: name it *_test.c\n",
    "tests/all_test.c": TESTS,
    "tests/cmocka_test.c": CMOCKA,
    "tests/support.h": 'void shared_helper(void);\n#include "../src/lib_private.h" // FINDS test-boundary: private\n',
    "tests/board_test.cc": "int main() { return fake_board(); }\n",
    "src/lib_private.h": "",
    "tests/inside.h": '#include "../src/hidden.h"\n',
    "tests/lib_internals_test.c": HEAD + '#include "inside.h"\nvoid shared_helper(void) { cr_expect(hidden()); }\n',
}


def test_each_fault_is_found_and_nothing_else(kit, tmp_path):
    assert_marked(with_flags(Folder(kit, tmp_path, FILES)).fails("test-quality"), FILES)


def test_public_headers_can_be_named(kit, tmp_path):
    folder = Folder(kit, tmp_path, {"src/a.h": "", "src/b.h": "", "a_test.c": '#include "src/b.h"\nint n = 1;\n'})
    assert "test-boundary: passed" in folder.passes("test-boundary")
    folder.write({".testkit.yaml": "validate: {public: [src/a.h]}"})
    assert "a_test.c:1:1: error: src/b.h is private" in folder.fails("test-boundary")


COUNTER = '''//testkit:interface Counter
typedef struct Counter {
    //testkit:allocs 0
    int (*next)(struct Counter *self);
} Counter;
//testkit:subject plain
Counter *counter_new(void);
#if 0
//testkit:interface Retired
#endif
'''


def test_contracts_and_stubs_need_their_users(kit, tmp_path):
    folder = Folder(kit, tmp_path, {"counter.h": COUNTER, "counter.c": '#include "counter.h"\n'})

    def generate(generator):
        kit.must("testkit", generator, "-o", f"{generator}.gen.c", "counter.h", "Counter", cwd=tmp_path)

    generate("stub")
    found = with_flags(folder).fails("test-quality")
    assert "counter.h:1:11: error: no suite in the build checks 'interface Counter'" in found
    assert "counter.h:3:15: error: no bench in the build checks 'allocs 0'" in found
    assert "counter.h:1: error: nothing but its self-test uses the stub stub.gen.c" in found
    assert found.count("error:") == 3
    generate("suite")
    generate("bench")
    folder.write({"counter.h": "\n\n" + COUNTER, "counter_test.c": HEAD + '#include "stub.gen.h"\n'
                  "TK_TEST(counter, starts) { tk_not_null(t, counter_stub_new(t)); }\n"})
    assert with_flags(folder).passes("test-quality").count(": passed") == 7


def test_interface_without_a_subject_may_be_only_stubbed(kit, tmp_path):
    folder = Folder(kit, tmp_path, {"counter.h": "//testkit:interface Counter\nint counter_next(void);\n", "a.c": ""})
    assert "no suite in the build checks" in folder.fails("contract-completeness")
    folder.write({"counter.h": COUNTER.replace("//testkit:subject plain", "").replace("//testkit:allocs 0", "")})
    kit.must("testkit", "stub", "-o", "stub.gen.c", "counter.h", "Counter", cwd=tmp_path)
    assert "contract-completeness: not applicable" in with_flags(folder).fails("test-quality")


def test_model_stands_for_a_suite_that_could_not_call_the_methods(kit, tmp_path):
    header = """#include <stddef.h>
//testkit:interface Heap model=allocator
void *heap_alloc(size_t n); //testkit:op alloc
void heap_release(void *blk); //testkit:op release
//testkit:interface Map model=map
int map_put(int key, int val); //testkit:op put
int map_get(int key, int *out); //testkit:op get
"""
    folder = Folder(kit, tmp_path, {"both.h": header})
    kit.must("testkit", "model", "-o", "model.gen.c", "both.h", "Heap", "Map", cwd=tmp_path)
    found = with_flags(folder).fails("contract-completeness")
    assert "checks 'interface Map" in found and found.count("error:") == 1
