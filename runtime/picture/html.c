/* A picture as one page that needs no other file and no script. Time runs downwards, a row a moment. */
#include "core/own.h"
#include "picture/shapes.h"
#include "picture/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_IN_A_SECTION = 128, MOST_VIOLATIONS_LISTED = 12 };
enum { GUTTER = 290, CLOCK = 110 }; /* in pixels */

/* A browser lays out only the sections in view, which keeps a long page quick. A text that is cut short opens
 * under the pointer. */
static const char *const style[] = {
    "*{box-sizing:border-box}",
    "body{margin:0;font:14px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;min-width:max-content}",
    "header{position:sticky;left:0;width:calc(100vw - 20px);padding:14px 20px 8px;overflow-wrap:anywhere}",
    "h1{font-size:19px;margin:0 0 8px}p{margin:6px 0}a{color:#1d5bb8}",
    "pre,code,main,#lanes{font:13px/22px ui-monospace,'DejaVu Sans Mono',monospace}",
    /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): a long rule has two lines */
    "pre{margin:8px 0;padding:6px 12px;max-height:40vh;overflow:auto;white-space:pre-wrap;line-height:1.45;"
    "background:#fdeeee;border-left:4px solid #c01c28}",
    "header b{display:inline-block;width:88px}code{white-space:pre-wrap;user-select:all}",
    "#key span{margin-right:16px;white-space:nowrap}#key{font-size:13px}",
    "#lanes{position:sticky;top:0;z-index:3;display:flex;background:#27303f;color:#fff;font-weight:bold}",
    "#lanes>div{flex:none;padding:4px 8px;overflow:hidden;text-overflow:ellipsis;white-space:nowrap;"
    "border-left:1px solid #667}",
    "#lanes>div:first-child{position:sticky;left:0;width:var(--gutter);background:inherit;border:0}",
    "main{position:relative;margin-bottom:120px}svg{position:absolute;top:0;left:var(--gutter)}",
    "section{position:relative;content-visibility:auto;pointer-events:none}",
    "section:hover,section:focus-within{content-visibility:visible;z-index:1}",
    ".row{display:flex;align-items:start;height:var(--row)}",
    ".row>*{flex:none;pointer-events:auto}.row:hover{background:#1d5bb812}",
    ".text{scroll-margin:45vh 60px 45vh var(--gutter)}.row .text:target{background:#ffef9e;outline:1px solid "
    "#c9a400}",
    ".at{position:sticky;left:0;z-index:2;display:flex;gap:10px;width:var(--gutter);padding-right:8px;"
    "background:#f3f5f8;color:#556070;white-space:nowrap;font-size:12px}",
    ".at a,time{flex:none;width:44px;text-align:right;text-decoration:none}.at a:first-child{color:inherit}",
    "time{width:100px}.at .pair{width:52px}",
    "cite{flex:1;display:flex;min-width:0;font-style:normal}cite "
    "span{overflow:hidden;text-overflow:ellipsis}",
    ".text{overflow:hidden;text-overflow:ellipsis;white-space:nowrap;padding:0 3px;unicode-bidi:isolate}",
    ".text:hover{z-index:1;white-space:pre-wrap;overflow-wrap:anywhere;background:#fff;outline:1px solid "
    "#99a}",
    ".text:before,#key span:before{content:var(--sign);display:inline-block;width:16px}",
    ".note{--sign:'\\2022'}.sync{--sign:'\\25c7';color:#556070}.switch{--sign:'\\21c4';color:#7a3fb0}",
    ".begin{--sign:'\\25b8';color:#17468f}.end{--sign:'\\21b3';color:#17468f}",
    ".send{--sign:'\\2197';color:#0b6b58}.receive{--sign:'\\2198';color:#0b6b58}",
    ".send .text,.receive .text{background:#e9f6f2;border-radius:4px}",
    ".fault,.fault-begin,.fault-end{--sign:'\\25c6';color:#8f4700}",
    ".fault-begin{--sign:'\\25bc'}.fault-end{--sign:'\\25b2'}",
    ".blamed,.violation{color:#b01622}.violation{--sign:'\\2716'}.violation .text{font-weight:bold}",
    ".row.violation{background:#c01c2822}.row.violation>.at{background:#f7dcde}",
    ".band{fill:#fff8ec}.window{fill:#ffe6bd}.edge{fill:#e08a1e}.rule{stroke:#dde1e8}",
    ".call{fill:#8fb4ec;stroke:#17468f}.call.blamed{fill:#f0868e;stroke:#b01622}",
    ".call.open{fill-opacity:.25;stroke-dasharray:4 3}",
    ".message{stroke:#0b6b58;stroke-opacity:.5;marker-end:url(#tip)}#tip{fill:#0b6b58}",
};

