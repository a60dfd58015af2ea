/* The file that keeps the results of benchmarks. docs/baselines.md describes its format. */
#include "validate/benchmarks.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/copies.h"

#include <math.h>
#include <sys/stat.h>

enum { FORMAT_VERSION = 1, MOST_BYTES = 16 << 20, MOST_RUNS = 100 };

#define HEAD "testkit baseline"
#define END "end"

static void set_numbers(GKeyFile *file, const char *group, const char *key, Numbers numbers) {
    Names words = {0};
    for (size_t i = 0; i < numbers.count; i++)
        PUSH(words, g_ascii_formatd(pool_alloc(G_ASCII_DTOSTR_BUF_SIZE), G_ASCII_DTOSTR_BUF_SIZE, "%.5g",
                                    numbers.items[i]));
    if (words.count) g_key_file_set_string_list(file, group, key, words.items, words.count);
}

bool baseline_write(const char *path, const Benchmarks *all) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) error = NULL;
    g_key_file_set_uint64(file, HEAD, "version", FORMAT_VERSION);
    g_key_file_set_string(file, HEAD, "machine", all->machine);
    EACH (benchmark, all->items) {
        const char *group = pool_take(g_uri_escape_string(benchmark->name, "/#", true));
        g_key_file_set_uint64(file, group, "calls", benchmark->most.calls);
        g_key_file_set_uint64(file, group, "allocations", benchmark->most.allocations);
        g_key_file_set_uint64(file, group, "worst", benchmark->most.worst);
        g_key_file_set_uint64(file, group, "runs", benchmark->times.count);
        set_numbers(file, group, "nanoseconds", benchmark->times);
        set_numbers(file, group, "yardstick", benchmark->yardsticks);
    }
    g_key_file_set_uint64(file, END, "benchmarks", all->items.count);
    g_mkdir_with_parents(path_parent(path), 0777);
    if (!g_key_file_save_to_file(file, path, &error))
        error_at(NOWHERE, "cannot write the baseline: %s", error->message);
    return !error;
}

typedef struct {
    GKeyFile *file;
    const char *problem; /* the first */
} Reading;

static void complain(Reading *reading, const char *group, const char *key, const char *wanted) {
    if (!reading->problem) reading->problem = pool_format("[%s] needs '%s', %s", group, key, wanted);
}

static guint64 read_count(Reading *reading, const char *group, const char *key) {
    g_autofree char *text = g_key_file_get_value(reading->file, group, key, NULL);
    guint64 number = 0;
    if (!text || !g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT64, &number, NULL))
        complain(reading, group, key, "a whole number");
    return number;
}

static Numbers read_times(Reading *reading, const char *group, const char *key, guint64 runs) {
    gsize count = 0;
    g_auto(GStrv) words = g_key_file_get_string_list(reading->file, group, key, &count, NULL);
    Numbers numbers = {0};
    for (gsize i = 0; i < count; i++) {
        char *end = NULL, *word = g_strstrip(words[i]);
        double number = g_ascii_strtod(word, &end);
        if (end > word && !*end && isfinite(number) && number >= 0) PUSH(numbers, number);
    }
    if (numbers.count != runs || runs > MOST_RUNS)
        complain(reading, group, key, "a time for each of its runs");
    return numbers;
}

/* As a merge leaves them. The last would win in silence. */
static void refuse_repeats(Reading *reading, const char *group) {
    g_auto(GStrv) keys = g_key_file_get_keys(reading->file, group, NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **key = keys; *key; key++)
        if (!g_hash_table_add(seen, *key)) complain(reading, group, *key, "only once");
}

static void read_benchmarks(Reading *reading, Benchmarks *into) {
    g_auto(GStrv) groups = g_key_file_get_groups(reading->file, NULL);
    for (char **group = groups; *group; group++) {
        refuse_repeats(reading, *group);
        if (same(*group, HEAD) || same(*group, END)) continue;
        g_autofree char *name = g_uri_unescape_string(*group, NULL);
        Benchmark *benchmark = benchmarks_add(into, name ? name : *group);
        benchmark->most =
            (Counts){read_count(reading, *group, "calls"), read_count(reading, *group, "allocations"),
                     read_count(reading, *group, "worst")};
        guint64 runs = read_count(reading, *group, "runs");
        benchmark->times = read_times(reading, *group, "nanoseconds", runs);
        benchmark->yardsticks = read_times(reading, *group, "yardstick", runs);
    }
    if (read_count(reading, END, "benchmarks") != into->items.count && !reading->problem)
        reading->problem =
            pool_format("it has %zu benchmarks, which is not what its [" END "] says", into->items.count);
}

static const char *parse(const GString *text, Benchmarks *into) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) error = NULL;
    size_t mark = g_str_has_prefix(text->str, "\ufeff") ? strlen("\ufeff") : 0;
    if (!g_utf8_validate_len(text->str, text->len, NULL)) return "it is not text in UTF-8";
    if (!g_key_file_load_from_data(file, text->str + mark, text->len - mark, G_KEY_FILE_NONE, &error))
        return pool_string(error->message);
    Reading reading = {file, NULL};
    guint64 version = read_count(&reading, HEAD, "version");
    if (!reading.problem && version != FORMAT_VERSION)
        return pool_format("it has version %" G_GUINT64_FORMAT ", and testkit " TESTKIT_VERSION
                           " reads version %d",
                           version, FORMAT_VERSION);
    g_autofree char *machine = g_key_file_get_string(file, HEAD, "machine", NULL);
    if (!machine || !*machine) complain(&reading, HEAD, "machine", "some text");
    into->machine = pool_string(machine ? g_strstrip(machine) : "");
    read_benchmarks(&reading, into);
    return reading.problem;
}

bool baseline_read(const char *path, Benchmarks *into) {
    struct stat status = {0};
    stat(path, &status);
    const GString *text = status.st_size <= MOST_BYTES && S_ISREG(status.st_mode) ? file_text(path) : NULL;
    const char *problem = text ? parse(text, into) : "it is not a readable file of up to 16 MiB";
    if (problem) error_at(NOWHERE, "the baseline '%s' cannot be used: %s", path, problem);
    return !problem;
}
