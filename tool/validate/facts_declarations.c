/* Reads the facts at the file scope of one syntax tree. */
#include "validate/facts_reader.h"

#include "config/paths.h"
#include "emit/writer.h"
#include "scan/clang.h"
#include "support/words.h"
#include "validate/pattern.h"

#include <stdio.h>

/* How the output of protoc, flex, bison and their like starts. */
#define OTHER_GENERATORS                                                                            \
    "(?i)\\A\\W*(/\\*|//|#line)[\\s\\S]*?(do not edit|@generated|(auto-?|automatically )generated " \
    "(by|from|file)|"                                                                               \
    "generated (automatically|by (flex|re2c|lemon|cython))|made by GNU Bison|produced by gperf)"

/* These tell the compiler about a function, and give it no user. */
#define PLAIN_ATTRIBUTES                                                                           \
    "access alloc_size always_inline cold const flatten format format_arg hidden hot leaf malloc " \
    "no_sanitize "                                                                                 \
    "nodiscard noinline nonnull noreturn _Noreturn nothrow pure returns_nonnull sentinel warn_unused_result"

enum { OPENING_SIZE = 256 };

static const char *opening_of(const char *path) {
    char text[OPENING_SIZE];
    FILE *file = fopen(path, "re");
    if (!file) return "";
    size_t length = fread(text, 1, sizeof text, file);
    (void)fclose(file);
    return pool_span(text, length);
}

static const char *generator_of(const char *opening) {
    const char *mark = g_strstr_len(opening, (gssize)strcspn(opening, "\n"), GENERATED_MARK " ");
    if (mark) mark += strlen(GENERATED_MARK " ");
    return mark ? pool_span(mark, strcspn(mark, " \n")) : NULL;
}

static const File *file_at(FactsReader *reader, const char *path) {
    File *file = g_hash_table_lookup(reader->facts->files, path);
    if (file) return file;
    const Project *project = reader->project;
    const char *opening = opening_of(path);
    bool is_inside = project_owns(project, path);
    file = NEW(File, path, generator_of(opening),
               .is_owned = is_inside && !pattern_first(OTHER_GENERATORS, opening).groups.count);
    file->is_test = file->is_owned && project_is_test(project, path);
    file->is_read = is_inside || file->generator || same(path, reader->source->path);
    g_hash_table_insert(reader->facts->files, (gpointer)path, file);
    return file;
}

static const File *file_of(FactsReader *reader, CXFile handle) {
    const File *file = handle ? g_hash_table_lookup(reader->files, handle) : NULL;
    if (file || !handle) return file;
    const char *path = scan_string(clang_File_tryGetRealPathName(handle));
    file = g_hash_table_lookup(reader->facts->files, path);
    if (!file) file = file_at(reader, path_real(*path ? path : scan_string(clang_getFileName(handle))));
    g_hash_table_insert(reader->files, handle, (gpointer)file);
    return file;
}

/* Lines are counted only for a file that is read: that is most of the cost. */
const File *reader_place(FactsReader *reader, CXCursor cursor, Spot *at) {
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile handle = NULL;
    clang_getExpansionLocation(location, &handle, NULL, NULL, NULL);
    const File *file = file_of(reader, handle);
    if (at) *at = (Spot){file ? file->path : NULL, 0, 0};
    if (at && file && file->is_read) clang_getExpansionLocation(location, NULL, &at->line, &at->column, NULL);
    return file;
}

const char *reader_key(FactsReader *reader, CXCursor declaration) {
    const char *name = cursor_name(declaration);
    if (clang_getCursorLinkage(declaration) != CXLinkage_Internal) return name;
    const File *file = reader_place(reader, clang_getCanonicalCursor(declaration), NULL);
    return file && g_str_has_suffix(file->path, ".c") ? pool_format("%s:%s", file->path, name) : name;
}

const char *type_name(CXType type) {
    CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(type));
    return scan_string(clang_getTypeSpelling(clang_getCursorType(declaration)));
}

typedef struct {
    FactsReader *reader;
    Aggregate *whole;
} Assembly;

