/* Reads directives without a parse, so that a header which nothing includes has its say too. */
#include "validate/annotations.h"

#include "scan/tokens.h"
#include "support/words.h"
#include "validate/sources.h"

SourceFile *source_file_read(const char *path) {
    const GString *text = file_text(path);
    return text ? NEW(SourceFile, path, .text = text->str, .length = text->len) : NULL;
}

Spot directive_spot(const Directive *directive) {
    return (Spot){directive->at.file->path, location_line(directive->at), location_column(directive->at)};
}

static const char *text_of(const SourceFile *file, Span token) {
    return pool_span(file->text + token.start, token.end - token.start);
}

/* How many conditionals deep in `#if 0` the text is, after the `#` that ends at `offset`. */
static unsigned depth_after(const SourceFile *file, size_t offset, unsigned depth) {
    Span word = token_next(file, offset);
    const char *name = text_of(file, word);
    if (!depth) return same(name, "if") && same(text_of(file, token_next(file, word.end)), "0");
    if (g_str_has_prefix(name, "if")) return depth + 1;
    return same(name, "endif") || (depth == 1 && g_str_has_prefix(name, "el")) ? depth - 1 : depth;
}

static void add_directives(const char *path, Directives *all) {
    SourceFile *file = source_file_read(path);
    if (!file || !strstr(file->text, "testkit:")) return;
    unsigned depth = 0;
    for (Span token = token_next(file, 0); token.end > token.start; token = token_next(file, token.end)) {
        bool broken = false;
        if (file->text[token.start] == '#') depth = depth_after(file, token.end, depth);
        if (depth || !token_is_comment(file, token) ||
            !g_strstr_len(file->text + token.start, (gssize)(token.end - token.start), "testkit:"))
            continue;
        Location start = {file, token.start};
        EACH (directive, directives_in_comment(start, token.end - token.start, &broken))
            PUSH(*all, directive);
    }
}

Directives project_directives(const Project *project) {
    static Directives all;
    static bool is_read;
    if (is_read) return all;
    EACH (path, project_files(project, ".h")) add_directives(path, &all);
    EACH (path, project_files(project, ".c")) add_directives(path, &all);
    is_read = true;
    return all;
}
