/* Repeats one of tests/sim's bugs on real threads, without Testkit, until it fails or is killed.
 * usage: repeat NAME */
#include "../sim/classics.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define DECLARE_MAIN(name) int name##_main(int argc, char **argv);
EACH_PROGRAM(DECLARE_MAIN)

/* The file's time shows that it has not got stuck. */
static void show_progress(void) {
    if (pwrite(STDERR_FILENO, ".", 1, 0) != 1) exit(2);
}

/* A whole program needs a new process each time. */
static int repeat_program(int (*program)(int argc, char **argv), char **argv) {
    for (int status = 0; status == 0; show_progress()) {
        pid_t child = fork();
        if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL), exit(program(1, argv));
        if (child < 0 || waitpid(child, &status, 0) < 0) return 2;
    }
    return 1;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
#define REPEAT_CLASSIC(name) \
    while (strcmp(argv[1], #name) == 0) name(NULL), show_progress();
#define REPEAT_PROGRAM(name) \
    if (strcmp(argv[1], #name) == 0) return repeat_program(name##_main, argv);
    EACH_CLASSIC(REPEAT_CLASSIC)
    EACH_PROGRAM(REPEAT_PROGRAM)
    return 2;
}
