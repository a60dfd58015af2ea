/* Names, writes and reads files for a test. */
#include "core/own.h"
#include "core/test.h"
#include "primitives/disk.h"

#include <errno.h>
#include <string.h>
#include <testkit/files.h>

const char *tk_path(tk_test *t, const char *directory, const char *format, ...) {
    tk_text path = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_format(&path, "%s/", directory);
    tk_text_vformat(&path, format, arguments);
    va_end(arguments);
    tk_defer(t, NULL, path.data);
    return path.data;
}

const char *tk_write_bytes_at(tk_test *t, tk_origin origin, const char *path, const void *bytes,
                              size_t size) {
    TK_RUNTIME_SCOPE;
    int error = !path || (!bytes && size) ? EFAULT : tk_disk_write(path, bytes, size);
    if (error) tk_fail_at(t, origin, "cannot write %s: %s", path ? path : "NULL", strerror(error));
    return error ? NULL : path;
}

const char *tk_write_file_at(tk_test *t, tk_origin origin, const char *path, const char *text) {
    TK_RUNTIME_SCOPE;
    if (text) return tk_write_bytes_at(t, origin, path, text, strlen(text));
    tk_fail_at(t, origin, "the text to write is NULL");
    return NULL;
}

char *tk_read_file_at(tk_test *t, tk_origin origin, const char *path, size_t *size) {
    TK_RUNTIME_SCOPE;
    tk_text content = {0};
    tk_text_add(&content, "");
    int error = path ? tk_disk_read(path, &content) : EFAULT;
    tk_defer(t, NULL, content.data);
    if (size) *size = error ? 0 : content.length;
    if (error) tk_fail_at(t, origin, "cannot read %s: %s", path ? path : "NULL", strerror(error));
    return error ? NULL : content.data;
}
