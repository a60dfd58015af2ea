/* Draws fault windows, the bars of calls and the arrows of messages. */
#include "picture/shapes.h"

#include "picture/spelling.h"

enum { BAR = 6, EDGE = 2, EDGE_SLOTS = 4 };

typedef struct {
    size_t left, width, top, height;
} box;

/* The lane of a call or a window, from its first row to its last. */
static box extent_of(const tk_layout *layout, size_t i) {
    const tk_row *row = &layout->rows[i];
    const tk_column *column = &layout->columns[row->lane];
    return (box){column->left, column->width, i * TK_ROW_HEIGHT, (row->last - i + 1) * TK_ROW_HEIGHT};
}

/* The tooltip names it where its start is out of view. */
static void add_box(const char *kind, box place, const char *tooltip, tk_text *into) {
    tk_text_format(into, "<rect class=\"%s\" x=\"%zu\" width=\"%zu\" y=\"%zu\" height=\"%zu\"><title>", kind,
                   place.left, place.width, place.top, place.height);
    tk_spell_html(into, tooltip);
    tk_text_add(into, "</title></rect>\n");
}

/* A window tints every lane, and its own more. Its edge tells it from those that it overlaps. */
static void add_windows(const tk_picture *picture, const tk_layout *layout, tk_text *into) {
    enum { BANDS, WINDOWS, EDGES, LAYERS };
    static const char *const kinds[LAYERS] = {"band", "window", "edge"};
    for (int layer = BANDS; layer < LAYERS; layer++) {
        for (size_t i = 0, drawn = 0; i < picture->count; i++) {
            if (picture->moments[i].kind != TK_MOMENT_FAULT_BEGIN) continue;
            box place = extent_of(layout, i);
            if (layer == BANDS) place = (box){0, layout->width, place.top, place.height};
            if (layer == EDGES) {
                place.left += 1 + drawn++ % EDGE_SLOTS * (EDGE + 1);
                place.width = EDGE;
            }
            add_box(kinds[layer], place, picture->moments[i].text, into);
        }
    }
}

static size_t bar_left(const tk_layout *layout, size_t i) {
    return layout->columns[layout->rows[i].lane].left + TK_LANE_MARGIN +
           (size_t)layout->rows[i].depth * TK_INDENT;
}

static void add_call(const tk_picture *picture, const tk_layout *layout, size_t i, tk_text *into) {
    static const char *const kinds[2][2] = {{"call", "call open"}, {"call blamed", "call blamed open"}};
    const tk_row *row = &layout->rows[i];
    box lane = extent_of(layout, i);
    add_box(kinds[row->is_blamed][row->partner == TK_NO_ROW],
            (box){bar_left(layout, i), BAR, lane.top + BAR / 2, lane.height - BAR}, picture->moments[i].text,
            into);
}

static void add_message(const tk_layout *layout, size_t sent, size_t received, tk_text *into) {
    tk_text_format(into, "<line class=\"message\" x1=\"%zu\" y1=\"%zu\" x2=\"%zu\" y2=\"%zu\"/>\n",
                   bar_left(layout, sent) + BAR / 2, sent * TK_ROW_HEIGHT + TK_ROW_HEIGHT / 2,
                   bar_left(layout, received) + BAR / 2, received * TK_ROW_HEIGHT + TK_ROW_HEIGHT / 2);
}

void tk_draw_shapes(const tk_picture *picture, const tk_layout *layout, tk_text *into) {
    size_t height = picture->count * TK_ROW_HEIGHT;
    tk_text_format(
        into,
        "<svg width=\"%zu\" height=\"%zu\"><marker id=\"tip\" markerWidth=\"9\" markerHeight=\"8\" "
        "refX=\"9\" refY=\"4\" orient=\"auto\"><path d=\"M0 0L9 4L0 8z\"/></marker>\n",
        layout->width, height);
    add_windows(picture, layout, into);
    for (size_t lane = 0; lane < layout->column_count; lane++)
        tk_text_format(into, "<path class=\"rule\" d=\"M%zu.5 0v%zu\"/>\n", layout->columns[lane].left,
                       height);
    for (size_t i = 0; i < picture->count; i++) {
        tk_moment_kind kind = picture->moments[i].kind;
        if (kind == TK_MOMENT_BEGIN) add_call(picture, layout, i, into);
        if (kind == TK_MOMENT_RECEIVE && layout->rows[i].partner != TK_NO_ROW)
            add_message(layout, layout->rows[i].partner, i, into);
    }
    tk_text_add(into, "</svg>\n");
}
