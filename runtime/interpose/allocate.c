/* Passes allocations to the backing allocator, and keeps the ledger in step. */
#include "interpose/allocate.h"

#include "core/own.h"
#include "interpose/backing.h"
#include "interpose/faults.h"
#include "interpose/ledger.h"

#include <errno.h>
#include <link.h>
#include <sys/auxv.h>

static _Thread_local const void *attributed_caller __attribute__((tls_model("initial-exec")));

void tk_interposed_attribute(const void *caller) { attributed_caller = caller; }

static void *call_backing(const tk_allocation *request) {
    /* An allocator may build one of its functions on another, which would come back here. */
    TK_RUNTIME_SCOPE;
    const tk_allocator *backing = tk_backing_allocator();
    void *block = NULL;
    switch (request->kind) {
    case TK_ALLOCATION_MALLOC: return backing->malloc(request->size);
    case TK_ALLOCATION_CALLOC: return backing->calloc(request->count, request->size);
    case TK_ALLOCATION_REALLOC: return backing->realloc(request->old, request->size);
    case TK_ALLOCATION_ALIGNED_ALLOC: return backing->aligned_alloc(request->alignment, request->size);
    case TK_ALLOCATION_MEMALIGN: return backing->memalign(request->alignment, request->size);
    case TK_ALLOCATION_VALLOC: return backing->valloc(request->size);
    case TK_ALLOCATION_POSIX_MEMALIGN:
        errno = backing->posix_memalign(&block, request->alignment, request->size);
    }
    return block;
}

static bool is_in_loader(const void *code) {
    int error = errno;
    uintptr_t base = getauxval(AT_BASE);
    errno = error;
    if (!base) return false;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)base;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(base + header->e_phoff);
    for (const ElfW(Phdr) *each = segments; each < segments + header->e_phnum; each++)
        if (each->p_type == PT_LOAD && (uintptr_t)code - (base + each->p_vaddr) < each->p_memsz) return true;
    return false;
}

__attribute__((weak)) void __lsan_ignore_object(const void *block);

/* The loader keeps pointers where LeakSanitizer does not look. That excuses the blocks whose caller is the
 * loader, but the caller that it sees is this file. */
static void *forward(const tk_allocation *request) {
    void *block = call_backing(request);
    if (block && __lsan_ignore_object && is_in_loader(request->caller)) __lsan_ignore_object(block);
    return block;
}

/* A block that the ledger does not know stays unknown: growing it does not make it the subject's leak. */
static void *resize(const tk_allocation *request) {
    /* Struck first, because another thread may be given the address as soon as it is free. */
    tk_ledger_entry entry;
    bool known = tk_ledger_strike(request->old, &entry);
    void *block = forward(request);
    if (block) {
        entry.block.address = block;
        entry.block.size = request->size;
    }
    bool freed = !block && request->size == 0;
    if (known && !freed) tk_ledger_restore(&entry);
    return block;
}

void *tk_interposed_allocate(const tk_allocation *request) {
    const void *caller = attributed_caller ? attributed_caller : request->caller;
    bool only_frees = request->old && request->size == 0;
    if (!only_frees && tk_allocation_fails(caller)) {
        errno = ENOMEM;
        return NULL;
    }
    if (request->old) return resize(request);
    void *block = forward(request);
    if (block && !tk_inside_runtime) tk_ledger_enter(block, request->count * request->size, caller);
    return block;
}

void tk_interposed_free(void *block) {
    if (block) tk_ledger_strike(block, NULL);
    tk_backing_allocator()->free(block);
}
