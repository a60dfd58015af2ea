/* Shows a history thread by thread. */
#include "linearize/report.h"

#include "core/own.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_LINE = 1024, LONGEST_SPAN = 48 };

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

static int by_time(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static int by_thread(const void *left, const void *right) {
    const tk_history_call *one = *(const tk_history_call *const *)left,
                          *other = *(const tk_history_call *const *)right;
    return one->thread != other->thread   ? COMPARE(one->thread, other->thread)
           : one->called != other->called ? COMPARE(one->called, other->called)
                                          : COMPARE(one, other);
}

typedef struct {
    uint64_t *times; /* ascending, each once */
    size_t count;
} scale;

static scale scale_of(const tk_history_call *const *calls, size_t count) {
    scale made = {tk_own_alloc(2 * count * sizeof(uint64_t), 0), 0};
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        made.times[listed++] = calls[i]->called;
        if (!calls[i]->pending) made.times[listed++] = calls[i]->returned;
    }
    qsort(made.times, listed, sizeof *made.times, by_time);
    for (size_t i = 0; i < listed; i++)
        if (!made.count || made.times[made.count - 1] != made.times[i])
            made.times[made.count++] = made.times[i];
    return made;
}

static size_t rank_of(scale moments, uint64_t time) {
    const uint64_t *found = bsearch(&time, moments.times, moments.count, sizeof time, by_time);
    return (size_t)(found - moments.times) + 1;
}

static void describe(const tk_linearize_options *history, const tk_history_call *call, char *line) {
    (void)snprintf(line, LONGEST_LINE, "calls[%td]", call - history->calls);
    TK_USER_SCOPE;
    if (history->model->print) history->model->print(call, line, LONGEST_LINE, history->model->context);
    line[LONGEST_LINE - 1] = '\0';
}

void tk_history_show(const tk_linearize_options *history, const size_t *indices, size_t count,
                     tk_text *into) {
    const tk_history_call **calls = tk_own_alloc(count * sizeof *calls, 0);
    for (size_t i = 0; i < count; i++) calls[i] = &history->calls[indices[i]];
    qsort(calls, count, sizeof *calls, by_thread);
    scale moments = scale_of(calls, count);
    int digits = snprintf(NULL, 0, "%zu", moments.count);
    for (size_t i = 0; i < count; i++) {
        char line[LONGEST_LINE], end[LONGEST_SPAN] = "?";
        if (!i || calls[i]->thread != calls[i - 1]->thread)
            tk_text_format(into, "  thread %u:\n", calls[i]->thread);
        if (!calls[i]->pending) (void)snprintf(end, sizeof end, "%zu", rank_of(moments, calls[i]->returned));
        describe(history, calls[i], line);
        tk_text_format(into, "    /* %*zu..%-*s */ %s\n", digits, rank_of(moments, calls[i]->called), digits,
                       end, line);
    }
    tk_own_free(moments.times);
    tk_own_free(calls);
}
