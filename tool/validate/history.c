/* Asks git for earlier files, and leaves its index and work tree alone. */
#include "validate/history.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "validate/git.h"
#include "validate/scratch.h"

static const char *answer(const Project *project, Names arguments) {
    if (!g_getenv("GIT_WORK_TREE")) g_unsetenv("GIT_DIR"); /* as git_root does */
    Outcome outcome = program_capture(git_command(project->source_directory, arguments), NULL);
    return outcome.status == 0 ? g_strchomp(outcome.output->str) : NULL;
}

const char *history_last_tag(const Project *project) {
    return answer(project, WORDS("describe", "--tags", "--abbrev=0"));
}

bool history_has_commit(const Project *project) {
    return answer(project, WORDS("rev-parse", "--verify", "HEAD"));
}

static const GString *with_index(const char *folder, Names command, const GString *input) {
    const char *index = pool_format("GIT_INDEX_FILE=%s/index", folder);
    Outcome outcome = program_capture(words_plus(WORDS("env", index), command), input);
    if (outcome.status == 0) return outcome.output;
    error_at(NOWHERE, "git cannot check out the earlier files: %s", outcome.complaint);
    return NULL;
}

const char *history_checkout(const Project *project, const char *revision, Names endings) {
    const char *root = git_root(project->source_directory), *folder = root ? scratch_folder() : NULL;
    if (!folder ||
        !with_index(folder, git_command(root, WORDS("read-tree", "--no-sparse-checkout", "--", revision)),
                    NULL))
        return NULL;
    const GString *all = with_index(folder, git_command(root, WORDS("ls-files", "-z")), NULL);
    GString *wanted = pool_text();
    for (const char *path = all ? all->str : ""; *path; path += strlen(path) + 1)
        EACH (ending, endings)
            if (g_str_has_suffix(path, ending)) g_string_append_len(wanted, path, (gssize)strlen(path) + 1);
    const char *tree = path_join(folder, "tree/"), *below = path_within(project->source_directory, root);
    if (!all ||
        !with_index(folder, git_command(root, WORDS("checkout-index", "-z", "--stdin", "--prefix", tree)),
                    wanted))
        return NULL;
    const char *old = path_real(path_join(tree, below ? below : ""));
    g_mkdir_with_parents(old, 0700);
    return old;
}
