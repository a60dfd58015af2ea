/* Counts the visits of some pages in a gdbm file. Its calls are recorded to a trace, or shadowed by a
 * program:
 *
 *     visits DATABASE record TRACE
 *     visits DATABASE shadow PROGRAM
 */
#include "gdbm_proxy.gen.h"

#include <stdio.h>
#include <string.h>

static void visit(GDBM_FILE file, char *page) {
    datum key = {page, (int)strlen(page)}, old = gdbm_fetch(file, key);
    unsigned char count = old.dptr ? (unsigned char)(*old.dptr + 1) : 1;
    free(old.dptr);
    if (count == 3)
        gdbm_delete(file, key);
    else
        gdbm_store(file, key, (datum){(char *)&count, 1}, count == 1 ? GDBM_INSERT : GDBM_REPLACE);
}

static int work(const char *database) {
    static char *const pages[] = {"/", "/about", "/", "/café", "/", "/about", "/"};
    GDBM_FILE file = gdbm_open(database, 0, GDBM_NEWDB, 0600, NULL);
    if (!file) return 1;
    for (size_t i = 0; i < sizeof pages / sizeof *pages; i++) visit(file, pages[i]);
    return gdbm_close(file);
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    tk_recorder *recorder = strcmp(argv[2], "shadow") == 0
                                ? tk_recorder_open((tk_recorder_options){.shadow = argv[3]})
                                : tk_recorder_open((tk_recorder_options){.path = argv[3]});
    if (!recorder) perror(argv[3]);
    gdbm_proxy_record(recorder);
    int status = work(argv[1]);
    tk_recorder_state state = tk_recorder_close(recorder);
    return status || !recorder || state.error || state.shadow_status;
}
