/* Builds all mutants behind switches, learns which tests reach each, and runs those until one fails. */
#include "validate/trials.h"

#include "campaign/process.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/replica.h"
#include "validate/strays.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TIME_FACTOR = 10, STEP_FACTOR = 100, SPARE_STEPS = 10000000 };

static const guint64 second = 1000000000, spare_time = 2000000000;

/* A file that every process of a test maps, so that it works across fork, exec, crashes and an empty
 * environment. The header below spells the same layout. */
typedef struct {
    unsigned long on;                /* a mutant's index and 1, or 0 */
    unsigned long steps, most_steps; /* the switches passed: too many are a loop without end */
    unsigned char is_reached[];
} Switchboard;

/* It stands before all of a file, in any dialect of C or C++, so it includes nothing and its names are its
 * own. It calls nothing that a test is likely to have replaced. */
#define SWITCH_HEADER                                                                                        \
    "#if !defined TESTKIT_MUTANT_H && !defined __ASSEMBLER__\n"                                              \
    "#define TESTKIT_MUTANT_H\n"                                                                             \
    "struct testkit_mutant_board { unsigned long tk_on, tk_steps, tk_most; unsigned char tk_reached[%zu]; "  \
    "};\n"                                                                                                   \
    "extern long testkit_mutant_syscall(long, ...) __asm__(\"syscall\");\n"                                  \
    "static volatile struct testkit_mutant_board *testkit_mutant_shared;\n"                                  \
    "__attribute__((__constructor__, __no_sanitize__(\"thread\"))) static void testkit_mutant_map(void) {\n" \
    "    int *tk_errno, tk_saved;\n"                                                                         \
    "    long tk_file, tk_address;\n"                                                                        \
    "    extern int *testkit_mutant_errno(void) __asm__(\"__errno_location\");\n"                            \
    "    if (testkit_mutant_shared) return;\n"                                                               \
    "    tk_errno = testkit_mutant_errno(), tk_saved = *tk_errno;\n"                                         \
    "    tk_file = testkit_mutant_syscall(%ldL, %dL, \"%s\", %dL);\n"                                        \
    "    tk_address = testkit_mutant_syscall(%ldL, 0L, sizeof *testkit_mutant_shared, %dL, %dL, tk_file, "   \
    "0L);\n"                                                                                                 \
    "    if (tk_address == -1) __builtin_trap();\n"                                                          \
    "    testkit_mutant_syscall(%ldL, tk_file);\n"                                                           \
    "    testkit_mutant_shared = (struct testkit_mutant_board *)tk_address;\n"                               \
    "    *tk_errno = tk_saved;\n"                                                                            \
    "}\n"                                                                                                    \
    "__attribute__((__no_sanitize__(\"thread\"))) static int testkit_mutant(unsigned long tk_index) {\n"     \
    "    volatile struct testkit_mutant_board *tk_board;\n"                                                  \
    "    if (!testkit_mutant_shared) testkit_mutant_map();\n"                                                \
    "    tk_board = testkit_mutant_shared;\n"                                                                \
    "    tk_board->tk_steps = tk_board->tk_steps + 1;\n"                                                     \
    "    if (!tk_board->tk_on) return tk_board->tk_reached[tk_index] = 1, 0;\n"                              \
    "    if (tk_board->tk_steps > tk_board->tk_most) __builtin_trap();\n"                                    \
    "    return tk_board->tk_on == tk_index + 1;\n"                                                          \
    "}\n"                                                                                                    \
    "#endif\n"

#ifdef SYS_mmap2
#define MAPPING_CALL SYS_mmap2
#else
#define MAPPING_CALL SYS_mmap
#endif

typedef struct {
    ReplicaTest test;
    guint64 time; /* without a mutant */
    unsigned long steps;
    const unsigned char *reaches; /* by a mutant's index */
    unsigned tries, kills;
} Judge;

typedef struct {
    const MutationChoices *choices;
    Mutants mutants;
    Replica replica;
    const char *header;
    Switchboard *board;
    LIST(Judge) judges;
    LIST(const Original *) files;
    bool *has_switch; /* by index: its reach is known */
    size_t tried, survivors;
    gint64 last_told;
} Trials;

static G_GNUC_PRINTF(1, 2) void tell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "mutation: %s\n", pool_take(g_strdup_vprintf(format, arguments)));
    va_end(arguments);
}

static size_t board_size(const Trials *trials) { return sizeof *trials->board + trials->mutants.count; }

