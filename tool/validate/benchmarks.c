/* Runs a program of benchmarks, and reads its JSON. */
#include "validate/benchmarks.h"

#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/program.h"

#include <cyaml/cyaml.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/utsname.h>

typedef struct {
    char *name;
    double median_time, yardstick_time;
    guint64 counted_calls, counted_allocs, most_allocs;
} Entry;

typedef struct {
    char *library_build_type;
} Context;

typedef struct {
    Context context;
    Entry *benchmarks;
    unsigned benchmarks_count;
} Report;

/* NOLINTBEGIN(bugprone-sizeof-expression): in libcyaml's macros. JSON is YAML too. */
#define TEXT(Type, member) \
    CYAML_FIELD_STRING_PTR(#member, CYAML_FLAG_POINTER, Type, member, 0, CYAML_UNLIMITED)
#define TIME(member) CYAML_FIELD_FLOAT(#member, CYAML_FLAG_DEFAULT, Entry, member)
#define COUNT(member) CYAML_FIELD_UINT(#member, CYAML_FLAG_OPTIONAL, Entry, member)
static const cyaml_schema_field_t entry_keys[] = {
    TEXT(Entry, name),     TIME(median_time),  TIME(yardstick_time), COUNT(counted_calls),
    COUNT(counted_allocs), COUNT(most_allocs), CYAML_FIELD_END};
static const cyaml_schema_value_t entry_schema = {CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, Entry, entry_keys)};
static const cyaml_schema_field_t context_keys[] = {TEXT(Context, library_build_type), CYAML_FIELD_END};
static const cyaml_schema_field_t report_keys[] = {
    CYAML_FIELD_MAPPING("context", CYAML_FLAG_DEFAULT, Report, context, context_keys),
    CYAML_FIELD_SEQUENCE("benchmarks", CYAML_FLAG_POINTER, Report, benchmarks, &entry_schema, 0,
                         CYAML_UNLIMITED),
    CYAML_FIELD_END};
static const cyaml_schema_value_t report_schema = {
    CYAML_VALUE_MAPPING(CYAML_FLAG_POINTER, Report, report_keys)};
/* NOLINTEND(bugprone-sizeof-expression) */

/* The host's name is hashed, since a baseline is committed. */
static const char *this_machine(void) {
    const char *named = g_getenv("TESTKIT_MACHINE");
    if (named && *named) return named;
    struct utsname system = {0};
    g_autofree char *processors = NULL;
    uname(&system);
    g_file_get_contents("/proc/cpuinfo", &processors, NULL, NULL);
    const char *line = processors ? strstr(processors, "model name\t: ") : NULL,
               *model = line ? strchr(line, ':') + 2 : system.machine;
    return pool_format(
        "%u x %s, host %.8s", g_get_num_processors(), pool_span(model, strcspn(model, "\n")),
        (char *)pool_take(g_compute_checksum_for_string(G_CHECKSUM_SHA256, system.nodename, -1)));
}

Benchmarks benchmarks_new(void) { return (Benchmarks){.by_name = pool_names(), .machine = this_machine()}; }

Benchmark *benchmarks_add(Benchmarks *all, const char *name) {
    Benchmark *added = NEW(Benchmark, .name = pool_string(name));
    PUSH(all->items, added);
    g_hash_table_insert(all->by_name, (gpointer)added->name, added);
    return added;
}

/* A slow method is not called as often in every run, and then only its worst call can be compared. */
bool counts_exceed(Counts later, Counts earlier) {
    if (!later.calls || !earlier.calls) return false;
    return later.calls == earlier.calls ? later.allocations > earlier.allocations
                                        : later.worst > earlier.worst;
}

static void take_entry(Benchmarks *all, const char *program, const Entry *entry, bool is_timed) {
    Counts counts = {entry->counted_calls, entry->counted_allocs, entry->most_allocs};
    Benchmark *benchmark = g_hash_table_lookup(all->by_name, entry->name);
    if (!benchmark) {
        benchmark = benchmarks_add(all, entry->name);
        benchmark->program = program;
        benchmark->fewest = benchmark->most = counts;
    }
    if (!same(benchmark->program, program))
        error_at(NOWHERE, "'%s' and '%s' both have %s; give one its own NAME", benchmark->program, program,
                 entry->name);
    if (counts_exceed(benchmark->fewest, counts)) benchmark->fewest = counts;
    if (counts_exceed(counts, benchmark->most)) benchmark->most = counts;
    if (!is_timed) return;
    PUSH(benchmark->times, entry->median_time);
    PUSH(benchmark->yardsticks, entry->yardstick_time);
}

static bool read_report(Benchmarks *all, const char *program, const char *path) {
    const cyaml_config_t settings = {.mem_fn = cyaml_mem, .flags = CYAML_CFG_IGNORE_UNKNOWN_KEYS};
    Report *report = NULL;
    cyaml_load_file(path, &settings, &report_schema, (cyaml_data_t **)&report, NULL);
    for (unsigned i = 0; report && i < report->benchmarks_count; i++)
        take_entry(all, program, &report->benchmarks[i], same(report->context.library_build_type, "release"));
    bool is_read = report;
    cyaml_free(&settings, &report_schema, report, 0);
    return is_read;
}

bool benchmarks_run(Benchmarks *all, const char *program, Names names) {
    enum { ALL_SKIPPED = 77 };
    unsigned earlier = error_count();
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("testkit-bench-XXXXXX.json", &path, &error);
    if (file < 0) {
        error_at(NOWHERE, "%s", error->message);
        return false;
    }
    g_close(file, NULL);
    /* Other inputs could allocate differently. Many short runs tell more than a few long ones. */
    g_unsetenv("TESTKIT_SEED");
    g_setenv("TESTKIT_BENCH_TIME", "30ms", false);
    Names command = WORDS(pool_take(g_canonicalize_filename(program, NULL)), "--label=benchmark",
                          "--filter=!(*/concurrent-4*)", pool_format("--bench-json=%s", path), "--");
    Outcome outcome = program_capture(words_plus(command, names), NULL);
    if (outcome.status != 0 && outcome.status != ALL_SKIPPED) {
        error_at(NOWHERE, "the benchmarks of '%s' failed:", program);
        (void)fprintf(stderr, "%s%s\n", outcome.output ? outcome.output->str : "", outcome.complaint);
    } else if (!read_report(all, program, path)) {
        error_at(NOWHERE, "'%s' wrote no report of benchmarks", program);
    }
    g_unlink(path);
    return error_count() == earlier;
}
