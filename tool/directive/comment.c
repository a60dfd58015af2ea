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
