/* Replays the fuzzer's seeds and finds, each also cut short at every byte. */
#include <criterion/criterion.h>
#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

Test(corpus, replays) {
    g_autoptr(GDir) corpus = g_dir_open(CORPUS, 0, NULL);
    cr_assert_not_null(corpus);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(corpus)); count++) {
        g_autofree char *path = g_build_filename(CORPUS, name, NULL), *text = NULL;
        gsize length = 0;
        cr_assert(g_file_get_contents(path, &text, &length, NULL));
        for (gsize cut = 1; cut <= length; cut++) {
            g_autofree uint8_t *exact = g_memdup2(text, cut);
            LLVMFuzzerTestOneInput(exact, cut);
        }
    }
    cr_assert_gt(count, 0);
}
