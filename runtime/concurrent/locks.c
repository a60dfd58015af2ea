/* Diverts lock operations through the turns, by changing the addresses that the dynamic loader filled in.
 *
 * Defining pthread_mutex_lock in a library would put it into every program that links the library, and
 * compete with the user's own definition. */
#include "concurrent/turns.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <threads.h>
#include <unistd.h>

typedef void function(void);

/* Each succeeds with 0. The number is the length of real_NAME, which C++ spells out in a symbol. */
#define EACH_LOCK_FUNCTION(DO)                                         \
    DO(pthread_mutex_lock, 23, pthread_mutex_t, WAIT, EXCLUSIVE)       \
    DO(pthread_mutex_trylock, 26, pthread_mutex_t, TRY, EXCLUSIVE)     \
    DO(pthread_mutex_unlock, 25, pthread_mutex_t, UNLOCK, EXCLUSIVE)   \
    DO(pthread_rwlock_rdlock, 26, pthread_rwlock_t, WAIT, SHARED)      \
    DO(pthread_rwlock_tryrdlock, 29, pthread_rwlock_t, TRY, SHARED)    \
    DO(pthread_rwlock_wrlock, 26, pthread_rwlock_t, WAIT, EXCLUSIVE)   \
    DO(pthread_rwlock_trywrlock, 29, pthread_rwlock_t, TRY, EXCLUSIVE) \
    DO(pthread_rwlock_unlock, 26, pthread_rwlock_t, UNLOCK, EXCLUSIVE) \
    DO(pthread_spin_lock, 22, pthread_spinlock_t, WAIT, EXCLUSIVE)     \
    DO(pthread_spin_trylock, 25, pthread_spinlock_t, TRY, EXCLUSIVE)   \
    DO(pthread_spin_unlock, 24, pthread_spinlock_t, UNLOCK, EXCLUSIVE) \
    DO(mtx_lock, 13, mtx_t, WAIT, EXCLUSIVE)                           \
    DO(mtx_trylock, 16, mtx_t, TRY, EXCLUSIVE)                         \
    DO(mtx_unlock, 15, mtx_t, UNLOCK, EXCLUSIVE)

typedef enum { WAIT, TRY, UNLOCK } lock_action;

/* A sanitizer that is linked statically defines the function in the program, so the loader has no say. It
 * calls the C library's through a variable, which serves as well. */
