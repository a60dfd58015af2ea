/* Turns a generated suite into cases: every check on every subject. */
#include "suite/checks.h"

#include "core/cases.h"
#include "core/own.h"
#include "subject/fixture.h"

#include <stdio.h>
#include <string.h>

typedef enum { LEAKS_IGNORED, LEAKS_TOO, LEAKS_ONLY } leak_policy;

static const struct {
    const char *name;
    tk_exercise *exercise;
    leak_policy leaks;
} built_checks[] = {
    {"smoke", tk_exercise_smoke, LEAKS_TOO},
    {"leaks", tk_exercise_everything, LEAKS_ONLY},
    {"read-after-write", tk_check_read_after_write, LEAKS_IGNORED},
    {"overwrite", tk_check_overwrite, LEAKS_IGNORED},
    {"add", tk_check_add, LEAKS_IGNORED},
    {"miss", tk_check_miss, LEAKS_IGNORED},
    {"delete-removes", tk_check_delete_removes, LEAKS_IGNORED},
    {"count", tk_check_count, LEAKS_IGNORED},
    {"clear", tk_check_clear, LEAKS_IGNORED},
};

static const char *waiver_for(const tk_subject *subject, const char *check) {
    for (size_t i = 0; subject && i < subject->waiver_count; i++) {
        const char *name = subject->waivers[i].check;
        size_t length = strlen(name);
        if (strncmp(check, name, length) == 0 &&
            (!check[length] || strncmp(check + length, "-within-", 8) == 0))
            return subject->waivers[i].reason;
    }
    return NULL;
}

static void run_trial(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const tk_trial *trial = context;
    const tk_check *check = trial->check;
    const char *waiver = waiver_for(trial->source.subject, check->name);
    if (waiver || check->skipped) {
        t->waived = waiver || check->waived;
        tk_skip(t, "%s:%u: %s", check->origin.file, check->origin.line, waiver ? waiver : check->skipped);
    }
    for (size_t i = 0; i < TK_COUNT(built_checks); i++) {
        if (strcmp(built_checks[i].name, check->name) != 0) continue;
        if (built_checks[i].leaks != LEAKS_IGNORED && trial->watches_leaks) {
            const char *obstacle = tk_expect_no_leak(t, trial, built_checks[i].exercise);
            if (!obstacle) return;
            if (built_checks[i].leaks == LEAKS_ONLY)
                tk_skip(t, "%s:%u: %s", check->origin.file, check->origin.line, obstacle);
        }
        tk_instance *instance = tk_instance_open(t, trial->source, 0);
        built_checks[i].exercise(instance, check);
        tk_instance_close(instance);
        return;
    }
    tk_fail_at(t, check->origin,
               "this runtime has no check '%s'; it is older than the testkit that generated the suite",
               check->name);
}

static void run_without_subjects(tk_test *t, const void *context) {
    const tk_interface *interface = context;
    tk_fail_at(t, interface->origin,
               "%s has no subject to test; put '//testkit:subject NAME' on a constructor, or "
               "'TK_SUBJECT(%s, name, %s) { ... }' in a fixture",
               interface->name, interface->name, interface->self_type);
}

static void add_case(tk_case_list *list, const tk_interface *interface, const char *const parts[3],
                     const char *const *requirements, tk_case added) {
    tk_text name = {0};
    tk_text_format(&name, "suite/%s", interface->label);
    for (size_t i = 0; i < 3; i++)
        if (parts[i]) tk_text_format(&name, "/%s", parts[i]);
    size_t count = 0;
    while (requirements && requirements[count]) tk_text_format(&name, "/%s", requirements[count++]);
    const char **labels = tk_arena_alloc(&list->arena, (count + 3) * sizeof(const char *), 0);
    labels[0] = "tier1";
    labels[1] = interface->label;
    if (count) memcpy(labels + 2, requirements, count * sizeof(const char *));
    tk_arena_defer(&list->arena, NULL, name.data);
    added.name = name.data;
    added.labels = labels;
    tk_case_list_add(list, added);
}

static void list_subject(tk_case_list *list, const tk_suite *suite, tk_source source, const char *name) {
    bool watches_leaks = !waiver_for(source.subject, "leaks");
    for (size_t i = 0; i < suite->check_count; i++)
        if (suite->checks[i].waived && strcmp(suite->checks[i].name, "leaks") == 0) watches_leaks = false;
    for (const tk_check *check = suite->checks; check < suite->checks + suite->check_count; check++) {
        if (check->subject && check->subject != source.subject) continue;
        tk_trial *trial = tk_arena_alloc(&list->arena, sizeof *trial, 0);
        *trial = (tk_trial){source, check, watches_leaks};
        const tk_method *method = check->method;
        add_case(list, suite->interface, (const char *[]){name, method ? method->name : NULL, check->name},
                 method ? method->requirements : suite->interface->requirements,
                 (tk_case){.origin = check->origin, .run = run_trial, .context = trial});
    }
}

static bool serves(const tk_fixture_subject *fixture, const tk_interface *interface) {
    return strcmp(fixture->interface, interface->name) == 0;
}

static void list_suite(tk_case_list *list, const void *context) {
    const tk_suite *suite = context;
    const tk_interface *interface = suite->interface;
    size_t before = list->count;
    for (size_t i = 0; i < interface->subject_count; i++)
        list_subject(list, suite, (tk_source){interface, &interface->subjects[i], NULL},
                     interface->subjects[i].name);
    const tk_fixture_subject *fixture = NULL;
    for (size_t i = 0; (fixture = tk_fixture_subject_at(i)); i++)
        if (serves(fixture, interface))
            list_subject(list, suite, (tk_source){interface, NULL, fixture}, fixture->name);
    if (list->count > before) return;
    if (interface->self_type)
        add_case(list, interface, (const char *[]){NULL, NULL, "subjects"}, NULL,
                 (tk_case){.origin = interface->origin, .run = run_without_subjects, .context = interface});
    else
        list_subject(list, suite, (tk_source){.interface = interface}, NULL);
}

static const tk_interface **interfaces;
static size_t interface_count;

/* One fixture may serve several programs, so a subject for another interface is no error. */
static void warn_of_strays(tk_case_list *list, const void *context) {
    (void)list, (void)context;
    const tk_fixture_subject *fixture = NULL;
    for (size_t i = 0; (fixture = tk_fixture_subject_at(i)); i++) {
        bool used = false;
        for (size_t j = 0; j < interface_count; j++) used |= serves(fixture, interfaces[j]);
        if (!used)
            (void)fprintf(
                stderr,
                "%s:%u: warning: the subject '%s' is not tested: this program has no interface '%s'\n",
                fixture->origin.file, fixture->origin.line, fixture->name, fixture->interface);
    }
}

void tk_suite_register(const tk_suite *suite) {
    if (!interface_count) tk_cases_register(warn_of_strays, NULL);
    interfaces = tk_own_resize(interfaces, (interface_count + 1) * sizeof(const tk_interface *));
    interfaces[interface_count++] = suite->interface;
    tk_cases_register(list_suite, suite);
}
