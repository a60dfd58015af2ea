/* Benchmarks as one page that needs no other file and no script. */
#include "runner/bench_report.h"

#include <string.h>

enum { WIDTH = 400, HEIGHT = 44, AXIS = 16, MARGIN = 22 };

static const char style[] =
    "<style>:root{color-scheme:light dark}body{font:14px/1.4 system-ui,sans-serif;margin:2rem}"
    "table{border-collapse:collapse}th,td{padding:.25rem .7rem;text-align:right;white-space:nowrap;"
    "font-variant-numeric:tabular-nums}thead th{border-bottom:2px solid #888}tbody{border-bottom:1px solid "
    "#8886}"
    ".name{text-align:left}tbody th{vertical-align:middle}"
    "svg{display:block;overflow:visible;max-width:100%;min-width:260px;height:auto}"
    "text{font-size:10px;fill:currentColor;text-anchor:middle}line{stroke:#8887}"
    ".warning{border-left:4px solid #e69f00;padding-left:.7rem}.scroll{overflow-x:auto}</style>\n";

static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

static void add_element(tk_output *output, const char *opening, const char *text, const char *closing) {
    tk_output_add(output, opening);
    tk_output_escaped(output, text, strlen(text), tk_xml_escape);
    tk_output_add(output, closing);
}

typedef struct {
    size_t first, end;
} bins;

/* The subjects of one row share an axis. */
static bins span_of(const tk_measurement *const *cells, size_t count) {
    bins span = {TK_BINS, 0};
    for (size_t i = 0; i < count; i++)
        for (size_t bin = 0; cells[i] && bin < TK_BINS; bin++) {
            if (cells[i]->bins[bin] && bin < span.first) span.first = bin;
            if (cells[i]->bins[bin] && bin >= span.end) span.end = bin + 1;
        }
    if (span.first > span.end) span.first = 0;
    if (span.end < span.first + 16) span.end = span.first + 16 < TK_BINS ? span.first + 16 : TK_BINS;
    return span;
}

static size_t place_of(bins span, size_t bin) {
    return MARGIN + (bin - span.first) * (WIDTH - 2 * MARGIN) / (span.end - span.first);
}

static void add_axis(tk_output *output, bins span) {
    double decade = 1;
    for (size_t bin = 0; bin <= span.end; bin++) {
        if (tk_bin_start(bin) * 1.09 < decade) continue;
        size_t x = bin < span.first ? 0 : place_of(span, bin);
        if (x)
            tk_output_format(output,
                             "<line x1=\"%zu\" x2=\"%zu\" y2=\"%d\"/><text x=\"%zu\" y=\"%d\">%s</text>", x,
                             x, HEIGHT + 3, x, HEIGHT + AXIS - 3, tk_duration_text(decade).text);
        decade *= 10;
    }
    tk_output_format(output, "<line x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>", MARGIN, WIDTH - MARGIN,
                     HEIGHT, HEIGHT);
}

static void add_distribution(tk_output *output, const tk_measurement *cell, bins span, const char *colour) {
    uint64_t most = 1;
    for (size_t bin = 0; bin < TK_BINS; bin++) most = cell->bins[bin] > most ? cell->bins[bin] : most;
    tk_output_format(output,
                     "<td><svg role=\"img\" aria-label=\"distribution of latency\" width=\"%d\" "
                     "viewBox=\"0 0 %d %d\">",
                     WIDTH, WIDTH, HEIGHT + AXIS);
    add_axis(output, span);
    for (size_t bin = span.first; bin < span.end; bin++) {
        if (!cell->bins[bin]) continue;
        unsigned height = 2 + (unsigned)(cell->bins[bin] * (HEIGHT - 2ULL) / most);
        tk_output_format(output,
                         "<rect x=\"%zu\" y=\"%u\" width=\"%zu\" height=\"%u\" fill=\"%s\"><title>%u calls "
                         "below %s</title></rect>",
                         place_of(span, bin), HEIGHT - height, place_of(span, bin + 1) - place_of(span, bin),
                         height, colour, cell->bins[bin], tk_duration_text(tk_bin_start(bin + 1)).text);
    }
    tk_output_add(output, "</svg></td>");
}

static void add_row(tk_output *output, const tk_grid *grid, size_t row) {
    const tk_measurement *const *cells = grid->cells + row * grid->column_count;
    bins span = span_of(cells, grid->column_count);
    tk_output_add(output, "<tbody>");
    for (size_t column = 0; column < grid->column_count; column++) {
        const tk_measurement *cell = cells[column];
        tk_output_add(output, "<tr>");
        if (!column)
            tk_output_format(output, "<th class=\"name\" scope=\"rowgroup\" rowspan=\"%zu\">",
                             grid->column_count);
        if (!column) add_element(output, "", grid->rows[row], "</th>");
        add_element(output, "<td class=\"name\">", grid->columns[column], "</td>");
        add_element(output, "<td>", tk_duration_text(cell ? cell->mean : -1).text, "</td>");
        for (size_t i = 0; cell && i < TK_SHOWN_PERCENTILES; i++)
            add_element(output, "<td>", tk_duration_text(cell->percentiles[i]).text, "</td>");
        if (cell) add_element(output, "<td>", tk_allocations_text(cell).text, "</td>");
        if (cell) add_distribution(output, cell, span, colours[column % (sizeof colours / sizeof *colours)]);
        tk_output_add(output, "</tr>\n");
    }
    tk_output_add(output, "</tbody>\n");
}

void tk_bench_html(tk_output *output, const tk_bench_results *results) {
    const char *name = strrchr(results->program, '/') ? strrchr(results->program, '/') + 1 : results->program;
    add_element(output,
                "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
                "content=\"width=device-width\"><title>",
                name, "</title>\n");
    tk_output_add(output, style);
    add_element(output, "<h1>", name,
                "</h1>\n<p>Times and allocations are for one call. A dash stands where there were too few "
                "calls to tell.</p>\n");
    if (results->obstacle)
        add_element(output, "<p class=\"warning\">The times mean little, since ", results->obstacle,
                    ".</p>\n");
    for (const tk_grid *grid = results->grids; grid < results->grids + results->grid_count; grid++) {
        add_element(output, "<h2>", grid->title, "</h2>\n");
        tk_output_add(output, "<div class=\"scroll\"><table><thead><tr><th class=\"name\">Benchmark</th><th "
                              "class=\"name\">Subject</th><th>Mean</th>");
        for (size_t i = 0; i < TK_SHOWN_PERCENTILES; i++)
            tk_output_format(output, "<th>p%u</th>", tk_shown_percentiles[i]);
        tk_output_add(
            output,
            "<th>Allocations</th><th class=\"name\">Single calls, on a logarithmic axis</th></tr></thead>\n");
        for (size_t row = 0; row < grid->row_count; row++) add_row(output, grid, row);
        tk_output_add(output, "</table></div>\n");
    }
    tk_output_add(output, "</html>\n");
}