#define DEFINE_DETOUR(name, length, Lock, action, mode)                                                  \
    extern function *tk_behind_sanitizer_##name __asm__("_ZN14__interception" #length "real_" #name "E") \
        __attribute__((weak));                                                                           \
    static function *real_##name;                                                                        \
    static int detour_##name(Lock *lock) {                                                               \
        if (action != UNLOCK) tk_turns_before_lock(action == WAIT ? lock : NULL, TK_LOCK_##mode);        \
        int error = ((int (*)(Lock *))real_##name)(lock);                                                \
        if (action != UNLOCK) tk_turns_after_lock(error ? NULL : lock, TK_LOCK_##mode);                  \
        if (!error && action == UNLOCK) tk_turns_unlocked(lock);                                         \
        return error;                                                                                    \
    }

EACH_LOCK_FUNCTION(DEFINE_DETOUR)

static function *real_sched_yield;

static int detour_sched_yield(void) {
    tk_turns_yield();
    return ((int (*)(void))real_sched_yield)();
}

typedef struct {
    const char *name;
    function *detour, **real, **behind_sanitizer;
    bool is_the_programs; /* it defines the function itself, and that definition stays in force */
} diversion;

#define LIST_DETOUR(name, ...) \
    {#name, (function *)detour_##name, &real_##name, &tk_behind_sanitizer_##name, false},

static diversion diversions[] = {EACH_LOCK_FUNCTION(LIST_DETOUR){
    "sched_yield", (function *)detour_sched_yield, &real_sched_yield, NULL, false}};

#define DIVERSIONS_END (diversions + sizeof diversions / sizeof *diversions)

/* A program that is not position-independent gives a function whose address it takes a stand-in of its own.
 */
static bool is_stand_in(const void *address) {
    Dl_info place;
    void *symbol = NULL;
    return dladdr1(address, &place, &symbol, RTLD_DL_SYMENT) && symbol &&
           ((const ElfW(Sym) *)symbol)->st_shndx == SHN_UNDEF;
}

static void look_up(diversion *wanted) {
    void *first = dlsym(RTLD_DEFAULT, wanted->name), *next = dlsym(RTLD_NEXT, wanted->name);
    wanted->is_the_programs = first != next && !is_stand_in(first);
    *wanted->real = (function *)next;
}

typedef struct {
    ElfW(Addr) base, sealed_start, sealed_end; /* the pages that are read-only once they are relocated */
    const ElfW(Dyn) * dynamic;
    bool diverted;
} object;

static ElfW(Addr) entry_of(const object *in, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = in->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* The loader adds the object's base to these entries on most processors, but not on all. */
static const char *table_of(const object *in, ElfW(Sxword) tag) {
    ElfW(Addr) address = entry_of(in, tag);
    return (const char *)(address && address < in->base ? in->base + address : address);
}

static ElfW(Addr) page_of(ElfW(Addr) address) { return address & ~((ElfW(Addr))getpagesize() - 1); }

static void store(const object *in, function **slot, function *target) {
    ElfW(Addr) page = page_of((ElfW(Addr))slot);
    bool sealed = page >= in->sealed_start && page < in->sealed_end;
    if (sealed && mprotect((void *)page, 1, PROT_READ | PROT_WRITE) != 0) return;
    __atomic_store_n(slot, target, __ATOMIC_RELEASE);
    if (sealed) mprotect((void *)page, 1, PROT_READ);
}

/* A slot for calls may not be bound yet. Any other is changed only if it holds the very function. */
static void divert_slots(const object *in, const char *table, size_t size, size_t entry_size,
                         bool for_calls) {
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)table_of(in, DT_SYMTAB);
    const char *names = table_of(in, DT_STRTAB);
    for (size_t offset = 0; table && symbols && names && offset < size; offset += entry_size) {
        const ElfW(Rel) *relocation = (const ElfW(Rel) *)(table + offset);
        size_t index = relocation->r_info >> (sizeof relocation->r_info == 8 ? 32 : 8);
        if (!index || symbols[index].st_shndx != SHN_UNDEF) continue;
        function **slot = (function **)(in->base + relocation->r_offset);
        for (const diversion *each = diversions; each < DIVERSIONS_END; each++) {
            if (!*each->real || each->is_the_programs ||
                strcmp(names + symbols[index].st_name, each->name) != 0)
                continue;
            if (in->diverted && (for_calls || *slot == *each->real)) store(in, slot, each->detour);
            if (!in->diverted && *slot == each->detour) store(in, slot, *each->real);
        }
    }
}

static int divert_object(struct dl_phdr_info *loaded, size_t size, void *diverted) {
    (void)size;
    object in = {loaded->dlpi_addr, 0, 0, NULL, *(const bool *)diverted};
    for (const ElfW(Phdr) *segment = loaded->dlpi_phdr; segment < loaded->dlpi_phdr + loaded->dlpi_phnum;
         segment++) {
        ElfW(Addr) start = in.base + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC) in.dynamic = (const ElfW(Dyn) *)start;
        if (segment->p_type != PT_GNU_RELRO) continue;
        in.sealed_start = page_of(start);
        in.sealed_end = page_of(start + segment->p_memsz);
    }
    if (!in.dynamic) return 0;
    divert_slots(&in, table_of(&in, DT_JMPREL), entry_of(&in, DT_PLTRELSZ),
                 entry_of(&in, DT_PLTREL) == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel)), true);
    if (entry_of(&in, DT_TEXTREL) || entry_of(&in, DT_FLAGS) & DF_TEXTREL) return 0;
    divert_slots(&in, table_of(&in, DT_RELA), entry_of(&in, DT_RELASZ), sizeof(ElfW(Rela)), false);
    divert_slots(&in, table_of(&in, DT_REL), entry_of(&in, DT_RELSZ), sizeof(ElfW(Rel)), false);
    return 0;
}

void tk_locks_divert(bool diverted) {
    for (diversion *each = diversions; each < DIVERSIONS_END; each++) {
        if (!*each->real) look_up(each);
        function *from = diverted ? *each->real : each->detour, *to = diverted ? each->detour : *each->real;
        if (each->behind_sanitizer && *each->real && *each->behind_sanitizer == from)
            __atomic_store_n(each->behind_sanitizer, to, __ATOMIC_RELEASE);
    }
    dl_iterate_phdr(divert_object, &diverted);
}