static bool make_switchboard(Trials *trials) {
    const char *path = path_join(trials->replica.root, "switchboard");
    trials->header = path_join(trials->replica.root, "testkit_mutant.h");
    const char *text = pool_format(SWITCH_HEADER, trials->mutants.count, (long)SYS_openat, AT_FDCWD,
                                   pool_take(g_strescape(path, NULL)), O_RDWR, (long)MAPPING_CALL,
                                   PROT_READ | PROT_WRITE, MAP_SHARED, (long)SYS_close);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    Switchboard *board = MAP_FAILED;
    if (file >= 0 && ftruncate(file, (off_t)board_size(trials)) == 0 &&
        g_file_set_contents(trials->header, text, -1, NULL))
        board = mmap(NULL, board_size(trials), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (board == MAP_FAILED)
        error_at(NOWHERE, "cannot make '%s': %s", path, g_strerror(errno));
    else
        trials->board = board;
    if (file >= 0) close(file);
    return trials->board;
}

static bool is_switched(const Trials *trials, const Original *file) {
    EACH (mutant, trials->mutants)
        if (mutant->file == file && mutant->is_switchable) return true;
    return false;
}

static bool fail_to_build(const char *log) {
    if (interruption) return false;
    error_at(NOWHERE, "the project's copy does not build, even without mutants");
    (void)fputs(log, stderr);
    return false;
}

/* Takes the switches from the lines that the log blames, or else from the files that it names, or else from
 * all. False if there were none left. */
static bool withdraw_switches(Trials *trials, const char *log) {
    enum { BY_LINE, BY_FILE, ALL };
    size_t count = 0;
    for (int scope = BY_LINE; scope <= ALL && !count; scope++)
        EACH (mutant, trials->mutants) {
            const char *name = strrchr(mutant->file->path, '/');
            const char *sign = scope == BY_LINE ? pool_format("%s:%u:", name, mutant->at.line) : name;
            if (!mutant->is_switchable || (scope != ALL && !strstr(log, sign))) continue;
            mutant->is_switchable = false;
            count++;
        }
    return count;
}

static bool build_switched(Trials *trials) {
    for (const char *log = NULL;
         !log || (!interruption && withdraw_switches(trials, log)) || fail_to_build(log);) {
        EACH (file, trials->files) {
            const GString *text = is_switched(trials, file)
                                      ? mutants_switched(trials->mutants, file, trials->header)
                                      : file->text;
            if (!replica_write(&trials->replica, file->path, text)) return false;
        }
        if (!(log = replica_build(&trials->replica))) return true;
    }
    return false;
}

static bool has_passed(const Judge *judge, Outcome outcome) {
    return outcome.ending.kind == ENDING_EXIT &&
           (!outcome.ending.code || outcome.ending.code == judge->test.skip_status);
}

static bool passes_unmutated(Trials *trials, Judge *judge, const char *when) {
    const guint64 patience = second * 3600;
    memset(trials->board, 0, board_size(trials));
    gint64 start = g_get_monotonic_time();
    Outcome outcome = process_run_without_strays(judge->test.command, judge->test.directory, patience);
    judge->time = (guint64)(g_get_monotonic_time() - start) * 1000;
    judge->steps = trials->board->steps;
    if (has_passed(judge, outcome) || interruption) return !interruption;
    if (judge->test.fallback.count && !judge->tries) {
        judge->test = (ReplicaTest){judge->test.name, judge->test.directory, .command = judge->test.fallback};
        return passes_unmutated(trials, judge, when);
    }
    error_at(NOWHERE, "%s fails in the project's copy without a mutant%s; fix it, or label it no-mutation",
             judge->test.name, when);
    (void)fprintf(stderr, "%s%s", outcome.output->str, outcome.log->str);
    return false;
}

static bool learn_reach(Trials *trials) {
    ReplicaTests tests = {0};
    if (!replica_tests(&trials->replica, &tests)) return false;
    if (!tests.count) error_at(NOWHERE, "the project has no tests to try mutants with");
    if (tests.count) tell("running %zu tests without a mutant", tests.count);
    EACH (test, tests) {
        Judge judge = {.test = test};
        if (!passes_unmutated(trials, &judge, "")) return false;
        judge.reaches = pool_copy(trials->board->is_reached, trials->mutants.count);
        PUSH(trials->judges, judge);
    }
    return tests.count;
}

/* The time that a kill is expected to take. */
static double cost_of(const Judge *judge) {
    return (double)judge->time * (judge->tries + 2) / (judge->kills + 1);
}

static int by_cost(const void *left, const void *right) {
    return (cost_of(left) > cost_of(right)) - (cost_of(left) < cost_of(right));
}

static bool may_reach(const Trials *trials, const Judge *judge, size_t index) {
    return !trials->has_switch[index] || judge->reaches[index];
}

static bool is_reached(const Trials *trials, size_t index) {
    EACH (judge, trials->judges)
        if (may_reach(trials, &judge, index)) return true;
    return false;
}

static Fate fate_under_tests(Trials *trials, size_t index) {
    qsort(trials->judges.items, trials->judges.count, sizeof(Judge), by_cost);
    EACH (judge, trials->judges) {
        if (!may_reach(trials, &judge, index)) continue;
        *trials->board = (Switchboard){index + 1, 0, judge.steps * STEP_FACTOR + SPARE_STEPS};
        guint64 limit =
            trials->choices->timeout ? trials->choices->timeout : judge.time * TIME_FACTOR + spare_time;
        limit = MAX(limit, judge.time * 2);
        Outcome outcome = process_run_without_strays(judge.test.command, judge.test.directory, limit);
        judge_at->tries++;
        if (has_passed(&judge, outcome)) continue;
        if (outcome.ending.kind == ENDING_HARNESS_ERROR || outcome.ending.kind == ENDING_NOT_STARTED) {
            if (!interruption) error_at(NOWHERE, "cannot run %s: %s", judge.test.name, outcome.log->str);
            return FATE_UNTRIED;
        }
        judge_at->kills++;
        return outcome.ending.kind == ENDING_TIMED_OUT || trials->board->steps > trials->board->most_steps
                   ? FATE_TIMED_OUT
                   : FATE_KILLED;
    }
    return FATE_SURVIVED;
}

static Fate fate_when_rebuilt(Trials *trials, size_t index) {
    const Mutant *mutant = trials->mutants.items[index];
    if (!replica_write(&trials->replica, mutant->file->path, mutant_applied(mutant))) return FATE_UNTRIED;
    Fate fate = replica_build(&trials->replica) ? FATE_REFUSED : fate_under_tests(trials, index);
    return replica_write(&trials->replica, mutant->file->path, mutant->file->text) ? fate : FATE_UNTRIED;
}

static void tell_progress(Trials *trials) {
    gint64 now = g_get_monotonic_time(), pause = isatty(STDERR_FILENO) ? 2 : 10;
    if (now - trials->last_told < pause * G_USEC_PER_SEC && trials->tried < trials->mutants.count) return;
    trials->last_told = now;
    tell("tried %zu of %zu mutants; %zu survived", trials->tried, trials->mutants.count, trials->survivors);
}

/* Either those that are switched, or those that need a build each. */
static bool try_each(Trials *trials, bool rebuilds) {
    EACH (mutant, trials->mutants) {
        size_t index = (size_t)(mutant_at - trials->mutants.items);
        if (mutant->fate != FATE_UNTRIED) continue;
        PoolMark mark = pool_mark();
        if (!is_reached(trials, index))
            mutant->fate = FATE_UNREACHED;
        else if (rebuilds)
            mutant->fate = fate_when_rebuilt(trials, index);
        else if (mutant->is_switchable && !trials->choices->rebuilds)
            mutant->fate = fate_under_tests(trials, index);
        else
            continue;
        pool_rewind(mark);
        if (interruption || mutant->fate == FATE_UNTRIED) return false;
        trials->tried++;
        trials->survivors += mutant->fate == FATE_SURVIVED;
        tell_progress(trials);
    }
    return true;
}

static bool try_rebuilt(Trials *trials) {
    if (trials->tried == trials->mutants.count) return true;
    tell("%zu of them need a build each", trials->mutants.count - trials->tried);
    EACH (file, trials->files)
        if (!replica_write(&trials->replica, file->path, file->text)) return false;
    const char *log = replica_build(&trials->replica);
    if (log) return fail_to_build(log);
    if (!try_each(trials, true)) return false;
    log = replica_build(&trials->replica);
    return !log || fail_to_build(log);
}

/* A test that a mutant has broken for good, as by a file that it left, would kill all that follow. */
static bool killers_are_sound(Trials *trials) {
    EACH (judge, trials->judges)
        if (judge.kills && !passes_unmutated(trials, &judge, ", after it has run with some")) return false;
    return true;
}

static bool run_trials(Trials *trials) {
    tell("building %zu mutants in a copy", trials->mutants.count);
    if (!make_switchboard(trials) || !build_switched(trials) || !learn_reach(trials)) return false;
    for (size_t i = 0; i < trials->mutants.count; i++)
        trials->has_switch[i] = trials->mutants.items[i]->is_switchable;
    trials->last_told = g_get_monotonic_time();
    return try_each(trials, false) && try_rebuilt(trials) && killers_are_sound(trials);
}

bool mutants_try(const Project *project, Mutants mutants) {
    Trials trials = {&project->mutation, mutants, .has_switch = pool_alloc(mutants.count * sizeof(bool))};
    EACH (mutant, mutants)
        if (!trials.files.count || trials.files.items[trials.files.count - 1] != mutant->file)
            PUSH(trials.files, mutant->file);
    catch_interruptions();
    bool is_done = replica_make(project, &trials.replica);
    /* What a killed test leaves behind goes with the copy. */
    const char *temporary = pool_string(g_get_tmp_dir());
    if (is_done) g_setenv("TMPDIR", trials.replica.root, true);
    is_done = is_done && run_trials(&trials);
    g_setenv("TMPDIR", temporary, true);
    if (trials.board) munmap(trials.board, board_size(&trials));
    replica_remove(&trials.replica);
    release_interruptions();
    return is_done;
}
