/* Digests of the files under a directory. Contents are compared, since times of change are too coarse. */
#include "process/tree.h"

#include "core/own.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <testkit/files.h>
#include <unistd.h>

typedef struct file {
    const char *name; /* from the top of the tree */
    uint64_t digest;
    const struct file *next;
} file;

struct tk_tree {
    tk_test *t;
    const char *directory;
    const file *files;
};

/* FNV-1a. A file that cannot be read counts by its size. */
static uint64_t digest_of(const char *path, const struct stat *status) {
    if (!S_ISREG(status->st_mode)) return status->st_mode & S_IFMT;
    uint64_t digest = 0xcbf29ce484222325U ^ (uint64_t)status->st_size;
    unsigned char block[1 << 14];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return digest;
    for (ssize_t length; (length = read(descriptor, block, sizeof block)) > 0;)
        for (ssize_t i = 0; i < length; i++) digest = (digest ^ block[i]) * 0x100000001b3U;
    close(descriptor);
    return digest;
}

static void add_files(tk_tree *tree, const char *directory) {
    DIR *listing = opendir(directory);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        const char *path = tk_path(tree->t, directory, "%s", entry->d_name);
        struct stat status;
        if (lstat(path, &status) != 0) continue;
        file *found = tk_alloc(tree->t, sizeof *found);
        *found = (file){path + strlen(tree->directory) + 1, digest_of(path, &status), tree->files};
        tree->files = found;
        tk_test_progress(tree->t);
        if (S_ISDIR(status.st_mode)) add_files(tree, path);
    }
    closedir(listing);
}

tk_tree *tk_tree_take(tk_test *t, const char *directory) {
    TK_RUNTIME_SCOPE;
    tk_tree *tree = tk_alloc(t, sizeof *tree);
    *tree = (tk_tree){t, directory, NULL};
    add_files(tree, directory);
    return tree;
}

static const file *find(const tk_tree *tree, const char *name) {
    const file *found = tree->files;
    while (found && strcmp(found->name, name) != 0) found = found->next;
    return found;
}

static const char *describe(tk_test *t, const char *verb, const file *which) {
    tk_text text = {0};
    tk_text_format(&text, "%s '%s'", verb, which->name);
    tk_defer(t, NULL, text.data);
    return text.data;
}

const char *tk_tree_difference(const tk_tree *before, unsigned kinds) {
    const tk_tree *after = tk_tree_take(before->t, before->directory);
    for (const file *old = before->files; old; old = old->next) {
        const file *now = find(after, old->name);
        if (!now && kinds & TK_TREE_REMOVED) return describe(before->t, "removed", old);
        if (now && now->digest != old->digest && kinds & TK_TREE_CHANGED)
            return describe(before->t, "changed", old);
    }
    for (const file *now = after->files; now && kinds & TK_TREE_CREATED; now = now->next)
        if (!find(before, now->name)) return describe(before->t, "created", now);
    return NULL;
}
