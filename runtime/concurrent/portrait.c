/* The timeline and the trace of a recording that was judged wrong. */
#include "concurrent/campaign.h"

#include "core/own.h"
#include "engine/artifacts.h"
#include "picture/picture.h"

#include <stdlib.h>
#include <string.h>

/* Takes the text. */
static const char *owned(tk_test *t, const tk_text *text) {
    tk_defer(t, NULL, text->data);
    return text->data;
}

static const char *call_of(const tk_recording *recording, size_t move) {
    const char *made = recording->text.data + recording->takes[move].call;
    return made + strspn(made, " ");
}

static const char *outcome_of(tk_test *t, const tk_recording *recording, size_t move) {
    const char *outcome = recording->text.data + recording->takes[move].outcome;
    outcome += strspn(outcome, " ");
    if (strncmp(outcome, "// ", 3) == 0) outcome += 3;
    size_t length = strcspn(outcome, "\n");
    if (!length) return "returned";
    tk_text text = {0};
    tk_text_add_span(&text, outcome, length);
    return owned(t, &text);
}

static tk_moment moment_of(const tk_recording *recording, size_t move, tk_moment_kind kind,
                           const char *text) {
    const tk_method *method = recording->takes[move].actor->method;
    return (tk_moment){kind, tk_move_thread(&recording->script.moves[move]), .link = (unsigned)move + 1,
                       .text = text, .place = {method->origin.file, method->name, method->origin.line}};
}

/* The start or the return of a move. No two have the same time. */
typedef struct {
    uint64_t time;
    tk_moment moment;
} step;

static int by_time(const void *left, const void *right) {
    uint64_t one = ((const step *)left)->time, other = ((const step *)right)->time;
    return (one > other) - (one < other);
}

/* Up to three a move. Returns how many there are. */
static size_t list_moments(tk_test *t, const tk_recording *recording, const tk_judgement *judgement,
                           tk_moment *into) {
    size_t step_count = 2 * recording->script.count, count = 0;
    step *steps = tk_own_alloc(step_count * sizeof *steps, 0);
    for (size_t move = 0; move < recording->script.count; move++) {
        const tk_take *take = &recording->takes[move];
        steps[2 * move] =
            (step){take->called, moment_of(recording, move, TK_MOMENT_BEGIN, call_of(recording, move))};
        steps[2 * move + 1] =
            (step){take->returned, moment_of(recording, move, TK_MOMENT_END, outcome_of(t, recording, move))};
    }
    qsort(steps, step_count, sizeof *steps, by_time);
    for (; count < step_count; count++) into[count] = steps[count].moment;
    tk_own_free(steps);
    for (size_t i = 0; i < step_count; i++) {
        size_t move = into[i].link - 1;
        if (into[i].kind != TK_MOMENT_BEGIN || !judgement->conflict[move]) continue;
        tk_text text = {0};
        tk_text_format(&text, "conflict: the call at %zu", i + 1);
        into[count++] = moment_of(recording, move, TK_MOMENT_VIOLATION, owned(t, &text));
    }
    return count;
}

void tk_portray_violation(tk_test *t, const tk_recording *recording, const tk_judgement *judgement,
                          const char *model) {
    const char *lanes[TK_MOST_LANES + 1] = {"the test's thread"};
    for (unsigned thread = 1; thread <= recording->script.lanes; thread++) {
        tk_text name = {0};
        tk_text_format(&name, "thread %u", thread);
        lanes[thread] = owned(t, &name);
    }
    tk_text message = {0}, page = {0}, trace = {0};
    tk_text_format(&message, "not linearizable: no order of the marked calls fits %s", model);
    tk_moment *moments = tk_own_alloc(3 * recording->script.count * sizeof *moments, 0);
    tk_picture picture = {owned(t, &message), lanes, recording->script.lanes + 1, moments,
                          .count = list_moments(t, recording, judgement, moments)};
    tk_picture_html(t, &picture, &page);
    tk_picture_trace(t, &picture, &trace);
    tk_own_free(moments);
    const char *stem = tk_artifact_shard_stem(t, tk_artifact_stem(t, NULL));
    tk_artifact_write(t, tk_artifact_path(t, stem, ".html"), "the timeline", &page);
    tk_artifact_write(t, tk_artifact_path(t, stem, ".jsonl"), "the trace", &trace);
    tk_text_free(&page);
    tk_text_free(&trace);
}
