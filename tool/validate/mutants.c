/* Finds mutants in syntax trees. */
#include "validate/mutants.h"

#include "support/words.h"

typedef struct {
    unsigned start, end;
} Range;

typedef LIST(Range) Ranges;

typedef struct {
    CXCursor cursor;
    Range range; /* with the whole of any macro use that it reaches into; empty if it is in another file */
} Node;

typedef LIST(Node) Nodes;

typedef struct {
    const Project *project;
    GHashTable *files, *macro_uses; /* by path: an Original, and Ranges */
    GHashTable *seen;
    Mutants found;
    /* Of the declaration at hand: */
    const Original *file;
    CXFile handle;
    const Ranges *macros;
    bool is_constant;
} Search;

static const struct {
    const char *from, *to;
} swaps[] = {{"<", "<="},  {"<", ">="},  {"<=", "<"},    {"<=", ">"},   {">", ">="},  {">", "<="},
             {">=", ">"},  {">=", "<"},  {"==", "!="},   {"!=", "=="},  {"&&", "||"}, {"||", "&&"},
             {"+", "-"},   {"-", "+"},   {"*", "/"},     {"/", "*"},    {"%", "/"},   {"&", "|"},
             {"|", "&"},   {"^", "&"},   {"<<", ">>"},   {">>", "<<"},  {"+=", "-="}, {"-=", "+="},
             {"*=", "/="}, {"/=", "*="}, {"%=", "/="},   {"&=", "|="},  {"|=", "&="}, {"^=", "&="},
             {"++", "--"}, {"--", "++"}, {"<<=", ">>="}, {">>=", "<<="}};

#define COMPARISONS "< <= > >= == !="
/* Swapping these changes how tightly they bind. */
#define LOOSE "&& || & | ^"

static const char *text_of(const Search *search, unsigned start, unsigned end) {
    return pool_span(search->file->text->str + start, end - start);
}

static const Range *macro_use_at(const Search *search, unsigned offset) {
    size_t low = 0, high = search->macros ? search->macros->count : 0;
    while (low < high) {
        const Range *use = &search->macros->items[(low + high) / 2];
        if (offset < use->start)
            high = (low + high) / 2;
        else if (offset >= use->end)
            low = (low + high) / 2 + 1;
        else
            return use;
    }
    return NULL;
}

static Range written_range(CXCursor cursor, CXFile wanted) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile first = NULL, last = NULL;
    Range range = {0};
    clang_getExpansionLocation(clang_getRangeStart(extent), &first, NULL, NULL, &range.start);
    clang_getExpansionLocation(clang_getRangeEnd(extent), &last, NULL, NULL, &range.end);
    return clang_File_isEqual(first, wanted) && clang_File_isEqual(last, wanted) ? range : (Range){0};
}

static Node node_of(const Search *search, CXCursor cursor) {
    Range range = written_range(cursor, search->handle);
    const Range *use = range.end ? macro_use_at(search, range.end) : NULL;
    if (use) range.end = use->end;
    return (Node){cursor,
                  range.start < range.end && range.end <= search->file->text->len ? range : (Range){0}};
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, CXClientData children) {
    (void)parent;
    PUSH(*(Nodes *)children, ((Node){.cursor = cursor}));
    return CXChildVisit_Continue;
}

static Nodes children_of(const Search *search, Node node) {
    Nodes children = {0};
    clang_visitChildren(node.cursor, add_child, &children);
    EACH (child, children) *child_at = node_of(search, child.cursor);
    return children;
}

static bool is_binary(Node node) {
    return node.cursor.kind == CXCursor_BinaryOperator || node.cursor.kind == CXCursor_CompoundAssignOperator;
}

