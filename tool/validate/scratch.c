/* Temporary folders. */
#include "validate/scratch.h"

#include "campaign/files.h"
#include "config/paths.h"
#include "support/diagnostic.h"

#include <dirent.h>
#include <stdlib.h>

static GPtrArray *folders;

static void remove_folders(void) {
    for (guint i = 0; i < folders->len; i++) tree_remove(folders->pdata[i]);
}

const char *scratch_folder(void) {
    g_autoptr(GError) error = NULL;
    char *path = g_dir_make_tmp("testkit-XXXXXX", &error);
    if (!path) {
        error_at(NOWHERE, "cannot make a temporary folder: %s", error->message);
        return NULL;
    }
    if (!folders) {
        folders = g_ptr_array_new();
        (void)atexit(remove_folders);
    }
    g_ptr_array_add(folders, path);
    return path_real(path);
}

Names folder_entries(const char *folder) {
    Names names = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') PUSH(names, pool_string(entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}
