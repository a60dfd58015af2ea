/* check_histories verdict|conflict|oracle FILE...: prints each history's verdict, the CPU seconds that it
 * took to reach, and the size of its conflict.
 *
 * histories.py writes the files. A line is: thread, called, returned or -1, key, action, swapped, value and
 * expected value. The last two are a length, a colon and that many bytes. */
#include "../linearize/models.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_CALLS = 1 << 16, ORACLE_STEPS = 20000000 };

static bool read_span(tk_test *t, FILE *file, span *into) {
    char digits[8];
    if (fscanf(file, " %7[0-9]:", digits) != 1) return false;
    into->length = strtoul(digits, NULL, 10);
    char *bytes = tk_alloc(t, into->length);
    into->start = bytes;
    return fread(bytes, 1, into->length, file) == into->length;
}

static size_t read_history(tk_test *t, const char *path, tk_history_call *calls) {
    FILE *file = fopen(path, "r");
    if (!file) tk_fail(t, "cannot read %s", path);
    size_t count = 0;
    for (long long returned; file && count < MOST_CALLS; count++) {
        tk_history_call *call = &calls[count];
        operation *made = tk_alloc(t, sizeof *made);
        int does, swapped;
        if (fscanf(file, "%u %" SCNu64 " %lld %" SCNu64 " %d %d", &call->thread, &call->called, &returned,
                   &call->key, &does, &swapped) != 6 ||
            !read_span(t, file, &made->value) || !read_span(t, file, &made->expected))
            break;
        made->does = (action)does;
        made->swapped = swapped;
        call->operation = made;
        call->returned = (uint64_t)returned;
        call->pending = returned < 0;
        call->reads_only = only_reads(made, call->pending);
    }
    bool complete = file && feof(file);
    if (file) (void)fclose(file);
    if (!complete) tk_fail(t, "%s: cannot read call %zu", path, count + 1);
    return count;
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void check_files(tk_test *t, void *context) {
    static const char *const verdicts[] = {"unknown", "yes", "no"};
    static tk_history_call calls[MOST_CALLS];
    char **arguments = context;
    for (char **path = arguments + 1; *path; path++) {
        size_t count = read_history(t, *path, calls);
        tk_linearize_result result = {0};
        double start = cpu_seconds();
        if (strcmp(arguments[0], "oracle") == 0)
            result.verdict = oracle_verdict(string_step, calls, count, ORACLE_STEPS);
        else
            result = tk_linearize(t, .model = &string_model, .calls = calls, .count = count,
                                  .verdict_only = strcmp(arguments[0], "verdict") == 0);
        printf("%s %.6f %zu %d %zu\n", verdicts[result.verdict], cpu_seconds() - start, result.conflict_count,
               result.conflict_is_minimal, result.peak_memory);
    }
}

int main(int count, char **arguments) {
    return count < 2 || tk_run("check_histories", check_files, arguments + 1, NULL) != TK_PASSED;
}
