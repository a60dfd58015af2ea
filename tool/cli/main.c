/* The testkit program. */
#include "cli/commands.h"

#include <signal.h>

int main(int argc, char **argv) {
    /* Past a limit on file size, a write should fail and be cleaned up like any other. */
    (void)signal(SIGXFSZ, SIG_IGN);
    /* The pool is left to the system: taking a large header apart costs as much as reading it. */
    return (int)run_command_line(argc, argv);
}
