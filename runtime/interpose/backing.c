/* Finds the allocator behind the interposer. */
#include "interpose/backing.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

/* Declares `name` as the sanitizers and glibc export it, under names that are not reserved. */
#define DECLARE(name)                                                                                 \
    extern __typeof__(*((tk_allocator *)0)->name) tk_sanitizer_##name __asm__("__interceptor_" #name) \
        __attribute__((weak, visibility("default")));                                                 \
    extern __typeof__(*((tk_allocator *)0)->name) tk_libc_##name __asm__("__libc_" #name)             \
        __attribute__((visibility("default")))

DECLARE(malloc);
DECLARE(calloc);
DECLARE(realloc);
DECLARE(free);
DECLARE(posix_memalign);
DECLARE(aligned_alloc);
DECLARE(memalign);
DECLARE(valloc);

/* glibc exports this one under no second name. */
static int posix_memalign_from_libc(void **block, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1))) return EINVAL;
    void *aligned = tk_libc_memalign(alignment, size);
    if (!aligned) return ENOMEM;
    *block = aligned;
    return 0;
}

static const tk_allocator libc = {
    .malloc = tk_libc_malloc,
    .calloc = tk_libc_calloc,
    .realloc = tk_libc_realloc,
    .free = tk_libc_free,
    .posix_memalign = posix_memalign_from_libc,
    .aligned_alloc = tk_libc_memalign,
    .memalign = tk_libc_memalign,
    .valloc = tk_libc_valloc,
};

typedef void function(void);

static function *first_of(function *sanitizers, const char *name, function *glibcs) {
    if (sanitizers) return sanitizers;
    function *next = (function *)dlsym(RTLD_NEXT, name);
    return next ? next : glibcs;
}

#define CHOOSE(allocator, name) \
    (allocator)->name =         \
        (__typeof__(libc.name))first_of((function *)tk_sanitizer_##name, #name, (function *)libc.name)

static void choose(tk_allocator *allocator) {
    CHOOSE(allocator, malloc);
    CHOOSE(allocator, calloc);
    CHOOSE(allocator, realloc);
    CHOOSE(allocator, free);
    CHOOSE(allocator, posix_memalign);
    CHOOSE(allocator, aligned_alloc);
    CHOOSE(allocator, memalign);
    CHOOSE(allocator, valloc);
}

tk_allocator tk_chosen_allocator;

/* The first call comes before a second thread exists, because starting a thread allocates. */
const tk_allocator *tk_backing_allocator(void) {
    static const tk_allocator *_Atomic serving;
    if (!atomic_load_explicit(&serving, memory_order_acquire)) {
        int saved = errno;
        serving = &libc; /* dlsym may allocate */
        choose(&tk_chosen_allocator);
        serving = &tk_chosen_allocator;
        errno = saved;
    }
    return serving;
}
