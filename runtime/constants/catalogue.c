/* Lists the checks of an enum or of a group of error codes as cases, and runs one. */
#include "constants/checks.h"

#include "core/cases.h"
#include "core/own.h"

#include <string.h>

static const struct {
    const char *name;
    tk_survey_check *run;
} catalogue[] = {
    {"distinct", tk_survey_distinct},
    {"count", tk_survey_count},
    {"names", tk_survey_names},
    {"fallback", tk_survey_fallback},
    {"parse", tk_survey_parse},
    {"garbage", tk_survey_garbage},
    {"marshal", tk_survey_marshal},
    {"bits", tk_survey_bits},
    {"combinations", tk_survey_combinations},
    {"ok", tk_survey_ok},
    {"name-prefix", tk_survey_name_prefix},
    {"messages", tk_survey_messages},
    {"message-prefix", tk_survey_message_prefix},
    {"unknown-code", tk_survey_unknown_code},
    {"no-overlap", tk_survey_no_overlap},
    {"is", tk_survey_is},
    {"unwrap", tk_survey_unwrap},
    {"fields", tk_survey_fields},
};

typedef struct {
    const tk_constant_group *group;
    const tk_group_check *check;
} trial;

static void run_case(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const trial *tried = context;
    t->waived = tried->check->waived;
    if (tried->check->skipped) tk_skip(t, "%s", tried->check->skipped);
    for (size_t i = 0; i < sizeof catalogue / sizeof *catalogue; i++) {
        if (strcmp(catalogue[i].name, tried->check->name) != 0) continue;
        catalogue[i].run(&(tk_survey){t, tried->group, NULL});
        return;
    }
    tk_fail_at(t, t->origin, "this runtime has no check '%s'; a later Testkit generated it",
               tried->check->name);
}

static void list_cases(tk_case_list *list, const void *context) {
    const tk_constant_group *group = context;
    const char **labels = tk_arena_alloc(&list->arena, 3 * sizeof(const char *), 0);
    labels[0] = "static";
    labels[1] = group->label;
    for (const tk_group_check *check = group->checks; check < group->checks + group->check_count; check++) {
        trial *tried = tk_arena_alloc(&list->arena, sizeof *tried, 0);
        *tried = (trial){group, check};
        tk_text name = {0};
        tk_text_format(&name, "%s/%s/%s", group->generator, group->label, check->name);
        tk_arena_defer(&list->arena, NULL, name.data);
        tk_case_list_add(list, (tk_case){name.data, labels, check->origin, run_case, tried});
    }
}

void tk_constants_register(const tk_constant_group *group) { tk_cases_register(list_cases, group); }
