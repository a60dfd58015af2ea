/* What code compiled with -fsanitize=thread calls. With these in place of the sanitizer, each memory access
 * is a point. Outside a run they only do what the code asked for. */
#include "sched/sched.h"

#include <string.h>

#define EXPORTED __attribute__((visibility("default"), used))

static inline __attribute__((always_inline)) void touch(tk_point_kind kind, const volatile void *address) {
    if (!tk_is_controlled) return;
    TK_SCHEDULER_SCOPE("an atomic operation");
    tk_sched.record->state.tally.accesses++;
    tk_point(kind, address);
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-dcl37-c,cert-dcl51-cpp): the
// compiler names them
#define HOOK(Result, name, ...)                 \
    EXPORTED Result __tsan_##name(__VA_ARGS__); \
    Result __tsan_##name(__VA_ARGS__)

HOOK(void, init, void) {}
HOOK(void, func_entry, void *caller) { (void)caller; }
HOOK(void, func_exit, void) {}
HOOK(void, ignore_thread_begin, void) {}
HOOK(void, ignore_thread_end, void) {}
HOOK(void, vptr_read, void **address) { touch(TK_POINT_READ, address); }
HOOK(void, vptr_update, void **address, void *value) { (void)value, touch(TK_POINT_WRITE, address); }
HOOK(void, read_range, void *address, size_t size) { (void)size, touch(TK_POINT_READ, address); }
HOOK(void, write_range, void *address, size_t size) { (void)size, touch(TK_POINT_WRITE, address); }
HOOK(void *, memcpy, void *to, const void *from, size_t size) {
    return touch(TK_POINT_WRITE, to), memcpy(to, from, size);
}
HOOK(void *, memmove, void *to, const void *from, size_t size) {
    return touch(TK_POINT_WRITE, to), memmove(to, from, size);
}
HOOK(void *, memset, void *to, int byte, size_t size) {
    return touch(TK_POINT_WRITE, to), memset(to, byte, size);
}

#define ACCESSES(prefix, size)                                                       \
    HOOK(void, prefix##read##size, void *address) { touch(TK_POINT_READ, address); } \
    HOOK(void, prefix##write##size, void *address) { touch(TK_POINT_WRITE, address); }
#define ALL_ACCESSES(size) \
    ACCESSES(, size) ACCESSES(unaligned_, size) ACCESSES(volatile_, size) ACCESSES(unaligned_volatile_, size)

ALL_ACCESSES(1)
ALL_ACCESSES(2)
ALL_ACCESSES(4)
ALL_ACCESSES(8)
ALL_ACCESSES(16)

/* Each operation is made of one, which gives the value that it found. Every order is the strongest. */
#define NATIVE_SWAP(bits)                                                                                \
    typedef uint##bits##_t word##bits;                                                                   \
    static word##bits load##bits(const volatile word##bits *address) {                                   \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                               \
    }                                                                                                    \
    static word##bits swap##bits(volatile word##bits *address, word##bits expected, word##bits wanted) { \
        return __sync_val_compare_and_swap(address, expected, wanted);                                   \
    }

#define UPDATE(bits, name, result)                                                                       \
    HOOK(word##bits, atomic##bits##_##name, volatile word##bits *address, word##bits value, int order) { \
        (void)order, touch(TK_POINT_SYNC, address);                                                      \
        word##bits old = load##bits(address);                                                            \
        for (word##bits found; (found = swap##bits(address, old, (word##bits)(result))) != old;)         \
            old = found;                                                                                 \
        return old;                                                                                      \
    }

#define COMPARE(bits, name)                                                                                 \
    HOOK(int, atomic##bits##_##name, volatile word##bits *address, word##bits *expected, word##bits wanted, \
         int order, int otherwise) {                                                                        \
        (void)order, (void)otherwise, touch(TK_POINT_SYNC, address);                                        \
        word##bits found = swap##bits(address, *expected, wanted);                                          \
        if (found == *expected) return true;                                                                \
        *expected = found;                                                                                  \
        return false;                                                                                       \
    }

#define ATOMICS(bits)                                                                                        \
    HOOK(word##bits, atomic##bits##_load, const volatile word##bits *address, int order) {                   \
        return (void)order, touch(TK_POINT_SYNC, address), load##bits(address);                              \
    }                                                                                                        \
    HOOK(word##bits, atomic##bits##_compare_exchange_val, volatile word##bits *address, word##bits expected, \
         word##bits wanted, int order, int otherwise) {                                                      \
        return (void)order, (void)otherwise, touch(TK_POINT_SYNC, address),                                  \
               swap##bits(address, expected, wanted);                                                        \
    }                                                                                                        \
    UPDATE(bits, store, value)                                                                               \
    UPDATE(bits, exchange, value)                                                                            \
    UPDATE(bits, fetch_add, old + value)                                                                     \
    UPDATE(bits, fetch_sub, old - value)                                                                     \
    UPDATE(bits, fetch_and, old &value)                                                                      \
    UPDATE(bits, fetch_or, old | value)                                                                      \
    UPDATE(bits, fetch_xor, old ^ value)                                                                     \
    UPDATE(bits, fetch_nand, ~(old & value))                                                                 \
    COMPARE(bits, compare_exchange_strong)                                                                   \
    COMPARE(bits, compare_exchange_weak)

NATIVE_SWAP(8)
NATIVE_SWAP(16)
NATIVE_SWAP(32)
NATIVE_SWAP(64)
ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 word128;

/* A lock spares every program libatomic. */
static word128 swap128(volatile word128 *address, word128 expected, word128 wanted) {
    static atomic_flag lock = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&lock)) continue;
    word128 found = *address;
    if (found == expected && found != wanted) *address = wanted;
    atomic_flag_clear(&lock);
    return found;
}

static word128 load128(const volatile word128 *address) { return swap128((volatile word128 *)address, 0, 0); }

ATOMICS(128)
#endif

HOOK(void, atomic_thread_fence, int order) { (void)order, __sync_synchronize(); }
HOOK(void, atomic_signal_fence, int order) { (void)order; }
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-dcl37-c,cert-dcl51-cpp)
