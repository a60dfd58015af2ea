/* Just enough of C's tokens to find its comments. Asking libclang for them costs more than the whole parse.
 */
#include "scan/tokens.h"

#include "support/words.h"

static bool holds(const SourceFile *file, size_t at, const char *text) {
    return at + strlen(text) <= file->length && memcmp(file->text + at, text, strlen(text)) == 0;
}

static size_t blank_length(const SourceFile *file, size_t at) {
    char c = file->text[at];
    if (!c || c == '\v' || g_ascii_isspace(c)) return 1;
    if (c == '\\') return source_continuation(file, at);
    if (holds(file, at, "\xc2\xa0")) return 2;
    return at == 0 && holds(file, at, "\xef\xbb\xbf") ? 3 : 0;
}

static size_t line_comment_end(const SourceFile *file, size_t at) {
    while (at < file->length && file->text[at] != '\n' && file->text[at] != '\r')
        at += file->text[at] == '\\' ? MAX(source_continuation(file, at), 1) : 1;
    return at;
}

static size_t block_comment_end(const SourceFile *file, size_t at) {
    const char *close = memmem(file->text + at, file->length - at, "*/", 2);
    return close ? (size_t)(close - file->text) + 2 : file->length;
}

/* A lone quote, as in prose under `#if 0`, reaches to the end of its line. */
static size_t literal_end(const SourceFile *file, size_t at) {
    char quote = file->text[at++];
    while (at < file->length && !source_line_end(file, at)) {
        if (file->text[at] == quote) return at + 1;
        at += file->text[at] == '\\' ? MAX(source_continuation(file, at), 2) : 1;
    }
    return MIN(at, file->length);
}

/* In a number, a quote separates digits. */
static size_t word_end(const SourceFile *file, size_t at) {
    bool is_number = g_ascii_isdigit(file->text[at]);
    while (at < file->length && (is_identifier_part(file->text[at]) || (is_number && file->text[at] == '\'')))
        at++;
    return at;
}

Span token_next(const SourceFile *file, size_t offset) {
    for (size_t blanks; offset < file->length && (blanks = blank_length(file, offset));) offset += blanks;
    if (offset >= file->length) return (Span){file->length, file->length};
    char first = file->text[offset];
    if (holds(file, offset, "//")) return (Span){offset, line_comment_end(file, offset)};
    if (holds(file, offset, "/*")) return (Span){offset, block_comment_end(file, offset + 2)};
    if (first == '"' || first == '\'') return (Span){offset, literal_end(file, offset)};
    return (Span){offset, is_identifier_part(first) ? word_end(file, offset) : offset + 1};
}

bool token_is_comment(const SourceFile *file, Span token) {
    return file->text[token.start] == '/' && token.end - token.start > 1;
}
