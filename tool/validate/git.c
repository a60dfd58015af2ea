/* Asking the real git. */
#include "validate/git.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <stdio.h>

/* The user's settings and attributes must not hide a difference. */
#define DIFF "diff", "--exit-code", "--text", "--no-color", "--no-ext-diff", "--no-textconv"

Names git_command(const char *root, Names arguments) {
    return words_plus(WORDS("git", "-C", root, "--literal-pathspecs"), arguments);
}

static const char *first_line(const char *text) { return pool_span(text, strcspn(text, "\n")); }

const char *git_root(const char *directory) {
    /* A linked work tree's hooks get GIT_DIR alone, with which git takes any directory for the root. */
    if (!g_getenv("GIT_WORK_TREE")) g_unsetenv("GIT_DIR");
    Outcome outcome = program_capture(git_command(directory, WORDS("rev-parse", "--show-toplevel")), NULL);
    if (outcome.status == 0) return path_real(first_line(outcome.output->str));
    if (outcome.status == NOT_STARTED)
        error_at(NOWHERE, "this check needs git, which cannot be run; install the package git");
    else
        error_at(NOWHERE, "'%s' is not in a git repository that git can use, and this check needs one",
                 directory);
    note_at(NOWHERE, "%s", first_line(outcome.complaint));
    return NULL;
}

Names git_files(const char *root, Names arguments) {
    Outcome outcome =
        program_capture(git_command(root, words_plus(WORDS("ls-files", "-z"), arguments)), NULL);
    if (outcome.status != 0) error_at(NOWHERE, "git ls-files failed: %s", first_line(outcome.complaint));
    Names paths = {0};
    for (size_t at = 0; at < outcome.output->len; at += strlen(outcome.output->str + at) + 1)
        PUSH(paths, outcome.output->str + at);
    return paths;
}

const char *git_unstaged(const char *root, const char *path) {
    Outcome outcome =
        program_capture(git_command(root, WORDS("-c", "core.quotePath=false", DIFF, "--", path)), NULL);
    if (outcome.status == 1) return outcome.output->str;
    if (outcome.status != 0) error_at(NOWHERE, "git diff failed: %s", first_line(outcome.complaint));
    return NULL;
}

void git_show_difference(const char *path, const char *name, const GString *text) {
    Outcome outcome = program_capture(WORDS("git", DIFF, "--no-index", "--", path_real(path), "-"), text);
    const char *hunks = strstr(outcome.output->str, "\n@@ ");
    if (hunks)
        (void)fprintf(stderr, "--- %s\n+++ %s (regenerated)%s", name, name, hunks);
    else
        note_at(NOWHERE, "git cannot show the difference: %s", first_line(outcome.complaint));
}