static enum CXVisitorResult add_parts(CXCursor field, CXClientData data) {
    Assembly *assembly = data;
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    while (type.kind == CXType_ConstantArray) type = clang_getArrayElementType(type);
    const Aggregate *member = reader_aggregate(assembly->reader, type);
    if (!member) return CXVisit_Continue;
    EACH (part, member->parts)
        if (!names_contain(assembly->whole->parts, part)) PUSH(assembly->whole->parts, part);
    return CXVisit_Continue;
}

const Aggregate *reader_aggregate(FactsReader *reader, CXType type) {
    type = clang_getCanonicalType(type);
    if (type.kind != CXType_Record) return NULL;
    Aggregate *aggregate = g_hash_table_lookup(reader->aggregates, type.data[0]);
    if (aggregate) return aggregate;
    aggregate = NEW(Aggregate, type_name(type), {0});
    PUSH(aggregate->parts, aggregate->name);
    g_hash_table_insert(reader->aggregates, type.data[0], aggregate);
    clang_Type_visitFields(type, add_parts, &(Assembly){reader, aggregate});
    return aggregate;
}

/* A header's facts are taken from the first file that includes it. */
static bool is_new(FactsReader *reader, CXCursor cursor, Spot at, const char *name) {
    g_autofree char *place =
        g_strdup_printf("%s:%u:%u:%d:%s", at.path, at.line, at.column, cursor.kind, name);
    return !g_hash_table_contains(reader->seen, place) &&
           g_hash_table_add(reader->seen, (gpointer)pool_string(place));
}

static void take_prototype(FactsReader *reader, CXCursor cursor, const File *file, unsigned line) {
    const char *key = reader_key(reader, cursor);
    Prototypes *all = g_hash_table_lookup(reader->facts->prototypes, key);
    if (!all) g_hash_table_insert(reader->facts->prototypes, (gpointer)key, all = NEW(Prototypes, 0));
    PUSH(*all, ((Prototype){file, line}));
}

/* Its name is not written where it stands. */
static bool is_from_macro(CXCursor cursor) {
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    return !clang_equalLocations(
        location, clang_getLocationForOffset(clang_Cursor_getTranslationUnit(cursor), file, offset));
}

/* As it is written, also in a macro, without the underscores of `__pure__`. Of `visibility`, the value. */
static const char *attribute_name(CXCursor attribute) {
    if (attribute.kind == CXCursor_VisibilityAttr) return cursor_name(attribute);
    CXTranslationUnit translation = clang_Cursor_getTranslationUnit(attribute);
    CXSourceLocation location = clang_getCursorLocation(attribute);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(translation, clang_getRange(location, location), &tokens, &count);
    const char *name = count ? scan_string(clang_getTokenSpelling(translation, tokens[0])) : "";
    clang_disposeTokens(translation, tokens, count);
    size_t length = strlen(name);
    return length > 4 && g_str_has_prefix(name, "__") ? pool_span(name + 2, length - 4) : name;
}

static enum CXChildVisitResult note_attribute(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Symbol *symbol = data;
    if (!clang_isAttribute(cursor.kind)) return CXChildVisit_Continue;
    const char *name = attribute_name(cursor);
    symbol->is_kept |= !*name || !words_contain(PLAIN_ATTRIBUTES, name);
    return CXChildVisit_Continue;
}

static bool may_be_exported(const Source *source, CXCursor cursor) {
    Names words = source->compilation->words;
    return names_contain(words, "-fPIC") && !names_contain(words, "-fvisibility=hidden") &&
           clang_getCursorVisibility(cursor) != CXVisibility_Hidden;
}

static void take_symbol(FactsReader *reader, CXCursor cursor, const File *file, Spot at) {
    Symbol *symbol = NEW(Symbol, cursor_name(cursor), reader_key(reader, cursor), file, at,
                         .is_function = cursor.kind == CXCursor_FunctionDecl,
                         .is_static = clang_getCursorLinkage(cursor) == CXLinkage_Internal,
                         .is_from_macro = is_from_macro(cursor),
                         .is_position_independent = may_be_exported(reader->source, cursor));
    if (file->is_owned && clang_Cursor_hasAttrs(cursor)) clang_visitChildren(cursor, note_attribute, symbol);
    clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(cursor)), NULL, &symbol->last_line,
                               NULL, NULL);
    Symbols *namesakes = g_hash_table_lookup(reader->facts->symbols_by_key, symbol->key);
    if (!namesakes)
        g_hash_table_insert(reader->facts->symbols_by_key, (gpointer)symbol->key,
                            namesakes = NEW(Symbols, 0));
    PUSH(*namesakes, symbol);
    PUSH(reader->facts->symbols, symbol);
    /* What a library declares, the project may define in its place. */
    const File *first = reader_place(reader, clang_getCanonicalCursor(cursor), NULL);
    if (symbol->is_function && first && !first->is_read) take_prototype(reader, cursor, first, 0);
    reader->symbol = symbol;
    reader_take_body(reader, cursor);
}

