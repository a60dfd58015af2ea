/* Finds the C library's functions in the dynamic loader's own tables. It calls nothing, because any function
 * may be a stub that needs this to find its real one, and dlsym is no exception. */
#include "stub/parts.h"

#include <link.h>

/* The rest of `text`, if it starts with `start`. */
static const char *after(const char *text, const char *start) {
    for (; *start; text++, start++)
        if (*text != *start) return NULL;
    return text;
}

/* Before glibc 2.34, the loader's functions were in a library of their own. */
static bool is_libc(const char *path) {
    for (; path && *path; path++)
        if (after(path, "/libc.so") || after(path, "/libdl.so")) return true;
    return false;
}

/* The loader adds the object's base to these entries on most processors, but not on all. */
static const void *table_of(const struct link_map *object, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL; entry++) {
        ElfW(Addr) address = entry->d_un.d_ptr;
        if (entry->d_tag == tag)
            return (const void *)(address < object->l_addr ? object->l_addr + address : address);
    }
    return NULL;
}

typedef struct {
    uint32_t bucket_count, first_symbol, filter_size, filter_shift;
    ElfW(Addr) filter[]; /* then the buckets, and then a link for each symbol */
} gnu_hash_table;

static tk_function find_in(const struct link_map *object, const char *name) {
    const gnu_hash_table *table = table_of(object, DT_GNU_HASH);
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    if (!table || !symbols || !names) return NULL;
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++) hash = hash * 33 + (unsigned char)*at;
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_size),
                   *links = buckets + table->bucket_count;
    for (uint32_t index = buckets[hash % table->bucket_count]; index; index++) {
        const char *rest = after(names + symbols[index].st_name, name);
        if (rest && !*rest && ELF32_ST_TYPE(symbols[index].st_info) == STT_FUNC && symbols[index].st_shndx)
            return (tk_function)(object->l_addr + symbols[index].st_value);
        if (links[index - table->first_symbol] & 1) break; /* the last of its bucket */
    }
    return NULL;
}

tk_function tk_loader_function(const char *name) {
    tk_function found = NULL;
    for (const struct link_map *object = _r_debug.r_map; object && !found; object = object->l_next)
        if (is_libc(object->l_name)) found = find_in(object, name);
    return found;
}
