/* Lists the checks of a command as cases, and runs one. */
#include "smoke/checks.h"

#include "core/cases.h"
#include "core/own.h"

#include <string.h>

static const struct {
    const char *name;
    void (*run)(const tk_smoke *smoke);
} catalogue[] = {
    {"help", tk_smoke_help},     {"unknown-option", tk_smoke_unknown_option},
    {"pairs", tk_smoke_pairs},   {"missing-argument", tk_smoke_missing_argument},
    {"golden", tk_smoke_golden},
};

typedef struct {
    const tk_smoke_command *command;
    const tk_smoke_check *check;
} trial;

void tk_smoke_path(const tk_smoke_command *command, tk_text *into) {
    if (command->parent) tk_smoke_path(command->parent, into);
    tk_text_format(into, "%s%s", command->parent ? "/" : "", command->word);
}

static void run_case(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const trial *tried = context;
    const tk_smoke_check *check = tried->check;
    t->waived = check->waived;
    if (check->skipped) tk_skip(t, "%s", check->skipped);
    size_t length = strcspn(check->name, "/");
    for (size_t i = 0; i < sizeof catalogue / sizeof *catalogue; i++) {
        if (strlen(catalogue[i].name) != length || strncmp(catalogue[i].name, check->name, length) != 0)
            continue;
        tk_smoke smoke = tk_smoke_begin(t, tried->command, check);
        catalogue[i].run(&smoke);
        return;
    }
    tk_fail_at(t, t->origin, "this runtime has no check '%s'; a later Testkit generated it", check->name);
}

static void list_cases(tk_case_list *list, const void *context) {
    const tk_smoke_command *command = context, *root = command;
    while (root->parent) root = root->parent;
    const char **labels = tk_arena_alloc(&list->arena, 3 * sizeof(const char *), 0);
    labels[0] = "smoke";
    labels[1] = root->word;
    for (const tk_smoke_check *check = command->checks; check->name; check++) {
        trial *tried = tk_arena_alloc(&list->arena, sizeof *tried, 0);
        *tried = (trial){command, check};
        tk_text name = {0};
        tk_text_add(&name, "smoke/");
        tk_smoke_path(command, &name);
        tk_text_format(&name, "/%s", check->name);
        tk_arena_defer(&list->arena, NULL, name.data);
        tk_case_list_add(list, (tk_case){name.data, labels, check->origin, run_case, tried});
    }
}

void tk_smoke_register(const tk_smoke_command *command) { tk_cases_register(list_cases, command); }
