/* Finds the lines of a comment that are directives, and the ones that were meant to be. */
#include "directive/directive.h"

#include "support/diagnostic.h"
#include "support/words.h"

static const char marker[] = "testkit";
enum { MARKER_LENGTH = sizeof marker - 1, MAX_NAME_LENGTH = 40 };

typedef struct {
    SourceFile *file;
    size_t at, end;
} Line;

static bool holds(const Line *line, const char *text) {
    size_t length = strlen(text);
    return line->end - line->at >= length &&
           g_ascii_strncasecmp(line->file->text + line->at, text, length) == 0;
}

static void skip(Line *line, const char *characters) {
    static const char no_break_space[] = "\xc2\xa0";
    while (line->at < line->end) {
        char c = line->file->text[line->at];
        if (c && strchr(characters, c))
            line->at++;
        else if (holds(line, no_break_space))
            line->at += 2;
        else
            return;
    }
}

static bool names_directive(Line line) {
    size_t length = 0;
    const char *text = line.file->text + line.at;
    while (length < MIN(line.end - line.at, MAX_NAME_LENGTH) &&
           (g_ascii_islower(text[length]) || text[length] == '-'))
        length++;
    return vocabulary_find(pool_span(text, length));
}

/* Moves past the marker, and says whether a colon follows it. */
static bool pass_marker(Line *line) {
    line->at += MARKER_LENGTH;
    skip(line, " \t");
    bool colon = holds(line, ":");
    line->at += colon;
    skip(line, " \t");
    return colon;
}

/* Whether the bytes are the marker with one letter added, dropped or changed, or two neighbours swapped. */
static bool is_slip(const char *word, size_t length) {
    size_t shorter = MIN(length, MARKER_LENGTH), head = 0, tail = 0;
    while (head < shorter && (word[head] | 0x20) == marker[head]) head++;
    while (head + tail < shorter && (word[length - 1 - tail] | 0x20) == marker[MARKER_LENGTH - 1 - tail])
        tail++;
    size_t differing = MAX(length, MARKER_LENGTH) - head - tail;
    bool swapped = differing == 2 && length == MARKER_LENGTH && (word[head] | 0x20) == marker[head + 1] &&
                   (word[head + 1] | 0x20) == marker[head];
    return (differing == 1 || swapped) && g_ascii_isalpha(*word);
}

static size_t length_before_blanks(const char *start, const char *end) {
    while (end > start && (end[-1] == ' ' || end[-1] == '\t')) end--;
    return (size_t)(end - start);
}

bool directives_may_be_in(const SourceFile *file, size_t from, size_t to) {
    for (size_t at = from + 4; at + 3 <= to; at++)
        if ((file->text[at] | 0x20) == 'k' &&
            g_ascii_strncasecmp(file->text + at - 4, marker, MARKER_LENGTH) == 0)
            return true;
    const char *start = file->text + from, *end = file->text + to;
    for (const char *colon = start; colon < end && (colon = memchr(colon, ':', (size_t)(end - colon)));
         colon++) {
        size_t before = length_before_blanks(start, colon);
        for (size_t length = MARKER_LENGTH - 1; length <= MIN(before, MARKER_LENGTH + 1); length++)
            if (is_slip(start + before - length, length)) return true;
    }
    return false;
}

static bool refuse_misspelt_marker(Line line) {
    Location at = {line.file, line.at};
    const char *word = line.file->text + line.at, *colon = memchr(word, ':', line.end - line.at);
    size_t length = colon ? length_before_blanks(word, colon) : 0;
    if (!length || !is_slip(word, length)) return false;
    line.at += (size_t)(colon - word) + 1;
    skip(&line, " \t");
    if (!names_directive(line)) return false;
    error_at(at, "a directive starts with 'testkit:', not '%s:'", pool_span(word, length));
    return true;
}

/* A directive after prose would be lost in silence. One after a second `//` has been commented out. */
static void warn_if_buried(Line line) {
    for (; line.at < line.end && !holds(&line, "//"); line.at++) {
        Line rest = line;
        if (holds(&line, marker) && pass_marker(&rest) && names_directive(rest)) {
            warning_at((Location){line.file, line.at}, "this is not read as a directive, because other text "
                                                       "stands before it; give it a comment line of its own");
            return;
        }
    }
}

static void read_line(Line line, Directives *into, bool *broken) {
    skip(&line, " \t*!<@");
    if (refuse_misspelt_marker(line)) {
        *broken = true;
        return;
    }
    if (!holds(&line, marker)) {
        warn_if_buried(line);
        return;
    }
    Location marker_at = {line.file, line.at};
    bool lower_case = memcmp(line.file->text + line.at, marker, MARKER_LENGTH) == 0;
    bool colon = pass_marker(&line);
    if (colon && lower_case) {
        directives_parse_line((Location){line.file, line.at}, line.end - line.at, into, broken);
    } else if (colon && names_directive(line)) {
        error_at(marker_at, "a directive starts with 'testkit:' in lower case");
        *broken = true;
    } else if (lower_case && names_directive(line)) {
        warning_at(marker_at, "this is not read as a directive, because 'testkit' lacks its colon");
    }
}

Directives directives_in_comment(Location start, size_t length, bool *broken) {
    Directives found = {0};
    SourceFile *file = start.file;
    size_t at = start.offset + MIN(length, 2), end = start.offset + length;
    if (length >= 4 && file->text[start.offset + 1] == '*')
        end -= 2;
    else
        while (at < end && file->text[at] == '/') at++;
    while (at < end) {
        Line line = {file, at, at};
        while (line.end < end && !source_line_end(file, line.end))
            line.end += MAX(source_continuation(file, line.end), 1);
        at = line.end + 1;
        line.end = MIN(line.end, end);
        /* The stars of a closing `**` + `/` are decoration. */
        if (line.end == end && end < start.offset + length)
            while (line.end > line.at && file->text[line.end - 1] == '*') line.end--;
        read_line(line, &found, broken);
    }
    return found;
}
