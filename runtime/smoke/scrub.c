/* Takes out of a program's output what differs from one run to the next. */
#include "smoke/checks.h"

#include <regex.h>
#include <string.h>

#define CLOCK "[0-9]{2}:[0-9]{2}:[0-9]{2}([.,][0-9]+)?"
#define ZONE "(Z| ?[+-][0-9]{2}:?[0-9]{2}| UTC| GMT)?"
#define DAY "(Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
#define MONTH "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"

static const tk_smoke_couple times[] = {
    {"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.,][0-9]+)?)?" ZONE, "<time>"},
    {DAY ", [0-9]{1,2} " MONTH " [0-9]{4} " CLOCK ZONE, "<time>"},
    {"(" DAY " )?" MONTH " +[0-9]{1,2} " CLOCK ZONE "( [0-9]{4}\\b)?", "<time>"},
    {"\\b[0-9]{4}-[0-9]{2}-[0-9]{2}\\b", "<date>"},
    {"\\b" CLOCK "\\b", "<time>"},
    {"\\b[0-9]+\\.[0-9]+ ?(ns|us|ms|s|sec|seconds)\\b", "<duration>"},
    {0},
};

void tk_smoke_replace(tk_text *text, const char *old, const char *replacement) {
    tk_text result = {0};
    const char *at = tk_text_string(text), *end = at + text->length;
    for (const char *found; (found = memmem(at, (size_t)(end - at), old, strlen(old)));
         at = found + strlen(old)) {
        tk_text_add_span(&result, at, (size_t)(found - at));
        tk_text_add(&result, replacement);
    }
    tk_text_add_span(&result, at, (size_t)(end - at));
    tk_text_free(text);
    *text = result;
}

/* Line by line, since regexec measures all that it is given, and stops at a NUL. */
static void replace_matches(tk_text *text, const regex_t *pattern, const char *replacement) {
    tk_text result = {0};
    for (size_t start = 0, end; start < text->length; start = end + 1) {
        char *line = text->data + start;
        end = start + strcspn(line, "\n");
        char ending = text->data[end];
        text->data[end] = '\0';
        regmatch_t match;
        for (int flags = 0; *line && regexec(pattern, line, 1, &match, flags) == 0; flags = REG_NOTBOL) {
            if (!match.rm_eo) break;
            tk_text_add_span(&result, line, (size_t)match.rm_so);
            tk_text_add(&result, replacement);
            line += match.rm_eo;
        }
        tk_text_add(&result, line);
        if (end < text->length) tk_text_add_span(&result, &ending, 1);
    }
    tk_text_free(text);
    *text = result;
}

static void apply(tk_test *t, tk_text *text, const tk_smoke_couple *scrubbers) {
    for (; scrubbers && scrubbers->key && text->length; scrubbers++) {
        regex_t pattern;
        if (regcomp(&pattern, scrubbers->key, REG_EXTENDED) != 0)
            tk_fail_at(t, t->origin, "'%s' is no regular expression to this C library", scrubbers->key);
        replace_matches(text, &pattern, scrubbers->text);
        regfree(&pattern);
    }
}

tk_text *tk_smoke_scrub(const tk_smoke *smoke, const tk_outcome *outcome, int stream) {
    tk_text *text = tk_smoke_text(smoke->t);
    tk_text_add_span(text, tk_text_string(&outcome->streams[stream]), outcome->streams[stream].length);
    tk_smoke_replace(text, outcome->directory, "<tmp>");
    tk_smoke_replace(text, smoke->program, strrchr(smoke->program, '/') + 1);
    apply(smoke->t, text, smoke->command->scrubbers);
    apply(smoke->t, text, times);
    return text;
}
