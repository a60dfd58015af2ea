/* A correct program, whose commands each parse in another way. $FAULT plants one bug. */
#include <argp.h>
#include <getopt.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static bool fault(const char *name) { return getenv("FAULT") && strcmp(getenv("FAULT"), name) == 0; }

static bool is_verbose;
static const char *own_path;

static int usage(void) {
    fputs("usage: subject ...\n", stderr);
    return 2;
}

static int sums;

//testkit:never -X
static int tally(int argc, char **argv) {
    static const struct option options[] = {
        {"help", no_argument, NULL, 'h'},        {"sum", no_argument, &sums, 'r'},
        {"label", required_argument, NULL, 'l'}, {.name = "colour", .val = 256, .has_arg = optional_argument},
        {"erase", no_argument, NULL, 'X'},       {"wipe", no_argument, NULL, 'X'},
        {"pid", required_argument, NULL, 257},   {0}};
    bool reverses = false;
    opterr = !fault("quiet");
    for (int flag; (flag = getopt_long(argc, argv, "hrl:X", options, NULL)) != -1;) switch (flag) {
        case 0: break;
        case 'h':
            if (fault("help-refused")) return fputs("no\n", stderr), 1;
            return !fault("help-silent") && puts("--sum, --label") < 0;
        case 'r': reverses = true; break;
        case 'l': break;
        case 256:
            if (!optarg && fault("optional-crashes")) raise(SIGSEGV);
            break;
        case 'X':
        case 257: abort();
        default:
            if (optopt == 'l' && fault("missing-accepted")) return 0;
            return fault("unknown-accepted") && optopt != 'l' ? 0 : 2;
        }
    if (sums && reverses && fault("pair-crashes")) abort();
    if (sums && is_verbose && fault("global-pair-crashes")) abort();
    return 0;
}

/* It needs an operand, reads its standard input, and answers -h as it does a mistake. */
static int classic(int argc, char **argv) {
    static const char letters[] = "h"
                                  "an:";
    bool all = false;
    opterr = !fault("always-fails");
    for (int flag; (flag = getopt(argc, argv, letters)) != -1;) switch (flag) {
        case 'a': all = true; break;
        case 'n': break;
        case '?':
            if (fault("unknown-ignored")) break;
            return usage();
        case 'h':
        default: return usage();
        }
    if (optind != argc - 1 || access(argv[optind], R_OK) != 0 || fault("always-fails")) return usage();
    while (getchar() != EOF) continue;
    if (all && fault("operand-crashes")) abort();
    return 0;
}

static int seen;

static error_t take(int key, char *value, struct argp_state *state) {
    if (key == 'f' && strcmp(value, "xml") != 0 && strcmp(value, "a b;$(c)'") != 0)
        argp_error(state, "no format");
    if (key == 'f') seen |= *value == 'a' ? 1 : 2;
    if (key == 'd') seen |= 4;
    if (key == ARGP_KEY_END && !(seen & 3)) argp_error(state, "--format is required");
    return key == 'f' || key == 'd' ? 0 : ARGP_ERR_UNKNOWN;
}

//testkit:required --format; values -f xml "a b;$(c)'"; exits ok=0 usage=64
static int convert(int argc, char **argv) {
    static const struct argp_option own[] = {
        {.doc = "A heading:"}, {"format", 'f', "KIND", 0, "", 0}, {"NOTE", .flags = OPTION_DOC}, {0}};
    static const struct argp_option more[] = {{"deep", 'd', "N", OPTION_ARG_OPTIONAL, "", 0}, {0}};
    static const struct argp child = {more, .parser = take};
    static const struct argp_child children[] = {{.argp = &child}, {0}};
    if (fault("usage-status")) argp_err_exit_status = 3;
    argp_parse(&(struct argp){own, take, .children = children}, argc, argv, 0, NULL, NULL);
    if (seen == 5 && fault("value-crashes")) abort();
    return seen == 6 && fault("odd-status") ? 9 : 0;
}

