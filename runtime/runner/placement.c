/* Steers the memory that Criterion shares with its workers to where ThreadSanitizer allows it.
 *
 * Criterion maps it at 0x2000'0000'0000 + (rand_r() & 0x3fffff) * 16 MiB, and nearly all of that range is the
 * sanitizer's own. No option changes this, and that is Criterion's only use of rand_r, so its import of that
 * function is pointed at one that picks from the usable part. Other modules keep the real one. */
#include "runner/placement.h"

#include "runner/detectors.h"

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)

/* 0x5500'0000'0000 to 0x5540'0000'0000: application memory, below where the kernel loads programs. */
enum { FIRST_USABLE = 0x350000, USABLE_COUNT = 0x4000 };

static int pick_usable(unsigned *state) { return FIRST_USABLE + (int)(++*state % USABLE_COUNT); }

static uintptr_t dynamic_value(const Elf64_Dyn *entry, Elf64_Sxword tag) {
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

static void redirect_import(uintptr_t base, const Elf64_Dyn *dynamic) {
    const Elf64_Rela *imports = (const Elf64_Rela *)dynamic_value(dynamic, DT_JMPREL);
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_value(dynamic, DT_SYMTAB);
    const char *names = (const char *)dynamic_value(dynamic, DT_STRTAB);
    size_t count = imports && symbols && names ? dynamic_value(dynamic, DT_PLTRELSZ) / sizeof *imports : 0;
    for (size_t index = 0; index < count; index++) {
        if (strcmp(names + symbols[ELF64_R_SYM(imports[index].r_info)].st_name, "rand_r") != 0) continue;
        uintptr_t slot = base + imports[index].r_offset;
        uintptr_t page_size = (uintptr_t)getpagesize();
        if (mprotect((void *)(slot - slot % page_size), page_size, PROT_READ | PROT_WRITE) == 0)
            *(int (**)(unsigned *))slot = pick_usable;
    }
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    if (!strstr(module->dlpi_name, "libcriterion.so")) return 0;
    for (size_t index = 0; index < module->dlpi_phnum; index++)
        if (module->dlpi_phdr[index].p_type == PT_DYNAMIC)
            redirect_import(module->dlpi_addr,
                            (const Elf64_Dyn *)(module->dlpi_addr + module->dlpi_phdr[index].p_vaddr));
    return 1;
}

void tk_place_criterion_memory(void) {
    if (tk_detectors_watch_threads()) dl_iterate_phdr(visit_module, NULL);
}

#else

/* The addresses above hold for x86-64 alone. */
void tk_place_criterion_memory(void) {}

#endif
