/* Writing files. Each goes to a temporary file first, and none takes its place until all are complete. */
#include "cli/output.h"

#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/copies.h"
#include "validate/git.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { FILE_MISSING, FILE_CURRENT, FILE_STALE, FILE_REFUSED } FileState;

static bool cannot_write(const char *path, const char *why) {
    error_at(NOWHERE, "cannot write '%s': %s", path, why);
    return false;
}

bool print_text(const char *text) {
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           cannot_write("standard output", g_strerror(errno));
}

/* One rule with an absolute path on each further line, which is not how people write a Makefile. */
static bool is_depfile(const char *text) {
    const char *end = strchr(text, '\n');
    if (!end || !g_str_has_suffix(pool_span(text, (size_t)(end - text)), ": \\")) return false;
    for (; end && end[1]; end = strchr(end + 1, '\n'))
        if (strncmp(end - 1, "\\\n  /", 5) != 0) return false;
    return true;
}

static bool is_ours(const Output *output, const char *text) {
    switch (output->kind) {
    case OUTPUT_SOURCE: return has_banner(text);
    case OUTPUT_DEPFILE: return is_depfile(text);
    case OUTPUT_LINKER_OPTIONS: return g_str_has_prefix(text, "--wrap=") && strstr(text, " --undefined=");
    case OUTPUT_PAGE: return true;
    default: return false;
    }
}

static FileState state_of(const Output *output) {
    struct stat status;
    if (stat(output->path, &status) != 0) return FILE_MISSING;
    g_autofree char *text = NULL;
    gsize length = 0;
    const char *problem = !S_ISREG(status.st_mode) ? "it is not a regular file"
                          : !g_file_get_contents(output->path, &text, &length, NULL) ? "it cannot be read"
                          : length && !is_ours(output, text) ? "it exists, and testkit did not generate it"
                                                             : NULL;
    if (problem) return cannot_write(output->path, problem), FILE_REFUSED;
    return length == output->text->len && memcmp(text, output->text->str, length) == 0 ? FILE_CURRENT
                                                                                       : FILE_STALE;
}

/* A link is written through, not replaced. */
static const char *destination_of(const Output *output) {
    char *real = realpath(output->path, NULL);
    return real ? pool_take(real) : output->path;
}

static const char *stage(const Output *output) {
    const char *destination = destination_of(output);
    char *temporary = (char *)pool_format("%s.XXXXXX", destination);
    bool writable = g_mkdir_with_parents(pool_take(g_path_get_dirname(destination)), 0777) == 0 &&
                    (access(destination, W_OK) == 0 || errno == ENOENT);
    int descriptor = writable ? g_mkstemp_full(temporary, O_WRONLY, 0666) : -1;
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool written = file && fwrite(output->text->str, 1, output->text->len, file) == output->text->len;
    int cause = errno;
    if (file && fclose(file) != 0 && written) written = false, cause = errno;
    if (written) return temporary;
    if (descriptor >= 0) unlink(temporary);
    cannot_write(output->path, g_strerror(cause));
    return NULL;
}

static bool are_distinct(Outputs outputs) {
    GHashTable *seen = pool_names();
    EACH (output, outputs)
        if (!g_hash_table_add(seen,
                              (gpointer)pool_take(g_canonicalize_filename(destination_of(&output), NULL))))
            return cannot_write(output.path, "two outputs have this name");
    return true;
}

bool outputs_write(Outputs outputs) {
    const char **staged = pool_alloc(outputs.count * sizeof(const char *));
    FileState *states = pool_alloc(outputs.count * sizeof *states);
    bool sound = are_distinct(outputs);
    for (size_t i = 0; i < outputs.count; i++)
        sound &= (states[i] = state_of(&outputs.items[i])) != FILE_REFUSED;
    for (size_t i = 0; i < outputs.count && sound; i++)
        if (states[i] != FILE_CURRENT || outputs.items[i].kind == OUTPUT_DEPFILE)
            sound = (staged[i] = stage(&outputs.items[i])) != NULL;
    for (size_t i = 0; i < outputs.count; i++) {
        if (!staged[i]) continue;
        if (sound && rename(staged[i], destination_of(&outputs.items[i])) != 0)
            sound = cannot_write(outputs.items[i].path, g_strerror(errno));
        if (!sound) unlink(staged[i]);
    }
    return sound;
}

bool outputs_check(Outputs outputs) {
    bool current = true;
    for (size_t i = 0; i < outputs.count; i++) {
        FileState state =
            outputs.items[i].kind == OUTPUT_DEPFILE ? FILE_CURRENT : state_of(&outputs.items[i]);
        const GString *present = state == FILE_STALE ? file_text(outputs.items[i].path) : NULL;
        if (present && is_current(present, outputs.items[i].text)) state = FILE_CURRENT;
        if (state == FILE_MISSING || state == FILE_STALE)
            error_at(NOWHERE, "'%s' is %s; generate it without --check", outputs.items[i].path,
                     state == FILE_MISSING ? "missing" : "out of date");
        if (state == FILE_STALE)
            git_show_difference(outputs.items[i].path, outputs.items[i].path, outputs.items[i].text);
        current &= state == FILE_CURRENT;
    }
    return current;
}

static void append_path(GString *text, const char *path) {
    for (const char *c = path; *c; c++) {
        if (strchr(" #:", *c)) g_string_append_c(text, '\\');
        if (*c == '$') g_string_append_c(text, '$');
        g_string_append_c(text, *c);
    }
}

const GString *depfile_text(const char *target, Names prerequisites) {
    GString *text = pool_text();
    append_path(text, target);
    g_string_append_c(text, ':');
    EACH (path, prerequisites) append_path(g_string_append(text, " \\\n  "), path);
    return g_string_append_c(text, '\n');
}
