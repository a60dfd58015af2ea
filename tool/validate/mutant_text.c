/* Writes mutants into their file's text: one alone, one as a diff, or all behind switches. */
#include "validate/mutants.h"

#include "support/words.h"

unsigned original_line(const Original *file, unsigned offset) {
    unsigned line = 1;
    for (unsigned i = 0; i < offset; i++) line += file->text->str[i] == '\n';
    return line;
}

/* From `start` to `end` of the original. */
static const char *applied_between(const Mutant *mutant, unsigned start, unsigned end) {
    const char *text = mutant->file->text->str;
    char before = mutant->start ? text[mutant->start - 1] : ' ', first = *mutant->replacement;
    bool would_fuse = (is_identifier_part(before) && is_identifier_part(first)) ||
                      (strchr("+-/&", before) && strchr("+-*&", first));
    return pool_format("%s%s%s%s", pool_span(text + start, mutant->start - start), would_fuse ? " " : "",
                       mutant->replacement, pool_span(text + mutant->end, end - mutant->end));
}

const GString *mutant_applied(const Mutant *mutant) {
    return g_string_append(pool_text(), applied_between(mutant, 0, (unsigned)mutant->file->text->len));
}

/* Returns how many. */
static unsigned add_lines(GString *diff, char mark, const char *text) {
    unsigned count = 0;
    for (size_t length; *text; text += length + (text[length] != '\0'), count++) {
        length = strcspn(text, "\n");
        g_string_append_printf(diff, "%c%.*s\n%s", mark, (int)length, text,
                               text[length] ? "" : "\\ No newline at end of file\n");
    }
    return count;
}

static unsigned line_start(const char *text, unsigned offset) {
    while (offset && text[offset - 1] != '\n') offset--;
    return offset;
}

static unsigned line_end(const char *text, unsigned offset) {
    offset += (unsigned)strcspn(text + offset, "\n");
    return offset + (text[offset] != '\0');
}

const char *mutant_diff(const Mutant *mutant, const char *name) {
    const char *text = mutant->file->text->str;
    unsigned start = line_start(text, mutant->start), end = line_end(text, mutant->end),
             above = start ? line_start(text, start - 1) : 0, line = original_line(mutant->file, above);
    GString *hunk = pool_text();
    unsigned context = add_lines(hunk, ' ', pool_span(text + above, start - above));
    unsigned removed = add_lines(hunk, '-', pool_span(text + start, end - start));
    unsigned added = add_lines(hunk, '+', applied_between(mutant, start, end));
    context += add_lines(hunk, ' ', pool_span(text + end, line_end(text, end) - end));
    return pool_format("--- a/%s\n+++ b/%s\n@@ -%u,%u +%u,%u @@\n%s", name, name, line, context + removed,
                       line, context + added, hunk->str);
}

typedef struct {
    Mutants all;
    const Original *file;
    GString *out;
    size_t next;     /* of `all` */
    unsigned copied; /* of the original */
} Weaving;

static void copy_to(Weaving *weaving, unsigned offset) {
    g_string_append_len(weaving->out, weaving->file->text->str + weaving->copied, offset - weaving->copied);
    weaving->copied = offset;
}

/* A mutant's branch has no other mutants in it, since only one is ever on. Both branches have one type. */
static void weave_to(Weaving *weaving, unsigned end) {
    while (weaving->next < weaving->all.count) {
        size_t index = weaving->next;
        Mutant *mutant = weaving->all.items[index];
        if (mutant->file == weaving->file && mutant->start >= end) break;
        weaving->next++;
        if (mutant->file != weaving->file) continue;
        /* Builds with different macros may cut one text into different expressions. */
        if (mutant->end > end) mutant->is_switchable = false;
        if (!mutant->is_switchable) continue;
        copy_to(weaving, mutant->start);
        g_string_append_printf(weaving->out, "(testkit_mutant(%zu) ? (%s) : %s(", index, mutant->replacement,
                               mutant->drops_statement ? "(void)"
                               : mutant->negates       ? "!!"
                                                       : "");
        if (strchr(mutant->replacement, '\n'))
            g_string_append_printf(weaving->out, "\n#line %u\n", original_line(mutant->file, mutant->start));
        weave_to(weaving, mutant->end);
        g_string_append(weaving->out, "))");
    }
    copy_to(weaving, end);
}

const GString *mutants_switched(Mutants all, const Original *file, const char *header) {
    Weaving weaving = {all, file, pool_text(), 0,
                       g_str_has_prefix(file->text->str, "\ufeff") ? (unsigned)strlen("\ufeff") : 0};
    g_string_append_printf(weaving.out, "#include \"%s\"\n#line 1\n", header);
    weave_to(&weaving, (unsigned)file->text->len);
    return weaving.out;
}
