/* Finds options in the source text of a macro's arguments, since a zero does not show in their struct. */
#include "stub/parts.h"

#include <string.h>

static const char *after_blanks(const char *text) { return text + strspn(text, " "); }

/* The comma or the closing brace that ends an initialiser, or else the end of the text. */
static const char *end_of_item(const char *at) {
    char quote = 0;
    for (unsigned depth = 0; *at; at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote)
            quote = *at == quote ? 0 : quote;
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else if (strchr("([{", *at))
            depth++;
        else if (!depth && strchr(",}", *at))
            break;
        else if (strchr(")]}", *at))
            depth--;
    }
    return at;
}

/* Passes the designators at `*at` that `path` starts with, and returns the rest of that. A member whose name
 * was taken has underscores after it. */
static const char *const *follow(const char **at, const char *const *path) {
    for (; *path && **at == '.'; path++) {
        const char *name = after_blanks(*at + 1);
        size_t length = strlen(*path);
        if (strncmp(name, *path, length) != 0) break;
        const char *next = name + length + strspn(name + length, "_ ");
        if (*next != '.' && *next != '=') break;
        *at = next;
    }
    return path;
}

static bool list_sets(const char *at, const char *const *path) {
    for (;; at++) {
        at = after_blanks(at);
        const char *const *rest = follow(&at, path);
        if (*at == '=' && !*rest) return true;
        const char *value = *at == '=' ? after_blanks(at + 1) : "";
        if (*value == '{' && list_sets(value + 1, rest)) return true;
        at = end_of_item(at);
        if (*at != ',') return false;
    }
}

bool tk_option_given(tk_usage usage, const char *name) {
    return usage.text && list_sets(usage.text, (const char *const[]){name, NULL});
}

bool tk_method_option_given(tk_usage usage, const char *method, const char *name) {
    return usage.text && list_sets(usage.text, (const char *const[]){"on", method, name, NULL});
}
