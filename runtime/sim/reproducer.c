/* Writes and reads the decisions of a run. */
#include "sim/reproducer.h"

#include "primitives/disk.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1 };

static const char *const names[TK_DECISION_KINDS] = {"operation", "fault", "switch", "wake",
                                                     "delay",     "draw",  "seed"};

void tk_decisions_write(tk_decisions decisions, tk_text *into) {
    tk_text_format(into, "testkit schedule %d\n", VERSION);
    for (const tk_decision *each = decisions.each; each < decisions.each + decisions.count; each++)
        tk_text_format(into, "%s %016" PRIx64 " %" PRIu64 "\n", names[each->kind], each->key, each->value);
    tk_text_add(into, "end\n");
}

typedef struct {
    const char *at;
    tk_origin origin;
} reader;

static void skip_space(reader *in) {
    for (; isspace((unsigned char)*in->at); in->at++) in->origin.line += *in->at == '\n';
}

static bool take_word(reader *in, const char *word) {
    skip_space(in);
    size_t length = strlen(word);
    if (strncmp(in->at, word, length) != 0 || isalnum((unsigned char)in->at[length])) return false;
    in->at += length;
    return true;
}

static bool take_number(reader *in, int base, uint64_t *into) {
    in->at += strspn(in->at, " \t");
    if (!isxdigit((unsigned char)*in->at)) return false;
    char *end = NULL;
    errno = 0;
    *into = strtoull(in->at, &end, base);
    bool is_whole = !errno && end != in->at && (!*end || isspace((unsigned char)*end));
    in->at = end;
    return is_whole;
}

void tk_decisions_parse(tk_test *t, const char *name, const char *text, tk_decisions *into) {
    reader in = {text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), {name, 1}};
    uint64_t version = 0;
    if (!take_word(&in, "testkit") || !take_word(&in, "schedule") || !take_number(&in, 10, &version) ||
        !version)
        tk_fail_at(t, in.origin,
                   "this is no reproducer of a simulation, which starts with 'testkit schedule %d'", VERSION);
    if (version > VERSION)
        tk_fail_at(t, in.origin, "this reproducer has version %" PRIu64 ", and needs a newer Testkit",
                   version);
    for (into->count = 0; !take_word(&in, "end"); into->count++) {
        if (!*in.at) tk_fail_at(t, in.origin, "the reproducer is cut off before its 'end'");
        if (into->count == TK_MOST_DECISIONS)
            tk_fail_at(t, in.origin, "a reproducer may have %d decisions", TK_MOST_DECISIONS);
        tk_decision *next = &into->each[into->count];
        for (next->kind = 0; next->kind < TK_DECISION_KINDS && !take_word(&in, names[next->kind]);)
            next->kind++;
        if (next->kind == TK_DECISION_KINDS || !take_number(&in, 16, &next->key) ||
            !take_number(&in, 10, &next->value))
            tk_fail_at(t, in.origin, "expected a kind of decision, its key and its value");
    }
    skip_space(&in);
    if (*in.at) tk_fail_at(t, in.origin, "there is more after the reproducer's 'end'");
}

bool tk_decisions_load(tk_test *t, const char *path, tk_decisions *into) {
    tk_text text = {0};
    int error = tk_disk_read(path, &text);
    if (text.data) tk_defer(t, NULL, text.data);
    if (error == ENOENT || error == ENOTDIR) return false;
    if (error) tk_fail_at(t, (tk_origin){0}, "cannot read %s: %s", path, strerror(error));
    tk_decisions_parse(t, path, tk_text_string(&text), into);
    return true;
}
