/* Hand-written properties. */
#include "core/own.h"
#include "engine/artifacts.h"
#include "engine/search.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    void (*body)(tk_test *t, void *context);
    void *context;
} user_body;

static void run_body(tk_stream *stream, const void *context) {
    TK_USER_SCOPE;
    const user_body *user = context;
    user->body(stream->t, user->context);
}

/* The regression test of a hand-written property is the same call, with its case pinned. */
static void write_option(tk_test *t, const tk_property *property, const tk_tape *tape, const char *stem) {
    (void)property;
    tk_text text = {0}, option = {0};
    tk_tape_write(tape, &text);
    tk_text_add(&option, ".replay =");
    for (const char *line = text.data; *line; line = strchr(line, '\n') + 1)
        tk_text_format(&option, "\n    \"%.*s\\n\"", (int)strcspn(line, "\n"), line);
    tk_text_add(&option, "\n");
    tk_artifact_write(t, tk_artifact_path(t, stem, ".inc"), "the option that makes it a regression test",
                      &option);
    tk_text_free(&text);
    tk_text_free(&option);
}

void tk_for_all_at(tk_test *t, tk_origin origin, void (*body)(tk_test *t, void *context), tk_search search) {
    TK_RUNTIME_SCOPE;
    tk_stream *outer = tk_stream_running();
    if (outer) tk_stream_fail(outer, TK_FAILURE_HARNESS, origin, "tk_for_all cannot run inside another");
    if (!body) tk_fail_at(t, origin, "tk_for_all needs a body");
    char part[16];
    (void)snprintf(part, sizeof part, "%u", ++t->searches);
    tk_property property = {run_body,
                            &(user_body){body, search.context},
                            origin,
                            t->searches > 1 ? part : NULL,
                            .cases = search.cases ? search.cases : TK_USUAL_CASES,
                            .steps = search.steps ? search.steps : TK_USUAL_STEPS,
                            .patience = search.patience,
                            .depth = search.depth,
                            .alphabet = !search.depth     ? 0
                                        : search.alphabet ? search.alphabet
                                                          : 2,
                            .watches_leaks = !search.ignores_leaks,
                            .on_failure = write_option};
    t->origin = origin;
    if (!search.replay) {
        tk_search_run(t, &property);
        return;
    }
    tk_tape tape = tk_tape_new(t, strlen(search.replay) + 1);
    tk_reproducer_parse(t, ".replay", search.replay, &tape);
    tk_search_replay(t, &property, &tape);
}
