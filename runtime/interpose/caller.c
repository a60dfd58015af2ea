/* Names a return address or a static variable. */
#include "core/own.h"
#include "interpose/heap.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

typedef struct image {
    const char *start;
    size_t size;
} image;

/* NULL unless the file holds all of it. */
static const void *part(image file, uint64_t offset, uint64_t size) {
    return offset <= file.size && size <= file.size - offset ? file.start + offset : NULL;
}

typedef struct sought {
    uintptr_t address; /* as addr2line wants it */
    unsigned type;
} sought;

static bool name_from_table(image file, const elf_section *table, const elf_section *strings, sought place,
                            tk_text *into) {
    const elf_symbol *symbols = part(file, table->sh_offset, table->sh_size);
    const char *names = part(file, strings->sh_offset, strings->sh_size);
    for (size_t index = 0; symbols && names && index < table->sh_size / sizeof *symbols; index++) {
        const elf_symbol *symbol = &symbols[index];
        /* A return address may lie just past the end of its function, but never at its start. */
        uintptr_t offset = place.address - symbol->st_value;
        bool covers = offset - (place.type == STT_FUNC) < symbol->st_size;
        if (!covers || ELF64_ST_TYPE(symbol->st_info) != place.type || symbol->st_name >= strings->sh_size)
            continue;
        const char *name = names + symbol->st_name;
        tk_text_add_span(into, name, strnlen(name, strings->sh_size - symbol->st_name));
        if (offset) tk_text_format(into, "+0x%" PRIxPTR, offset);
        return true;
    }
    return false;
}

static bool name_from_image(image file, sought place, tk_text *into) {
    const elf_header *header = part(file, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return false;
    const elf_section *sections = part(file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t index = 0; sections && index < header->e_shnum; index++) {
        const elf_section *table = &sections[index];
        if (table->sh_type == SHT_SYMTAB && table->sh_link < header->e_shnum)
            return name_from_table(file, table, &sections[table->sh_link], place, into);
    }
    return false;
}

/* The loader knows only exported functions, and most that allocate are static or part of the executable. */
static bool name_from_file(const char *path, sought place, tk_text *into) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED) return false;
    bool named = name_from_image((image){start, size}, place, into);
    munmap(start, size);
    return named;
}

void tk_heap_describe_caller(const void *caller, tk_text *into) {
    TK_RUNTIME_SCOPE;
    Dl_info found;
    struct link_map *module = NULL;
    if (!caller) {
        tk_text_add(into, "the test, which handed it over");
        return;
    }
    if (!dladdr1(caller, &found, (void **)&module, RTLD_DL_LINKMAP)) {
        tk_text_format(into, "%p", caller);
        return;
    }
    uintptr_t address = (uintptr_t)caller - module->l_addr;
    bool named = name_from_file(*module->l_name ? module->l_name : "/proc/self/exe",
                                (sought){address, STT_FUNC}, into);
    if (!named && found.dli_sname) {
        tk_text_format(into, "%s+0x%" PRIxPTR, found.dli_sname,
                       (uintptr_t)caller - (uintptr_t)found.dli_saddr);
        named = true;
    }
    /* The loader calls the program by its argv[0], which in a Criterion worker is "boxfort-worker". */
    char program[PATH_MAX] = "";
    bool is_program = !*module->l_name && readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    tk_text_format(into, named ? " (%s+0x%" PRIxPTR ")" : "%s+0x%" PRIxPTR,
                   basename(is_program ? program : found.dli_fname), address);
}

bool tk_static_describe(const void *variable, tk_text *into) {
    TK_RUNTIME_SCOPE;
    Dl_info found;
    struct link_map *module = NULL;
    return dladdr1(variable, &found, (void **)&module, RTLD_DL_LINKMAP) &&
           name_from_file(*module->l_name ? module->l_name : "/proc/self/exe",
                          (sought){(uintptr_t)variable - module->l_addr, STT_OBJECT}, into);
}
