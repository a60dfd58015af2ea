/* The file of a regression test: plain calls where those show the failure, and otherwise the pinned case. */
#include "model/regression.h"

#include "core/cases.h"
#include "core/own.h"
#include "engine/artifacts.h"
#include "model/machine.h"

#include <ctype.h>
#include <string.h>

#define QUOTED(...) #__VA_ARGS__
#define EXPANDED(...) QUOTED(__VA_ARGS__)
#define DEFINITION(name, parameters, argument) \
    { #name "(", "#define " #name #parameters " " EXPANDED(name(argument)) "\n" }

/* What a test gets if its statements mention it. */
static const struct {
    const char *mention, *definition;
} helpers[] = {
    DEFINITION(TK_IS_SUCCESS, (result), result),
    DEFINITION(TK_IS_LENGTH, (result), result),
    DEFINITION(TK_IS_VOID, (call...), call),
    DEFINITION(TK_RESULT, (call...), call),
    {"GIVEN(",
     "/* A subject may rightly answer otherwise, and the rest then does not apply. */\n"
     "#define GIVEN(condition) \\\n"
     "    if (!(condition)) { cr_log_warn(\"stopped early, since not %s\", #condition); return; }\n"},
};

static const char includes[] =
    "#include <criterion/criterion.h>\n#include <errno.h>\n#include <math.h>\n#include <stdbool.h>\n"
    "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n";

static const char *const warnings[] = {"pragmas",
                                       "unknown-warning-option",
                                       "pedantic",
                                       "address",
                                       "unused-variable",
                                       "unused-but-set-variable",
                                       "unused-value",
                                       "pointer-sign",
                                       "sign-compare",
                                       "missing-braces",
                                       "overflow",
                                       "parentheses",
                                       "maybe-uninitialized",
                                       "unterminated-string-initialization"};

static const char directory_helpers[] =
    "#include <ftw.h>\n#include <stdio.h>\n\n"
    "static char test_directory[4000], test_file[4096];\n\n"
    "static void make_directory(void) {\n"
    "    const char *parent = getenv(\"TMPDIR\");\n"
    "    snprintf(test_directory, sizeof test_directory, \"%s/regression-XXXXXX\", parent ? parent : "
    "\"/tmp\");\n"
    "    cr_assert(mkdtemp(test_directory));\n"
    "    snprintf(test_file, sizeof test_file, \"%s/subject\", test_directory);\n"
    "}\n\n"
    "static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {\n"
    "    (void)status, (void)kind, (void)place;\n"
    "    return remove(path);\n"
    "}\n\n"
    "static void remove_directory(void) { nftw(test_directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }\n";

static void add_indented(const char *lines, const char *before, const char *after, tk_text *into) {
    for (int length; *lines; lines += length + 1) {
        length = (int)strcspn(lines, "\n");
        tk_text_format(into, "%s%.*s%s", length ? before : "", length, lines, after);
    }
}

/* It ends in a hash of the case, so that two failures of one check make two tests. */
static void add_test_name(const tk_test *t, const char *contents, tk_failure failure, tk_text *into) {
    tk_random hash = {failure};
    for (const char *c = strchr(t->name, '/') + 1; *c; c++)
        tk_text_format(into, "%c", isalnum((unsigned char)*c) ? *c : '_');
    for (const char *c = contents; *c; c++) hash.state = tk_random_next(&hash) ^ (unsigned char)*c;
    tk_text_format(into, "_%04x", (unsigned)(tk_random_next(&hash) & 0xffff));
}

static void write_calls(const tk_suite *suite, const char *name, tk_transcript transcript, tk_text *into) {
    tk_text_format(into, "/* The calls that showed a failure of the class '%s'. Link it with Criterion. */\n",
                   tk_failure_name(transcript.failure));
    if (transcript.needs_directory) tk_text_add(into, "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n");
    tk_text_format(into, "#include \"%s\"\n\n%s%s\n", suite->include, includes,
                   transcript.needs_directory ? directory_helpers : "");
    for (size_t i = 0; i < TK_COUNT(warnings); i++)
        tk_text_format(into, "#pragma GCC diagnostic ignored \"-W%s\"\n", warnings[i]);
    for (size_t i = 0; i < TK_COUNT(helpers); i++)
        if (strstr(transcript.statements, helpers[i].mention))
            tk_text_format(into, "\n%s", helpers[i].definition);
    tk_text_format(into, "\nTest(regression, %s%s) {\n", name,
                   transcript.needs_directory ? ", .init = make_directory, .fini = remove_directory" : "");
    if (suite->interface->self_type)
        tk_text_format(into, "    static __attribute__((used)) __typeof__(%s) self;\n",
                       suite->interface->self_type);
    if (transcript.failure == TK_FAILURE_HANG)
        tk_text_format(into, "    alarm(%lld);\n", (long long)(tk_hang_limit() / TK_SECONDS(1)) + 1);
    add_indented(transcript.statements, "    ", "\n", into);
    tk_text_add(into, "}\n");
}

static void write_pinned(const tk_test *t, const char *name, const char *obstacle, const char *reproducer,
                         tk_text *into) {
    tk_text_format(
        into,
        "/* Plain calls cannot show this failure, since %s.\n"
        " * Link it with the generated model and its fixtures: add it to FIXTURE of testkit_add_model. */\n"
        "#include <testkit/criterion.h>\n#include <testkit/property.h>\n\n"
        "TK_TEST(regression, %s) {\n    tk_replay_check(t, ",
        obstacle, name);
    tk_spell_text(t->name, strlen(t->name), into);
    tk_text_add(into, ",");
    add_indented(reproducer, "\n        \"", "\\n\"", into);
    tk_text_add(into, ");\n}\n");
}

void tk_regression_write(tk_test *t, const tk_property *property, const tk_tape *tape, const char *stem) {
    tk_transcript transcript = tk_transcript_take(t, property, tape);
    tk_text reproducer = {0}, name = {0}, file = {0};
    tk_tape_write(tape, &reproducer);
    add_test_name(t, transcript.statements ? transcript.statements : reproducer.data, transcript.failure,
                  &name);
    if (transcript.statements)
        write_calls(((const tk_machine_plan *)property->context)->trial->suite, name.data, transcript, &file);
    else
        write_pinned(t, name.data, transcript.obstacle, reproducer.data, &file);
    tk_artifact_write(t, tk_artifact_path(t, stem, ".test.c"), "a regression test", &file);
    tk_text_free(&reproducer);
    tk_text_free(&name);
    tk_text_free(&file);
}

static void free_cases(void *cases) { tk_case_list_free(cases); }

void tk_replay_check(tk_test *t, const char *check, const char *reproducer) {
    TK_RUNTIME_SCOPE;
    tk_case_list *list = tk_alloc(t, sizeof *list);
    *list = tk_cases_collect(true);
    tk_defer(t, free_cases, list);
    for (size_t i = 0; i < list->count; i++) {
        const tk_case *found = &list->cases[i];
        if (found->run != tk_model_run || strcmp(found->name, check) != 0) continue;
        tk_trial trial = *(const tk_trial *)found->context;
        tk_tape tape = tk_tape_new(t, strlen(reproducer) + 1);
        tk_reproducer_parse(t, "the reproducer", reproducer, &tape);
        trial.pinned = &tape;
        tk_model_run(t, &trial);
        return;
    }
    tk_fail_at(t, t->origin, "this program has no check '%s'; link the test with its generated model", check);
}