static enum CXChildVisitResult take_enumerator(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Enumeration *enumeration = data;
    if (cursor.kind != CXCursor_EnumConstantDecl) return CXChildVisit_Continue;
    Text name = {cursor_name(cursor), cursor_spot(cursor)};
    PUSH(enumeration->names, name);
    if (!enumeration->zero && !clang_getEnumConstantDeclValue(cursor)) enumeration->zero = name.text;
    return CXChildVisit_Continue;
}

static void take_type_name(FactsReader *reader, CXCursor cursor) {
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (type.kind != CXType_Record) return;
    CXString spelling = clang_getTypeSpelling(clang_getCursorType(cursor));
    if (!g_hash_table_contains(reader->facts->aggregate_names, clang_getCString(spelling)))
        g_hash_table_insert(reader->facts->aggregate_names, (gpointer)pool_string(clang_getCString(spelling)),
                            (gpointer)type_name(type));
    clang_disposeString(spelling);
}

static void take_declaration(FactsReader *reader, CXCursor cursor, const File *file, Spot at) {
    Facts *facts = reader->facts;
    if (cursor.kind == CXCursor_FunctionDecl && !clang_isCursorDefinition(cursor)) {
        take_prototype(reader, cursor, file, at.line);
    } else if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) {
        if (clang_isCursorDefinition(cursor)) take_symbol(reader, cursor, file, at);
    } else if (cursor.kind == CXCursor_InclusionDirective) {
        const File *included = file_of(reader, clang_getIncludedFile(cursor));
        if (included) PUSH(facts->inclusions, ((Inclusion){file, included, at}));
    } else if (file->is_owned && clang_isCursorDefinition(cursor) && cursor.kind == CXCursor_EnumDecl) {
        Enumeration enumeration = {type_name(clang_getCursorType(cursor)), .file = file};
        clang_visitChildren(cursor, take_enumerator, &enumeration);
        PUSH(facts->enumerations, enumeration);
    } else if (file->is_owned && clang_isCursorDefinition(cursor)) {
        const Aggregate *aggregate = reader_aggregate(reader, clang_getCursorType(cursor));
        if (aggregate) PUSH(facts->aggregates, aggregate);
    }
}

static enum CXChildVisitResult visit_file_scope(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    FactsReader *reader = data;
    switch (cursor.kind) {
    case CXCursor_TypedefDecl: take_type_name(reader, cursor); return CXChildVisit_Continue;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl: take_type_name(reader, cursor); break;
    case CXCursor_EnumDecl:
    case CXCursor_FunctionDecl:
    case CXCursor_VarDecl:
    case CXCursor_InclusionDirective: break;
    default: return CXChildVisit_Continue;
    }
    Spot at = {0};
    const File *file = reader_place(reader, cursor, &at);
    if (!file || !file->is_read) return CXChildVisit_Continue;
    /* One macro may declare a function and then define it. */
    CXString name = clang_getCursorSpelling(cursor);
    g_autofree char *label =
        g_strconcat(clang_getCString(name), clang_isCursorDefinition(cursor) ? "=" : "", NULL);
    clang_disposeString(name);
    if (is_new(reader, cursor, at, label)) take_declaration(reader, cursor, file, at);
    return CXChildVisit_Continue;
}

void facts_read(Facts *facts, const Project *project, const Source *source, GHashTable *seen) {
    CXTranslationUnit translation = source_parse(source);
    if (!translation) return;
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) aggregates = g_hash_table_new(NULL, NULL);
    FactsReader reader = {facts, project, source, seen, files, aggregates, .callee = clang_getNullCursor()};
    clang_visitChildren(clang_getTranslationUnitCursor(translation), visit_file_scope, &reader);
    clang_disposeTranslationUnit(translation);
}