/* Where the next token starts. */
static unsigned after_space(const char *text, unsigned offset) {
    for (const char *at = text + offset, *end;;) {
        if (g_str_has_prefix(at, "/*") && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else if (g_str_has_prefix(at, "//"))
            at += strcspn(at, "\n");
        else if (g_ascii_isspace(*at) || *at == '\\')
            at++;
        else
            return (unsigned)(at - text);
    }
}

/* Empty unless it is written in the file, with only space and comments around it. */
static Range operator_of(const Search *search, Node node) {
    bool is_unary = node.cursor.kind == CXCursor_UnaryOperator;
    Nodes operands = is_unary || is_binary(node) ? children_of(search, node) : (Nodes){0};
    if (operands.count != (is_unary ? 1 : 2)) return (Range){0};
    Range first = operands.items[0].range, last = operands.items[operands.count - 1].range;
    if (!first.end || !last.end) return (Range){0};
    Range gap = !is_unary                        ? (Range){first.end, last.start}
                : node.range.start < first.start ? (Range){node.range.start, first.start}
                                                 : (Range){first.end, node.range.end};
    const char *text = search->file->text->str;
    Range sign = {after_space(text, gap.start), 0};
    for (sign.end = sign.start; sign.end < gap.end && after_space(text, sign.end) == sign.end;) sign.end++;
    return sign.start < sign.end && after_space(text, sign.end) >= gap.end ? sign : (Range){0};
}

static const char *symbol_of(const Search *search, Node node) {
    Range sign = operator_of(search, node);
    return text_of(search, sign.start, sign.end);
}

static bool is_binary_of(const Search *search, Node node, const char *symbols) {
    const char *symbol = is_binary(node) ? symbol_of(search, node) : "";
    return *symbol && words_contain(symbols, symbol);
}

static void add(Search *search, Node node, unsigned offset, Mutant mutant) {
    const Original *file = search->file;
    const char *key =
        pool_format("%s:%u:%u:%s", file->path, node.range.start, node.range.end, mutant.replacement);
    if (!g_hash_table_add(search->seen, (gpointer)key)) return;
    mutant.file = file;
    mutant.start = node.range.start, mutant.end = node.range.end;
    mutant.at = (Spot){file->path, original_line(file, offset), 1};
    while (mutant.at.column <= offset && file->text->str[offset - mutant.at.column] != '\n')
        mutant.at.column++;
    const char *text = text_of(search, mutant.start, mutant.end);
    mutant.is_switchable = !search->is_constant && !g_regex_match_simple("\\n\\s*#", text, 0, 0);
    PUSH(search->found, pool_copy(&mutant, sizeof mutant));
}

/* With a space where they would run together into another token. */
static const char *joined(const char *left, const char *right) {
    bool would_fuse =
        *left && *right && strchr("+-*/&|<>=", left[strlen(left) - 1]) && strchr("+-*/&|", *right);
    return pool_format("%s%s%s", left, would_fuse ? " " : "", right);
}

static bool is_number(Node node) {
    enum CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(node.cursor)).kind;
    return (kind >= CXType_Bool && kind <= CXType_LongDouble) || kind == CXType_Enum;
}

/* An operator that cannot be read, as beside an `#if`, may be any. */
static bool may_be_loose(const Search *search, Node node) {
    return is_binary_of(search, node, LOOSE) ||
           (is_binary(node) && !*symbol_of(search, node) && !macro_use_at(search, node.range.start));
}

static const char *operand_text(const Search *search, Node operand, bool is_rebound) {
    const char *text = text_of(search, operand.range.start, operand.range.end);
    return is_rebound && may_be_loose(search, operand) ? pool_format("(%s)", text) : text;
}

static void swap_binary(Search *search, Node node, Node parent, Range sign, const char *to) {
    Nodes operands = children_of(search, node);
    Node left = operands.items[0], right = operands.items[1];
    const char *from = text_of(search, sign.start, sign.end);
    if (words_contain("+ -", from) && !is_number(right)) return;
    bool is_rebound = words_contain(LOOSE, from);
    const char *before = pool_format("%s%s", operand_text(search, left, is_rebound),
                                     text_of(search, left.range.end, sign.start));
    const char *after = pool_format("%s%s", text_of(search, sign.end, right.range.start),
                                    operand_text(search, right, is_rebound));
    const char *text = joined(joined(before, to), after);
    if (is_rebound && may_be_loose(search, parent)) text = pool_format("(%s)", text);
    add(search, node, sign.start,
        (Mutant){.replacement = text, .change = pool_format("'%s' as '%s'", from, to)});
}

static void swap_unary(Search *search, Node node, Range sign, const char *to) {
    const char *from = text_of(search, sign.start, sign.end),
               *text = pool_format("%s%s%s", text_of(search, node.range.start, sign.start), to,
                                   text_of(search, sign.end, node.range.end));
    const char *change = *to ? pool_format("'%s' as '%s'", from, to) : pool_format("'%s' left out", from);
    add(search, node, sign.start, (Mutant){.replacement = text, .change = change});
}

