/* Gathers the measurements of a run, arranges them, and has each format write them. */
#include "runner/bench_report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int json = -1, html = -1;

static bool create(const tk_options *options, const char *path, int *file) {
    if (path) *file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return !path || *file >= 0 || tk_options_error(options, "cannot write '%s': %s", path, strerror(errno));
}

bool tk_bench_report_open(const tk_options *options) {
    if (options->bench_json && options->bench_html && strcmp(options->bench_json, options->bench_html) == 0)
        return tk_options_error(options,
                                "--bench-json and --bench-html write to the same place; give each its file");
    if (!tk_measurements_expect())
        return tk_options_error(options, "cannot collect measurements: %s", strerror(errno));
    return create(options, options->bench_json, &json) && create(options, options->bench_html, &html);
}

tk_duration_words tk_allocations_text(const tk_measurement *measurement) {
    tk_duration_words words = {"-"};
    if (!measurement->counted) return words;
    size_t hundredths = (measurement->allocations * 100 + measurement->counted - 1) / measurement->counted;
    (void)snprintf(words.text, sizeof words.text, hundredths % 100 ? "%zu.%02zu" : "%zu", hundredths / 100,
                   hundredths % 100);
    return words;
}

/* Without a subject, the title is the name up to its last slash. */
static size_t title_length(const tk_measurement *measurement) {
    const char *slash = strrchr(measurement->name, '/');
    return measurement->subject_start ? measurement->subject_start
           : slash                    ? (size_t)(slash + 1 - measurement->name)
                                      : 0;
}

static size_t index_of(const char **texts, size_t *count, const char *text, size_t length, tk_arena *arena) {
    for (size_t i = *count; i--;)
        if (strncmp(texts[i], text, length) == 0 && !texts[i][length]) return i;
    texts[*count] = memcpy(tk_arena_alloc(arena, length + 1, 0), text, length);
    return (*count)++;
}

static tk_grid arrange(const tk_measurement *items, size_t count, tk_arena *arena) {
    size_t start = title_length(items);
    tk_grid grid = {memcpy(tk_arena_alloc(arena, start + 1, 0), items->name, start ? start - 1 : 0),
                    tk_arena_alloc(arena, count * sizeof(char *), 0),
                    .rows = tk_arena_alloc(arena, count * sizeof(char *), 0)};
    for (int fills = 0; fills < 2; fills++) {
        if (fills)
            grid.cells =
                tk_arena_alloc(arena, grid.row_count * grid.column_count * sizeof(tk_measurement *), 0);
        for (const tk_measurement *item = items; item < items + count; item++) {
            const char *subject = item->name + start, *rest = subject + item->subject_length;
            size_t column = index_of(grid.columns, &grid.column_count, subject,
                                     item->subject_length - (rest > subject), arena),
                   row = index_of(grid.rows, &grid.row_count, rest, strlen(rest), arena);
            if (fills) grid.cells[row * grid.column_count + column] = item;
        }
    }
    return grid;
}

static tk_bench_results gather(const tk_options *options) {
    tk_bench_results results = {options->program, .all = tk_measurements_collect()};
    const tk_measurement *items = results.all.items;
    results.grids = tk_arena_alloc(&results.all.arena, results.all.count * sizeof(tk_grid), 0);
    for (size_t first = 0, end = 0; first < results.all.count; first = end) {
        size_t length = title_length(&items[first]);
        for (; end < results.all.count && title_length(&items[end]) == length &&
               strncmp(items[end].name, items[first].name, length) == 0;
             end++)
            if (*items[end].obstacle) results.obstacle = items[end].obstacle;
        results.grids[results.grid_count++] = arrange(items + first, end - first, &results.all.arena);
    }
    return results;
}

/* An earlier report is replaced only now, so that a run which is interrupted leaves it. */
static bool write_file(const tk_options *options, const char *path, int file, tk_bench_format *format,
                       const tk_bench_results *results) {
    tk_output output = {.descriptor = file};
    if (file < 0) return true;
    if (ftruncate(file, 0) != 0 && errno != EINVAL) output.error = errno;
    format(&output, results);
    tk_output_flush(&output);
    close(file);
    return !output.error || tk_options_error(options, "cannot write '%s': %s", path, strerror(output.error));
}

bool tk_bench_report_write(const tk_options *options) {
    tk_bench_results results = gather(options);
    tk_output console = {.descriptor = STDOUT_FILENO};
    (void)fflush(stdout);
    if (!options->quiet) tk_bench_table(&console, &results);
    tk_output_flush(&console);
    bool has_json = write_file(options, options->bench_json, json, tk_bench_json, &results),
         has_html = write_file(options, options->bench_html, html, tk_bench_html, &results);
    tk_measurements_free(&results.all);
    return has_json && has_html;
}