/* With the program's whole path, since a page is read far from where it was made. */
static void add_rerun(const tk_test *t, tk_text *into) {
    static const char *const steering[] = {"TESTKIT_SHARD", "TESTKIT_BUDGET"};
    tk_text command = {0};
    tk_text_format(&command, "TESTKIT_SEED=%" PRIu64, t->seed);
    for (size_t i = 0; i < sizeof steering / sizeof *steering; i++) {
        const char *value = getenv(steering[i]);
        if (!value || !*value) continue;
        tk_text_format(&command, " %s=", steering[i]);
        tk_text_add_shell_word(&command, value);
    }
    char *program = realpath("/proc/self/exe", NULL);
    tk_text_add(&command, " ");
    tk_text_add_shell_word(&command, program ? program : "PROGRAM");
    free(program);
    tk_text_add(&command, *t->name == '-' ? " -- " : " ");
    tk_text_add_shell_word(&command, t->name);
    tk_text_add(into, "<p><b>Rerun</b><code id=\"rerun\">");
    tk_spell_html(into, command.data);
    tk_text_add(into, "</code></p>\n");
    tk_text_free(&command);
}

/* Moments are numbered from one, the omitted among them. */
static size_t number_of(const tk_picture *picture, size_t row) { return picture->omitted + row + 1; }

static void add_link(const tk_picture *picture, size_t row, const char *attributes, const char *sign,
                     tk_text *into) {
    size_t number = number_of(picture, row);
    tk_text_format(into, "<a%s href=\"#m%zu\">%s%zu</a>", attributes, number, sign, number);
}

static void add_contents(const tk_picture *picture, tk_text *into) {
    tk_text_format(into, "<p id=\"contents\"><b>Moments</b>%zu", picture->count);
    if (picture->omitted) tk_text_format(into, ", after %zu that are left out", picture->omitted);
    size_t violations = 0;
    for (size_t i = 0; i < picture->count; i++) {
        if (picture->moments[i].kind != TK_MOMENT_VIOLATION || ++violations > MOST_VIOLATIONS_LISTED)
            continue;
        tk_text_add(into, violations == 1 ? ". Go to the violation: " : ", ");
        add_link(picture, i, "", "", into);
    }
    if (violations > MOST_VIOLATIONS_LISTED)
        tk_text_format(into, " and %zu more", violations - MOST_VIOLATIONS_LISTED);
    tk_text_add(into, "</p>\n");
}

/* Only for the kinds that the picture has. */
static void add_key(const tk_picture *picture, tk_text *into) {
    static const char *const meanings[] = {
        [TK_MOMENT_NOTE] = "note",
        [TK_MOMENT_SYNC] = "lock, wait or thread",
        [TK_MOMENT_SWITCH] = "pre-empted",
        [TK_MOMENT_BEGIN] = "call",
        [TK_MOMENT_END] = "return",
        [TK_MOMENT_SEND] = "sent",
        [TK_MOMENT_RECEIVE] = "received",
        [TK_MOMENT_FAULT] = "fault",
        [TK_MOMENT_FAULT_BEGIN] = "fault begins",
        [TK_MOMENT_FAULT_END] = "fault ends",
        [TK_MOMENT_VIOLATION] = "violation",
    };
    bool occurs[sizeof meanings / sizeof *meanings] = {0};
    for (size_t i = 0; i < picture->count; i++) occurs[picture->moments[i].kind] = true;
    tk_text_add(into, "<p id=\"key\">");
    for (tk_moment_kind kind = 0; kind < sizeof occurs / sizeof *occurs; kind++)
        if (occurs[kind])
            tk_text_format(into, "<span class=\"%s\">%s</span> ", tk_moment_kind_name(kind), meanings[kind]);
    tk_text_add(into, "</p>\n");
}

static void add_header(const tk_test *t, const tk_picture *picture, tk_text *into) {
    tk_text_add(into, "<header><h1>");
    tk_spell_html(into, t->name);
    tk_text_add(into, "</h1>\n");
    if (picture->message) {
        tk_text_add(into, "<pre id=\"failure\">\n");
        tk_spell_html(into, picture->message);
        tk_text_add(into, "</pre>\n");
    }
    tk_text_format(into, "<p><b>Seed</b><code id=\"seed\">%" PRIu64 "</code></p>\n", t->seed);
    add_rerun(t, into);
    add_contents(picture, into);
    add_key(picture, into);
    tk_text_add(into, "</header>\n");
}

static void add_lanes(const tk_picture *picture, const tk_layout *layout, tk_text *into) {
    tk_text_format(into, "<div id=\"lanes\"><div>moment, %ssource</div>", picture->has_clock ? "time, " : "");
    for (const tk_column *column = layout->columns; column < layout->columns + layout->column_count;
         column++) {
        tk_text_format(into, "<div class=\"lane\" style=\"width:%zupx\" title=\"", column->width);
        tk_spell_html(into, column->name);
        tk_text_add(into, "\">");
        tk_spell_html(into, column->name);
        tk_text_add(into, "</div>");
    }
    tk_text_add(into, "</div>\n");
}

