/* What each verb takes and gives. */
#include "resolve/steps.h"

#include "support/words.h"

static const Verb verbs[] = {
    {"put", "key val", .runs = true},
    {"add", "key val", .runs = true},
    {"get", "key", .yields = true, .gives_value = true, .runs = true},
    {"has", "key", .runs = true},
    {"del", "key", .runs = true},
    {"count", "", .yields = true, .runs = true},
    {"clear", "", .runs = true},
    {"push", "val", .runs = true},
    {"pop", "", .gives_value = true, .runs = true},
    {"peek", "", .gives_value = true, .runs = true},
    {"space", "", .yields = true, .runs = true},
    {"free", "", .runs = true},
    {"other", NULL, .runs = true},
    {"each", "", .walks = true},
    {"first", "", .walks = true},
    {"next", "", .walks = true},
    {"seek", "key", .runs = true, .needs_model = true},
    {"begin", "", .runs = true, .needs_model = true},
    {"commit", "", .runs = true, .needs_model = true},
    {"abort", "", .runs = true, .needs_model = true},
    {"skip", "n", .runs = true, .needs_model = true},
    {"alloc", "blk", .runs = true, .needs_model = true},
    {"realloc", "blk n", .runs = true, .needs_model = true},
    {"release", "blk", .runs = true, .needs_model = true},
    {"size", "", .yields = true, .runs = true, .needs_model = true},
    {"read", "off", .gives_value = true, .runs = true, .needs_model = true},
    {"write", "off val", .runs = true, .needs_model = true},
    {"erase", "off", .runs = true, .needs_model = true},
    {"sync", "", .runs = true, .needs_model = true},
    {"truncate", "n", .runs = true, .needs_model = true},
    {"encode", "val", .yields = true, .runs = true, .needs_model = true},
    {"decode", "in", .yields = true, .gives_value = true, .runs = true, .needs_model = true},
    {"bound", "", .yields = true, .runs = true, .needs_model = true},
    {"feed", "", .runs = true, .needs_model = true},
    {"finish", "", .runs = true, .needs_model = true},
};

const Verb *verb_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (same(verbs[i].name, name)) return &verbs[i];
    return NULL;
}

bool method_is(const Method *method, const char *names) {
    return method->verb && words_contain(names, method->verb->name);
}

bool method_declares(const Method *method, const char *names) {
    EACH (directive, method->directives)
        if (words_contain(names, directive->spec->name)) return true;
    return false;
}

const Method *group_writer(const Interface *interface, unsigned group) { return interface->writers[group]; }

const Directive *method_concurrency(const Interface *interface, const Method *method) {
    bool is_covered = !method->uncallable && !method->call.callback &&
                      !method_directive(method, DIRECTIVE_CONCURRENT_READERS) &&
                      (method_is(method, "put add get has del count push pop peek space") ||
                       method->nature == NATURE_READS || method->nature == NATURE_WRITES);
    return is_covered ? inherited_directive(interface, method, DIRECTIVE_CONCURRENT)
                      : method_directive(method, DIRECTIVE_CONCURRENT);
}
