/* Lists the declarations of headers, and compiles a pointer to each with debug information. */
#include "validate/api_probe.h"

#include "campaign/files.h"
#include "config/paths.h"
#include "scan/clang.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/scratch.h"
#include "validate/sources.h"

typedef struct {
    ApiProbe *probe;
    const char *tree;
    GString *code;
} Survey;

/* An unnamed type is spelled with its place, which differs between the trees. */
static const char *spelling_of(CXType type) {
    g_autoptr(GRegex) place =
        g_regex_new("\\((unnamed|anonymous)[^()]* at .*?:[0-9]+:[0-9]+\\)", G_REGEX_RAW, 0, NULL);
    return pool_take(
        g_regex_replace_literal(place, scan_string(clang_getTypeSpelling(type)), -1, 0, "", 0, NULL));
}

static bool is_tagged(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
           cursor.kind == CXCursor_EnumDecl;
}

static bool has_tag(CXCursor cursor) {
    const char *spelled = scan_string(clang_getTypeSpelling(clang_getCursorType(cursor))),
               *space = strchr(spelled, ' ');
    return space && is_identifier(space + 1);
}

static enum CXChildVisitResult add_member(CXCursor member, CXCursor parent, CXClientData outline) {
    (void)parent;
    if (member.kind == CXCursor_EnumConstantDecl)
        g_string_append_printf(outline, "%s=%lld;", cursor_name(member),
                               clang_getEnumConstantDeclValue(member));
    if (member.kind == CXCursor_FieldDecl)
        g_string_append_printf(outline, "%s %s:%d;", spelling_of(clang_getCursorType(member)),
                               cursor_name(member), clang_getFieldDeclBitWidth(member));
    if (clang_isAttribute(member.kind)) g_string_append_printf(outline, "@%d;", (int)member.kind);
    return member.kind == CXCursor_FieldDecl || (is_tagged(member) && !has_tag(member))
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

static const char *outline_of(CXCursor cursor) {
    GString *outline = pool_text();
    bool is_typedef = cursor.kind == CXCursor_TypedefDecl;
    CXType type = is_typedef ? clang_getTypedefDeclUnderlyingType(cursor) : clang_getCursorType(cursor);
    g_string_append(outline, spelling_of(type));
    CXCursor body = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    if (is_tagged(body) && (is_tagged(cursor) || !has_tag(body)))
        clang_visitChildren(body, add_member, outline);
    return outline->str;
}

static void add_constant(const Survey *survey, CXCursor cursor, const char *value, bool needs_entry) {
    ApiConstant *constant = NEW(ApiConstant, cursor_name(cursor), value, cursor_spot(cursor), needs_entry);
    if (g_hash_table_insert(survey->probe->constant_by_name, (gpointer)constant->name, constant))
        PUSH(survey->probe->constants, constant);
}

static void add_macro(const Survey *survey, CXCursor macro) {
    CXTranslationUnit translation = clang_Cursor_getTranslationUnit(macro);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(translation, clang_getCursorExtent(macro), &tokens, &count);
    GString *body = pool_text();
    for (unsigned i = 1; i < count; i++)
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            g_string_append(body, scan_string(clang_getTokenSpelling(translation, tokens[i])));
    clang_disposeTokens(translation, tokens, count);
    Names number = pattern_first("(?i)^\\(?(-?(?:0x[[:xdigit:]]+|[0-9]+))[ul]*\\)?$", body->str).groups;
    const char *name = cursor_name(macro);
    add_constant(survey, macro,
                 number.count ? pool_format("%lld", (long long)g_ascii_strtoull(number.items[1], NULL, 0))
                              : NULL,
                 body->len && !pattern_first("^_|_$|_H$|_INCLUDED$", name).groups.count);
}

static void add_enumerator(const Survey *survey, CXCursor cursor, CXCursor type) {
    add_constant(survey, cursor, pool_format("%lld", clang_getEnumConstantDeclValue(cursor)),
                 clang_Cursor_isAnonymous(type));
}

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, CXClientData data) {
    const Survey *survey = data;
    bool is_tag = is_tagged(cursor);
    if (!is_tag && cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl &&
        cursor.kind != CXCursor_TypedefDecl && cursor.kind != CXCursor_MacroDefinition &&
        cursor.kind != CXCursor_EnumConstantDecl)
        return CXChildVisit_Continue;
    Spot at = cursor_spot(cursor);
    if (!at.path || !path_within(at.path, survey->tree) ||
        clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable)
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_MacroDefinition) return add_macro(survey, cursor), CXChildVisit_Continue;
    if (cursor.kind == CXCursor_EnumConstantDecl)
        return add_enumerator(survey, cursor, parent), CXChildVisit_Continue;
    const char *name = cursor_name(cursor), *symbol = pool_format("%s_%s", is_tag ? "tag" : "name", name);
    if ((!is_tag || (has_tag(cursor) && clang_isCursorDefinition(cursor))) &&
        !g_hash_table_contains(survey->probe->by_symbol, symbol)) {
        ApiItem *item =
            NEW(ApiItem, name, symbol, outline_of(cursor), at, cursor.kind == CXCursor_TypedefDecl);
        PUSH(survey->probe->items, item);
        g_hash_table_insert(survey->probe->by_symbol, (gpointer)symbol, item);
        g_string_append_printf(survey->code, "#undef %s\n__typeof__(%s) *" API_PROBE_PREFIX "%s = 0;\n", name,
                               is_tag ? spelling_of(clang_getCursorType(cursor)) : name, symbol);
    }
    return is_tag ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

bool api_probe_build(ApiProbe *probe, const char *tree, Names headers, const char *compiler, Names flags) {
    const char *folder = scratch_folder();
    if (!folder) return false;
    const char *path = path_join(folder, "api.c");
    *probe = (ApiProbe){
        .by_symbol = pool_names(), .constant_by_name = pool_names(), .library = path_join(folder, "api.so")};
    Survey survey = {probe, tree, g_string_append(pool_text(), "int " API_PROBE_PREFIX " = 0;\n")};
    EACH (header, headers) g_string_append_printf(survey.code, "#include \"%s\"\n", header);
    if (!file_write(path, survey.code)) return false;
    CXTranslationUnit translation =
        source_parse(&(Source){path, .compilation = &(Compilation){.flags = flags}});
    if (!translation)
        return note_at(NOWHERE, "that file includes the public headers; 'validate.public' chooses them"),
               false;
    clang_visitChildren(clang_getTranslationUnitCursor(translation), add_declaration, &survey);
    clang_disposeTranslationUnit(translation);
    if (!file_write(path, survey.code)) return false;
    Outcome outcome = program_capture(words_plus(WORDS(compiler, "-w", "-gdwarf-4", "-shared", "-fPIC",
                                                       "-nostdlib", "-o", probe->library, path),
                                                 flags),
                                      NULL);
    if (outcome.status != 0)
        error_at(NOWHERE, "%s cannot compile the public headers: %s", compiler, outcome.complaint);
    return outcome.status == 0;
}