/* How many decimals of a millisecond show every time exactly. */
static int decimals_of(const tk_picture *picture) {
    int decimals = 0;
    for (size_t i = 0; i < picture->count; i++) {
        if (picture->moments[i].time % 1000) return 6;
        if (picture->moments[i].time % TK_MILLISECONDS(1)) decimals = 3;
    }
    return decimals;
}

/* The file's own name and the line, with the rest as a tooltip. */
static void add_place(tk_place place, tk_text *into) {
    tk_text line = {0};
    if (place.file && place.line) tk_text_format(&line, ":%u", place.line);
    const char *slash = place.file ? strrchr(place.file, '/') : NULL;
    tk_text_add(into, "<cite title=\"");
    tk_spell_html(into, place.function);
    if (place.function && place.file) tk_text_add(into, " at ");
    tk_spell_html(into, place.file);
    tk_text_format(into, "%s\"><span>", tk_text_string(&line));
    tk_spell_html(into, slash ? slash + 1 : place.file ? place.file : place.function);
    tk_text_format(into, "</span>%s</cite>", tk_text_string(&line));
    tk_text_free(&line);
}

static void add_gutter(const tk_picture *picture, size_t i, size_t partner, int decimals, tk_text *into) {
    const tk_moment *moment = &picture->moments[i];
    tk_text_add(into, "<div class=\"at\">");
    add_link(picture, i, "", "", into);
    if (picture->has_clock)
        tk_text_format(into, "<time>%.*Lf ms</time>", decimals,
                       (long double)moment->time / (long double)TK_MILLISECONDS(1));
    add_place(moment->place, into);
    if (partner != TK_NO_ROW)
        add_link(picture, partner, " class=\"pair\"", partner < i ? "&uarr;" : "&darr;", into);
    tk_text_add(into, "</div>");
}

static void add_row(const tk_picture *picture, const tk_layout *layout, size_t i, int decimals,
                    tk_text *into) {
    const tk_moment *moment = &picture->moments[i];
    const tk_row *row = &layout->rows[i];
    const tk_column *column = &layout->columns[row->lane];
    tk_text_format(into, "<div class=\"row %s%s\">", tk_moment_kind_name(moment->kind),
                   row->is_blamed ? " blamed" : "");
    add_gutter(picture, i, row->partner, decimals, into);
    size_t indent = TK_LANE_MARGIN + (row->depth + 1) * TK_INDENT;
    tk_text_format(into, "<div class=\"text\" id=\"m%zu\" style=\"margin-left:%zupx;max-width:%zupx\">",
                   number_of(picture, i), column->left + indent, column->width - indent);
    tk_spell_html(into, moment->text);
    if (row->is_lost) tk_text_add(into, "<i>" TK_UNRECEIVED "</i>");
    tk_text_add(into, "</div></div>\n");
}

static void add_rows(const tk_picture *picture, const tk_layout *layout, tk_text *into) {
    int decimals = decimals_of(picture);
    for (size_t first = 0, end; first < picture->count; first = end) {
        end = picture->count - first < ROWS_IN_A_SECTION ? picture->count : first + ROWS_IN_A_SECTION;
        tk_text_format(into, "<section style=\"height:%zupx\">\n", (end - first) * TK_ROW_HEIGHT);
        for (size_t i = first; i < end; i++) add_row(picture, layout, i, decimals, into);
        tk_text_add(into, "</section>\n");
    }
}

void tk_picture_html(const tk_test *t, const tk_picture *picture, tk_text *into) {
    TK_RUNTIME_SCOPE;
    tk_text_add(into, "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" "
                      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>");
    tk_spell_html(into, t->name);
    int gutter = picture->has_clock ? GUTTER + CLOCK : GUTTER;
    tk_text_format(into, "</title>\n<style>\n:root{--gutter:%dpx;--row:%dpx}\n", gutter, TK_ROW_HEIGHT);
    for (size_t i = 0; i < sizeof style / sizeof *style; i++) tk_text_format(into, "%s\n", style[i]);
    tk_text_add(into, "</style></head><body>\n");
    add_header(t, picture, into);
    if (picture->count) {
        tk_layout layout = tk_layout_of(picture);
        add_lanes(picture, &layout, into);
        tk_text_format(into, "<main style=\"min-width:%zupx\">\n", (size_t)gutter + layout.width);
        tk_draw_shapes(picture, &layout, into);
        add_rows(picture, &layout, into);
        tk_text_add(into, "</main>\n");
        tk_layout_free(&layout);
    }
    tk_text_add(into, "</body></html>\n");
}
