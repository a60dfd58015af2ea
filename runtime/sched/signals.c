/* Crashes, failed assertions, and the watcher's probes of a thread that does not come back to the scheduler.
 */
#include "sched/detour.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <string.h>
#include <ucontext.h>

enum { MOST_RANGES = 16, SAMPLES = 16, LARGEST_FRAME = 1 << 11, ALTERNATE_STACK_BYTES = 1 << 17 };

/* The code of the C library, the loader and the sanitizers, which take locks that no detour sees. */
static struct { uintptr_t start, size; } ranges[MOST_RANGES];
static size_t range_count;

static int note_object(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    const char *name = basename(object->dlpi_name);
    bool is_system = strstr(name, "libc.so") == name || strstr(name, "ld-") == name ||
                     strstr(name, "san.so") || strstr(name, "libgcc_s") == name;
    for (size_t i = 0; is_system && i < object->dlpi_phnum && range_count < MOST_RANGES; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        ranges[range_count].start = object->dlpi_addr + segment->p_vaddr;
        ranges[range_count++].size = segment->p_memsz;
    }
    return 0;
}

bool tk_is_system_code(const void *address) {
    for (size_t i = 0; i < range_count; i++)
        if ((uintptr_t)address - ranges[i].start < ranges[i].size) return true;
    return false;
}

void tk_signals_study(void) {
    void *frame = NULL;
    backtrace(&frame, 1); /* the first loads a library, which a handler must not */
    range_count = 0;
    dl_iterate_phdr(note_object, NULL);
}

/* They follow the path by which the handler returns. */
static size_t interrupted_frames(void **frames, const void *return_path) {
    void *all[TK_MOST_FRAMES];
    size_t count = (size_t)backtrace(all, TK_MOST_FRAMES), first = 0;
    while (first < count && all[first++] != return_path) continue;
    memcpy(frames, all + first, (count - first) * sizeof *all);
    return count - first;
}

static unsigned pulse, sample_count; /* when the running thread was last probed, and how often since */

/* Code that is not optimised keeps a loop's counter in its frame. */
__attribute__((no_sanitize("address"))) static uint64_t hash_of_frame(const ucontext_t *context) {
    uint64_t hash = 0;
#if defined(__x86_64__)
    uintptr_t top = (uintptr_t)context->uc_mcontext.gregs[REG_RSP],
              size = (uintptr_t)context->uc_mcontext.gregs[REG_RBP] - top;
    for (size_t i = 0; size <= LARGEST_FRAME && i < size; i++)
        hash = tk_key_of(hash, ((const unsigned char *)top)[i]);
#else
    (void)context;
#endif
    return hash;
}

/* A loop that changes no register is waiting for another thread. */
static bool repeats_itself(const ucontext_t *context) {
    static uint64_t samples[SAMPLES];
    uint64_t hash = hash_of_frame(context);
#if defined(__x86_64__)
    const void *registers = context->uc_mcontext.gregs;
    size_t size = (REG_RIP + 1) * sizeof(greg_t);
#elif defined(__aarch64__)
    const void *registers = context->uc_mcontext.regs;
    size_t size = sizeof context->uc_mcontext.regs;
#else
    const void *registers = &context->uc_mcontext;
    size_t size = sizeof context->uc_mcontext;
#endif
    for (size_t i = 0; i < size; i++) hash = tk_key_of(hash, ((const unsigned char *)registers)[i]);
    if (pulse != tk_sched.record->state.pulse) sample_count = 0;
    pulse = tk_sched.record->state.pulse;
    bool is_known = false;
    for (size_t i = 0; i < sample_count && i < SAMPLES; i++) is_known |= samples[i] == hash;
    samples[sample_count++ % SAMPLES] = hash;
    return is_known;
}

/* Names the last function of the system's before the user's code. */
static _Noreturn void escape_from(void *const *frames, size_t count) {
    const char *name = "a call that waits in the kernel";
    for (size_t i = 0; i < count && tk_is_system_code(frames[i]); i++) {
        Dl_info found;
        if (dladdr(frames[i], &found) && found.dli_sname) name = found.dli_sname;
    }
    Dl_info library;
    if (count && !tk_is_system_code(frames[0]) && dladdr(frames[0], &library))
        tk_run_end(TK_ENDING_ESCAPE, "a direct system call in %s escapes the scheduler's control",
                   basename(library.dli_fname));
    tk_run_escape(name);
}

static void break_spin(void) {
    tk_thread *me = tk_sched.running;
    me->site = NULL; /* it varies from run to run */
    tk_yield_unseen();
    if (me->cancels_at_once) tk_cancellation_point();
}

static _Noreturn void end_in_crash(int number, const void *return_path) {
    tk_is_controlled = false;
    void *frames[TK_MOST_FRAMES];
    /* A site is a return address, which lies after its instruction. */
    if (tk_sched.plan.narrates && interrupted_frames(frames, return_path) && !tk_is_system_code(frames[0]))
        tk_sched.record->state.culprit = (const char *)frames[0] + 1;
    tk_run_end(TK_ENDING_CRASH, "crashed with SIG%s", sigabbrev_np(number));
}

