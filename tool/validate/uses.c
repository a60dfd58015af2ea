/* A name may be used under `#if`, in an attribute, in a string for dlsym, or in another language. So each
 * name in the text counts as a use by the function or the macro that it stands in. */
#include "validate/uses.h"

#include "config/paths.h"
#include "scan/tokens.h"
#include "support/words.h"
#include "validate/annotations.h"
#include "validate/sources.h"

#define C_ENDINGS ".c .h .cc .cpp .cxx .hh .hpp .m .inc .def .in .y .l .S .ld"
#define OTHER_ENDINGS ".s .asm .map .py .pyx .rs .go .lua .zig"

typedef struct {
    Uses uses;
    const Facts *facts;
    GHashTable *names; /* of symbols and macros: no other word matters */
    SourceFile *file;
} Scan;

const char *uses_node(const Symbol *symbol) {
    bool stands_in =
        (symbol->file->is_test || symbol->file->generator) && symbol->is_function && !symbol->is_static;
    return stands_in ? pool_format("<test>%s", symbol->key) : symbol->key;
}

static void add_use(Uses uses, const char *user, const char *used) {
    GHashTable *set = g_hash_table_lookup(uses.by_user, user);
    if (!set) g_hash_table_insert(uses.by_user, (gpointer)user, set = pool_names());
    g_hash_table_add(set, (gpointer)used);
}

static bool is_declared_at(const Scan *scan, const char *key, unsigned line) {
    EACH (prototype, facts_prototypes(scan->facts, key))
        if (prototype.line == line && same(prototype.file->path, scan->file->path)) return true;
    EACH (symbol, facts_symbols(scan->facts, key))
        if (symbol->at.line == line && same(symbol->file->path, scan->file->path)) return true;
    return false;
}

static void add_words(const Scan *scan, Span span, const char *user) {
    const char *text = scan->file->text;
    for (size_t at = span.start; at < span.end; at++) {
        size_t length = identifier_length(text + at);
        if (!length) continue;
        g_autofree char *word = g_strndup(text + at, length);
        const char *name = g_hash_table_lookup(scan->names, word);
        const char *key = name ? facts_key(scan->facts, scan->file->path, name) : NULL;
        if (key && !is_declared_at(scan, key, location_line((Location){scan->file, at})))
            add_use(scan->uses, user, key);
        at += length - 1;
    }
}

/* The name of the macro that this token starts to define, or an empty span. */
static Span defined_name(const SourceFile *file, Span token) {
    if (file->text[token.start] != '#') return (Span){0};
    Span word = token_next(file, token.end);
    bool defines =
        word.end - word.start == strlen("define") && g_str_has_prefix(file->text + word.start, "define");
    return defines ? token_next(file, word.end) : (Span){0};
}

static size_t logical_line_end(const SourceFile *file, size_t at) {
    while (at < file->length && !source_line_end(file, at)) at += MAX(source_continuation(file, at), 1);
    return at;
}

static void add_macro_names(const Scan *scan, const SourceFile *file) {
    for (const char *at = file->text; (at = strchr(at, '#')); at++) {
        size_t offset = (size_t)(at - file->text);
        Span name = defined_name(file, (Span){offset, offset + 1});
        if (name.end)
            g_hash_table_add(scan->names,
                             (gpointer)pool_span(file->text + name.start, name.end - name.start));
    }
}

/* `symbols` are the file's, in order. */
static void add_c_text(const Scan *scan, Symbols symbols, const char *outsider) {
    const SourceFile *file = scan->file;
    const char *macro = NULL;
    size_t macro_end = 0, next = 0;
    for (Span token = token_next(file, 0); token.end > token.start; token = token_next(file, token.end)) {
        Span name = defined_name(file, token);
        if (name.end) {
            macro = pool_span(file->text + name.start, name.end - name.start);
            macro_end = logical_line_end(file, name.end);
            token = name;
        } else if (!token_is_comment(file, token)) {
            unsigned line = location_line((Location){scan->file, token.start});
            while (next < symbols.count && symbols.items[next]->last_line < line) next++;
            const Symbol *around =
                next < symbols.count && symbols.items[next]->at.line <= line ? symbols.items[next] : NULL;
            add_words(scan, token, token.start < macro_end ? macro : around ? uses_node(around) : outsider);
        }
    }
}

static bool ends_in(const char *endings, const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && words_contain(endings, dot);
}

/* An excluded file is not judged, but what it calls is in use. */
static Names all_files(const Project *project) {
    Config config = *project->config;
    config.excluded = (Names){0};
    Project whole = *project;
    whole.config = &config;
    return project_files(&whole, "");
}

Uses uses_read(const Project *project, const Facts *facts) {
    Scan scan = {{pool_names()}, facts, pool_names(), NULL};
    GHashTable *by_path = pool_names();
    EACH (symbol, facts->symbols) {
        const char *node = uses_node(symbol);
        EACH (mention, symbol->mentions) add_use(scan.uses, node, mention.key);
        g_hash_table_add(scan.names, (gpointer)symbol->name);
        Symbols *all = g_hash_table_lookup(by_path, symbol->file->path);
        if (!all) g_hash_table_insert(by_path, (gpointer)symbol->file->path, all = NEW(Symbols, 0));
        PUSH(*all, symbol);
    }
    LIST(SourceFile *) files = {0};
    EACH (path, all_files(project)) {
        SourceFile *file = ends_in(C_ENDINGS " " OTHER_ENDINGS, path) ? source_file_read(path) : NULL;
        if (file) PUSH(files, file);
        if (file && ends_in(C_ENDINGS, path)) add_macro_names(&scan, file);
    }
    EACH (file, files) {
        const char *outsider = project_is_test(project, file->path) ? USES_OF_TESTS : USES_OF_OTHERS;
        const Symbols *symbols = g_hash_table_lookup(by_path, file->path);
        scan.file = file;
        if (ends_in(C_ENDINGS, file->path))
            add_c_text(&scan, symbols ? *symbols : (Symbols){0}, outsider);
        else
            add_words(&scan, (Span){0, file->length}, outsider);
    }
    return scan.uses;
}

GHashTable *uses_reach(Uses uses, Names roots) {
    GHashTable *reached = pool_names();
    Names queue = {0};
    EACH (root, roots)
        if (g_hash_table_add(reached, (gpointer)root)) PUSH(queue, root);
    for (size_t i = 0; i < queue.count; i++) {
        GHashTable *set = g_hash_table_lookup(uses.by_user, queue.items[i]);
        if (!set) continue;
        GHashTableIter all;
        g_hash_table_iter_init(&all, set);
        for (gpointer used; g_hash_table_iter_next(&all, &used, NULL);)
            if (g_hash_table_add(reached, used)) PUSH(queue, used);
    }
    return reached;
}
