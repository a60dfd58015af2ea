/* The validator that finds tests which cannot run side by side, or which change a process under its threads.
 */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/pattern.h"
#include "validate/test_cases.h"

#include <fcntl.h>

#define OPENERS "fopen freopen open"
#define WRITERS "creat mkdir mkfifo rename truncate unlink remove rmdir shm_open sem_open sqlite3_open"
#define PROCESS_CHANGES "setenv unsetenv putenv clearenv chdir fchdir"
#define THREAD_STARTS "pthread_create thrd_create"
#define THREAD_ENDS "pthread_join pthread_timedjoin_np pthread_tryjoin_np thrd_join fork"

enum { FIRST_FREE_PORT = 1024 };

/* A test's use of a path or a port. */
typedef struct {
    const char *resource; /* as a message shows it */
    const TestCase *test;
    Spot at;
    bool changes, is_relative;
} Claim;

typedef LIST(Claim) Claims;

static bool is_test_code(const Symbol *symbol) { return symbol->file->is_test; }

static bool calls_any(Symbols symbols, const char *functions) {
    EACH (symbol, symbols)
        EACH (mention, symbol->mentions)
            if (words_contain(functions, mention.name)) return true;
    return false;
}

static bool opens_to_write(const Mention *call) {
    Constant mode = call->arguments.count > 1 ? call->arguments.items[1] : (Constant){0};
    return mode.text ? strpbrk(mode.text, "wa+") != NULL : (mode.number & (O_WRONLY | O_RDWR | O_CREAT)) != 0;
}

static bool is_temporary(const char *path) {
    return g_str_has_prefix(path, "/tmp/") || g_str_has_prefix(path, "/var/tmp/") ||
           g_str_has_prefix(path, "/dev/shm/");
}

/* Tests of errors name such a folder so that opening fails. */
static bool is_meant_to_fail(const char *path) {
    return pattern_first("(?i)(non?|not)[-_/]?(exist|such)[^/]*/|^/(non?[-_]?exist|invalid|missing|$)", path)
        .groups.count;
}

/* Devices are for sharing, a pattern is not yet a path, and SQLite's ":memory:" is none. */
static bool is_fixed_path(const char *path) {
    return path && *path && !strchr(path, '%') && !strstr(path, "XXXXXX") && !strstr(path, ":memory:") &&
           !strstr(path, "mode=memory") && !is_meant_to_fail(path) && !g_str_has_prefix(path, "/proc/") &&
           (is_temporary(path) || !g_str_has_prefix(path, "/dev/"));
}

static void claim_paths(const Facts *facts, const TestCase *test, const Mention *call, bool moves,
                        Claims *claims) {
    bool opens = words_contain(OPENERS, call->name), writes = words_contain(WRITERS, call->name),
         is_testkits = same(call->name, "tk_write_file_at") || same(call->name, "tk_write_bytes_at");
    for (size_t i = 0; i < call->arguments.count; i++) {
        const char *path = call->arguments.items[i].text;
        if (!is_fixed_path(path) || (moves && *path != '/')) continue;
        Claim claim = {pool_format("the path \"%s\"", path), test, call->at, true, *path != '/'};
        if (opens || writes || is_testkits) {
            if (i != (is_testkits ? 2 : 0)) continue;
            claim.changes = !opens || opens_to_write(call);
        } else if (!is_temporary(path) ||
                   !calls_any(facts_reach(facts, facts_symbols(facts, call->key), NULL),
                              OPENERS " " WRITERS " sqlite3_open_v2 bind")) {
            continue;
        }
        PUSH(*claims, claim);
    }
}

static Claim port_claim(const TestCase *test, const Mention *call, long long port) {
    return (Claim){pool_format("the port %lld", port), test, call->at, true, false};
}

/* As in `server_start(8080)`. A port that needs privileges, or is none, is there to be refused. */
static void claim_given_ports(const Facts *facts, const TestCase *test, const Mention *call, Claims *claims) {
    EACH (argument, call->arguments)
        if (argument.number >= FIRST_FREE_PORT && argument.number <= G_MAXUINT16 &&
            pattern_first("(^|_)port$", snake_case(argument.field)).groups.count &&
            calls_any(facts_reach(facts, facts_symbols(facts, call->key), NULL), "bind"))
            PUSH(*claims, port_claim(test, call, argument.number));
}

