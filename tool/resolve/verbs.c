/* What each verb takes and gives. */
#include "resolve/interface.h"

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
    {"each", "", .runs = false},
    {"first", "", .runs = false},
    {"next", "", .runs = false},
    {"seek", "key", .runs = false},
    {"begin", "", .runs = false},
    {"commit", "", .runs = false},
    {"abort", "", .runs = false},
    {"skip", "n", .runs = false},
    {"alloc", "n", .runs = false},
    {"realloc", "blk n", .runs = false},
    {"release", "blk", .runs = false},
    {"size", "", .yields = true},
    {"read", "off", .runs = false},
    {"write", "off val", .runs = false},
    {"erase", "off", .runs = false},
    {"sync", "", .runs = false},
    {"truncate", "n", .runs = false},
    {"encode", "val", .runs = false},
    {"decode", "in", .runs = false},
    {"bound", "n", .yields = true},
    {"feed", "in", .runs = false},
    {"finish", "", .runs = false},
};

const Verb *verb_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (same(verbs[i].name, name)) return &verbs[i];
    return NULL;
}

bool method_is(const Method *method, const char *names) {
    return method->verb && words_contain(names, method->verb->name);
}
