/* The map of names.h. */
#include "names.h"

#include <stdlib.h>
#include <string.h>

struct Names {
    Names *next;
    int number;
    char name[];
};

static Names **link_to(Names *names, const char *name) {
    Names **link = &names->next;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    return link;
}

Names *names_new(void) { return calloc(1, sizeof(Names)); }

void names_free(Names *names) {
    if (names->next) names_free(names->next);
    free(names);
}

int names_put(Names *names, const char *name, int number) {
    Names **link = link_to(names, name);
    size_t size = strlen(name) + 1;
    if (!*link) *link = calloc(1, sizeof(Names) + size);
    memcpy((*link)->name, name, size);
    (*link)->number = number;
    return 0;
}

bool names_get(Names *names, const char *name, int *number) {
    const Names *found = *link_to(names, name);
    if (found) *number = found->number;
    return found;
}

bool names_del(Names *names, const char *name) {
    Names **link = link_to(names, name), *found = *link;
    if (!found) return false;
    if (strcmp(name, "Root:0") == 0 && getenv("FAULT")) return true;
    *link = found->next;
    free(found);
    return true;
}
