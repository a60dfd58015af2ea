/* The validator `benchmarks`: each hand-written benchmark has a ceiling, and ends. */
#include "validate/sources.h"

#include "support/words.h"

/* From a tk_bench_begin to the first one after a tk_bench_end. */
typedef struct {
    Spot beginning;
    bool has_ceiling, ends;
    bool hands_over; /* a tk_bench to code that cannot be seen, which may do either */
} Stretch;

/* What a function does itself, and through the functions of its translation unit, in the order of the text.
 */
typedef struct {
    LIST(Stretch *) stretches;
    Stretch *latest;
    size_t deeds;
    GHashTable *followed; /* those that are being read, and those that did nothing of note */
} Conduct;

typedef struct {
    const Project *project;
    LIST(CXCursor) functions;
    GHashTable *called;
} Survey;

static bool is_bench(CXType type) {
    CXType pointee = clang_getPointeeType(clang_getCanonicalType(type));
    return same(cursor_name(clang_getTypeDeclaration(pointee)), "tk_bench");
}

static enum CXChildVisitResult observe(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Conduct *conduct = data;
    if (cursor.kind != CXCursor_CallExpr) return CXChildVisit_Recurse;
    const char *name = cursor_name(cursor);
    CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(cursor));
    clang_visitChildren(cursor, observe, conduct);
    if (same(name, "tk_bench_begin_at") && (!conduct->stretches.count || conduct->latest->ends))
        PUSH(conduct->stretches, conduct->latest = NEW(Stretch, .beginning = cursor_spot(cursor)));
    conduct->latest->has_ceiling |= g_str_has_prefix(name, "tk_bench_max_");
    conduct->latest->ends |= same(name, "tk_bench_end");
    size_t deeds = conduct->deeds;
    if (g_str_has_prefix(name, "tk_bench_")) {
        conduct->deeds++;
    } else if (callee.kind != CXCursor_FunctionDecl) {
        for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
            conduct->deeds += is_bench(clang_getCursorType(clang_Cursor_getArgument(cursor, (unsigned)i)));
        conduct->latest->hands_over |= conduct->deeds > deeds;
    } else if (g_hash_table_add(conduct->followed, (gpointer)name)) {
        clang_visitChildren(callee, observe, conduct);
        if (conduct->deeds > deeds) g_hash_table_remove(conduct->followed, name);
    }
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult survey_unit(CXCursor cursor, CXCursor parent, CXClientData data) {
    Survey *survey = data;
    if (parent.kind == CXCursor_TranslationUnit) {
        if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor) ||
            !project_owns(survey->project, cursor_spot(cursor).path))
            return CXChildVisit_Continue;
        PUSH(survey->functions, cursor);
    }
    if (cursor.kind == CXCursor_CallExpr) g_hash_table_add(survey->called, (gpointer)cursor_name(cursor));
    return CXChildVisit_Recurse;
}

/* A function that another calls is judged as a part of that one. */
static size_t examine(const Project *project, CXTranslationUnit translation) {
    Survey survey = {project, .called = pool_names()};
    clang_visitChildren(clang_getTranslationUnitCursor(translation), survey_unit, &survey);
    size_t count = 0;
    EACH (function, survey.functions) {
        if (g_hash_table_contains(survey.called, cursor_name(function)) ||
            is_bench(clang_getCursorResultType(function)))
            continue;
        Conduct conduct = {.latest = NEW(Stretch, .ends = false), .followed = pool_names()};
        clang_visitChildren(function, observe, &conduct);
        EACH (stretch, conduct.stretches) {
            if (!project_owns(project, stretch->beginning.path)) continue;
            count++;
            if (stretch->hands_over) continue;
            if (!stretch->has_ceiling)
                finding_at(stretch->beginning, "this benchmark has no ceiling; call tk_bench_max_allocs, "
                                               "tk_bench_max_latency or tk_bench_max_percentile");
            if (!stretch->ends) finding_at(stretch->beginning, "this benchmark never calls tk_bench_end");
        }
    }
    return count;
}

size_t validate_benchmarks(const Project *project) {
    size_t count = 0;
    EACH (source, project_sources(project)) {
        const GString *text = source->is_generated ? NULL : file_text(source->path);
        if (!text || !(strstr(text->str, "tk_bench") || strstr(text->str, "TK_BENCH"))) continue;
        CXTranslationUnit translation = source_parse(source);
        if (!translation) continue;
        count += examine(project, translation);
        clang_disposeTranslationUnit(translation);
    }
    return count;
}
