/* Lines and columns of source files. */
#include "support/source.h"

#include <string.h>

size_t source_line_end(const SourceFile *file, size_t offset) {
    if (offset >= file->length) return 0;
    if (file->text[offset] != '\r') return file->text[offset] == '\n';
    return offset + 1 < file->length && file->text[offset + 1] == '\n' ? 2 : 1;
}

size_t source_continuation(const SourceFile *file, size_t offset) {
    if (offset >= file->length || file->text[offset] != '\\') return 0;
    size_t end = source_line_end(file, offset + 1);
    return end ? end + 1 : 0;
}

static void index_lines(SourceFile *file) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    bool marked = file->length >= 3 && memcmp(file->text, byte_order_mark, 3) == 0;
    PUSH(file->line_starts, marked ? 3 : 0);
    for (size_t offset = 0; offset < file->length; offset++)
        if (file->text[offset] <= '\r' && source_line_end(file, offset) == 1)
            PUSH(file->line_starts, offset + 1);
}

unsigned location_line(Location at) {
    if (!at.file->line_starts.count) index_lines(at.file);
    /* Places are mostly asked for in order: on the line of the last one, or on the next. */
    const size_t *starts = at.file->line_starts.items;
    for (size_t line = at.file->last_line; line < at.file->last_line + 2; line++)
        if (line + 1 < at.file->line_starts.count && starts[line] <= at.offset &&
            at.offset < starts[line + 1])
            return (unsigned)(at.file->last_line = line) + 1;
    size_t low = 0;
    for (size_t count = at.file->line_starts.count; count > 1; count -= count / 2)
        low += starts[low + count / 2] <= at.offset ? count / 2 : 0;
    at.file->last_line = low;
    return (unsigned)low + 1;
}

unsigned location_column(Location at) {
    unsigned line = location_line(at);
    size_t start = at.file->line_starts.items[line - 1];
    return (unsigned)(MAX(at.offset, start) - start) + 1;
}

const char *source_name(const SourceFile *file) {
    const char *slash = strrchr(file->path, '/');
    return slash ? slash + 1 : file->path;
}
