/* Changes the addresses that the dynamic loader filled in. */
#include "interpose/divert.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

tk_thread_hook *tk_thread_creator;

/* A program that is not position-independent gives a function whose address it takes a stand-in of its own.
 */
static bool is_stand_in(const void *address) {
    Dl_info place;
    void *symbol = NULL;
    return dladdr1(address, &place, &symbol, RTLD_DL_SYMENT) && symbol &&
           ((const ElfW(Sym) *)symbol)->st_shndx == SHN_UNDEF;
}

static void look_up(tk_diversion *wanted) {
    void *first = dlsym(RTLD_DEFAULT, wanted->name), *next = dlsym(RTLD_NEXT, wanted->name);
    wanted->is_the_programs = first != next && !is_stand_in(first);
    *wanted->real = (tk_diverted_function *)next;
}

typedef struct {
    ElfW(Addr) base, sealed_start, sealed_end; /* the pages that are read-only once they are relocated */
    const ElfW(Dyn) * dynamic;
    const tk_diversion *diversions;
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

static void store(const object *in, tk_diverted_function **slot, tk_diverted_function *target) {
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
        tk_diverted_function **slot = (tk_diverted_function **)(in->base + relocation->r_offset);
        for (const tk_diversion *each = in->diversions; each->name; each++) {
            if (!*each->real || each->is_the_programs ||
                strcmp(names + symbols[index].st_name, each->name) != 0)
                continue;
            if (in->diverted && (for_calls || *slot == *each->real)) store(in, slot, each->detour);
            if (!in->diverted && *slot == each->detour) store(in, slot, *each->real);
        }
    }
}

static int divert_object(struct dl_phdr_info *loaded, size_t size, void *wanted) {
    (void)size;
    object in = *(const object *)wanted;
    in.base = loaded->dlpi_addr;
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

void tk_divert(tk_diversion *diversions, bool diverted) {
    for (tk_diversion *each = diversions; each->name; each++) {
        if (!*each->real) look_up(each);
        tk_diverted_function *from = diverted ? *each->real : each->detour,
                             *to = diverted ? each->detour : *each->real;
        if (each->behind_sanitizer && *each->real && *each->behind_sanitizer == from)
            __atomic_store_n(each->behind_sanitizer, to, __ATOMIC_RELEASE);
    }
    dl_iterate_phdr(divert_object, &(object){.diversions = diversions, .diverted = diverted});
}
