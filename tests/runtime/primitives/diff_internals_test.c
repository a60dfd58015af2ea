/* Diffs of lines, long strings and bytes. */
#include "outcome.h"
#include "primitives/diff.h"

#include <string.h>

#define TEN "0123456789"
#define SEVENTY TEN TEN TEN TEN TEN TEN TEN

static const char text[] = "a\nb\nc\nx\ne\nf\ng\nh\ni\n";

FAILS(lines,
      "text: the lines differ (- want, + got)\n  @ line 1\n    a\n  - B\n  + b\n    c\n    x\n  @ line 7\n   "
      " g\n    h\n  + i",
      tk_equal(t, text, "a\nB\nc\nx\ne\nf\ng\nh\n"))
FAILS(invisible,
      "got: the lines differ (- want, + got)\n  @ line 1\n  - a\\x20\n  - b (no newline)\n  + a\\r\n  + b",
      const char *got = "a\r\nb\n";
      tk_equal(t, got, "a \nb"))
FAILS(long_strings,
      "got: got ...\"4567890123456789a\", want ...\"4567890123456789\" (they differ from byte 70)",
      const char *got = SEVENTY "a";
      tk_equal(t, got, SEVENTY))
FAILS(bytes, "text: the bytes differ at offset 1\n  got  61 [0a] 62\n  want 61 [ff] 62",
      tk_equal_bytes(t, text, 3, "a\377b", 3))
FAILS(byte_counts,
      "TEN: the bytes differ at offset 10 (size: got 10, want 70)\n  got  ... 32 33 34 35 36 37 38 39 "
      "[end]\n  want ... 32 33 34 35 36 37 38 39 [30] 31 32 33 34 35 36 37 38 ...",
      tk_equal_bytes(t, TEN, 10, SEVENTY, 70))

static size_t occurrences(const char *whole, const char *part) {
    size_t count = 0;
    for (; (whole = strstr(whole, part)); whole++) count++;
    return count;
}

/* Frees both texts. The test owns the result. */
static const char *diff_of(tk_test *t, tk_text *got, tk_text *want) {
    tk_text diff = {0};
    tk_diff_lines((tk_span){got->data, got->length}, (tk_span){want->data, want->length}, &diff);
    tk_text_free(got);
    tk_text_free(want);
    tk_defer(t, NULL, diff.data);
    return diff.data;
}

TK_TEST(diff, shows_just_the_edits_that_were_made) {
    tk_random *random = tk_test_random(t);
    for (int round = 0; round < 40; round++) {
        tk_text got = {0}, want = {0};
        size_t removed = 0, added = 0;
        int count = round ? (int)tk_random_between(random, 0, 60) : 2500;
        for (int line = 0; line < count; line++) {
            tk_text_format(&want, "%d\n", line);
            if (tk_random_chance(random, 5.0 / count)) tk_text_format(&got, "new %zu\n", added++);
            if (tk_random_chance(random, 5.0 / count))
                removed++;
            else
                tk_text_format(&got, "%d\n", line);
        }
        const char *diff = diff_of(t, &got, &want);
        tk_equal(t, occurrences(diff, "\n  - "), removed, "%s", diff);
        tk_equal(t, occurrences(diff, "\n  + "), added, "%s", diff);
    }
}

TK_TEST(diff, of_unrelated_texts_is_cut_short) {
    tk_text got = {0}, want = {0};
    for (int line = 0; line < 50000; line++) {
        tk_text_format(&got, "a%d\n", line);
        tk_text_format(&want, "b%d\n", line);
    }
    const char *diff = diff_of(t, &got, &want);
    tk_contains(t, diff, "  - b99\n  (more differences follow)");
}
