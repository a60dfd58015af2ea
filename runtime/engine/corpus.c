/* Finding a corpus, and running its cases. */
#include "engine/corpus.h"

#include "engine/artifacts.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* testkit_add_model defines it. */
extern const char tk_corpus_root[] __attribute__((weak));

const char *tk_corpus_folder(tk_test *t, const char *name) {
    const char *root = getenv("TESTKIT_CORPUS");
    if (!root || !*root) root = tk_corpus_root ? tk_corpus_root : "corpus";
    return tk_artifact_path(t, tk_artifact_path(t, root, "/"), name);
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

tk_failure tk_corpus_replay(tk_test *t, const char *folder, tk_worker *worker, tk_time patience) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0 && errno != ENOENT)
        tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", folder, strerror(errno));
    tk_defer(t, NULL, entries);
    for (int i = 0; i < count; i++) tk_defer(t, NULL, entries[i]);
    if (count <= 0) tk_skip(t, "there is no case in %s yet; the fuzzer saves them there", folder);
    const char *prefix = tk_artifact_path(t, folder, "/");
    tk_tape *candidate = tk_worker_candidate(worker);
    for (int i = 0; i < count && !tk_worker_account(worker).is_skipped; i++) {
        const char *path = tk_artifact_path(t, prefix, entries[i]->d_name);
        struct stat status;
        candidate->count = 0;
        /* libFuzzer starts with an empty input, and saves that too if it fails. */
        bool is_empty = stat(path, &status) == 0 && !status.st_size;
        if (!is_empty && !tk_reproducer_load(t, path, candidate))
            tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", path, strerror(ENOENT));
        tk_failure failure = tk_worker_try(worker, patience);
        if (!failure) continue;
        tk_test_hint(t, "found in %s", path);
        return failure;
    }
    return TK_FAILURE_NONE;
}
