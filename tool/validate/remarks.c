/* Finds comments by the look of their lines, since the files are of several languages. */
#include "validate/remarks.h"

#include "validate/pattern.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

Names text_lines(const char *text) {
    Names lines = {0};
    for (const char *at = text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
         *at;) {
        size_t length = strcspn(at, "\r\n");
        PUSH(lines, pool_span(at, length));
        at += length + (g_str_has_prefix(at + length, "\r\n") ? 2 : at[length] != '\0');
    }
    return lines;
}

static bool matches(const char *pattern, const char *line) {
    return pattern_first(pattern, line).groups.count;
}

/* How many of the first `count` lines, from their end, are one comment and nothing else. */
static size_t comment_height(Names lines, size_t count) {
    const char *last = lines.items[count - 1];
    if (matches("^\\s*(//|--(\\s|$)|<!--|#(\\s|$))", last)) return 1;
    if (!matches("\\*/\\s*\\\\?$", last)) return 0;
    size_t first = count - 1;
    while (first && !strstr(lines.items[first], "/*")) first--;
    return matches("^\\s*/\\*", lines.items[first]) ? count - first : 0;
}

Names remarks_of(Names lines, unsigned number) {
    Names remarks = {0};
    if (!number || number > lines.count) return remarks;
    size_t above = number - 1;
    PUSH(remarks, lines.items[above]);
    while (above && !comment_height(lines, above) && matches("^\\s*\\w[^;{},/]*$", lines.items[above - 1]))
        above--;
    for (size_t height; above && (height = comment_height(lines, above));)
        for (; height; height--) PUSH(remarks, lines.items[--above]);
    return remarks;
}
