/* Reads, writes, digests and removes files. */
#include "campaign/files.h"

#include "support/diagnostic.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

const GString *file_read(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autofree char *contents = NULL;
    gsize length = 0;
    struct stat status;
    const char *problem = stat(path, &status)        ? g_strerror(errno)
                          : !S_ISREG(status.st_mode) ? "it is not a regular file"
                          : !g_file_get_contents(path, &contents, &length, &error) ? error->message
                                                                                   : NULL;
    if (problem) error_at(NOWHERE, "cannot read '%s': %s", path, problem);
    return problem ? NULL : g_string_append_len(pool_text(), contents, (gssize)length);
}

bool file_write(const char *path, const GString *text) {
    g_autoptr(GError) error = NULL;
    if (g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0666, &error))
        return true;
    error_at(NOWHERE, "cannot write '%s': %s", path, error->message);
    return false;
}

const char *text_sha256(const GString *text) {
    return pool_take(g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text->str, text->len));
}

const char *file_sha256(const char *path) {
    PoolMark mark = pool_mark();
    const GString *text = file_read(path);
    char *digest = text ? g_strdup(text_sha256(text)) : NULL;
    pool_rewind(mark);
    return digest ? pool_take(digest) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void tree_remove(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT); }
