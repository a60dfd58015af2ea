/* Runs libclang on a header, and passes its errors on. */
#include "scan/clang.h"

#include "scan/code.h"
#include "scan/flags.h"
#include "scan/overflow.h"
#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const char *scan_string(CXString string) {
    const char *text = clang_getCString(string);
    text = text && *text ? pool_string(text) : "";
    clang_disposeString(string);
    return text;
}

static const char *as_shown(const Unit *unit, const char *path) {
    size_t prefix = strlen(unit->directory);
    return g_str_has_prefix(path, unit->directory) && path[prefix] == '/' ? path + prefix + 1 : path;
}

SourceFile *scan_file(Unit *unit, CXFile file) {
    if (!file) return NULL;
    ScannedFile *known = g_hash_table_lookup(unit->file_by_handle, file);
    if (known) return &known->source;
    const char *path = scan_string(clang_getFileName(file));
    /* Folding `..` would name another file where a symbolic link comes before it. */
    const char *real = strstr(path, "/../") ? scan_string(clang_File_tryGetRealPathName(file)) : "";
    path = pool_take(g_canonicalize_filename(*real ? real : path, unit->directory));
    known = NEW(ScannedFile, .source.path = as_shown(unit, path), .file = file, .absolute_path = path);
    known->source.text = clang_getFileContents(unit->translation, file, &known->source.length);
    if (!known->source.text) known->source = (SourceFile){.path = known->source.path, .text = ""};
    g_hash_table_insert(unit->file_by_handle, file, known);
    return &known->source;
}

Location scan_location(Unit *unit, CXSourceLocation location) {
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    SourceFile *source = scan_file(unit, file);
    return source ? (Location){source, MIN(offset, source->length)} : NOWHERE;
}

static const char *too_large(void) {
    return pool_format("it is larger than the limit of %d MiB", MAX_HEADER_BYTES / 1024 / 1024);
}

static const char *unreadable(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) return g_strerror(errno);
    if (!S_ISREG(status.st_mode)) return "it is not a regular file";
    if (strpbrk(strrchr(path, '/'), "\"\\\n\r")) return "#include cannot spell its name";
    return status.st_size > MAX_HEADER_BYTES ? too_large() : NULL;
}

/* Of the parse in hand. */
static struct {
    bool running;
    const char *refused_path, *refusal;
} guard;

/* libclang has no hook for the files that it includes, and would wait for ever on a FIFO or read a file of
 * any size. So the program has its own `open`, which the dynamic linker gives to libclang too. */
int scan_open(const char *path, int flags, ...) __asm__("open");
int scan_open_large(const char *path, int flags, ...) __asm__("open64") __attribute__((alias("open")));

int scan_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    struct stat status;
    if (!guard.running || stat(path, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size > MAX_HEADER_BYTES)))
        return openat(AT_FDCWD, path, flags | O_LARGEFILE, mode);
    guard.refused_path = pool_string(path);
    guard.refusal = S_ISFIFO(status.st_mode) ? "it is not a regular file" : too_large();
    errno = EINVAL;
    return -1;
}

static void dispose_index(gpointer index) { clang_disposeIndex(index); }
static void dispose_translation(gpointer translation) { clang_disposeTranslationUnit(translation); }

/* The header is included from a file beside it, as generated code includes it. As the main file, its
 * `#pragma once` would be ignored. */
static enum CXErrorCode translate(const char *path, const char *sequel, Names flags, bool with_bodies,
                                  CXTranslationUnit *translation) {
    const char *name = strrchr(path, '/') + 1;
    struct CXUnsavedFile includer = {.Filename = pool_format("%.*s<testkit>.c", (int)(name - path), path),
                                     .Contents =
                                         sequel ? pool_format("#include \"%s\"\n%s", name, sequel) : ""};
    includer.Length = strlen(includer.Contents);
    Names arguments = words_split("-xc -fno-builtin -w -fno-spell-checking -resource-dir");
    PUSH(arguments, TESTKIT_CLANG_RESOURCE_DIR);
    PUSH(arguments, pool_format("-ferror-limit=%d", MAX_MESSAGES + 1));
    EACH (flag, flags) PUSH(arguments, flag);
    CXIndex index = clang_createIndex(false, false);
    pool_defer(dispose_index, index);
    guard = (__typeof__(guard)){.running = true};
    enum CXErrorCode code = clang_parseTranslationUnit2(
        index, includer.Filename, arguments.items, (int)arguments.count, &includer, 1,
        (with_bodies ? 0 : CXTranslationUnit_SkipFunctionBodies) |
            CXTranslationUnit_DetailedPreprocessingRecord,
        translation);
    guard.running = false;
    if (code == CXError_Success) pool_defer(dispose_translation, *translation);
    return code;
}