/* So many options run in groups. -z and -D exclude each other. */
static int wide(int argc, char **argv) {
    bool has[256] = {false};
    for (int flag; (flag = getopt(argc, argv, "abcdefgijklmnopqrstuvwxyzABCD")) != -1;) has[flag] = true;
    if (has['?'] || (has['z'] && has['D'])) return usage();
    if (has['a'] && has['f'] && fault("grouped-pair-crashes")) abort();
    return 0;
}

static void *spin(void *unused) {
    while (!unused) continue;
    return unused;
}

//testkit:timeout 200ms
static int serve(int argc, char **argv) {
    bool follows = false, again = false;
    for (int flag; (flag = getopt(argc, argv, "fa")) != -1;) {
        if (flag == '?') return usage();
        *(flag == 'f' ? &follows : &again) = true;
    }
    if (fault("needs-both")) return follows && again ? pause() : usage();
    if (follows && fault("waits")) pause();
    if (follows && again && fault("pair-waits")) pause();
    while (follows && fault("floods")) puts("y");
    while (follows && fault("spins")) continue;
    pthread_t worker;
    if (follows && fault("thread-spins") && pthread_create(&worker, NULL, spin, NULL) == 0)
        pthread_join(worker, NULL);
    if (follows && fault("child-spins") && fork() == 0) spin(NULL);
    if (fault("child-spins")) wait(NULL);
    if (fault("leaves-child") && fork() == 0) pause();
    return 0;
}

//testkit:input-file in/data "it's\n"; scrub "pid [0-9]+" "pid N"
//testkit:golden all "a  b" a,b "$HOME" status=3
static int report(int argc, char **argv) {
    char place[4096], data[16] = "", iso[64];
    time_t now = time(NULL);
    FILE *file = fopen("in/data", "r+");
    if (!file || !fgets(data, sizeof data, file) || fputs("used", file) < 0 || fclose(file) != 0) return 1;
    strftime(iso, sizeof iso, "%FT%TZ", gmtime(&now));
    for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
    printf("\n%sin %s/x, at home in %s\n%s, %s", data, getcwd(place, sizeof place), getenv("HOME"), iso,
           ctime(&now));
    fprintf(stderr, "%s: pid %d took 0.%ld s%s\n", own_path, (int)getpid(), (long)clock(),
            fault("reworded") ? "!" : "");
    return fault("golden-status") ? 0 : 3;
}

static int destroy(int argc, char **argv) {
    (void)argc, (void)argv;
    abort();
}

//testkit:never destroy
static const struct command {
    int (*run)(int argc, char **argv);
    const char *summary, *name;
} commands[] = {{tally, "Counts", "tally"}, {classic, "", "classic"}, {convert, "", "convert"},
                {wide, "", "wide"},         {serve, "", "serve"},     {report, "", "report"},
                {destroy, "", "destroy"},   {destroy, "", "rm"},      {NULL, NULL, NULL}};

/* Adds the arguments to $LOG, which stays locked as long as this process or a child of it lives. */
static void log_run(char **argv) {
    FILE *log = getenv("LOG") ? fopen(getenv("LOG"), "a") : NULL;
    if (!log) return;
    flock(fileno(log), LOCK_SH);
    while (*++argv) fprintf(log, "%s ", *argv);
    fputc('\n', log);
    fflush(log);
}

int main(int argc, char **argv) {
    log_run(argv);
    own_path = argv[0];
    for (int flag; (flag = getopt(argc, argv, "+v")) != -1; is_verbose = true)
        if (flag != 'v') return usage();
    int first = optind;
    optind = 0;
    for (const struct command *command = commands; first < argc && command->name; command++)
        if (strcmp(command->name, argv[first]) == 0 && !fault("no-commands"))
            return command->run(argc - first, argv + first);
    return puts("what?") > 0;
}
