/* The validator that git holds exactly the generated files that the build makes. */
#include "validate/validator.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/git.h"

#include <stdio.h>

/* The paths for git are relative to `root`. */
typedef struct {
    const Project *project;
    const char *root;
    GHashTable *tracked, *accounted_for;
    bool needs_generating;
    Names to_add, to_remove, to_delete, to_move;
    size_t examined;
} Review;

/* An in-source build makes the project itself a build tree, which is still the project. */
static bool is_foreign(const Review *review, const char *path) {
    const Project *project = review->project;
    if (!path_within(path, review->root)) return true;
    for (const char *at = path_parent(path); !same(at, review->root); at = path_parent(at)) {
        if (same(at, project->source_directory) || path_within(project->source_directory, at)) return false;
        if (is_build_tree(at) || path_has(at, ".git") || g_str_has_suffix(at, ".testkit")) return true;
    }
    return false;
}

static void review_copy(Review *review, const Copy *copy) {
    const char *name = path_within(copy->path, review->root), *diff;
    const GString *present = file_text(copy->path);
    review->examined++;
    if (!present || !is_current(present, copy->text)) {
        error_at(NOWHERE, "'%s' is %s", name, present ? "stale or was edited" : "missing");
        if (present) git_show_difference(copy->path, name, copy->text);
        if (present && present->len && !has_banner(present->str)) {
            note_at(NOWHERE, "it has no banner, so testkit will not replace it; move it away first");
            PUSH(review->to_move, copy->path);
        }
        review->needs_generating = true;
    } else if (!g_hash_table_contains(review->tracked, name)) {
        error_at(NOWHERE, "'%s' is untracked", name);
    } else if ((diff = git_unstaged(review->root, name))) {
        error_at(NOWHERE, "'%s' is current, but git holds a stale or edited version", name);
        (void)fputs(diff, stderr);
    } else {
        return;
    }
    PUSH(review->to_add, name);
}

static bool may_be_orphan(const Review *review, const char *name) {
    return (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h")) &&
           !g_hash_table_contains(review->accounted_for, path_join(review->root, name));
}

static void report_orphan(Review *review, const char *name) {
    const char *path = path_join(review->root, name);
    if (is_foreign(review, path) || config_excludes(review->project->config, path)) return;
    g_hash_table_add(review->accounted_for, (gpointer)path);
    review->examined++;
    error_at(NOWHERE, "'%s' is orphaned: testkit generated it, but no rule makes it any more", name);
    if (g_hash_table_contains(review->tracked, name))
        PUSH(review->to_remove, name);
    else
        PUSH(review->to_delete, path);
}

static void find_orphans(Review *review) {
    const char *scope = review->project->source_directory;
    EACH (name, git_files(review->root, WORDS("--cached", "--others", "--exclude-standard", "--", scope))) {
        const char *path = path_join(review->root, name);
        if (may_be_orphan(review, name) && file_has_banner(path) &&
            !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            report_orphan(review, name);
    }
    /* One that is deleted but still in the index would be in the next commit. */
    EACH (name, git_files(review->root, WORDS("--deleted", "--", scope))) {
        if (!may_be_orphan(review, name)) continue;
        Names show = git_command(review->root, WORDS("cat-file", "blob", pool_format(":0:%s", name)));
        if (has_banner(program_capture(show, NULL).output->str)) report_orphan(review, name);
    }
}

static void add_step(GString *steps, Names command, Names paths) {
    if (paths.count) g_string_append_printf(steps, "    %s\n", shell_spelling(words_plus(command, paths)));
}

static void show_mend(const Review *review) {
    GString *steps = pool_text();
    EACH (path, review->to_move)
        add_step(steps, WORDS("mv", "--backup=numbered", "--"), WORDS(path, pool_format("%s.orig", path)));
    if (review->needs_generating)
        add_step(steps, (Names){0}, build_command(review->project->build_directory, "testkit-generate"));
    add_step(steps, git_command(review->root, WORDS("add", "--force", "--")), review->to_add);
    add_step(steps, git_command(review->root, WORDS("rm", "--force", "--")), review->to_remove);
    add_step(steps, WORDS("rm", "--"), review->to_delete);
    if (steps->len) (void)fprintf(stderr, "To mend this, run these commands and commit:\n%s", steps->str);
}

static bool has_repository(const char *folder) {
    return path_has(folder, ".git") || (!same(folder, "/") && has_repository(path_parent(folder)));
}

size_t validate_committed_output(const Project *project) {
    if (!project->copies.count && !has_repository(project->source_directory)) return 0;
    Review review = {project, git_root(project->source_directory), pool_names(),
                     .accounted_for = pool_names()};
    if (!review.root) return 0;
    EACH (name, git_files(review.root, WORDS("--cached"))) g_hash_table_add(review.tracked, (gpointer)name);
    EACH (copy, project->copies) {
        g_hash_table_add(review.accounted_for, (gpointer)copy.path);
        g_hash_table_add(review.accounted_for, (gpointer)copy.original);
        if (is_foreign(&review, copy.path))
            warning_at(NOWHERE, "'%s' is not examined: it is outside the project's repository", copy.path);
        else if (!config_excludes(project->config, copy.path))
            review_copy(&review, &copy);
    }
    find_orphans(&review);
    show_mend(&review);
    return review.examined;
}
