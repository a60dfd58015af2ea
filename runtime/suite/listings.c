/* What a subject says about itself, a line at a time: its operations, and how to connect to it. */
#include "suite/lifecycle.h"

#include "subject/fixture.h"

#include <ctype.h>
#include <string.h>

/* The start of a line, up to any `=` where that is asked for. */
typedef struct {
    const char *text;
    int length;
} name;

static const char *next_line(const char *line) { return strchr(line, '\n') + 1; }

static name name_of(const char *line, const char *ends) { return (name){line, (int)strcspn(line, ends)}; }

static size_t times_listed(const char *lines, name wanted, const char *ends) {
    size_t count = 0;
    for (const char *line = lines; *line; line = next_line(line))
        count += name_of(line, ends).length == wanted.length &&
                 strncmp(line, wanted.text, (size_t)wanted.length) == 0;
    return count;
}

static void expect_declared(tk_instance *instance, const char *lines, const tk_method *method,
                            const char *word) {
    tk_test *t = instance->t;
    bool is_there = !method->is_present || method->is_present(&(tk_frame){.self = instance->self});
    bool is_listed = times_listed(lines, name_of(word, ""), "\n");
    if (!is_there && (is_listed || !method->optional))
        tk_test_record(t, method->origin, "the operation '%s' is %s, but its member '%s' is NULL", word,
                       is_listed ? "listed" : "declared", method->name);
    if (is_there && !is_listed) tk_test_record(t, method->origin, "the operation '%s' is not listed", word);
}

void tk_check_operations(tk_test *t, const tk_trial *trial) {
    TK_TRIAL_NEEDS(t, trial, "operations");
    const tk_terms *terms = trial->check->terms;
    tk_instance *instance = tk_life_fresh(t, trial)->instance;
    const char *lines = tk_life_lines(instance, "operations");
    if (!*lines) TK_FAIL_CHECK(t, "no operation is listed");
    for (const char *line = lines; *line; line = next_line(line)) {
        name own = name_of(line, "\n");
        if (!own.length) TK_FAIL_CHECK(t, "an operation is listed without a name");
        size_t times = times_listed(lines, own, "\n");
        if (times > 1)
            TK_FAIL_CHECK(t, "the operation '%.*s' is listed %zu times", own.length, own.text, times);
    }
    for (size_t i = 0; terms && i < terms->count; i++)
        expect_declared(instance, lines, terms->methods[i], terms->words[i]);
}

static const char *connection_of(tk_world *world) {
    const char *lines = tk_life_lines(world->instance, "connection");
    if (!*lines) TK_FAIL_CHECK(world->t, "the instance reports no connection value");
    return lines;
}

void tk_check_connection(tk_test *t, const tk_trial *trial) {
    tk_world *first = tk_life_fresh(t, trial);
    const char *own = connection_of(first);
    tk_life_work(first);
    tk_expect_same(t, connection_of(first), own, "the connection values changed while the instance ran");
    if (tk_source_is_singleton(trial->source)) return;
    tk_world *second = tk_life_begin(t, tk_life_home(t, trial), "beside another instance");
    const char *other = connection_of(second);
    if (strcmp(own, other) == 0)
        TK_FAIL_CHECK(t, "two instances report the same connection values, such as %.*s",
                      name_of(own, "\n").length, own);
    if (strstr(other, first->instance->tmpdir))
        TK_FAIL_CHECK(t, "the connection values of a second instance name the directory of the first");
    tk_expect_same(t, connection_of(first), own,
                   "a second instance changed the connection values of the first");
}

static bool is_variable(name given) {
    bool valid = given.length && given.text[given.length] == '=' && !isdigit((unsigned char)*given.text);
    for (int i = 0; i < given.length; i++)
        valid &= given.text[i] == '_' || isalnum((unsigned char)given.text[i]);
    return valid;
}

static void expect_usable_names(tk_test *t, const char *lines) {
    static const char reserved[] =
        "HOME\nIFS\nLANG\nLD_LIBRARY_PATH\nLD_PRELOAD\nLOGNAME\nPATH\nPWD\nSHELL\nTERM\n"
        "TMPDIR\nTZ\nUSER\n";
    for (const char *line = lines; *line; line = next_line(line)) {
        name own = name_of(line, "=\n");
        if (!is_variable(own))
            TK_FAIL_CHECK(t,
                          "the connection value '%.*s' is not NAME=value, with a name that a shell accepts",
                          name_of(line, "\n").length, line);
        if (times_listed(lines, own, "=\n") > 1)
            TK_FAIL_CHECK(t, "the environment name %.*s clashes: it is reported twice", own.length, own.text);
        if (times_listed(reserved, own, "\n"))
            TK_FAIL_CHECK(t, "the environment name %.*s clashes with the system's", own.length, own.text);
    }
}

static const char *connection_from(tk_test *t, tk_source source) {
    tk_world *world = tk_life_fresh(t, &(tk_trial){.source = source});
    const char *lines = tk_life_lines(world->instance, "connection");
    tk_world_close(world);
    return lines;
}

/* Plugins run side by side. Other subjects of one interface are alternatives, and may well share names. */
void tk_check_connection_names(tk_test *t, const tk_trial *trial) {
    const tk_interface *interface = trial->source.interface;
    const char *lines = connection_from(t, trial->source);
    if (!*lines) TK_FAIL_CHECK(t, "the instance reports no connection value");
    expect_usable_names(t, lines);
    tk_source other;
    for (size_t i = 0; tk_fixture_hook(interface, "plugin") && tk_life_source_at(interface, i, &other); i++) {
        if (other.subject == trial->source.subject && other.fixture == trial->source.fixture) continue;
        for (const char *line = connection_from(t, other); *line; line = next_line(line)) {
            name theirs = name_of(line, "=\n");
            if (times_listed(lines, theirs, "=\n"))
                TK_FAIL_CHECK(t, "the environment name %.*s clashes with that of the plugin '%s'",
                              theirs.length, theirs.text,
                              other.subject ? other.subject->name : other.fixture->name);
        }
    }
}