static void notice_crash(int number) { end_in_crash(number, __builtin_return_address(0)); }

static void notice_trap(int number, siginfo_t *details, void *context) {
    (void)details;
    int error = errno;
    TK_SCHEDULER_SCOPE(NULL);
    tk_trap trap = tk_stepping_follow(context);
    if (trap == TK_TRAP_FOREIGN) end_in_crash(number, __builtin_return_address(0));
    if (trap == TK_TRAP_RETURNED &&
        (tk_sched.record->state.probe == TK_PROBE_LONG_BUSY || repeats_itself(context)))
        break_spin();
    errno = error;
}

static void break_spin_on_return(ucontext_t *context, void *const *frames, size_t count) {
    struct sigaction trap;
    if (tk_sched.live_count == 1 || sigaction(SIGTRAP, NULL, &trap) != 0 || trap.sa_sigaction != notice_trap)
        return;
    size_t caller = 0;
    while (caller < count && tk_is_system_code(frames[caller])) caller++;
    if (caller < count) tk_stepping_begin(context, frames[caller]);
}

__attribute__((weak)) int __asan_report_present(void);

static void answer_probe(int number, siginfo_t *details, void *context) {
    (void)number, (void)details;
    int error = errno;
    TK_SCHEDULER_SCOPE(NULL);
    tk_thread *me = tk_sched.running;
    tk_probe probe = tk_sched.record->state.probe;
    if (probe == TK_PROBE_BUSY && !(tk_was_controlled && repeats_itself(context))) return;
    if (!pthread_equal(me->handle, pthread_self())) return;
    if (__asan_report_present && __asan_report_present()) return; /* it may wait for its symbolizer */
    void *frames[TK_MOST_FRAMES];
    size_t count = interrupted_frames(frames, __builtin_return_address(0));
    if (probe == TK_PROBE_ASLEEP) escape_from(frames, count);
    bool is_the_users = tk_was_controlled && !tk_inside_runtime && count && !tk_is_system_code(frames[0]);
    if (probe == TK_PROBE_HUNG) {
        /* A thread that keeps entering the scheduler has a site, and may be in one of its hooks now. */
        if (is_the_users && sample_count && pulse == tk_sched.record->state.pulse)
            me->site = (const char *)frames[0] + 1;
        tk_run_end_stuck(TK_ENDING_HANG);
    }
    if (!tk_was_controlled || tk_inside_runtime || me->unswitchable || tk_is_stepping()) return;
    is_the_users ? break_spin() : break_spin_on_return(context, frames, count);
    errno = error;
}

__attribute__((weak)) void __asan_init(void);

/* AddressSanitizer says more about a bad address. */
void tk_signals_catch(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGILL};
    for (size_t i = __asan_init ? 3 : 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i],
                  &(struct sigaction){.sa_handler = notice_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND},
                  NULL);
    struct sigaction trap = {.sa_sigaction = notice_trap, .sa_flags = SA_SIGINFO};
    sigaddset(&trap.sa_mask, TK_PROBE_SIGNAL);
    sigaction(SIGTRAP, &trap, NULL);
    sigaction(TK_PROBE_SIGNAL,
              &(struct sigaction){.sa_sigaction = answer_probe, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
}

/* One stack serves all, since only one thread runs. */
void tk_signals_admit(void) {
    static char alternate[ALTERNATE_STACK_BYTES];
    if (tk_sched.plan.narrates && !__asan_init)
        sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL);
}

static int mask_all_but_probe(int how, const sigset_t *wanted, sigset_t *before) {
    if (!wanted) return pthread_sigmask(how, NULL, before);
    sigset_t allowed = *wanted;
    sigdelset(&allowed, TK_PROBE_SIGNAL);
    return pthread_sigmask(how, &allowed, before);
}

TK_DETOUR(int, pthread_sigmask, 20, (int how, const sigset_t *wanted, sigset_t *before),
          (how, wanted, before)) {
    return mask_all_but_probe(how, wanted, before);
}

TK_DETOUR(int, sigprocmask, 16, (int how, const sigset_t *wanted, sigset_t *before), (how, wanted, before)) {
    return tk_fail_with_errno(mask_all_but_probe(how, wanted, before));
}

TK_VOID_DETOUR(__assert_fail, 18,
               (const char *condition, const char *file, unsigned line, const char *function),
               (condition, file, line, function)) {
    tk_run_end(TK_ENDING_FAILURE, "%s:%u: assert(%s) failed in %s", file, line, condition,
               function ? function : "?");
}

tk_diversion tk_signal_detours[] = {
    TK_DIVERSION(pthread_sigmask), TK_DIVERSION(sigprocmask), TK_DIVERSION(__assert_fail), {0}};
