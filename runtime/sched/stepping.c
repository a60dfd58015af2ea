/* Follows a thread out of the system's code, where it may hold a lock and so cannot be switched. A loop that
 * spends its time there is hardly ever interrupted anywhere else. */
#include "sched/sched.h"

static struct {
    const void *goal; /* NULL unless a thread is followed */
    unsigned left;
    unsigned rest; /* probes to pass over after a walk in vain, since a step costs microseconds */
    bool traps_were_blocked;
} walk;

bool tk_is_stepping(void) { return walk.goal; }

#if defined(__x86_64__)

enum { TRAP_FLAG = 0x100, MOST_STEPS = 2000, REST = 100 };

static const unsigned char *next_instruction(const ucontext_t *context) {
    return (const unsigned char *)context->uc_mcontext.gregs[REG_RIP];
}

/* A system call might block the trap's signal, which is fatal, or hand the flag to a new thread. */
static bool may_step(const ucontext_t *context) {
    const unsigned char *code = next_instruction(context);
    return walk.left && tk_is_system_code(code) && !(code[0] == 0x0f && code[1] == 0x05);
}

void tk_stepping_begin(ucontext_t *context, const void *return_address) {
    if (walk.rest) {
        walk.rest--;
        return;
    }
    walk.left = MOST_STEPS;
    if (!may_step(context)) return;
    walk.goal = return_address;
    walk.traps_were_blocked = sigismember(&context->uc_sigmask, SIGTRAP);
    sigdelset(&context->uc_sigmask, SIGTRAP);
    context->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

tk_trap tk_stepping_follow(ucontext_t *context) {
    if (!walk.goal) return TK_TRAP_FOREIGN;
    walk.left--;
    if (may_step(context)) return TK_TRAP_ON_THE_WAY;
    bool has_returned = next_instruction(context) == walk.goal;
    walk.goal = NULL;
    walk.rest = has_returned ? 0 : REST * (MOST_STEPS - walk.left) / MOST_STEPS;
    if (walk.traps_were_blocked) sigaddset(&context->uc_sigmask, SIGTRAP);
    context->uc_mcontext.gregs[REG_EFL] &= ~(greg_t)TRAP_FLAG;
    return has_returned ? TK_TRAP_RETURNED : TK_TRAP_ON_THE_WAY;
}

#else

void tk_stepping_begin(ucontext_t *context, const void *return_address) {
    (void)context, (void)return_address;
}

tk_trap tk_stepping_follow(ucontext_t *context) {
    (void)context;
    return TK_TRAP_FOREIGN;
}

#endif
