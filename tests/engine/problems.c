/* Properties that fail, each with a known smallest case. Usage: problems NAME
 * With $COUNTED set, each list draws its length first. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <testkit/primitives.h>
#include <testkit/property.h>

enum { LONGEST = 100 };

typedef struct {
    int64_t items[LONGEST];
    size_t count;
} list;

static size_t draw_count(tk_test *t) { return getenv("COUNTED") ? tk_draw_uint(t, 0, LONGEST) : SIZE_MAX; }

static bool has_more(tk_test *t, size_t length, size_t count) {
    return count == SIZE_MAX ? tk_draw_more(t, length, 0, LONGEST) : length < count;
}

static list draw_list(tk_test *t) {
    list drawn = {.count = 0};
    for (size_t count = draw_count(t); has_more(t, drawn.count, count);)
        drawn.items[drawn.count++] = tk_draw_int(t, INT64_MIN, INT64_MAX);
    return drawn;
}

static void note_list(tk_test *t, const list *shown) {
    char text[LONGEST * 22] = "", *end = text;
    for (size_t i = 0; i < shown->count; i++)
        end += snprintf(end, 22, i ? ",%lld" : "%lld", (long long)shown->items[i]);
    tk_note(t, "= [%s]", text);
}

static void reverse(tk_test *t, void *context) {
    (void)context;
    list all = draw_list(t);
    note_list(t, &all);
    for (size_t i = 0; i < all.count; i++) tk_equal(t, all.items[i], all.items[all.count - 1 - i]);
}

static void length_first(tk_test *t, void *context) {
    (void)context;
    list all = {.count = tk_draw_uint(t, 1, LONGEST)};
    for (size_t i = 0; i < all.count; i++) all.items[i] = tk_draw_int(t, 0, 1000);
    note_list(t, &all);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] >= 900) tk_fail(t, "an element is 900 or more");
}

static size_t first_index(const list *all, int64_t item) {
    size_t index = 0;
    while (all->items[index] != item) index++;
    return index;
}

static void distinct(tk_test *t, void *context) {
    (void)context;
    list all = draw_list(t);
    size_t different = 0;
    note_list(t, &all);
    for (size_t i = 0; i < all.count; i++) different += first_index(&all, all.items[i]) == i;
    if (different >= 3) tk_fail(t, "three elements differ");
}

static void removal(tk_test *t, void *context) {
    (void)context;
    list all = draw_list(t);
    tk_assume(t, all.count);
    int64_t item = all.items[tk_draw_choice(t, all.count)];
    note_list(t, &all);
    tk_note(t, "= %lld", (long long)item);
    for (size_t i = first_index(&all, item) + 1; i < all.count; i++)
        if (all.items[i] == item) tk_fail(t, "a second copy is left");
}

static void equal_pair(tk_test *t, void *context) {
    (void)context;
    long long a = tk_draw_int(t, 1, INT32_MAX), b = tk_draw_int(t, 1, INT32_MAX);
    tk_note(t, "= (%lld,%lld)", a, b);
    if (a >= 10 && a == b) tk_fail(t, "they are equal");
}

static void nested(tk_test *t, void *context) {
    (void)context;
    size_t total = 0;
    for (size_t lists = 0, count = draw_count(t); has_more(t, lists, count); lists++) {
        list inner = draw_list(t);
        note_list(t, &inner);
        total += inner.count;
    }
    if (total > 10) tk_fail(t, "the lists hold more than ten");
}

static void large_sum(tk_test *t, void *context) {
    (void)context;
    long long a = tk_draw_int(t, 0, 1000), b = tk_draw_int(t, 0, 1000);
    tk_note(t, "= (%lld,%lld)", a, b);
    if (a + b > 1500) tk_fail(t, "the sum is large");
}

static void neighbours(tk_test *t, void *context) {
    (void)context;
    long long a = tk_draw_int(t, 1, INT32_MAX), b = tk_draw_int(t, 1, INT32_MAX);
    tk_note(t, "= (%lld,%lld)", a, b);
    if (a >= 1000 && llabs(a - b) == 1) tk_fail(t, "they differ by one");
}

static void long_prefix(tk_test *t, void *context) {
    (void)context;
    const char *a = tk_draw_string(t, 0, 500), *b = tk_draw_string(t, 0, 500);
    tk_note(t, "= (%s,%s)", a, b);
    if (strlen(a) == strlen(b) && strncmp(a, b, 4) == 0 && strcmp(a, b) != 0) tk_fail(t, "they begin alike");
}

static void inexact(tk_test *t, void *context) {
    (void)context;
    int64_t number = tk_draw_int(t, 0, INT32_MAX);
    tk_note(t, "= %lld", (long long)number);
    if ((int64_t)(float)number != number) tk_fail(t, "a float does not hold it");
}

typedef struct {
    const char *name;
    void (*body)(tk_test *t, void *context);
} problem;

static void search(tk_test *t, void *chosen) { tk_for_all(t, ((problem *)chosen)->body); }

int main(int argc, char **argv) {
    static problem problems[] = {{"reverse", reverse},         {"length-first", length_first},
                                 {"distinct", distinct},       {"removal", removal},
                                 {"equal-pair", equal_pair},   {"nested", nested},
                                 {"large-sum", large_sum},     {"neighbours", neighbours},
                                 {"long-prefix", long_prefix}, {"inexact", inexact}};
    for (size_t i = 0; argc == 2 && i < sizeof problems / sizeof *problems; i++)
        if (strcmp(argv[1], problems[i].name) == 0)
            return tk_run(argv[1], search, &problems[i], NULL) != TK_PASSED;
    return 2;
}
