/* Says what went wrong in a run. */
#include "smoke/checks.h"

#include <string.h>

enum { SHOWN_LINES = 20, SHOWN_COLUMNS = 200 };

bool tk_smoke_allows(const int *statuses, int status) {
    if (!statuses) return true;
    while (*statuses >= 0 && *statuses != status) statuses++;
    return *statuses >= 0;
}

void tk_smoke_spell(const tk_smoke *smoke, tk_line line, tk_text *into) {
    const tk_smoke_command *root = smoke->command;
    while (root->parent) root = root->parent;
    tk_text_add(into, root->word);
    for (size_t i = 1; i < line.count; i++) {
        tk_text_add(into, " ");
        tk_text_add_shell_word(into, line.items[i]);
    }
}

static void show_stream(const char *name, const tk_text *stream, tk_text *into) {
    const char *at = tk_text_string(stream), *end = at + stream->length;
    for (unsigned lines = 0; at < end; lines++, at++) {
        tk_text_format(into, "\n    %s: ", name);
        if (lines == SHOWN_LINES) {
            tk_text_format(into, "[%zu more bytes]", (size_t)(end - at));
            return;
        }
        for (unsigned column = 0; at < end && *at != '\n'; at++, column++)
            if (column < SHOWN_COLUMNS) tk_text_add_span(into, *at >= ' ' && *at <= '~' ? at : "?", 1);
    }
}

void tk_smoke_hint_run(const tk_smoke *smoke, const tk_outcome *outcome) {
    tk_text *command = tk_smoke_text(smoke->t);
    tk_smoke_spell_run(smoke, outcome->line, command);
    tk_test_hint(smoke->t, "to see it: %s", command->data);
}

void tk_smoke_fail(const tk_smoke *smoke, const tk_outcome *outcome, const char *format, ...) {
    tk_text message = {0};
    tk_text_add(&message, "`");
    tk_smoke_spell(smoke, outcome->line, &message);
    tk_text_add(&message, "` ");
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&message, format, arguments);
    va_end(arguments);
    show_stream("stdout", &outcome->streams[TK_OUT], &message);
    show_stream("stderr", &outcome->streams[TK_ERR], &message);
    tk_smoke_hint_run(smoke, outcome);
    tk_test_fail_with(smoke->t, smoke->t->origin, &message);
}

void tk_smoke_expect_exit(const tk_smoke *smoke, const tk_outcome *outcome) {
    static const char *const states[] = {
        [TK_RUN_SPUN] = "computing", [TK_RUN_WAITED] = "waiting", [TK_RUN_FLOODED] = "printing"};
    if (outcome->end == TK_RUN_EXITED) return;
    if (outcome->end == TK_RUN_CRASHED)
        tk_smoke_fail(smoke, outcome, "crashed with signal %d (%s)", outcome->status,
                      strsignal(outcome->status));
    tk_text *limit = tk_smoke_text(smoke->t);
    tk_duration_print(smoke->time_limit, limit);
    tk_test_hint(smoke->t, "if it is meant to go on, add 'never'; if it is slow, add 'timeout'");
    tk_smoke_fail(smoke, outcome, "hangs: it was still %s after %s", states[outcome->end], limit->data);
}
