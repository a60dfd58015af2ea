/* Catches an overflow of the stack, on a stack of its own. */
#include "scan/overflow.h"

#include "support/bounds.h"
#include "support/pool.h"

#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HANDLER_STACK_BYTES = 128 * 1024, GUARD_BYTES = 1024 * 1024 };

static const char *message;
static uintptr_t stack_top;
static struct sigaction earlier;

static void on_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    if (stack_top - (uintptr_t)fault->si_addr < MAX_STACK_BYTES + GUARD_BYTES) {
        G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, strlen(message));
        _exit(1);
    }
    /* Any other fault is a bug, and should look like one. */
    sigaction(number, &earlier, NULL);
    if (fault->si_code <= 0) (void)raise(number);
}

static void install(void) {
    /* Left alone, libclang parses on a thread that has no stack for a handler, and sets its own handler. */
    g_setenv("LIBCLANG_NOTHREADS", "1", true);
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0) {
        limit.rlim_cur = MIN(limit.rlim_max, MAX_STACK_BYTES);
        setrlimit(RLIMIT_STACK, &limit);
    }
    static char room[HANDLER_STACK_BYTES];
    stack_t stack = {0};
    /* A sanitizer brings such a stack, and frees whichever it finds. */
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &earlier);
}

void overflow_blame(const char *path) {
    if (!message) install();
    stack_top = (uintptr_t)__builtin_frame_address(0);
    message =
        pool_format("testkit: error: '%s' nests too deeply to be read within the limit of %d MiB of stack\n",
                    path, MAX_STACK_BYTES / 1024 / 1024);
}
