/* Splits one line into directives, and each directive into its name and arguments. */
#include "directive/directive.h"

#include "directive/syntax.h"
#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

/* A copy of the line, byte for byte, so that an index into it is also a place in the file. */
typedef struct {
    char *text;
    Location start;
} Line;

static Location place(const Line *line, const char *at) {
    return location_after(line->start, (size_t)(at - line->text));
}

static const char *past_spaces(const char *text) { return text + strspn(text, " "); }

/* Turns every kind of blank, and a continued line's end, into spaces. */
static void blank_out(const Line *line, size_t length) {
    char *text = line->text;
    for (size_t i = 0; i < length; i++) {
        size_t blanks = source_continuation(line->start.file, line->start.offset + i);
        if (blanks && i + blanks < length) {
            /* The next line's own `//` would start a remark, and hide the rest. */
            size_t indented = blanks + strspn(text + i + blanks, " \t");
            if (g_str_has_prefix(text + i + indented, "//"))
                blanks = indented + strspn(text + i + indented, "/");
        }
        if (!blanks && text[i] == '\xc2' && text[i + 1] == '\xa0') blanks = 2;
        if (!blanks && g_ascii_isspace(text[i])) blanks = 1;
        memset(text + i, ' ', MIN(blanks, length - i));
    }
}

/* Checks quotes, brackets and characters, and cuts off a remark that starts with `//`. */
static bool well_formed(const Line *line, size_t length) {
    char *at = line->text;
    for (size_t step; *at && !g_str_has_prefix(at, "//"); at += step) {
        const char *problem = NULL;
        step = syntax_unit_length(at, &problem);
        if (step && !g_ascii_isprint(*at))
            problem = g_str_has_prefix(at, "\xe2\x80")
                          ? "this is a typographic quote or dash; type the ASCII one"
                          : "outside quotes, a directive is printable ASCII";
        if (problem) {
            error_at(place(line, at), "%s", problem);
            return false;
        }
    }
    if (!*at && at < line->text + length) {
        error_at(place(line, at), "a directive cannot hold a NUL byte");
        return false;
    }
    *at = '\0';
    return true;
}

/* Where the value of `key = value` starts, or NULL if `text` does not start with a key. */
static const char *after_key(const char *text) {
    size_t length = identifier_length(text);
    const char *sign = past_spaces(text + length);
    return length && sign[0] == '=' && sign[1] != '=' ? past_spaces(sign + 1) : NULL;
}

/* A word ends at a space, but `A, B` and `A .. B` are one word. */
static const char *word_end(const char *start) {
    for (const char *end = start;;) {
        const char *space = syntax_find(end, " ");
        if (!space) return end + strlen(end);
        const char *next = past_spaces(space);
        bool open = space[-1] == ',' || (space - start >= 2 && space[-1] == '.' && space[-2] == '.');
        bool joined = *next && !after_key(next) && (open || *next == ',' || g_str_has_prefix(next, ".."));
        if (!joined) return space;
        end = next;
    }
}

static const char *read_argument(const Line *line, const char *at, Arguments *into) {
    Argument *argument = NEW(Argument, .key_at = place(line, at));
    const char *value = after_key(at);
    if (value) argument->key = pool_span(at, identifier_length(at));
    if (value && (!*value || (value[-1] == ' ' && after_key(value)))) {
        error_at(argument->key_at, "'%s=' lacks its value", argument->key);
        return NULL;
    }
    if (!value) value = at;
    const char *end = word_end(value);
    argument->text = pool_span(value, (size_t)(end - value));
    argument->at = place(line, value);
    PUSH(*into, argument);
    return past_spaces(end);
}

static const DirectiveSpec *read_name(const Line *line, const char *text, size_t length) {
    const char *name = pool_span(text, length);
    const DirectiveSpec *spec = vocabulary_find(name);
    if (spec) return spec;
    if (g_str_has_prefix(name, "testkit:"))
        error_at(place(line, text), "'testkit:' stands once, at the start of the line");
    else
        error_at(place(line, text), "unknown directive '%s'%s", name, nearest_hint(name, vocabulary_names()));
    return NULL;
}

static const Directive *read_directive(const Line *line, const char *text) {
    size_t name_length = strcspn(text, " ");
    const DirectiveSpec *spec = read_name(line, text, name_length);
    if (!spec) return NULL;
    Directive *directive =
        NEW(Directive, .id = (DirectiveId)(spec - vocabulary), .spec = spec, .at = place(line, text));
    Arguments written = {0};
    const char *at = past_spaces(text + name_length);
    while (at && *at && !(spec->takes_rest && written.count)) at = read_argument(line, at, &written);
    if (!at) return NULL;
    if (*at) {
        directive->rest = at;
        directive->rest_at = place(line, at);
    }
    return directive_take_arguments(directive, written) ? directive : NULL;
}

void directives_parse_line(Location start, size_t length, Directives *into, bool *broken) {
    unsigned errors = error_count();
    size_t before = into->count;
    if (errors > MAX_ERRORS) {
        *broken = true;
        return;
    }
    if (length > MAX_DIRECTIVE_BYTES) {
        error_at(start, "this line of directives is longer than the limit of %d bytes", MAX_DIRECTIVE_BYTES);
        *broken = true;
        return;
    }
    Line line = {memcpy(pool_alloc(length + 1), start.file->text + start.offset, length), start};
    blank_out(&line, length);
    for (char *at = well_formed(&line, length) ? line.text : NULL, *next; at; at = next) {
        const char *semicolon = syntax_find(at, ";");
        next = semicolon ? at + (semicolon - at) + 1 : NULL;
        if (next) next[-1] = '\0';
        const char *text = past_spaces(g_strchomp(at));
        const Directive *directive = *text ? read_directive(&line, text) : NULL;
        if (directive) PUSH(*into, directive);
    }
    if (error_count() == errors && into->count == before) error_at(start, "'testkit:' lacks a directive");
    if (error_count() != errors) *broken = true;
}
