/* The real functions behind a stub. */
#include "stub/parts.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

static void none(void) {}

tk_function tk_real_function(const tk_stub_class *type, size_t method) {
    const tk_stub_method *info = &type->methods[method];
    if (type->wrapped) return info->real;
    tk_function real = __atomic_load_n(&type->reals[method], __ATOMIC_RELAXED);
    if (!real) {
        const char *name = info->real_name ? info->real_name : info->name;
        real = *name ? (tk_function)dlsym(RTLD_NEXT, name) : NULL;
        __atomic_store_n(&type->reals[method], real ? real : none, __ATOMIC_RELAXED);
    }
    return real == none ? NULL : real;
}

tk_function tk_delegate_function(const tk_stub *stub, const tk_stub_method *info) {
    const tk_stub_class *type = stub->type;
    const char *table = type->table_is_apart ? *(char **)(stub->delegate + type->link_offset)
                                             : stub->delegate + type->table_offset;
    return info->real_name && !*info->real_name ? NULL : *(const tk_function *)(table + info->real_offset);
}

void *tk_delegate_receiver(const tk_stub *stub) {
    return stub->type->receiver == TK_RECEIVER_CONTEXT
               ? *(void **)(stub->delegate + stub->type->context_offset)
               : stub->delegate;
}

static bool is_one_of(const char *path, const char *const *names, size_t count) {
    const char *file = strrchr(path, '/');
    for (size_t i = 0; file && i < count; i++)
        if (strncmp(file + 1, names[i], strlen(names[i])) == 0) return true;
    return false;
}

/* A stub that defines a function of libc is called by all of the process, and not only by the code under
 * test. */
bool tk_real_is_shared_with_frameworks(const tk_stub_class *type, size_t method) {
    static const char *const system[] = {"libc.so", "libm.so", "libasan.so", "libtsan.so", "liblsan.so"};
    Dl_info found;
    return dladdr((void *)tk_real_function(type, method), &found) &&
           is_one_of(found.dli_fname, system, TK_COUNT(system));
}

enum { MOST_RANGES = 32 };

static struct { uintptr_t start, size; } ranges[MOST_RANGES];
static size_t range_count;

static int note_framework(struct dl_phdr_info *object, size_t size, void *data) {
    static const char *const frameworks[] = {"libcriterion.", "libnanomsg.", "libboxfort.", "libcmocka.",
                                             "libcheck.",     "libasan.",    "libtsan.",    "liblsan.",
                                             "libubsan.",     "ld-linux"};
    (void)size, (void)data;
    for (size_t i = 0;
         is_one_of(object->dlpi_name, frameworks, TK_COUNT(frameworks)) && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X) || range_count == MOST_RANGES) continue;
        ranges[range_count].start = object->dlpi_addr + segment->p_vaddr;
        ranges[range_count++].size = segment->p_memsz;
    }
    return 0;
}

static void find_frameworks(void) { dl_iterate_phdr(note_framework, NULL); }

bool tk_is_framework_code(const void *address) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_frameworks);
    for (size_t i = 0; i < range_count; i++)
        if ((uintptr_t)address - ranges[i].start < ranges[i].size) return true;
    return false;
}
