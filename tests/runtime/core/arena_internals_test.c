/* Arenas, and the side that a thread is on. */
#include "core/arena.h"
#include "core/own.h"

#include <criterion/criterion.h>
#include <stdint.h>
#include <string.h>

static char order[8];

static void note(void *letter) { order[strlen(order)] = *(char *)letter; }

Test(arena, blocks_are_zeroed_and_aligned) {
    tk_arena arena = {0};
    for (size_t alignment = 1; alignment <= 4096; alignment *= 4) {
        char *block = tk_arena_alloc(&arena, 100, alignment);
        cr_expect_eq((uintptr_t)block % alignment, 0);
        cr_expect_arr_eq(block, (char[100]){0}, 100);
        memset(block, 0xff, 100);
        tk_arena_clear(&arena);
    }
    void *empty = tk_arena_alloc(&arena, 0, 0);
    cr_expect(empty && empty != tk_arena_alloc(&arena, 0, 0));
    tk_arena_clear(&arena);
}

Test(arena, entries_end_once_and_newest_first) {
    tk_arena arena = {0};
    tk_arena_defer(&arena, note, tk_arena_string(&arena, "a"));
    for (unsigned filler = 0; filler < 100; filler++) tk_arena_alloc(&arena, 1, 0);
    tk_arena_defer(&arena, note, tk_arena_string(&arena, "b"));
    tk_arena_clear(&arena);
    tk_arena_clear(&arena);
    cr_expect_str_eq(order, "ba");
}

Test(arena, disowned_entries_do_not_end) {
    tk_arena arena = {0};
    char *block = tk_arena_string(&arena, "mine");
    tk_arena_defer(&arena, note, block);
    tk_arena_disown(&arena);
    tk_arena_clear(&arena);
    cr_expect_str_eq(order, "");
    cr_expect_str_eq(block, "mine");
    tk_own_free(block);
}

Test(own, scopes_nest) {
    bool sides[3];
    TK_USER_SCOPE;
    {
        TK_RUNTIME_SCOPE;
        {
            TK_USER_SCOPE;
            sides[0] = tk_inside_runtime;
        }
        sides[1] = tk_inside_runtime;
    }
    sides[2] = tk_inside_runtime;
    cr_expect(!sides[0] && sides[1] && !sides[2]);
}
