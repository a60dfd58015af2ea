/* Pairs moments by their links, nests calls, and sizes lanes. */
#include "picture/layout.h"

#include "core/own.h"
#include "picture/spelling.h"

#include <stdlib.h>
#include <string.h>

enum { CHARACTER = 8, NARROWEST = 120, WIDEST = 560, FAIR_WIDEST = 260, ALL_LANES = 1120 }; /* in pixels */

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* Calls, messages and windows each have links of their own. */
static tk_moment_kind opener_of(tk_moment_kind kind) {
    return kind == TK_MOMENT_END || kind == TK_MOMENT_VIOLATION ? TK_MOMENT_BEGIN
           : kind == TK_MOMENT_RECEIVE                          ? TK_MOMENT_SEND
           : kind == TK_MOMENT_FAULT_END                        ? TK_MOMENT_FAULT_BEGIN
                                                                : kind;
}

static int by_link(const tk_moment *one, const tk_moment *other) {
    return one->link != other->link ? COMPARE(one->link, other->link)
                                    : COMPARE(opener_of(one->kind), opener_of(other->kind));
}

static int by_link_and_order(const void *left, const void *right) {
    const tk_moment *one = *(const tk_moment *const *)left, *other = *(const tk_moment *const *)right;
    return by_link(one, other) ? by_link(one, other) : COMPARE(one, other);
}

/* A link that is used again means its latest opener. */
static void pair(const tk_picture *picture, tk_row *rows) {
    const tk_moment **sorted = tk_own_alloc(picture->count * sizeof *sorted, 0);
    for (size_t i = 0; i < picture->count; i++) sorted[i] = &picture->moments[i];
    qsort(sorted, picture->count, sizeof *sorted, by_link_and_order);
    for (size_t i = 0, opener = TK_NO_ROW; i < picture->count; i++) {
        const tk_moment *moment = sorted[i];
        size_t row = (size_t)(moment - picture->moments);
        if (!moment->link || (i && by_link(sorted[i - 1], moment))) opener = TK_NO_ROW;
        if (moment->kind == opener_of(moment->kind)) {
            opener = row;
        } else if (opener != TK_NO_ROW) {
            rows[row].partner = opener;
            if (moment->kind == TK_MOMENT_VIOLATION)
                rows[opener].is_blamed = true;
            else if (rows[opener].partner == TK_NO_ROW)
                rows[opener].partner = rows[opener].last = row;
        }
    }
    tk_own_free(sorted);
    for (size_t i = 0; i < picture->count; i++)
        rows[i].is_lost = picture->moments[i].kind == TK_MOMENT_SEND && picture->moments[i].link &&
                          rows[i].partner == TK_NO_ROW;
}

/* A call that never ends is drawn until the one around it does. */
static void nest(const tk_picture *picture, const tk_layout *layout) {
    tk_row *rows = layout->rows;
    size_t *innermost = tk_own_alloc(layout->column_count * sizeof *innermost, 0);
    size_t *outer = tk_own_alloc(picture->count * sizeof *outer, 0);
    for (size_t lane = 0; lane < layout->column_count; lane++) innermost[lane] = TK_NO_ROW;
    for (size_t i = 0; i < picture->count; i++) {
        tk_row *row = &rows[i];
        size_t *open = &innermost[row->lane];
        while (*open != TK_NO_ROW && rows[*open].last < i) *open = outer[*open];
        if (*open != TK_NO_ROW) row->depth = rows[*open].depth + (rows[*open].depth < TK_MOST_DEPTH);
        if (picture->moments[i].kind == TK_MOMENT_BEGIN) {
            if (row->partner == TK_NO_ROW && *open != TK_NO_ROW) row->last = rows[*open].last;
            outer[i] = *open;
            *open = i;
        } else if (picture->moments[i].kind == TK_MOMENT_END && row->partner != TK_NO_ROW) {
            row->depth = rows[row->partner].depth;
            row->is_blamed = rows[row->partner].is_blamed;
        }
    }
    tk_own_free(outer);
    tk_own_free(innermost);
}

static void widen(tk_column *column, unsigned depth, size_t characters, size_t widest) {
    size_t width = 2 * TK_LANE_MARGIN + (depth + 1) * TK_INDENT + (characters + 2) * CHARACTER;
    width = width < NARROWEST ? NARROWEST : width > widest ? widest : width;
    if (width > column->width) column->width = width;
}

static void size_columns(const tk_picture *picture, tk_layout *layout) {
    size_t share = ALL_LANES / layout->column_count;
    size_t widest = share < FAIR_WIDEST ? FAIR_WIDEST : share > WIDEST ? WIDEST : share;
    for (size_t i = 0; i < picture->count; i++) {
        const tk_row *row = &layout->rows[i];
        size_t characters =
            tk_spelled_width(picture->moments[i].text) + (row->is_lost ? strlen(TK_UNRECEIVED) : 0);
        widen(&layout->columns[row->lane], row->depth, characters, widest);
    }
    for (size_t lane = 0; lane < layout->column_count; lane++) {
        tk_column *column = &layout->columns[lane];
        column->name = lane < picture->lane_count ? picture->lanes[lane] : "elsewhere";
        widen(column, 0, tk_spelled_width(column->name), widest);
        column->left = layout->width;
        layout->width += column->width;
    }
}

tk_layout tk_layout_of(const tk_picture *picture) {
    tk_layout layout = {.column_count = picture->lane_count};
    if (!picture->count) return (tk_layout){0};
    layout.rows = tk_own_alloc(picture->count * sizeof *layout.rows, 0);
    for (size_t i = 0; i < picture->count; i++) {
        size_t lane = picture->moments[i].lane;
        if (lane >= picture->lane_count) {
            lane = picture->lane_count;
            layout.column_count = lane + 1;
        }
        layout.rows[i] = (tk_row){.lane = lane, .partner = TK_NO_ROW, .last = picture->count - 1};
    }
    layout.columns = tk_own_alloc(layout.column_count * sizeof *layout.columns, 0);
    pair(picture, layout.rows);
    nest(picture, &layout);
    size_columns(picture, &layout);
    return layout;
}

void tk_layout_free(tk_layout *layout) {
    tk_own_free(layout->rows);
    tk_own_free(layout->columns);
    *layout = (tk_layout){0};
}
