/* Files in temporary directories. Goldens that change are pytest's. */
#include "outcome.h"

TK_TEST(files, come_back_as_written) {
    const char *path = tk_path(t, tk_tmpdir(t), "new/folders/%d.bin", 7);
    unsigned char bytes[10000];
    size_t size = 0;
    tk_random_bytes(tk_test_random(t), bytes, sizeof bytes);
    const char *content = tk_read_file(t, tk_write_bytes(t, path, bytes, sizeof bytes), &size);
    tk_equal_bytes(t, content, size, bytes, sizeof bytes);
    tk_equal(t, tk_read_file(t, tk_write_file(t, path, ""), NULL), "");
}

FAILS(unreadable, "cannot read /: Is a directory", tk_read_file(t, "/", NULL))
FAILS(unwritable, "cannot write /dev/null/a: Not a directory", tk_write_file(t, "/dev/null/a", ""))
FAILS(null_text, "the text to write is NULL", tk_write_file(t, "a", NULL))
FAILS(null_golden, "a.txt: got NULL", tk_golden(t, "a.txt", NULL))
