/* Shows where two runs of bytes first differ. */
#include "primitives/diff.h"

enum { BYTES_AROUND = 8 };

size_t tk_diff_offset(tk_span got, tk_span want) {
    size_t offset = 0;
    while (offset < got.length && offset < want.length && got.start[offset] == want.start[offset]) offset++;
    return offset;
}

static void add_row(const char *label, tk_span bytes, size_t offset, tk_text *into) {
    size_t first = offset > BYTES_AROUND ? offset - BYTES_AROUND : 0;
    tk_text_format(into, "\n  %s%s", label, first ? " ..." : "");
    for (size_t index = first; index < bytes.length && index <= offset + BYTES_AROUND; index++)
        tk_text_format(into, index == offset ? " [%02x]" : " %02x", (unsigned char)bytes.start[index]);
    if (offset == bytes.length) tk_text_add(into, " [end]");
    if (offset + BYTES_AROUND + 1 < bytes.length) tk_text_add(into, " ...");
}

void tk_diff_bytes(tk_span got, tk_span want, tk_text *into) {
    size_t offset = tk_diff_offset(got, want);
    tk_text_format(into, "the bytes differ at offset %zu", offset);
    if (got.length != want.length)
        tk_text_format(into, " (size: got %zu, want %zu)", got.length, want.length);
    add_row("got ", got, offset, into);
    add_row("want", want, offset, into);
}
