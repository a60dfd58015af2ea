/* Hand-made generated checks, one for each way in which a check can end. */
#include "core/cases.h"
#include "core/own.h"

#include <assert.h>
#include <criterion/criterion.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void subject(tk_test *t);

static void nothing(tk_test *t) { (void)t; }

static void prints(tk_test *t) {
    (void)t;
    printf("not ok 99 - printed by the subject\nBail out!\nno newline");
}

static void tells_where(tk_test *t) {
    printf("seed %" PRIu64 " parent %d worker %d own-side %d\n", t->seed, getppid(),
           criterion_current_test != NULL, tk_inside_runtime);
}

/* Each step is shorter than the limit that the tests set, and all together are longer. */
static void keeps_going(tk_test *t) {
    for (int step = 0; step < 40; step++) {
        if (usleep(20000) != 0) tk_fail(t, "interrupted");
        tk_test_progress(t);
    }
}

static void run_child(tk_test *t, void (*end)(int), int argument, int expected) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) end(argument);
    waitpid(child, &status, 0);
    if ((status & ~WCOREFLAG) != expected) tk_fail(t, "the child ended with %#x", (unsigned)status);
}

static void raise_signal(int number) { raise(number); }

static void forks(tk_test *t) {
    run_child(t, _exit, 3, W_EXITCODE(3, 0));
    run_child(t, exit, 4, W_EXITCODE(4, 0));
    run_child(t, raise_signal, SIGUSR1, W_EXITCODE(0, SIGUSR1));
}

static void skips(tk_test *t) { tk_skip(t, "add `op clear`\nto enable it"); }

static void is_waived(tk_test *t) {
    t->waived = true;
    tk_skip(t, "switched off");
}

static void fails(tk_test *t) { tk_fail_at(t, t->origin, "got 1, expected 2"); }

static void fails_with_odd_text(tk_test *t) {
    tk_fail(t, "<a href=\"&\">]]> \\ \x01\r\xff\xed\xa0\x80\xef\xbf\xbf caf\xc3\xa9\nok 7 # SKIP\n\xe2\x82");
}

static void fails_at_length(tk_test *t) {
    for (int line = 0; line < 100000; line++) tk_text_format(&t->journal, "put(\"key %d\") -> 0\n", line);
    tk_fail(t, "at last");
}

static void fail_now(void *t) { tk_fail(t, "the clean-up objects"); }

static void fails_in_cleanup(tk_test *t) { tk_defer(t, fail_now, t); }

static int *volatile nowhere = (int *)16;

static void faults(tk_test *t) {
    (void)t;
    printf("last words\n");
    *nowhere = 1;
}

static void faults_at_length(tk_test *t) {
    for (int line = 0; line < 100000; line++) tk_text_format(&t->journal, "\nput(\"key %d\")", line);
    faults(t);
}

static void asserts(tk_test *t) { assert(t == NULL); }

static volatile bool for_ever = true;

static int recurse(const volatile char *outer) {
    volatile char frame[256] = {outer[0]};
    return for_ever ? recurse(frame) + frame[0] : 0;
}

static void overflows(tk_test *t) { recurse(t->name); }

static void spins(tk_test *t) {
    (void)t;
    while (for_ever) continue;
}

static void blocks(tk_test *t) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_mutex_lock(&t->lock);
    while (for_ever) pause();
}

static void exits(tk_test *t) { exit(t == NULL); }

static void exits_at_once(tk_test *t) { _exit(t == NULL); }

static void exits_quickly(tk_test *t) { quick_exit(t == NULL); }

static void closes_all_and_faults(tk_test *t) {
    for (int descriptor = 3; descriptor < 64; descriptor++) close(descriptor);
    faults(t);
}

static void is_killed(tk_test *t) {
    (void)t;
    raise(SIGKILL);
}

static void vanishes(tk_test *t) { syscall(SYS_exit_group, t == NULL); }

static void aborts_at_exit(tk_test *t) {
    if (atexit(abort) != 0) tk_skip(t, "no exit handler");
}

typedef struct errand {
    subject *call;
    tk_test *t;
} errand;

static void *run_errand(void *given) {
    const errand *own = given;
    own->call(own->t);
    return NULL;
}

