/* What glibc's headers do to calls, and do not say. */
#include "resolve/stub.h"

#include "support/diagnostic.h"
#include "support/words.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

/* With _FORTIFY_SOURCE, a call may go to another symbol, with a size or a flag among its arguments. */
static const struct {
    const char *function;
    size_t parameters;
    Alias alias;
} fortified[] = {
    {"read", 3, {"__read_chk", 3, 1}},         {"pread", 4, {"__pread_chk", 4, 1}},
    {"pread", 4, {"__pread64_chk", 4, 1}},     {"readlink", 3, {"__readlink_chk", 3, 1}},
    {"getcwd", 2, {"__getcwd_chk", 2, 1}},     {"recv", 4, {"__recv_chk", 3, 1}},
    {"recvfrom", 6, {"__recvfrom_chk", 3, 1}}, {"poll", 3, {"__poll_chk", 3, 1}},
    {"fread", 4, {"__fread_chk", 1, 1}},       {"fgets", 3, {"__fgets_chk", 1, 1}},
    {"realpath", 2, {"__realpath_chk", 2, 1}}, {"gethostname", 2, {"__gethostname_chk", 2, 1}},
    {"open", 2, {"__open_2", 0, 0}},           {"open", 2, {"__open64_2", 0, 0}},
    {"openat", 3, {"__openat_2", 0, 0}},       {"openat", 3, {"__openat64_2", 0, 0}},
    {"printf", 1, {"__printf_chk", 0, 1}},     {"vprintf", 2, {"__vprintf_chk", 0, 1}},
    {"fprintf", 2, {"__fprintf_chk", 1, 1}},   {"vfprintf", 3, {"__vfprintf_chk", 1, 1}},
    {"dprintf", 2, {"__dprintf_chk", 1, 1}},   {"syslog", 2, {"__syslog_chk", 1, 1}},
    {"sprintf", 2, {"__sprintf_chk", 1, 2}},   {"snprintf", 3, {"__snprintf_chk", 2, 2}},
};

/* With _FILE_OFFSET_BITS=64, these have 64 after their name. */
static const char large_file_functions[] =
    "open openat creat fopen freopen tmpfile lseek pread pwrite fseeko ftello truncate ftruncate "
    "stat fstat lstat fstatat statvfs fstatvfs mmap readdir fcntl mkstemp sendfile getrlimit setrlimit";

bool stub_libc_has_aliases(const char *function) {
    for (size_t i = 0; i < G_N_ELEMENTS(fortified); i++)
        if (same(fortified[i].function, function)) return true;
    return false;
}

Names stub_libc_extras(const char *function) {
    Names extras = {0};
    bool opens = words_contain("open open64 openat openat64", function);
    if (!opens && !words_contain("fcntl fcntl64 ioctl", function)) return extras;
    PUSH(extras, opens ? "unsigned int" : "void *");
    PUSH(extras, opens ? "mode" : "argument");
    return extras;
}

static void add_alias(StubMethod *method, Alias alias, GHashTable *symbols) {
    if (g_hash_table_add(symbols, (gpointer)alias.symbol)) PUSH(method->aliases, alias);
}

bool stub_is_system_file(const Unit *unit, const SourceFile *file) {
    if (!file) return false;
    if (g_str_has_prefix(file->path, TESTKIT_CLANG_RESOURCE_DIR "/")) return true;
    const Declaration *version = unit_find_macro(unit, "__GLIBC__");
    const SourceFile *features = version ? version->at.file : NULL;
    return features &&
           strncmp(file->path, features->path, (size_t)(source_name(features) - features->path)) == 0;
}

static bool libc_defines(const char *symbol) {
    static void *libc;
    if (!libc) libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    return libc && dlsym(libc, symbol);
}

static bool is_small_scalar(const StubParameter *parameter) {
    const CType *type = ctype_resolve(parameter->type);
    return !parameter->value ||
           ((ctype_is_integral(type) || type->kind == CTYPE_FLOAT || type->kind == CTYPE_POINTER) &&
            type->size <= 8);
}

/* What the runtime's TK_NAMESAKE can pass on. */
static bool can_share_symbol(const StubMethod *method) {
    enum { MOST_ARGUMENTS = 8 };
    EACH (parameter, method->parameters)
        if (!is_small_scalar(parameter)) return false;
    return !method->variadic && method->parameters.count <= MOST_ARGUMENTS &&
           (!method->result || is_small_scalar(method->result));
}

static void read_namesake(StubMethod *method) {
    method->is_namesake = can_share_symbol(method);
    if (!method->is_namesake)
        warning_at(method->declaration->at,
                   "'%s' is also a function of the C library; unless their signatures are the same, the test "
                   "runner's calls of that one will go wrong, so give yours another name or an asm label",
                   method->symbol);
}

void stub_read_libc(const Stub *stub, StubMethod *method, GHashTable *symbols) {
    const char *name = method->declaration->name;
    method->is_of_loader = words_contain("dlsym dlvsym dlerror dl_iterate_phdr", method->symbol);
    if (!stub_is_system_file(stub->unit, unit_find(stub->unit, name)->at.file) &&
        libc_defines(method->symbol))
        read_namesake(method);
    Declaration *offset = unit_find(stub->unit, "__off_t");
    if (!offset) return; /* not glibc's function, then, but one of the user's with its name */
    for (size_t i = 0; i < G_N_ELEMENTS(fortified); i++)
        if (same(fortified[i].function, name) && fortified[i].parameters == method->declared_count)
            add_alias(method, fortified[i].alias, symbols);
    /* Where offsets have 64 bits in any case, the two are one function. */
    if (!words_contain(large_file_functions, name) || ctype_resolve(declaration_type(offset))->size != 8)
        return;
    add_alias(method, (Alias){.symbol = name}, symbols);
    add_alias(method, (Alias){.symbol = pool_format("%s64", name)}, symbols);
}
