/* Reads the sources of a program that a command line names. */
#include "cli/sources.h"

#include "cli/output.h"
#include "config/paths.h"
#include "emit/smoke.h"
#include "scan/flags.h"
#include "support/diagnostic.h"
#include "support/words.h"

/* A line is a file, or a directory in which to look for the relative ones below it. */
static bool read_list(const char *list, Names *paths) {
    g_autofree char *text = NULL;
    if (!g_file_test(list, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(list, &text, NULL, NULL)) {
        error_at(NOWHERE, "cannot read '%s'", list);
        return false;
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Names directories = {0};
    for (char **line = lines; *line; line++) {
        const char *path = pool_string(*line);
        EACH (directory, directories)
            if (*path && !g_path_is_absolute(path) && path_has(directory, path))
                path = path_join(directory, path);
        Names *into = g_file_test(path, G_FILE_TEST_IS_DIR) ? &directories : paths;
        if (*path) PUSH(*into, path);
    }
    return true;
}

ExitStatus program_paths(const Invocation *invocation, Names *paths) {
    const char *list = invocation->values[OPTION_SEARCH];
    if (list && !read_list(list, paths)) return EXIT_FAULT;
    EACH (path, invocation->operands) PUSH(*paths, path);
    if (paths->count) return EXIT_DONE;
    if (!list) return usage_error(invocation->command, "SOURCE is missing");
    error_at(NOWHERE, "the program has no C source; describe it in a sidecar");
    return EXIT_FAULT;
}

static const char *default_name(const char *path) {
    char *name = pool_copy(path, strlen(path) + 1), *slash = strrchr(name, '/');
    if (slash) name = slash + 1;
    name[strcspn(name, ".,;")] = '\0';
    return *name ? name : "program";
}

ExitStatus program_read(const Invocation *invocation, Names paths, const char *output, Program *program,
                        Names *inputs) {
    const char *build = invocation->values[OPTION_BUILD_DIRECTORY], *name = invocation->values[OPTION_NAME];
    Names given = {0};
    ExitStatus status = read_compiler_flags(invocation, &given);
    if (status != EXIT_DONE) return status;
    Units units = {0};
    EACH (path, paths) {
        Names flags = {0}, entries = {0};
        PUSH(entries, path);
        PUSH(entries, output ? output : paths.items[0]);
        if (build && !flags_from_database(build, entries, &flags)) return EXIT_FAULT;
        EACH (flag, given) PUSH(flags, flag);
        Unit *unit = unit_parse_source(path, flags);
        if (!unit) continue;
        PUSH(units, unit);
        EACH (input, unit_file_paths(unit))
            if (!names_contain(*inputs, input)) PUSH(*inputs, input);
    }
    if (units.count && !error_count())
        *program = resolve_program(units, name ? name : default_name(paths.items[0]));
    return error_count() ? EXIT_FAULT : EXIT_DONE;
}

bool names_program(const Invocation *invocation) {
    return invocation->operands.count && g_str_has_suffix(invocation->operands.items[0], ".c");
}

ExitStatus explain_sources(const Invocation *invocation) {
    Names paths = {0}, inputs = {0};
    Program program = {0};
    ExitStatus status = program_paths(invocation, &paths);
    if (status == EXIT_DONE) status = program_read(invocation, paths, NULL, &program, &inputs);
    if (status != EXIT_DONE) return status;
    return print_text(explain_program(&program)->str) ? EXIT_DONE : EXIT_FAULT;
}
