/* The check that a stable command prints what its golden files hold. */
#include "smoke/checks.h"

#include <stdlib.h>
#include <string.h>
#include <testkit/golden.h>
#include <unistd.h>

/* testkit_add_smoke defines it. */
extern const char tk_goldens_root[] __attribute__((weak));

/* Absolute, because tk_golden_at would start a relative one at a source file. */
static const char *path_of(const tk_smoke *smoke, const char *ending) {
    const char *folder = getenv("TESTKIT_GOLDENS");
    if (!folder || !*folder) folder = tk_goldens_root ? tk_goldens_root : "testdata/smoke";
    tk_text *path = tk_smoke_text(smoke->t);
    char *here = *folder == '/' ? NULL : getcwd(NULL, 0);
    tk_text_format(path, "%s%s%s/", here ? here : "", here ? "/" : "", folder);
    free(here);
    tk_smoke_path(smoke->command, path);
    tk_text_format(path, "%s.%s", strchr(smoke->check->name, '/'), ending);
    return path->data;
}

void tk_smoke_golden(const tk_smoke *smoke) {
    tk_test *t = smoke->t;
    tk_line line = tk_smoke_compose_bare(smoke);
    tk_line_add_all(t, &line, smoke->check->words);
    tk_outcome outcome = tk_smoke_run(smoke, line);
    tk_smoke_expect_exit(smoke, &outcome);
    if (outcome.status != smoke->check->status)
        tk_smoke_fail(smoke, &outcome, "exits with %d, not %d", outcome.status, smoke->check->status);
    if (outcome.is_cut) tk_smoke_fail(smoke, &outcome, "prints more than the 1 MiB that a golden can hold");
    tk_smoke_hint_run(smoke, &outcome);
    for (int stream = 0; stream < TK_STREAMS; stream++) {
        const tk_text *text = tk_smoke_scrub(smoke, &outcome, stream);
        const char *path = path_of(smoke, stream == TK_OUT ? "stdout" : "stderr");
        if (strlen(tk_text_string(text)) == text->length)
            tk_golden_at(t, t->origin, path, tk_text_string(text));
        else
            tk_golden_bytes_at(t, t->origin, path, text->data, text->length);
    }
}
