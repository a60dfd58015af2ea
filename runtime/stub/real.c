/* The real functions behind a stub. */
#include "stub/parts.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>

static void none(void) {}

static tk_function find_symbol(void *library, const char *name) {
    __typeof__(dlsym) *find = (__typeof__(dlsym) *)tk_loader_function("dlsym");
    void *found = find ? find(library, name) : NULL;
    __asm__ volatile(""); /* RTLD_NEXT goes by the return address, so this must not be a tail call */
    return (tk_function)found;
}

tk_function tk_real_function(const tk_stub_class *type, size_t method) {
    const tk_stub_method *info = &type->methods[method];
    if (type->wrapped) return info->real;
    tk_function real = __atomic_load_n(&type->reals[method], __ATOMIC_RELAXED);
    if (!real) {
        const char *name = info->real_name ? info->real_name : info->name;
        real = *name ? find_symbol(RTLD_NEXT, name) : NULL;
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
    for (size_t i = 0; i < count; i++)
        if (strncmp(file ? file + 1 : path, names[i], strlen(names[i])) == 0) return true;
    return false;
}

static bool belongs_to_system(tk_function function) {
    static const char *const system[] = {"libc.so",    "libm.so",    "libasan.so",
                                         "libtsan.so", "liblsan.so", "linux-vdso"};
    __typeof__(dladdr) *locate = (__typeof__(dladdr) *)tk_loader_function("dladdr");
    Dl_info found;
    if (!locate || !locate((void *)function, &found)) return false;
    return is_one_of(found.dli_fname, system, TK_COUNT(system));
}

/* A stub that defines a function of libc is called by all of the process, and not only by the code under
 * test. */
bool tk_real_is_shared_with_frameworks(const tk_stub_class *type, size_t method) {
    return belongs_to_system(tk_real_function(type, method));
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

/* A library of the user's may come before the C library, with a function of the same name. */
static void find_namesake(tk_namesake *namesake) {
    tk_function found = find_symbol(RTLD_NEXT, namesake->symbol);
    bool is_next = !found || belongs_to_system(found);
    if (!is_next) {
        __typeof__(dlopen) *open_library = (__typeof__(dlopen) *)tk_loader_function("dlopen");
        found = find_symbol(open_library(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), namesake->symbol);
    }
    __atomic_store_n(&namesake->has_own_real, !is_next || namesake->type->wrapped, __ATOMIC_RELAXED);
    __atomic_store_n(&namesake->of_libc, found ? found : none, __ATOMIC_RELEASE);
}

tk_function tk_namesake_choose(tk_namesake *namesake, const void *caller) {
    bool is_ours = tk_inside_runtime;
    TK_RUNTIME_SCOPE;
    int error = errno;
    tk_function of_libc = __atomic_load_n(&namesake->of_libc, __ATOMIC_ACQUIRE);
    if (!of_libc) {
        find_namesake(namesake);
        of_libc = __atomic_load_n(&namesake->of_libc, __ATOMIC_ACQUIRE);
    }
    const tk_stub *stub = __atomic_load_n(&namesake->type->registry->slots[0], __ATOMIC_ACQUIRE);
    bool is_answered = (stub && stub->t) || __atomic_load_n(&namesake->has_own_real, __ATOMIC_RELAXED);
    bool for_libc = of_libc != none && (is_ours || !is_answered || tk_is_framework_code(caller));
    errno = error;
    return for_libc ? of_libc : namesake->stubbed;
}