/* Some flags abort the parse, and others give an error that has no place in a file. */
static bool refuses_flags(enum CXErrorCode code, CXTranslationUnit translation) {
    if (code != CXError_Success) return true;
    if (!clang_getNumDiagnostics(translation)) return false;
    CXDiagnostic first = clang_getDiagnostic(translation, 0);
    bool placeless = clang_equalLocations(clang_getDiagnosticLocation(first), clang_getNullLocation());
    clang_disposeDiagnostic(first);
    return placeless;
}

/* libclang may know fewer processors and features than the compiler. Each -m flag is tried on an empty file,
 * so that one it lacks does not take the macros of the others with it. */
static Names without_refused_machine_flags(const char *path, Names flags) {
    Names kept = {0};
    EACH (flag, flags)
        if (!g_str_has_prefix(flag, "-m")) PUSH(kept, flag);
    EACH (flag, flags) {
        if (!g_str_has_prefix(flag, "-m")) continue;
        PUSH(kept, flag);
        CXTranslationUnit trial = NULL;
        enum CXErrorCode code = translate(path, NULL, kept, false, &trial);
        if (refuses_flags(code, trial)) kept.count--;
    }
    return kept;
}

static bool has_errors(Unit *unit, bool quietly) {
    if (guard.refusal) {
        const char *path = pool_take(g_canonicalize_filename(guard.refused_path, unit->directory));
        if (!quietly) error_at(NOWHERE, "cannot read '%s': %s", as_shown(unit, path), guard.refusal);
        return true;
    }
    bool any = false;
    for (unsigned i = 0, count = clang_getNumDiagnostics(unit->translation); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->translation, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            any = true;
            Location at = scan_location(unit, clang_getDiagnosticLocation(diagnostic));
            if (at.file && same(source_name(at.file), "<testkit>.c"))
                at = (Location){unit->header, unit->header ? unit->header->length : 0};
            if (!quietly) error_at(at, "%s", scan_string(clang_getDiagnosticSpelling(diagnostic)));
        }
        clang_disposeDiagnostic(diagnostic);
    }
    return any;
}

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
    (void)stack;
    Unit *unit = data;
    if (depth && !g_hash_table_contains(unit->file_by_handle, file))
        PUSH(unit->files, (ScannedFile *)scan_file(unit, file));
}

static Unit *parse(const char *written, Names flags, bool quietly, bool with_bodies) {
    Unit *unit = NEW(Unit, .directory = pool_take(g_get_current_dir()), .flags = flags,
                     .file_by_handle = pool_addresses());
    const char *path = g_path_is_absolute(written) ? written : pool_format("%s/%s", unit->directory, written);
    const char *problem = unreadable(path);
    if (problem) {
        if (!quietly) error_at(NOWHERE, "cannot read '%s': %s", written, problem);
        return NULL;
    }
    overflow_blame(written);
    enum CXErrorCode code = translate(path, "", flags, with_bodies, &unit->translation);
    if (refuses_flags(code, unit->translation))
        code =
            translate(path, "", without_refused_machine_flags(path, flags), with_bodies, &unit->translation);
    if (code != CXError_Success) {
        if (!quietly)
            error_at(NOWHERE, "libclang refuses to parse '%s' with the flags '%s'", written,
                     names_join(flags, " "));
        return NULL;
    }
    clang_getInclusions(unit->translation, note_inclusion, unit);
    unit->header = scan_file(unit, clang_getFile(unit->translation, path));
    if (has_errors(unit, quietly)) return NULL;
    scan_declarations(unit);
    return unit;
}

CXTranslationUnit scan_with_sequel(const Unit *unit, const char *sequel) {
    const char *path = ((const ScannedFile *)unit->header)->absolute_path;
    CXTranslationUnit translation = NULL;
    enum CXErrorCode code =
        translate(path, sequel, without_refused_machine_flags(path, unit->flags), false, &translation);
    return code == CXError_Success ? translation : NULL;
}

Unit *unit_parse(const char *path, Names flags) { return parse(path, flags, false, false); }

Unit *unit_parse_source(const char *path, Names flags) { return parse(path, flags, false, true); }

Unit *unit_try_parse(const char *path, Names flags) { return parse(path, flags, true, false); }

SourceFile *unit_header(const Unit *unit) { return unit->header; }

Names unit_flags(const Unit *unit) { return unit->flags; }

Names unit_file_paths(const Unit *unit) {
    Names paths = {0};
    EACH (file, unit->files) PUSH(paths, file->absolute_path);
    return paths;
}
