/* Reads memory that may not be there. Code under test passes register addresses, made-up handles and buffers
 * that it has not filled, and all of that is correct until something follows the pointer. */
#include "stub/parts.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SMALLEST_PAGE = 4096, STRING_STEP = 256 };

/* For user-mode emulators, which lack process_vm_readv. */
__attribute__((no_sanitize("address", "thread"))) static bool
read_mapped(char *into, const volatile char *from, size_t size) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < size; i++) {
        unsigned char resident = 0;
        uintptr_t address = (uintptr_t)from + i;
        if ((!i || address % page == 0) && mincore((void *)(address - address % page), 1, &resident) != 0)
            return false;
        into[i] = from[i];
    }
    return true;
}

bool tk_peek(void *into, const void *from, size_t size) {
    struct iovec local = {into, size}, remote = {(void *)from, size};
    ssize_t read = size ? process_vm_readv(getpid(), &local, 1, &remote, 1, 0) : 0;
    return read < 0 && errno != EFAULT ? read_mapped(into, from, size) : (size_t)read == size;
}

bool tk_peek_equals(const void *from, const void *bytes, size_t size) {
    void *copy = tk_own_alloc(size, 0);
    bool equal = tk_peek(copy, from, size) && memcmp(copy, bytes, size) == 0;
    tk_own_free(copy);
    return equal;
}

bool tk_peek_string_length(const char *string, size_t limit, size_t *length) {
    char piece[STRING_STEP];
    for (*length = 0; *length < limit;) {
        const char *next = (const char *)((uintptr_t)string + *length);
        size_t to_page_end = SMALLEST_PAGE - (uintptr_t)next % SMALLEST_PAGE;
        size_t size = to_page_end < sizeof piece ? to_page_end : sizeof piece;
        if (!tk_peek(piece, next, size)) return false;
        size_t found = strnlen(piece, size);
        *length += found;
        if (found < size) return true;
    }
    return false;
}
