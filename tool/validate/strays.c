/* This process adopts the orphans of a command, and so can find them among its own children. */
#include "validate/strays.h"

#include "support/words.h"
#include "validate/scratch.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The ids of those that live. */
static Names children(void) {
    Names ids = {0};
    pid_t ended = 0;
    do ended = waitpid(-1, NULL, WNOHANG);
    while (ended > 0);
    const char *sign = pool_format("\nPPid:\t%d\n", (int)getpid());
    EACH (name, ended == 0 ? folder_entries("/proc") : (Names){0}) {
        g_autofree char *status = NULL;
        if (g_ascii_isdigit(*name) &&
            g_file_get_contents(pool_format("/proc/%s/status", name), &status, NULL, NULL) &&
            strstr(status, sign))
            PUSH(ids, name);
    }
    return ids;
}

Outcome process_run_without_strays(Names words, const char *directory, guint64 nanoseconds) {
    Names earlier = children();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Outcome outcome = process_run(words, directory, nanoseconds);
    for (bool may_be_more = outcome.ending.kind != ENDING_EXIT; may_be_more;) {
        may_be_more = false;
        EACH (id, children()) {
            pid_t stray = (pid_t)strtol(id, NULL, 10);
            if (names_contain(earlier, id) || kill(stray, SIGKILL) != 0) continue;
            waitpid(stray, NULL, 0);
            may_be_more = true;
        }
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    return outcome;
}
