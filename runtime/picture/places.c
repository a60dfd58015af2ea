/* Asks addr2line for the source lines of return addresses. */
#include "picture/picture.h"

#include "core/own.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *site;
    const struct link_map *object; /* NULL if it lies in none */
    tk_place place;
} query;

static int by_site(const void *left, const void *right) {
    uintptr_t one = (uintptr_t)((const query *)left)->site, other = (uintptr_t)((const query *)right)->site;
    return (one > other) - (one < other);
}

/* The questions are in a file, so that neither side waits for the other to read. -1 on failure. */
static int write_questions(const query *queries, size_t count) {
    tk_text text = {0};
    for (size_t i = 0; i < count; i++) /* the byte before a return address is part of the call */
        tk_text_format(&text, "0x%" PRIxPTR "\n", (uintptr_t)queries[i].site - 1 - queries->object->l_addr);
    int file = memfd_create("addresses", MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, text.data, text.length, 0) != (ssize_t)text.length) {
        close(file);
        file = -1;
    }
    tk_text_free(&text);
    return file;
}

/* Zero on failure. Its environment is empty: it then preloads nothing, and asks no debuginfod server. */
static pid_t start(const struct link_map *object, int questions, int answers) {
    char program[64];
    (void)snprintf(program, sizeof program, "/proc/%ld/exe", (long)getpid());
    char *words[] = {"addr2line", "-a", "-f", "-i", "-e", *object->l_name ? object->l_name : program, NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions)) return 0;
    pid_t child = 0;
    bool failed = posix_spawn_file_actions_adddup2(&actions, questions, STDIN_FILENO) ||
                  posix_spawn_file_actions_adddup2(&actions, answers, STDOUT_FILENO) ||
                  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) ||
                  posix_spawnp(&child, *words, &actions, NULL, words, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    return failed ? 0 : child;
}

static void ask(tk_test *t, const query *queries, size_t count, tk_text *answers) {
    int questions = write_questions(queries, count), ends[2];
    if (questions < 0) return;
    if (pipe2(ends, O_CLOEXEC) == 0) {
        pid_t child = start(queries->object, questions, ends[1]);
        close(ends[1]);
        char chunk[4096];
        for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) > 0 || (size && errno == EINTR);) {
            if (size > 0) tk_text_add_span(answers, chunk, (size_t)size);
            tk_test_progress(t);
        }
        close(ends[0]);
        while (child && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    }
    close(questions);
}

/* `location` is `FILE:LINE`, perhaps with ` (discriminator N)` after it. Question marks stand for the
 * unknown. */
static tk_place parse_frame(const char *function, char *location) {
    tk_place place = {.function = *function && *function != '?' ? function : NULL};
    char *colon = strrchr(location, ':');
    if (!colon) return place;
    *colon = '\0';
    place.line = (unsigned)strtoul(colon + 1, NULL, 10);
    place.file = place.line && strcmp(location, "??") != 0 ? location : NULL;
    if (!place.file) place.line = 0;
    return place;
}

static bool is_system_header(const char *file) {
    static const char *const folders[] = {"/usr/include/", "/usr/local/include/", "/lib/gcc/", "/lib/clang/",
                                          "/include/testkit/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        if (strstr(file, folders[i])) return true;
    return false;
}

static int worth(tk_place place) {
    return !place.file ? place.function != NULL : 3 - is_system_header(place.file);
}

/* An answer is its address, and then two lines a frame, innermost first. The places point into `answers`. */
static void parse(char *answers, query *queries, size_t count) {
    size_t begun = 0;
    for (char *line; (line = strsep(&answers, "\n")) && answers;) {
        if (strncmp(line, "0x", 2) == 0) {
            begun++;
        } else if (begun && begun <= count) {
            tk_place frame = parse_frame(line, strsep(&answers, "\n"));
            if (worth(frame) > worth(queries[begun - 1].place)) queries[begun - 1].place = frame;
        }
    }
}

/* Each site once, ascending, so that those of an object are neighbours. Returns how many there are. */
static size_t list_queries(const void *const *sites, size_t count, query *queries) {
    for (size_t i = 0; i < count; i++) queries[i].site = sites[i];
    qsort(queries, count, sizeof *queries, by_site);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const char *site = queries[i].site;
        if (!site || (kept && queries[kept - 1].site == site)) continue;
        Dl_info found;
        struct link_map *object = NULL;
        if (!dladdr1(site - 1, &found, (void **)&object, RTLD_DL_LINKMAP)) object = NULL;
        queries[kept++] = (query){.site = site, .object = object};
    }
    return kept;
}

void tk_places_find(tk_test *t, const void *const *sites, size_t count, tk_place *into) {
    TK_RUNTIME_SCOPE;
    if (!count) return;
    query *queries = tk_own_alloc(count * sizeof *queries, 0);
    size_t distinct = list_queries(sites, count, queries);
    for (size_t first = 0, end = 0; first < distinct; first = end) {
        while (end < distinct && queries[end].object == queries[first].object) end++;
        tk_text answers = {0};
        if (queries[first].object) ask(t, &queries[first], end - first, &answers);
        if (!answers.data) continue;
        tk_defer(t, NULL, answers.data);
        parse(answers.data, &queries[first], end - first);
    }
    for (size_t i = 0; i < count; i++) {
        const query *found = bsearch(&(query){.site = sites[i]}, queries, distinct, sizeof *queries, by_site);
        into[i] = found ? found->place : (tk_place){0};
    }
    tk_own_free(queries);
}
