/* The registry that fixtures add to from their constructors, and the functions that their hooks call. */
#include "subject/fixture.h"

#include "core/own.h"

#include <stdlib.h>
#include <string.h>

static const tk_fixture_entry **entries;
static size_t entry_count;
static tk_text *observed;

void tk_fixture_add(const tk_fixture_entry *entry) {
    entries = tk_own_resize(entries, (entry_count + 1) * sizeof(const tk_fixture_entry *));
    entries[entry_count++] = entry;
}

const tk_fixture_entry *tk_fixture_at(size_t index) { return index < entry_count ? entries[index] : NULL; }

static bool serves(const tk_fixture_entry *entry, const tk_interface *interface, tk_entry_kind kind) {
    return entry->kind == kind && strcmp(entry->interface, interface->name) == 0;
}

const tk_fixture_entry *tk_fixture_of(const tk_interface *interface, tk_entry_kind kind, size_t index) {
    for (size_t i = 0; i < entry_count; i++)
        if (serves(entries[i], interface, kind) && index-- == 0) return entries[i];
    return NULL;
}

const tk_fixture_entry *tk_fixture_hook(const tk_interface *interface, const char *name) {
    for (size_t i = 0; i < entry_count; i++)
        if (serves(entries[i], interface, TK_ENTRY_HOOK) && strcmp(entries[i]->name, name) == 0)
            return entries[i];
    return NULL;
}

const tk_fixture_entry *tk_fixture_sample(const tk_interface *interface, const tk_method *method,
                                          const tk_role *role) {
    bool shared =
        strcmp(role->name, "key") == 0 || strcmp(role->name, "val") == 0 || strcmp(role->name, "ctx") == 0;
    for (size_t i = 0; i < entry_count && method; i++) {
        if (!serves(entries[i], interface, TK_ENTRY_SAMPLE) || strcmp(entries[i]->name, role->name) != 0)
            continue;
        for (const tk_method *named = interface->methods;
             named < interface->methods + interface->method_count; named++)
            if ((named == method || (shared && named->group == method->group)) &&
                strcmp(named->name, entries[i]->detail) == 0)
                return entries[i];
    }
    return NULL;
}

void tk_fixture_observe_into(tk_text *text) { observed = text; }

void tk_observe(tk_test *t, const char *format, ...) {
    TK_RUNTIME_SCOPE;
    if (!observed) {
        tk_fail_at(t, (tk_origin){0},
                   "tk_observe is for the 'observe' and 'page' hooks, and for 'operations' and 'connection'");
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(observed, format, arguments);
    va_end(arguments);
    tk_text_add(observed, "\n");
}

void *tk_honoured_malloc(size_t size) {
    TK_RUNTIME_SCOPE;
    return malloc(size);
}

void *tk_honoured_realloc(void *block, size_t size) {
    TK_RUNTIME_SCOPE;
    return realloc(block, size);
}

void tk_honoured_free(void *block) { tk_own_free(block); }
