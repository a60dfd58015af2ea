/* Growing strings. */
#include "core/text.h"

#include <criterion/criterion.h>
#include <string.h>

Test(text, starts_and_ends_empty) {
    tk_text text = {0};
    tk_text_truncate(&text, 0);
    cr_expect_str_eq(tk_text_string(&text), "");
    tk_text_add(&text, "something");
    tk_text_free(&text);
    cr_expect_str_eq(tk_text_string(&text), "");
}

Test(text, appends_and_truncates) {
    tk_text text = {0};
    tk_text_add(&text, "a");
    tk_text_add_span(&text, "bcd", 2);
    tk_text_add_span(&text, NULL, 0);
    tk_text_format(&text, "%03d", 7);
    tk_text_truncate(&text, 99);
    cr_expect_str_eq(text.data, "abc007");
    tk_text_truncate(&text, 2);
    tk_text_add(&text, "!");
    cr_expect_str_eq(text.data, "ab!");
    tk_text_free(&text);
}

Test(text, grows_without_losing_anything) {
    tk_text text = {0};
    for (int width = 1; width <= 300; width++) tk_text_format(&text, "%*s", width, "x");
    cr_expect_eq(text.length, 300 * 301 / 2);
    cr_expect_eq(strlen(text.data), text.length);
    cr_expect_eq(strncmp(text.data, "x x  x   x", 10), 0);
    tk_text_free(&text);
}
