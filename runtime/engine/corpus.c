/* Finding a corpus, and running its cases. */
#include "engine/corpus.h"

#include "engine/artifacts.h"
#include "primitives/disk.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* testkit_add_model and testkit_add_codec define it. */
extern const char tk_corpus_root[] __attribute__((weak));

const char *tk_corpus_folder(tk_test *t, const char *name) {
    const char *root = getenv("TESTKIT_CORPUS");
    if (!root || !*root) root = tk_corpus_root ? tk_corpus_root : "corpus";
    return tk_artifact_path(t, tk_artifact_path(t, root, "/"), name);
}

int tk_keep_bytes_in_git(const char *folder, const char *attributes) {
    tk_text path = {0};
    tk_text_format(&path, "%s/.gitattributes", folder);
    int error = access(path.data, F_OK) == 0 ? 0 : tk_disk_replace(path.data, attributes, strlen(attributes));
    tk_text_free(&path);
    return error;
}

bool tk_tape_from_raw(tk_tape *into, const uint8_t *bytes, size_t size) {
    into->count = 0;
    if (size > TK_LONGEST_RAW) return false;
    tk_tape_append(into, &(tk_choice){size, .mark = TK_MARK_LENGTH}, 1);
    for (size_t i = 0; i < size; i++) tk_tape_append(into, &(tk_choice){bytes[i], .mark = TK_MARK_BYTE}, 1);
    return true;
}

tk_span tk_draw_raw(tk_stream *stream) {
    size_t length = tk_choose(stream, TK_LONGEST_RAW, 0, TK_MARK_LENGTH);
    char *bytes = tk_arena_alloc(&stream->arena, length, 0);
    for (size_t i = 0; i < length; i++) bytes[i] = (char)tk_choose(stream, UINT8_MAX, 0, TK_MARK_BYTE);
    return (tk_span){bytes, length};
}

static void load_raw(tk_test *t, const char *path, tk_tape *into) {
    tk_text file = {0};
    int error = tk_disk_read(path, &file);
    if (!error && !tk_tape_from_raw(into, (const uint8_t *)file.data, file.length)) error = EFBIG;
    tk_text_free(&file);
    if (error) tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", path, strerror(error));
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

tk_failure tk_corpus_replay(tk_test *t, const char *folder, bool is_raw, tk_worker *worker,
                            tk_time patience) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0 && errno != ENOENT)
        tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", folder, strerror(errno));
    tk_defer(t, NULL, entries);
    for (int i = 0; i < count; i++) tk_defer(t, NULL, entries[i]);
    t->waived = count <= 0 && is_raw; /* every codec has a corpus, asked for or not */
    if (count <= 0) tk_skip(t, "there is no case in %s yet; the fuzzer saves them there", folder);
    const char *prefix = tk_artifact_path(t, folder, "/");
    tk_tape *candidate = tk_worker_candidate(worker);
    for (int i = 0; i < count && !tk_worker_account(worker).is_skipped; i++) {
        const char *path = tk_artifact_path(t, prefix, entries[i]->d_name);
        struct stat status;
        candidate->count = 0;
        /* libFuzzer starts with an empty input, and saves that too if it fails. */
        bool is_empty = stat(path, &status) == 0 && !status.st_size;
        if (is_raw) load_raw(t, path, candidate);
        if (!is_raw && !is_empty && !tk_reproducer_load(t, path, candidate))
            tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", path, strerror(ENOENT));
        tk_failure failure = tk_worker_try(worker, patience);
        if (!failure) continue;
        tk_test_hint(t, "found in %s", path);
        return failure;
    }
    return TK_FAILURE_NONE;
}
