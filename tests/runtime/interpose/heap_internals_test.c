/* The ledger's bookkeeping. Criterion's assertions allocate, so a test looks first and asserts afterwards. */
#include "core/own.h"
#include "interpose/heap.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <testkit/heap.h>
#include <testkit/random.h>
#include <unistd.h>

__attribute__((used)) static const char *const interposer = TK_INTERPOSER;

/* A compiler may drop or merge calls to the real names. */
static void *(*volatile allocate)(size_t) = malloc;
static void *(*volatile resize)(void *, size_t) = realloc;
static void (*volatile release)(void *) = free;

static void watch(void) {
    if (!tk_heap_watch()) cr_assert_fail("the interposer does not work");
}

TestSuite(heap, .fini = tk_heap_unwatch);

Test(heap, nothing_is_entered_unless_watched_and_the_users) {
    void *before = allocate(1);
    watch();
    void *own[] = {tk_own_alloc(1, 0), tk_own_alloc(1, 64), tk_own_resize(NULL, 1), tk_own_string("a")};
    before = resize(before, 1000);
    size_t foreign = tk_heap_live().blocks;
    void *users = allocate(1);
    bool entered = tk_heap_is_live(users);
    tk_heap_unwatch();
    tk_heap_adopt(own[0]);
    cr_expect(foreign == 0 && entered);
    cr_expect(!tk_heap_is_live(users) && tk_heap_live().blocks == 0 && tk_heap_blocks(0, NULL, 0) == 0);
    for (size_t index = 0; index < 4; index++) tk_own_free(own[index]);
    release(before);
    release(users);
}

Test(heap, watching_again_starts_afresh) {
    watch();
    tk_heap_set_step(9);
    void *old = allocate(1);
    watch();
    void *fresh = allocate(2);
    tk_heap_block blocks[2];
    cr_expect(tk_heap_blocks(0, blocks, 2) == 1 && blocks[0].address == fresh && blocks[0].step == 0);
    release(old);
    release(fresh);
}

Test(heap, realloc_moves_the_entry_and_keeps_its_step) {
    watch();
    tk_heap_set_step(1);
    void *block = allocate(1);
    tk_heap_set_step(2);
    block = tk_own_resize(block, 1 << 20);
    tk_heap_block found[2];
    size_t count = tk_heap_blocks(0, found, 2);
    tk_own_free(block);
    cr_expect(count == 1 && tk_heap_live().blocks == 0);
    cr_expect(found[0].address == block && found[0].size == 1 << 20 && found[0].step == 1);
}

Test(heap, blocks_come_by_step_and_then_by_age) {
    const unsigned steps[] = {3, 2, 1, 2, 2, 4};
    void *made[6];
    watch();
    for (size_t index = 0; index < 6; index++) {
        tk_heap_set_step(steps[index]);
        made[index] = allocate(index + 1);
    }
    tk_heap_block found[4];
    cr_assert_eq(tk_heap_blocks(2, found, 4), 4);
    cr_expect(found[0].size == 2 && found[1].size == 4 && found[2].size == 5 && found[3].size == 1);
    for (size_t index = 0; index < 6; index++) release(made[index]);
}

Test(heap, an_adopted_block_counts_until_it_is_freed) {
    watch();
    void *block = tk_own_alloc(40, 0);
    tk_heap_set_step(5);
    tk_heap_adopt(block);
    tk_heap_adopt(block);
    tk_heap_adopt(NULL);
    tk_heap_block found[2];
    size_t count = tk_heap_blocks(0, found, 2);
    release(block);
    cr_expect(count == 1 && tk_heap_live().blocks == 0 && found[0].size >= 40 && found[0].step == 5);
}

Test(heap, the_ledger_agrees_with_a_plain_array) {
    enum { SLOTS = 20000, STEPS = 3 };
    static void *blocks[SLOTS];
    tk_random random = tk_random_from_seed(1);
    watch();
    errno = EDOM;
    for (unsigned round = 0; round < SLOTS * 5; round++) {
        size_t slot = tk_random_between(&random, 0, SLOTS - 1);
        tk_heap_set_step(slot % STEPS);
        if (blocks[slot]) release(blocks[slot]);
        blocks[slot] = blocks[slot] ? NULL : allocate(slot % 50 + 1);
    }
    int error = errno;
    tk_heap_forget_step(1);
    tk_heap_totals expected = {0};
    size_t wrong = 0;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        bool live = blocks[slot] && slot % STEPS != 1;
        wrong += tk_heap_is_live(blocks[slot]) != live;
        if (live) expected = (tk_heap_totals){expected.blocks + 1, expected.bytes + slot % 50 + 1};
    }
    tk_heap_totals totals = tk_heap_live();
    for (size_t slot = 0; slot < SLOTS; slot++) release(blocks[slot]);
    cr_expect_eq(tk_heap_live().bytes, 0);
    cr_expect(wrong == 0 && totals.blocks == expected.blocks && totals.bytes == expected.bytes);
    cr_expect_eq(error, EDOM);
}

Test(heap, a_caller_outside_any_module_is_an_address) {
    tk_text text = {0};
    tk_heap_describe_caller((void *)0x10, &text);
    cr_expect_str_eq(text.data, "0x10");
    tk_text_free(&text);
}

Test(descriptors, are_counted) {
    int ends[2];
    long before = tk_descriptors_open();
    cr_assert_eq(pipe(ends), 0);
    cr_expect_eq(tk_descriptors_open(), before + 2);
    close(ends[0]);
    close(ends[1]);
    cr_expect_eq(tk_descriptors_open(), before);
}