static void change_operator(Search *search, Node node, Node parent) {
    Range sign = operator_of(search, node);
    if (!sign.end) return;
    const char *symbol = text_of(search, sign.start, sign.end);
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        if (!same(swaps[i].from, symbol)) continue;
        if (is_binary(node))
            swap_binary(search, node, parent, sign, swaps[i].to);
        else if (words_contain("++ --", symbol))
            swap_unary(search, node, sign, swaps[i].to);
    }
    if (is_binary(node)) return;
    if (same(symbol, "!")) swap_unary(search, node, sign, "!!");
    if (words_contain("- ~", symbol)) swap_unary(search, node, sign, "");
}

/* A comparison or a `!` has that mutant already. */
static void negate(Search *search, Node node) {
    const char *text = text_of(search, node.range.start, node.range.end);
    if (is_binary_of(search, node, COMPARISONS) || same(symbol_of(search, node), "!") ||
        words_contain("0 1 true false", text))
        return;
    add(search, node, node.range.start,
        (Mutant){
            .replacement = pool_format("!(%s)", text), .change = "the condition negated", .negates = true});
}

static char character_after(const Search *search, unsigned offset) {
    return search->file->text->str[after_space(search->file->text->str, offset)];
}

static void drop(Search *search, Node node) {
    const Range *use = macro_use_at(search, node.range.start);
    bool has_effect = node.cursor.kind == CXCursor_CallExpr ||
                      node.cursor.kind == CXCursor_CompoundAssignOperator ||
                      is_binary_of(search, node, "=") || same(symbol_of(search, node), "++") ||
                      same(symbol_of(search, node), "--");
    if (has_effect && !(use && use->end == node.range.end) && character_after(search, node.range.end) == ';')
        add(search, node, node.range.start,
            (Mutant){.replacement = "(void)0", .change = "the statement left out", .drops_statement = true});
}

typedef enum { ROLE_FIXED, ROLE_VALUE, ROLE_CONDITION, ROLE_STATEMENT } Role;

static Role role_in_for(const Search *search, Node loop, Node child) {
    const char *before = g_strchomp((char *)text_of(search, loop.range.start, child.range.start));
    return g_str_has_suffix(before, ";") && character_after(search, child.range.end) == ';' ? ROLE_CONDITION
                                                                                            : ROLE_VALUE;
}

/* Fixed are types, labels of cases, designators, and what else the compiler may want to be constant. */
static Role role_of(const Search *search, Node parent, Nodes children, size_t index) {
    bool is_first = index == 0, is_last = index + 1 == children.count;
    switch (parent.cursor.kind) {
    case CXCursor_CompoundStmt: return ROLE_STATEMENT;
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt: return is_first ? ROLE_CONDITION : ROLE_STATEMENT;
    case CXCursor_DoStmt: return is_first ? ROLE_STATEMENT : ROLE_CONDITION;
    case CXCursor_ForStmt:
        return is_last ? ROLE_STATEMENT : role_in_for(search, parent, children.items[index]);
    case CXCursor_ConditionalOperator: return is_first ? ROLE_CONDITION : ROLE_VALUE;
    case CXCursor_FunctionDecl:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt: return is_last ? ROLE_STATEMENT : ROLE_FIXED;
    case CXCursor_VarDecl:
        return is_last && !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(parent.cursor))
                   ? ROLE_VALUE
                   : ROLE_FIXED;
    case CXCursor_UnexposedExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr: return is_last ? ROLE_VALUE : ROLE_FIXED;
    case CXCursor_CallExpr: {
        const char *name = cursor_name(parent.cursor);
        bool is_hinted = index == 1 && same(name, "__builtin_expect");
        return g_str_has_prefix(name, "__builtin_") && !is_hinted ? ROLE_FIXED : ROLE_VALUE;
    }
    case CXCursor_UnaryExpr:
    case CXCursor_StmtExpr:
    case CXCursor_GenericSelectionExpr:
    case CXCursor_GCCAsmStmt: return ROLE_FIXED;
    default: return clang_isDeclaration(parent.cursor.kind) ? ROLE_FIXED : ROLE_VALUE;
    }
}

