/* Reads and writes whole files. */
#include "primitives/disk.h"

#include "core/own.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int tk_disk_read(const char *path, tk_text *into) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    char block[4096];
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0)
        tk_text_add_span(into, block, (size_t)count);
    int error = count < 0 ? errno : 0;
    close(descriptor);
    return error;
}

static int make_parents(const char *path) {
    int error = 0;
    char *parent = tk_own_string(path);
    for (char *slash = parent; !error && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(parent, 0777) != 0 && errno != EEXIST) error = errno;
        *slash = '/';
    }
    tk_own_free(parent);
    return error;
}

int tk_disk_write(const char *path, const void *bytes, size_t size) {
    int error = make_parents(path);
    if (error) return error;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) return errno;
    for (size_t done = 0; !error && done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + done, size - done));
        if (count < 0)
            error = errno;
        else
            done += (size_t)count;
    }
    return close(descriptor) != 0 && !error ? errno : error;
}

int tk_disk_replace(const char *path, const void *bytes, size_t size) {
    tk_text draft = {0};
    tk_text_format(&draft, "%s.%d.new", path, gettid());
    int error = tk_disk_write(draft.data, bytes, size);
    struct stat old;
    if (!error && stat(path, &old) == 0 && chmod(draft.data, old.st_mode & ALLPERMS) != 0) error = errno;
    if (!error && rename(draft.data, path) != 0) error = errno;
    if (error) unlink(draft.data);
    tk_text_free(&draft);
    return error;
}
