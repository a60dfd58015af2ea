/* What attributes say of a function. libclang has no cursor kinds for most, so they are read from the
 * declaration as it prints it: macros expanded, and each in one spelling. */
#include "scan/clang.h"

#include "support/words.h"

#include <stdlib.h>

static enum CXChildVisitResult visit_label(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (clang_getCursorKind(cursor) == CXCursor_AsmLabelAttr)
        ((Attributes *)data)->symbol = scan_string(clang_getCursorSpelling(cursor));
    return CXChildVisit_Continue;
}

/* GNU's noreturn is part of the function's type, and is printed after the parameters of the outermost one. */
static bool type_never_returns(CXCursor cursor) {
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (type.kind == CXType_Pointer) type = clang_getPointeeType(type);
    return clang_getResultType(type).kind != CXType_Pointer &&
           g_str_has_suffix(scan_string(clang_getTypeSpelling(type)), "((noreturn))");
}

void declaration_attributes(Declaration *declaration, Attributes *attributes) {
    CXCursor cursor = scanned(declaration)->cursor;
    attributes->never_returns |= type_never_returns(cursor);
    if (!clang_Cursor_hasAttrs(cursor)) return;
    clang_visitChildren(cursor, visit_label, attributes);
    const char *text = scan_string(clang_getCursorPrettyPrinted(cursor, NULL));
    attributes->never_returns |= strstr(text, "_Noreturn") || strstr(text, "[[noreturn]]");
    attributes->returns_twice |= strstr(text, "((returns_twice))") != NULL;
    const char *format = strstr(text, "format(printf, ");
    if (format) attributes->printf_format = (unsigned)strtoul(format + strlen("format(printf, "), NULL, 10);
}

bool macro_hides_name(Declaration *macro) {
    if (clang_Cursor_isMacroFunctionLike(scanned(macro)->cursor)) return false;
    if (!macro->at.file) return true;
    size_t length = strlen(macro->name);
    const char *body = macro->at.file->text + macro->at.offset + length;
    body += strspn(body, " \t");
    return identifier_length(body) != length || strncmp(body, macro->name, length) != 0;
}