/* A macro's use that holds parts of several nodes is no expression by itself. */
static bool is_entangled(Node parent, Nodes children, size_t index) {
    Range range = children.items[index].range;
    if (!range.end || range.start < parent.range.start) return true;
    if (parent.cursor.kind == CXCursor_DeclStmt) return false;
    return (index > 0 && children.items[index - 1].range.end > range.start) ||
           (index + 1 < children.count && children.items[index + 1].range.start < range.end) ||
           (!clang_isExpression(parent.cursor.kind) && range.start == parent.range.start);
}

static void search_in(Search *search, Node node) {
    bool was_constant = search->is_constant;
    if (node.cursor.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(node.cursor) == 1)
        search->is_constant = true;
    Nodes children = children_of(search, node);
    for (size_t i = 0; i < children.count; i++) {
        Node child = children.items[i];
        Role role = is_entangled(node, children, i) ? ROLE_FIXED : role_of(search, node, children, i);
        if (role == ROLE_FIXED) continue;
        if (role == ROLE_STATEMENT) drop(search, child);
        if (role == ROLE_CONDITION) negate(search, child);
        change_operator(search, child, node);
        search_in(search, child);
    }
    search->is_constant = was_constant;
}

/* NULL for one that is not to be mutated. */
static const Original *original_of(Search *search, const char *path) {
    if (!g_hash_table_contains(search->files, path)) {
        const Project *project = search->project;
        const Layer *layer = project_owns(project, path) && !project_is_test(project, path)
                                 ? config_layer_of(project->config, path)
                                 : NULL;
        const GString *text = layer && (layer->efficacy || layer->reach) ? file_text(path) : NULL;
        g_hash_table_insert(search->files, (gpointer)path, text ? NEW(Original, path, text) : NULL);
    }
    return g_hash_table_lookup(search->files, path);
}

static bool enter_file(Search *search, CXCursor cursor) {
    const char *path = cursor_spot(cursor).path;
    search->file = path ? original_of(search, path) : NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &search->handle, NULL, NULL, NULL);
    return search->file;
}

/* Only the outermost uses are kept, which leaves them in order. */
static enum CXChildVisitResult note_macro_use(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if (cursor.kind != CXCursor_MacroExpansion || !enter_file(search, cursor)) return CXChildVisit_Continue;
    Ranges *uses = g_hash_table_lookup(search->macro_uses, search->file->path);
    if (!uses) g_hash_table_insert(search->macro_uses, (gpointer)search->file->path, uses = NEW(Ranges, 0));
    Range range = written_range(cursor, search->handle);
    if (!uses->count || uses->items[uses->count - 1].end <= range.start) PUSH(*uses, range);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult search_declaration(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Search *search = data;
    if ((cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) &&
        clang_isCursorDefinition(cursor) && enter_file(search, cursor)) {
        search->macros = g_hash_table_lookup(search->macro_uses, search->file->path);
        search_in(search, node_of(search, cursor));
    }
    return CXChildVisit_Continue;
}

static int by_place(const void *first, const void *second) {
    const Mutant *left = *(Mutant *const *)first, *right = *(Mutant *const *)second;
    if (left->file != right->file) return strcmp(left->file->path, right->file->path);
    if (left->start != right->start) return left->start < right->start ? -1 : 1;
    if (left->end != right->end) return left->end > right->end ? -1 : 1;
    if (left->drops_statement != right->drops_statement) return left->drops_statement ? -1 : 1;
    return strcmp(left->replacement, right->replacement);
}

Mutants mutants_find(const Project *project) {
    Search search = {project, .files = pool_names(), .seen = pool_names()};
    EACH (source, project_sources(project)) {
        CXTranslationUnit translation = source->is_generated ? NULL : source_parse(source);
        if (!translation) continue;
        search.macro_uses = pool_names();
        clang_visitChildren(clang_getTranslationUnitCursor(translation), note_macro_use, &search);
        clang_visitChildren(clang_getTranslationUnitCursor(translation), search_declaration, &search);
        clang_disposeTranslationUnit(translation);
    }
    Mutants found = search.found;
    if (found.count) qsort(found.items, found.count, sizeof(Mutant *), by_place);
    return found;
}
