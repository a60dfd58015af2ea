/* The validator that compiles layers for other machines. */
#include "validate/validator.h"

#include "scan/clang.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/sources.h"

static bool has_system(const char *triple) {
    return strchr(triple, '-') &&
           !pattern_first("-(none|elf|eabi|eabihf)(-|$)|-unknown$", triple).groups.count;
}

/* Flags for the build's own machine would contradict the target. */
static Names flags_for(const Source *source, Names target) {
    Names flags = WORDS("-xc", "-fno-spell-checking", "-resource-dir", TESTKIT_CLANG_RESOURCE_DIR),
          built = source->compilation->flags;
    for (size_t i = 0; i < built.count; i++)
        if (words_contain("--sysroot -isysroot -target --target", built.items[i]))
            i++;
        else if (!pattern_first("^(-m|--target=|-pthread$|-W|-w$|-pedantic|-fsanitize|-fcf-protection)",
                                built.items[i])
                      .groups.count)
            PUSH(flags, built.items[i]);
    const char *triple = target.items[0];
    if (!same(triple, "freestanding")) PUSH(flags, pool_format("--target=%s", triple));
    if (!has_system(triple)) flags = words_plus(flags, WORDS("-ffreestanding", "-nostdlibinc"));
    PUSH(flags, "-Werror=implicit-function-declaration");
    for (size_t i = 1; i < target.count; i++) PUSH(flags, target.items[i]);
    return flags;
}

static void report(const Project *project, CXDiagnostic diagnostic, const Source *source,
                   const char *target) {
    CXFile file = NULL;
    Spot at = {0};
    clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &at.line, &at.column, NULL);
    at.path = file ? scan_string(clang_File_tryGetRealPathName(file)) : NULL;
    const char *message = scan_string(clang_getDiagnosticSpelling(diagnostic));
    if (project_owns(project, at.path))
        finding_at(at, "for %s: %s", target, message);
    else
        finding_at((Spot){.path = source->path}, "for %s: %s%s%s", target, at.path ? at.path : "",
                   at.path ? ": " : "", message);
}

static bool compile(const Project *project, CXIndex index, const Source *source, const char *target) {
    Names words = words_split(target), flags = words.count ? flags_for(source, words) : words;
    CXTranslationUnit translation = NULL;
    if (!words.count || clang_parseTranslationUnit2(index, source->path, flags.items, (int)flags.count, NULL,
                                                    0, 0, &translation) != CXError_Success) {
        error_at(NOWHERE,
                 "libclang does not know the target '%s'; write 'freestanding', or a triple such as wasm32",
                 target);
        return false;
    }
    for (unsigned i = 0; i < clang_getNumDiagnostics(translation); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(translation, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            report(project, diagnostic, source, target);
        clang_disposeDiagnostic(diagnostic);
    }
    clang_disposeTranslationUnit(translation);
    return true;
}

static size_t check_layer(const Project *project, const Layer *layer) {
    Sources sources = {0};
    EACH (source, project_sources(project))
        if (!source->is_test && !source->is_generated &&
            config_layer_of(project->config, source->path) == layer)
            PUSH(sources, source);
    if (!sources.count)
        error_at(NOWHERE, "the layer '%s' is to be portable, but the build compiles no C file of it",
                 layer->name);
    CXIndex index = clang_createIndex(false, false);
    EACH (target, layer->portable)
        EACH (source, sources)
            if (!compile(project, index, source, target)) break;
    clang_disposeIndex(index);
    return sources.count;
}

size_t validate_portable(const Project *project) {
    size_t count = 0;
    EACH (layer, project->config->layers)
        if (layer->portable.count) count += check_layer(project, layer);
    return count;
}
