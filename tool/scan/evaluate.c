/* Works out the values of constant expressions, as they would be after the header. */
#include "scan/clang.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "tk_evaluated_"

static enum CXChildVisitResult note_value(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    long double *values = data;
    if (cursor.kind != CXCursor_VarDecl || !clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    const char *name = scan_string(clang_getCursorSpelling(cursor));
    CXEvalResult result = g_str_has_prefix(name, PREFIX) ? clang_Cursor_Evaluate(cursor) : NULL;
    if (!result) return CXChildVisit_Continue;
    long double *value = &values[strtoul(name + strlen(PREFIX), NULL, 10)];
    if (clang_EvalResult_getKind(result) == CXEval_Float) *value = clang_EvalResult_getAsDouble(result);
    if (clang_EvalResult_getKind(result) == CXEval_Int)
        *value = clang_EvalResult_isUnsignedInt(result) ? (long double)clang_EvalResult_getAsUnsigned(result)
                                                        : (long double)clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return CXChildVisit_Continue;
}

long double *unit_evaluate(const Unit *unit, Names expressions) {
    long double *values = pool_alloc((expressions.count + 1) * sizeof *values);
    GString *text = g_string_append(pool_text(), "#include <limits.h>\n#include <stdint.h>\n");
    for (size_t i = 0; i < expressions.count; i++) {
        values[i] = NAN;
        g_string_append_printf(text, "static const __auto_type " PREFIX "%zu = (%s);\n", i,
                               expressions.items[i]);
    }
    CXTranslationUnit translation = expressions.count ? scan_with_sequel(unit, text->str) : NULL;
    if (translation) clang_visitChildren(clang_getTranslationUnitCursor(translation), note_value, values);
    return values;
}
