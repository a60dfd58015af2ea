/* The registry of generated checks. */
#include "core/cases.h"

#include "core/own.h"

typedef struct registration {
    struct registration *next;
    tk_case_source *source;
    const void *context;
} registration;

static registration *first, **last = &first;

void tk_cases_register(tk_case_source *source, const void *context) {
    registration *added = tk_own_alloc(sizeof *added, 0);
    *added = (registration){.source = source, .context = context};
    *last = added;
    last = &added->next;
}

void tk_case_list_add(tk_case_list *list, tk_case added) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 64;
        list->cases = tk_own_resize(list->cases, list->capacity * sizeof *list->cases);
    }
    list->cases[list->count++] = added;
}

tk_case_list tk_cases_collect(bool is_repeat) {
    tk_case_list list = {.is_repeat = is_repeat};
    for (const registration *entry = first; entry; entry = entry->next) entry->source(&list, entry->context);
    return list;
}

void tk_case_list_free(tk_case_list *list) {
    tk_arena_clear(&list->arena);
    tk_own_free(list->cases);
    *list = (tk_case_list){0};
}
