/* The fenced mappings of this process. They are kept, since mapping costs more than most calls. */
#include "codec/fence.h"

#include <signal.h>
#include <sys/mman.h>

/* A multiple of any page size, and wide enough for an index of 16 bits. */
enum { GUARD_BYTES = 1 << 16 };

static struct {
    char *start;
    size_t size;
} fences[TK_FENCES];

char *tk_fence_place(size_t fence, size_t size, bool at_start) {
    if (fence >= TK_FENCES) return NULL;
    size_t guards = (size_t)2 * GUARD_BYTES;
    if (!fences[fence].start || fences[fence].size < size) {
        size_t room = (size / GUARD_BYTES + 1) * GUARD_BYTES;
        char *mapping = mmap(NULL, room + guards, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED) return NULL;
        if (mprotect(mapping + GUARD_BYTES, room, PROT_READ | PROT_WRITE) != 0) {
            munmap(mapping, room + guards);
            return NULL;
        }
        if (fences[fence].start) munmap(fences[fence].start - GUARD_BYTES, fences[fence].size + guards);
        fences[fence].start = mapping + GUARD_BYTES;
        fences[fence].size = room;
    }
    return fences[fence].start + (at_start ? 0 : fences[fence].size - size);
}

static tk_test *explained;
static struct sigaction earlier;

static void restore(void *unused) {
    (void)unused;
    sigaction(SIGSEGV, &earlier, NULL);
}

/* The access is made again on return, and then meets the earlier handler. */
static void explain(int number, siginfo_t *fault, void *context) {
    (void)context;
    restore(NULL);
    if (fault->si_code <= 0) (void)raise(number);
    uintptr_t address = (uintptr_t)fault->si_addr;
    for (size_t i = 0; i < TK_FENCES && fault->si_code > 0; i++) {
        uintptr_t start = (uintptr_t)fences[i].start;
        bool is_past = address - (start + fences[i].size) < GUARD_BYTES;
        if (start && (is_past || start - 1 - address < GUARD_BYTES))
            tk_test_hint(explained, "it went %s of its %s", is_past ? "past the end" : "before the start",
                         i == TK_FENCE_OUTPUT ? "buffer" : "input");
    }
}

void tk_fence_explain_crashes(tk_test *t) {
    explained = t;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = explain, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &earlier);
    tk_defer(t, restore, NULL);
}
