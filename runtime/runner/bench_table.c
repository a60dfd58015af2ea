/* Benchmarks as a table of text, with subjects side by side. */
#include "runner/bench_report.h"

#include <string.h>

enum {
    TIME_WIDTH = 9,
    COUNT_WIDTH = 7,
    COLUMN_WIDTH = TIME_WIDTH * (1 + TK_SHOWN_PERCENTILES) + COUNT_WIDTH
};

static void add_padded(tk_output *output, const char *text, size_t width) {
    tk_output_escaped(output, text, strlen(text), NULL);
    for (size_t length = strlen(text); length < width; length++) tk_output_add(output, " ");
}

static void add_cell(tk_output *output, const tk_measurement *cell) {
    tk_output_format(output, " |%*s", TIME_WIDTH, tk_duration_text(cell ? cell->mean : -1).text);
    for (size_t i = 0; i < TK_SHOWN_PERCENTILES; i++)
        tk_output_format(output, "%*s", TIME_WIDTH, tk_duration_text(cell ? cell->percentiles[i] : -1).text);
    tk_output_format(output, "%*s", COUNT_WIDTH, cell ? tk_allocations_text(cell).text : "-");
}

static void add_grid(tk_output *output, const tk_grid *grid) {
    size_t width = strlen(grid->title);
    for (size_t row = 0; row < grid->row_count; row++)
        if (strlen(grid->rows[row]) > width) width = strlen(grid->rows[row]);
    tk_output_add(output, "\n");
    add_padded(output, grid->title, width);
    for (size_t column = 0; column < grid->column_count; column++) {
        tk_output_add(output, " | ");
        add_padded(output, grid->columns[column], column + 1 < grid->column_count ? COLUMN_WIDTH - 1 : 0);
    }
    tk_output_add(output, "\n");
    add_padded(output, "", width);
    for (size_t column = 0; column < grid->column_count; column++) {
        tk_output_format(output, " |%*s", TIME_WIDTH, "mean");
        for (size_t i = 0; i < TK_SHOWN_PERCENTILES; i++)
            tk_output_format(output, "%*s%u", TIME_WIDTH - 2, "p", tk_shown_percentiles[i]);
        tk_output_format(output, "%*s", COUNT_WIDTH, "allocs");
    }
    tk_output_add(output, "\n");
    for (size_t row = 0; row < grid->row_count; row++) {
        add_padded(output, grid->rows[row], width);
        for (size_t column = 0; column < grid->column_count; column++)
            add_cell(output, grid->cells[row * grid->column_count + column]);
        tk_output_add(output, "\n");
    }
}

void tk_bench_table(tk_output *output, const tk_bench_results *results) {
    for (size_t i = 0; i < results->grid_count; i++) add_grid(output, &results->grids[i]);
    if (results->obstacle)
        tk_output_format(output, "\nThe times mean little, since %s.\n", results->obstacle);
}
