/* Running other programs. */
#include "validate/program.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

Names words_of(const char *const *words) {
    Names names = {0};
    while (*words) PUSH(names, *words++);
    return names;
}

Names words_plus(Names first, Names second) {
    Names all = {0};
    EACH (word, first) PUSH(all, word);
    EACH (word, second) PUSH(all, word);
    return all;
}

static char **vector_of(Names command) {
    char **vector = pool_alloc((command.count + 1) * sizeof *vector);
    for (size_t i = 0; i < command.count; i++) vector[i] = (char *)command.items[i];
    return vector;
}

static void close_file(gpointer file) { (void)fclose(file); }

static GString *contents_of(FILE *file) {
    GString *text = pool_text();
    char block[BUFSIZ];
    if (fseek(file, 0, SEEK_SET) != 0) return text;
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        g_string_append_len(text, block, (gssize)size);
    return text;
}

/* Through files, since g_spawn_sync takes no input and loses the length of output that holds a NUL. */
Outcome program_capture(Names command, const GString *input) {
    FILE *in = tmpfile(), *out = tmpfile(), *err = tmpfile();
    Outcome outcome = {NOT_STARTED, pool_text(), NULL};
    g_autoptr(GError) error = NULL;
    GPid child;
    int status;
    if (!in || !out || !err || (input && fwrite(input->str, 1, input->len, in) != input->len) ||
        fseek(in, 0, SEEK_SET) != 0 ||
        !g_spawn_async_with_fds(NULL, vector_of(command), NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child,
                                fileno(in), fileno(out), fileno(err), &error) ||
        waitpid(child, &status, 0) < 0)
        outcome.complaint = pool_string(error ? error->message : g_strerror(errno));
    else
        outcome = (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            contents_of(out), g_strchomp(contents_of(err)->str)};
    g_clear_pointer(&in, close_file);
    g_clear_pointer(&out, close_file);
    g_clear_pointer(&err, close_file);
    return outcome;
}

bool program_run(Names command) {
    g_autoptr(GError) error = NULL;
    int status;
    if (g_spawn_sync(NULL, vector_of(command), NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
                     &error))
        return status == 0;
    error_at(NOWHERE, "cannot run %s: %s", command.items[0], error->message);
    return false;
}

const char *shell_spelling(Names command) {
    Names words = {0};
    EACH (word, command) {
        bool plain = *word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./+-")];
        PUSH(words, plain ? word : pool_take(g_shell_quote(word)));
    }
    return names_join(words, " ");
}

Names build_command(const char *build_directory, const char *target) {
    return is_cmake_tree(build_directory) ? WORDS("cmake", "--build", build_directory, "--target", target)
                                          : WORDS("meson", "compile", "-C", build_directory, target);
}
