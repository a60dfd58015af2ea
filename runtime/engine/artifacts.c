/* Naming, writing and reading the files of a failure. */
#include "engine/artifacts.h"

#include "core/own.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 200 };

static const char *owned(tk_test *t, const tk_text *text) {
    tk_defer(t, NULL, text->data);
    return text->data;
}

const char *tk_artifact_stem(tk_test *t, const char *part) {
    const char *directory = getenv("TESTKIT_ARTIFACTS");
    tk_text path = {0};
    tk_text_format(&path, "%s/", directory && *directory ? directory : "testkit-artifacts");
    size_t start = path.length;
    tk_random hash = {0};
    for (const unsigned char *c = (const unsigned char *)t->name; *c; c++) {
        tk_text_format(&path, *c == '/' ? "." : isalnum(*c) || strchr("_-", *c) ? "%c" : "%%%02x", *c);
        hash.state = tk_random_next(&hash) ^ *c;
    }
    if (path.length - start > LONGEST_NAME) {
        tk_text_truncate(&path, start + LONGEST_NAME);
        tk_text_format(&path, "-%llx", (unsigned long long)hash.state);
    }
    if (part) tk_text_format(&path, "-%s", part);
    return owned(t, &path);
}

const char *tk_artifact_path(tk_test *t, const char *stem, const char *ending) {
    tk_text path = {0};
    tk_text_format(&path, "%s%s", stem, ending);
    return owned(t, &path);
}

const char *tk_artifact_shard_stem(tk_test *t, const char *stem) {
    const char *text = getenv("TESTKIT_SHARD"), *slash = text ? strchr(text, '/') : NULL;
    unsigned long long count = slash ? strtoull(slash + 1, NULL, 10) : 1;
    if (count <= 1) return stem;
    tk_text path = {0};
    tk_text_format(&path, "%s.shard-%llu-of-%llu", stem, strtoull(text, NULL, 10), count);
    return owned(t, &path);
}

bool tk_make_parents(const char *path) {
    char *copy = tk_own_string(path);
    int error = 0;
    for (char *slash = copy; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        error = mkdir(copy, 0777) == 0 || errno == EEXIST ? 0 : errno;
    }
    tk_own_free(copy);
    errno = error;
    return !error;
}

void tk_artifact_write(tk_test *t, const char *path, const char *what, const tk_text *text) {
    TK_RUNTIME_SCOPE;
    tk_text draft = {0};
    tk_text_format(&draft, "%s.%ld", path, (long)getpid());
    FILE *file = tk_make_parents(path) ? fopen(draft.data, "w") : NULL;
    bool is_written = file && fputs(tk_text_string(text), file) >= 0;
    is_written = file && fclose(file) == 0 && is_written && rename(draft.data, path) == 0;
    char *absolute = is_written ? realpath(path, NULL) : NULL;
    if (absolute)
        tk_test_hint(t, "%s is in %s", what, absolute);
    else
        tk_test_hint(t, "%s could not be saved as %s: %s", what, path, strerror(errno));
    if (!is_written) unlink(draft.data);
    free(absolute);
    tk_text_free(&draft);
}

void tk_reproducer_parse(tk_test *t, const char *name, const char *text, tk_tape *into) {
    unsigned line = 0;
    const char *problem = tk_tape_read(text, into, &line);
    if (problem) tk_fail_at(t, (tk_origin){name, line}, "%s", problem);
}

bool tk_reproducer_load(tk_test *t, const char *path, tk_tape *into) {
    TK_RUNTIME_SCOPE;
    FILE *file = fopen(path, "r");
    if (!file && (errno == ENOENT || errno == ENOTDIR)) return false;
    char *text = NULL;
    size_t size = 0;
    bool is_read = file && getdelim(&text, &size, '\0', file) > 0, is_whole = file && fgetc(file) == EOF;
    int error = !file || ferror(file) ? errno : 0;
    if (file) (void)fclose(file);
    tk_defer(t, NULL, text);
    if (error) tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", path, strerror(error));
    tk_reproducer_parse(t, path, is_read && is_whole ? text : "", into);
    return true;
}
