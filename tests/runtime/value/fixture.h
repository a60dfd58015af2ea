/* What each test of values works with. A test has its process to itself. */
#ifndef TK_TESTS_FIXTURE_H
#define TK_TESTS_FIXTURE_H

#include "specimens.h"

#include <criterion/criterion.h>
#include <string.h>

static tk_arena arena;
__attribute__((unused)) static tk_random draws = {2024};

static inline void clear_arena(void) { tk_arena_clear(&arena); }

#define GENERATOR(type, ...) (&(tk_generator){type, &(tk_domain){__VA_ARGS__}, &draws, &arena})

static inline const char *kept(tk_text *text) {
    const char *string = tk_arena_string(&arena, tk_text_string(text));
    tk_text_free(text);
    return string;
}

static inline const char *printed(const tk_type *type, const void *value) {
    tk_text text = {0};
    tk_value_print(type, value, &text);
    return kept(&text);
}

static inline const char *diffed(const tk_type *type, const void *got, const void *want) {
    tk_text text = {0};
    tk_value_diff(type, got, want, "root", &text);
    return kept(&text);
}

#define expect_text(got, want) cr_expect(strcmp(got, want) == 0, "got  %s\nwant %s", got, want)

#endif
