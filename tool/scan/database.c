/* Reads compile_commands.json. */
#include "scan/flags.h"

#include "scan/clang.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <clang-c/CXCompilationDatabase.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The file itself need not exist yet, but its directory may be reached through links. */
static const char *identity(const char *path, const char *directory) {
    g_autofree char *absolute = g_canonicalize_filename(path, directory);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *real = realpath(parent, NULL);
    return pool_format("%s%s", real ? real : parent, strrchr(absolute, '/'));
}

/* A cross gcc says what it compiles for only in its name, such as aarch64-linux-gnu-gcc-12. */
static const char *target_of(const char *compiler) {
    g_autofree char *name = g_path_get_basename(compiler);
    const char *end = g_strrstr(name, "-gcc"), *dash = strchr(name, '-');
    return end && dash < end ? pool_format("--target=%.*s", (int)(end - name), name) : NULL;
}

static Names flags_of(CXCompileCommand command, const char *directory) {
    Names words = {0}, unknown = {0};
    for (unsigned i = 0, count = clang_CompileCommand_getNumArgs(command); i < count; i++) {
        const char *word = scan_string(clang_CompileCommand_getArg(command, i));
        if (i == 0) word = target_of(word);
        if (word) PUSH(words, word);
    }
    return flags_for_scanning(words, directory, &unknown);
}

/* Asked for one file, libclang invents a command where there is none, so this looks through them all. */
static bool find_entry(CXCompileCommands commands, const char *source, Names *flags) {
    const char *wanted = identity(source, NULL), *name = strrchr(wanted, '/') + 1;
    for (unsigned i = 0, count = clang_CompileCommands_getSize(commands); i < count; i++) {
        CXCompileCommand command = clang_CompileCommands_getCommand(commands, i);
        const char *file = scan_string(clang_CompileCommand_getFilename(command));
        if (!g_str_has_suffix(file, name)) continue;
        const char *directory =
            pool_take(g_canonicalize_filename(scan_string(clang_CompileCommand_getDirectory(command)), NULL));
        if (!same(identity(file, directory), wanted)) continue;
        *flags = flags_of(command, directory);
        return true;
    }
    return false;
}

/* libclang writes its complaints straight to stderr, with one about a file that nobody asked for. */
static CXCompilationDatabase load_quietly(const char *directory, CXCompilationDatabase_Error *status) {
    int saved = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
    if (saved >= 0 && nowhere >= 0) dup2(nowhere, STDERR_FILENO);
    CXCompilationDatabase database = clang_CompilationDatabase_fromDirectory(directory, status);
    if (saved >= 0) dup2(saved, STDERR_FILENO), close(saved);
    if (nowhere >= 0) close(nowhere);
    return database;
}

static CXCompilationDatabase load(const char *build_directory) {
    const char *path = pool_format("%s/compile_commands.json", build_directory);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        error_at(NOWHERE,
                 "there is no '%s'; -p needs a configured build directory, which with CMake takes "
                 "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                 path);
        return NULL;
    }
    CXCompilationDatabase_Error status = CXCompilationDatabase_NoError;
    CXCompilationDatabase database = load_quietly(build_directory, &status);
    if (status != CXCompilationDatabase_NoError) {
        error_at(NOWHERE, "'%s' is not a compilation database; configure the build again", path);
        return NULL;
    }
    return database;
}

bool compilations_read(const char *build_directory, Compilations *compilations) {
    CXCompilationDatabase database = load(build_directory);
    if (!database) return false;
    CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
    for (unsigned i = 0, count = clang_CompileCommands_getSize(commands); i < count; i++) {
        CXCompileCommand command = clang_CompileCommands_getCommand(commands, i);
        const char *directory =
            pool_take(g_canonicalize_filename(scan_string(clang_CompileCommand_getDirectory(command)), NULL));
        Compilation *entry =
            NEW(Compilation, identity(scan_string(clang_CompileCommand_getFilename(command)), directory),
                directory, .flags = flags_of(command, directory));
        for (unsigned word = 0; word < clang_CompileCommand_getNumArgs(command); word++)
            PUSH(entry->words, scan_string(clang_CompileCommand_getArg(command, word)));
        PUSH(*compilations, entry);
    }
    clang_CompileCommands_dispose(commands);
    clang_CompilationDatabase_dispose(database);
    return true;
}

bool flags_from_database(const char *build_directory, Names sources, Names *flags) {
    const char *path = pool_format("%s/compile_commands.json", build_directory);
    CXCompilationDatabase database = load(build_directory);
    if (!database) return false;
    CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
    bool found = false;
    EACH (source, sources) found = found || find_entry(commands, source, flags);
    clang_CompileCommands_dispose(commands);
    clang_CompilationDatabase_dispose(database);
    if (!found)
        error_at(NOWHERE,
                 "'%s' has no entry for '%s'; compile that file in this build, or give the flags after '--'",
                 path, names_join(sources, "' or '"));
    return found;
}
