/* Prints findings, and looks for their waivers. */
#include "validate/findings.h"

#include "config/paths.h"
#include "validate/copies.h"
#include "validate/remarks.h"

#include <stdio.h>

#define WAIVER "testkit-waive "

/* It outlasts any pool_rewind of a validator. */
static struct {
    const char *validator;
    GPtrArray *all;
    GHashTable *seen, *lines_by_path;
    GStringChunk *texts;
    size_t standing;
} state;

void findings_begin(const char *validator) {
    state.validator = validator;
    if (state.all) return;
    state.all = g_ptr_array_new_with_free_func(g_free);
    state.seen = g_hash_table_new(g_str_hash, g_str_equal);
    state.lines_by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    state.texts = g_string_chunk_new(4096);
}

static const char *lasting(const char *text) {
    return text ? g_string_chunk_insert_const(state.texts, text) : NULL;
}

/* Empty for a file without any waiver. */
static Names lines_of(const char *path) {
    GPtrArray *lines = g_hash_table_lookup(state.lines_by_path, path);
    if (!lines) {
        const GString *text = file_text(path);
        lines = g_ptr_array_new_with_free_func(g_free);
        EACH (line, text_lines(text && strstr(text->str, WAIVER) ? text->str : ""))
            g_ptr_array_add(lines, g_strdup(line));
        g_hash_table_insert(state.lines_by_path, (gpointer)lasting(path), lines);
    }
    return (Names){(const char **)lines->pdata, lines->len, 0};
}

/* NULL if the line has no waiver for the validator, and "" if that gives no reason. */
static const char *waiver_in(const char *line) {
    const char *wanted = pool_format(WAIVER "%s", state.validator);
    for (const char *at = line; (at = strstr(at, wanted)); at++) {
        const char *rest = at + strlen(wanted), *end = strstr(rest, "*/");
        if (g_ascii_isalnum(*rest) || *rest == '-') continue;
        if (!end) end = strstr(rest, "-->");
        rest += strspn(rest, ": \t");
        return g_strchomp((char *)pool_span(rest, end ? (size_t)(end - rest) : strlen(rest)));
    }
    return NULL;
}

static const char *waiver_for(Spot at) {
    Names lines = at.path ? lines_of(at.path) : (Names){0};
    EACH (line, at.line ? remarks_of(lines, at.line) : lines) {
        const char *reason = waiver_in(line);
        if (reason) return reason;
    }
    return NULL;
}

static const char *place_of(Spot at) {
    if (!at.path) return "testkit";
    const char *relative = path_within(at.path, path_real(".")), *path = relative ? relative : at.path;
    return at.column ? pool_format("%s:%u:%u", path, at.line, at.column)
                     : pool_format("%s:%u", path, MAX(at.line, 1));
}

static void keep(Spot at, const char *message, const char *waiver) {
    Finding finding = {
        state.validator, lasting(message), {lasting(at.path), at.line, at.column}, lasting(waiver)};
    g_ptr_array_add(state.all, g_memdup2(&finding, sizeof finding));
}

void finding_at(Spot at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *waiver = waiver_for(at);
    bool lacks_reason = waiver && !*waiver;
    char *shown = (char *)pool_format("%s: error: %s%s [%s]", place_of(at), message,
                                      lacks_reason ? "; its waiver needs a reason" : "", state.validator);
    if (!g_hash_table_add(state.seen, (gpointer)lasting(shown))) return;
    keep(at, message, lacks_reason ? NULL : waiver);
    if (waiver && !lacks_reason) return;
    state.standing++;
    for (char *c = shown; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t') *c = '?';
    (void)puts(shown);
    (void)fflush(stdout);
}

bool finding_is_waived(Spot at) {
    const char *reason = waiver_for(at);
    return reason && *reason;
}

void remark_at(Spot at, const char *message) {
    (void)printf("%s: note: %s [%s]\n", place_of(at), message, state.validator);
}

void finding_reported(const char *message) { keep((Spot){0}, message, NULL); }

Findings findings_so_far(void) {
    Findings findings = {0};
    for (guint i = 0; state.all && i < state.all->len; i++) PUSH(findings, state.all->pdata[i]);
    return findings;
}

size_t findings_standing(void) { return state.standing; }