static void claim_resources(const Facts *facts, const TestCase *test, Claims *claims) {
    Symbols roots = {0};
    PUSH(roots, test->body);
    EACH (hook, test->setups) PUSH(roots, hook);
    EACH (hook, test->teardowns) PUSH(roots, hook);
    Symbols own = facts_reach(facts, roots, is_test_code);
    bool moves = calls_any(own, "chdir fchdir"), binds = calls_any(own, "bind");
    EACH (symbol, own)
        EACH (mention, symbol->mentions) {
            claim_paths(facts, test, &mention, moves, claims);
            claim_given_ports(facts, test, &mention, claims);
            /* With optimisation, glibc's htons is a macro for the second. */
            if (binds && words_contain("htons __bswap_16", mention.name) && mention.arguments.count &&
                mention.arguments.items[0].number)
                PUSH(*claims, port_claim(test, &mention, mention.arguments.items[0].number));
        }
}

/* The tests of one cmocka program run in turn, and programs may start in different folders. */
static bool collide(const Claim *left, const Claim *right) {
    bool are_neighbours = left->test->body->file == right->test->body->file;
    return left->test != right->test && (left->changes || right->changes) &&
           same(left->resource, right->resource) &&
           (are_neighbours ? strchr(left->test->name, '/') != NULL : !left->is_relative);
}

static void report_sharing(Claims claims) {
    GHashTable *places = pool_names();
    EACH (claim, claims)
        for (const Claim *earlier = claims.items; earlier < claim_at; earlier++)
            if (collide(earlier, &claim) &&
                g_hash_table_add(places, (gpointer)pool_format("%s:%u", claim.at.path, claim.at.line)))
                finding_at(claim.at, "the tests %s and %s share %s; %s", earlier->test->name,
                           claim.test->name, claim.resource,
                           g_str_has_prefix(claim.resource, "the port") ? "bind port 0" : "use tk_tmpdir");
}

typedef struct {
    const Facts *facts;
    GHashTable *entered; /* each function once with threads, and once without */
    bool has_threads;
} Walk;

static void report_change(const Mention *call) {
    finding_at(call->at, "%s changes the whole process while another thread runs", call->name);
}

static void report_changes_in_thread(const Facts *facts, const Mention *start) {
    EACH (argument, start->arguments)
        EACH (symbol, facts_reach(facts, facts_symbols(facts, argument.key), is_test_code))
            EACH (mention, symbol->mentions)
                if (symbol->file->is_test && mention.is_call && words_contain(PROCESS_CHANGES, mention.name))
                    report_change(&mention);
}

/* Follows the calls in the order of the source. Any join is taken to end all threads. */
static void walk_calls(Walk *walk, const Symbol *symbol) {
    if (!symbol->file->is_test ||
        !g_hash_table_add(walk->entered, (gpointer)pool_format("%d%s", walk->has_threads, symbol->key)))
        return;
    EACH (call, symbol->mentions) {
        if (!call.is_call) continue;
        Symbols callees = facts_symbols(walk->facts, call.key);
        if (words_contain(THREAD_STARTS " tk_concurrently_at", call.name)) {
            walk->has_threads |= words_contain(THREAD_STARTS, call.name);
            report_changes_in_thread(walk->facts, &call);
        } else if (words_contain(PROCESS_CHANGES, call.name)) {
            if (walk->has_threads) report_change(&call);
        } else {
            EACH (callee, callees) walk_calls(walk, callee);
            if (walk->has_threads &&
                (words_contain(THREAD_ENDS, call.name) ||
                 calls_any(facts_reach(walk->facts, callees, is_test_code), THREAD_ENDS)))
                walk->has_threads = false;
        }
    }
}

size_t validate_parallel_safety(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    TestCases tests = facts_tests(facts);
    Claims claims = {0};
    EACH (test, tests) {
        if (test.is_disabled) continue;
        claim_resources(facts, test_at, &claims);
        Walk walk = {facts, pool_names(), false};
        EACH (hook, test.setups) walk_calls(&walk, hook);
        walk_calls(&walk, test.body);
    }
    report_sharing(claims);
    return tests.count;
}