static void on_threads(tk_test *t, subject *call, size_t count) {
    pthread_t threads[2];
    errand shared = {call, t};
    for (size_t index = 0; index < count; index++) pthread_create(&threads[index], NULL, run_errand, &shared);
    for (size_t index = 0; index < count; index++) pthread_join(threads[index], NULL);
}

static void faults_on_threads(tk_test *t) { on_threads(t, faults, 2); }

static void overflows_on_thread(tk_test *t) { on_threads(t, overflows, 1); }

static void fails_on_thread(tk_test *t) { on_threads(t, fails, 1); }

static char *volatile block;

static void overruns(tk_test *t) {
    block = malloc(4);
    block[4] = t->name[0];
    free(block);
}

/* Several, since a stale register may keep the last one reachable. */
static void leaks(tk_test *t) {
    for (int count = 0; count < 8; count++) block = strdup(t->name);
    block = NULL;
}

static volatile int number = INT_MAX;

static void overflows_integer(tk_test *t) { number = number + (t != NULL); }

static void store_number(tk_test *t) {
    for (int round = 0; round < 20; round++) {
        number = t != NULL;
        usleep(1000);
    }
}

static void races(tk_test *t) { on_threads(t, store_number, 2); }

typedef struct row {
    const char *name;
    subject *call;
} row;

static const row rows[] = {
    {"good/plain", nothing},
    {"good/plain/REQ-1", nothing},
    {"good/prints", prints},
    {"good/forks", forks},
    {"goodness", nothing},
    {"slow/keeps-going", keeps_going},
    {"where/first", tells_where},
    {"where/second", tells_where},
    {"skip/plain", skips},
    {"skip/waived", is_waived},
    {"fail/plain", fails},
    {"fail/it's [odd] # SKIP <&>", fails_with_odd_text},
    {"fail/cleanup", fails_in_cleanup},
    {"fail/thread", fails_on_thread},
    {"long/failure", fails_at_length},
    {"long/crash", faults_at_length},
    {"die/fault", faults},
    {"die/fault-on-threads", faults_on_threads},
    {"die/assert", asserts},
    {"die/overflow", overflows},
    {"die/overflow-on-thread", overflows_on_thread},
    {"die/exit", exits},
    {"die/_exit", exits_at_once},
    {"die/quick_exit", exits_quickly},
    {"hang/spin", spins},
    {"hang/block", blocks},
    {"worker/closes-all", closes_all_and_faults},
    {"worker/killed", is_killed},
    {"worker/vanishes", vanishes},
    {"worker/aborts-at-exit", aborts_at_exit},
    {"detect/overrun", overruns},
    {"detect/leak", leaks},
    {"detect/integer", overflows_integer},
    {"detect/race", races},
};

/* Keeps a journal and a hint as a real check does. */
static void run_row(tk_test *t, const void *context) {
    tk_test_hint(t, "a hint");
    tk_text_add(&t->journal, "open() -> 0\nput(\"key\")");
    ((const row *)context)->call(t);
    tk_text_add(&t->journal, " -> 0\n");
}

static void add_row(tk_case_list *list, const char *name, const row *one) {
    static const char *const usual[] = {"tier1", "Store", NULL}, *const required[] = {"tier2", "REQ-1", NULL};
    tk_case_list_add(list, (tk_case){.name = tk_arena_string(&list->arena, name),
                                     .labels = strstr(name, "REQ") ? required : usual,
                                     .origin = {"store.h", 12},
                                     .run = run_row,
                                     .context = one});
}

/* EXTRA_NAME and EXTRA_COUNT add passing checks. */
static void list_rows(tk_case_list *list, const void *context) {
    (void)context;
    for (size_t index = 0; index < sizeof rows / sizeof *rows; index++)
        add_row(list, rows[index].name, &rows[index]);
    const char *extra = getenv("EXTRA_NAME"), *count = getenv("EXTRA_COUNT");
    if (extra) add_row(list, extra, rows);
    for (long index = count ? strtol(count, NULL, 10) : 0; index > 0; index--) {
        char name[64];
        snprintf(name, sizeof name, "many/%ld/check", index);
        add_row(list, name, rows);
    }
}

__attribute__((constructor)) static void register_rows(void) { tk_cases_register(list_rows, NULL); }
