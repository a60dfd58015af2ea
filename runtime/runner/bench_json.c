/* Benchmarks in Google Benchmark's JSON. What that has no field for goes in as a counter. */
#include "runner/bench_report.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

static void add_text(tk_output *output, const char *before, const char *key, const char *text) {
    tk_output_format(output, "%s\"%s\": \"", before, key);
    tk_output_escaped(output, text, strlen(text), tk_json_escape);
    tk_output_add(output, "\"");
}

/* Not %f, whose decimal point follows the locale. */
static void add_number(tk_output *output, const char *key, double number) {
    unsigned long long whole = (unsigned long long)number;
    tk_output_format(output, ", \"%s\": %llu.%04u", key, whole, (unsigned)((number - (double)whole) * 10000));
}

static void add_context(tk_output *output, const tk_bench_results *results) {
    char date[32] = "", host[256] = "";
    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S+00:00",
                   gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    gethostname(host, sizeof host - 1);
    add_text(output, "{\"context\": {", "date", date);
    add_text(output, ", ", "host_name", host);
    add_text(output, ", ", "executable", results->program);
    tk_output_format(
        output, ", \"num_cpus\": %ld, \"mhz_per_cpu\": 0, \"cpu_scaling_enabled\": false, \"caches\": []",
        sysconf(_SC_NPROCESSORS_ONLN));
    add_text(output, ", ", "library_build_type", results->obstacle ? "debug" : "release");
    tk_output_add(output, ", \"json_schema_version\": 1},\n");
}

static void add_benchmark(tk_output *output, const tk_measurement *item, size_t index) {
    add_text(output, index ? ",\n  {" : "\n  {", "name", item->name);
    tk_output_format(output, ", \"family_index\": %zu, \"per_family_instance_index\": 0", index);
    add_text(output, ", ", "run_name", item->name);
    tk_output_format(output,
                     ", \"run_type\": \"iteration\", \"repetitions\": 1, \"repetition_index\": 0, "
                     "\"threads\": %u, \"iterations\": %zu",
                     item->threads, item->calls);
    add_number(output, "real_time", item->mean);
    add_number(output, "cpu_time", item->processor_time);
    add_text(output, ", ", "time_unit", "ns");
    add_number(output, "median_time", item->median);
    add_number(output, "yardstick_time", item->yardstick);
    static const char *const keys[TK_SHOWN_PERCENTILES] = {"p50", "p95", "p99"};
    for (size_t i = 0; i < TK_SHOWN_PERCENTILES; i++)
        if (item->percentiles[i] >= 0) add_number(output, keys[i], item->percentiles[i]);
    if (item->counted) {
        add_number(output, "allocs_per_iter", (double)item->allocations / (double)item->counted);
        tk_output_format(output, ", \"counted_calls\": %zu, \"counted_allocs\": %zu, \"most_allocs\": %zu",
                         item->counted, item->allocations, item->most_allocations);
    }
    tk_output_add(output, "}");
}

void tk_bench_json(tk_output *output, const tk_bench_results *results) {
    add_context(output, results);
    tk_output_add(output, " \"benchmarks\": [");
    for (size_t i = 0; i < results->all.count; i++) add_benchmark(output, &results->all.items[i], i);
    tk_output_add(output, "]}\n");
}
