/* Each test writes one picture as NAME.html and NAME.jsonl. */
#include "picture/picture.h"

#include <stdio.h>
#include <stdlib.h>
#include <testkit/criterion.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MS TK_MILLISECONDS

static void save(tk_test *t, const char *name, const char *ending, tk_text *text) {
    char path[64];
    (void)snprintf(path, sizeof path, "%s.%s", name, ending);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text->data, file) < 0 || fclose(file)) tk_fail(t, "cannot write %s", path);
    tk_text_free(text);
}

static void draw(tk_test *t, const char *name, tk_picture picture) {
    tk_text page = {0}, trace = {0};
    tk_picture_html(t, &picture, &page);
    tk_picture_trace(t, &picture, &trace);
    save(t, name, "html", &page);
    save(t, name, "jsonl", &trace);
}

TK_TEST(scene, cluster) {
    static const char *const lanes[] = {"client", "node a", "node b"};
    const tk_place put = {"src/store.c", "store_put", 41}, serve = {"src/replica.c", "serve", 108},
                   none = {0};
    const tk_moment moments[] = {
        {TK_MOMENT_BEGIN, 0, 1, 0, "put(k, 1)", put},
        {TK_MOMENT_SEND, 0, 1, 0, "write k=1", put},
        {TK_MOMENT_RECEIVE, 1, 1, MS(2), "write k=1", serve},
        {TK_MOMENT_BEGIN, 1, 2, MS(2), "apply(k, 1)", serve},
        {TK_MOMENT_SYNC, 1, 0, MS(2), "locks the log", {"src/log.c", "append", 17}},
        {TK_MOMENT_FAULT_BEGIN, 2, 1, MS(3), "cut off from node a", none},
        {TK_MOMENT_SEND, 1, 2, MS(3), "copy k=1", serve},
        {TK_MOMENT_BEGIN, 1, 3, MS(3), "fsync(3)", {.function = "flush"}},
        {TK_MOMENT_FAULT, 1, 0, MS(3), "fsync fails with EIO", none},
        {TK_MOMENT_END, 1, 3, MS(3), "-1", none},
        {TK_MOMENT_SWITCH, 1, 0, MS(3), "pre-empted", serve},
        {TK_MOMENT_END, 1, 2, MS(4), "ok", none},
        {TK_MOMENT_END, 0, 1, MS(5), "ok", put},
        {TK_MOMENT_FAULT_END, 2, 1, MS(9), "healed", none},
        {TK_MOMENT_BEGIN, 0, 4, MS(10), "get(k)", {"src/store.c", "store_get", 63}},
        {TK_MOMENT_SEND, 0, 3, MS(10), "read k", none},
        {TK_MOMENT_FAULT_BEGIN, 1, 2, MS(10), "crashed", none},
        {TK_MOMENT_RECEIVE, 2, 3, MS(11), "read k", serve},
        {TK_MOMENT_RECEIVE, 2, 3, MS(12), "read k", serve},
        {TK_MOMENT_BEGIN, 2, 5, MS(12), "compact()", serve},
        {TK_MOMENT_NOTE, 2, 0, MS(12), "k is \"absent\"", serve},
        {TK_MOMENT_END, 0, 4, MS(12) + 500000, "absent", none},
        {TK_MOMENT_VIOLATION, 0, 4, MS(12) + 500000, "an acknowledged write is lost", none},
    };
    draw(t, "cluster",
         (tk_picture){"durable: get(k) gave absent after put(k, 1)", lanes, COUNT(lanes), moments,
                      COUNT(moments), .has_clock = true});
}

/* $TEXT stands wherever a text can, the test's name included. */
TK_TEST(scene, text) {
    char *text = getenv("TEXT");
    tk_moment moments[TK_MOMENT_VIOLATION + 1];
    for (tk_moment_kind kind = 0; kind < COUNT(moments); kind++)
        moments[kind] = (tk_moment){kind, .link = 1, .text = text, .place = {text, text, 1}};
    draw(&(tk_test){.name = text}, "text",
         (tk_picture){text, (const char *[]){text}, 1, moments, .count = COUNT(moments)});
}

TK_TEST(scene, long) {
    enum { LANES = 8, CALLS = 2500, LENGTH = 4 * CALLS + 1 };
    static const char *const lanes[LANES] = {"n0", "n1", "n2", "n3", "n4", "n5", "n6", "n7"};
    static tk_moment moments[LENGTH];
    const tk_place place = {"src/a_file_with_a_rather_long_name.c", "relay", 1234};
    tk_moment *next = moments;
    for (unsigned call = 1; call <= CALLS; call++) {
        unsigned lane = call % LANES;
        *next++ = (tk_moment){
            TK_MOMENT_BEGIN, lane, call, MS(call), "relay(a text that is too long for its lane)", place};
        *next++ = (tk_moment){TK_MOMENT_SEND, lane, call, MS(call), "ping", place};
        *next++ = (tk_moment){TK_MOMENT_RECEIVE, (lane + 1) % LANES, call, MS(call), "ping", place};
        *next++ = (tk_moment){TK_MOMENT_END, lane, call, MS(call), "ok", place};
    }
    *next = (tk_moment){TK_MOMENT_VIOLATION, LANES - 1, 0, MS(CALLS), "stuck", place};
    draw(t, "long", (tk_picture){"stuck", lanes, LANES, moments, LENGTH, .omitted = 500, .has_clock = true});
}

/* What is left when the start of a run is cut off, and calls that nest without end. */
TK_TEST(scene, ragged) {
    tk_moment moments[40] = {{.kind = TK_MOMENT_END, .link = 1},
                             {.kind = TK_MOMENT_RECEIVE, .link = 1},
                             {.kind = TK_MOMENT_FAULT_END, .link = 1},
                             {.kind = TK_MOMENT_VIOLATION, .link = 1, .lane = 9}};
    for (size_t i = 4; i < COUNT(moments); i++)
        moments[i] = (tk_moment){TK_MOMENT_BEGIN, .text = "recurse()"};
    draw(t, "ragged", (tk_picture){NULL, (const char *[]){"main"}, 1, moments, .count = COUNT(moments)});
}

TK_TEST(scene, empty) { draw(t, "empty", (tk_picture){.message = "it failed at once"}); }

__attribute__((noinline)) static const void *here(void) {
    __asm__ volatile("");
    return __builtin_return_address(0);
}

TK_TEST(scene, places) {
    const void *first = here();  /* first */
    const void *second = here(); /* second */
    const void *sites[] = {second, NULL, first, &first, second};
    tk_place places[COUNT(sites)];
    tk_places_find(t, sites, COUNT(sites), places);
    tk_moment moments[COUNT(sites)];
    for (size_t i = 0; i < COUNT(sites); i++) moments[i] = (tk_moment){.place = places[i]};
    draw(t, "places", (tk_picture){NULL, (const char *[]){"main"}, 1, moments, .count = COUNT(moments)});
}
