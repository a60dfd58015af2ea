/* Regular expressions, from GLib. */
#include "validate/pattern.h"

static Matches find(const char *pattern, const char *text, size_t most) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    Matches matches = {0};
    for (bool found = regex && g_regex_match(regex, text, 0, &info); found;
         found = matches.count < most && g_match_info_next(info, NULL)) {
        Match match = {0};
        for (int group = 0; group <= g_regex_get_capture_count(regex); group++) {
            int start = -1, end = -1;
            g_match_info_fetch_pos(info, group, &start, &end);
            PUSH(match.groups, start < 0 ? "" : pool_span(text + start, (size_t)(end - start)));
            if (!group) match.offset = (size_t)start;
        }
        PUSH(matches, match);
    }
    return matches;
}

Match pattern_first(const char *pattern, const char *text) {
    Matches matches = find(pattern, text, 1);
    return matches.count ? matches.items[0] : (Match){0};
}

Matches pattern_all(const char *pattern, const char *text) { return find(pattern, text, G_MAXSIZE); }

const char *pattern_literal(const char *text) { return pool_take(g_regex_escape_string(text, -1)); }

unsigned line_at(const char *text, size_t offset) {
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++) line += text[i] == '\n';
    return line;
}
