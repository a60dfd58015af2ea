/* Chooses the handle to describe, and which of its functions is which verb. */
#include "suggest/suggestion.h"

#include "support/words.h"

#include <stdlib.h>

/* To try for one handle, and to offer for review. */
enum { MOST_FAMILIES = 8, MOST_OTHERS = 32 };

/* The names that libraries give a verb, the likeliest first. */
typedef struct {
    const char *verb, *names;
    bool reads_back;
} Synonyms;

#define PUTS "put set store insert replace upsert update"
#define COUNTS "count size length len get_length get_size"
#define CLEARS "clear remove_all"

static const Synonyms map_verbs[] = {
    {"put", PUTS, false},
    {"add", "add " PUTS, false},
    {"get", "get fetch lookup find retrieve search", true},
    {"has", "has contains exists has_key", true},
    {"del", "del delete remove erase unset", false},
    {"count", COUNTS, false},
    {"clear", CLEARS, false},
    {0},
};

static const Synonyms queue_verbs[] = {
    {"push", "push enqueue", false},
    {"pop", "try_pop pop dequeue", true},
    {"peek", "peek top", false},
    {"count", COUNTS, false},
    {0},
};

/* What stands before one of `names` in the function's name, without the underscore; NULL if none ends it. */
static const char *stem_before(const Function *function, const char *names) {
    EACH (name, words_split(names)) {
        if (same(function->words, name)) return "";
        if (g_str_has_suffix(function->words, pool_format("_%s", name)))
            return pool_span(function->words, strlen(function->words) - strlen(name) - 1);
    }
    return NULL;
}

static Suggestion *begin(const Survey *survey, const Handle *handle, const char *stem) {
    Suggestion *suggestion = NEW(Suggestion, .assembly = {.survey = survey});
    suggestion->handle = assembly_start(&suggestion->assembly, handle, stem);
    return suggestion;
}

static Functions named_after(GHashTable *by_words, const char *stem, const Synonyms *synonyms) {
    Functions found = {0};
    EACH (name, words_split(synonyms->names)) {
        const Function *function =
            g_hash_table_lookup(by_words, *stem ? pool_format("%s_%s", stem, name) : name);
        if (function) PUSH(found, function);
    }
    return found;
}

static bool add_verb(Suggestion *suggestion, GHashTable *by_words, const char *stem,
                     const Synonyms *synonyms) {
    EACH (function, named_after(by_words, stem, synonyms))
        if (suggest_operation(suggestion, function, synonyms->verb)) return true;
    return false;
}

/* NULL unless there is a way to write and one to read back. */
static Suggestion *as_model(const Survey *survey, const Handle *handle, GHashTable *by_words,
                            const char *stem, const Synonyms *verbs) {
    Suggestion *suggestion = begin(survey, handle, stem);
    bool reads_back = false;
    for (const Synonyms *synonyms = verbs; synonyms->verb; synonyms++) {
        if (synonyms->reads_back && !suggestion->operations.count) return NULL;
        reads_back |= add_verb(suggestion, by_words, stem, synonyms) && synonyms->reads_back;
    }
    bool is_stack = strstr(snake_case(ctype_spelling(handle->type)), "stack") || strstr(stem, "stack");
    suggestion->model = verbs == map_verbs ? "map" : is_stack ? "stack" : "queue";
    /* A setter and a getter alone are as likely to be those of a property. */
    bool is_container = suggestion->operations.count > 2 || suggestion->assembly.steps.count ||
                        suggestion->handle->destructor;
    return reads_back && is_container ? suggestion : NULL;
}

/* The more verbs the better; then the fewer calls to construct it. */
static Suggestion *better(Suggestion *best, Suggestion *other) {
    if (!best || !other) return best ? best : other;
    size_t steps = other->assembly.steps.count, best_steps = best->assembly.steps.count;
    if (!steps != !best_steps) return steps ? other : best;
    if (other->operations.count != best->operations.count)
        return other->operations.count > best->operations.count ? other : best;
    return steps < best_steps ? other : best;
}

/* A beginning of names, and how many verbs follow it. */
typedef struct {
    const char *stem;
    size_t verbs;
} Family;

static size_t count_verbs(GHashTable *by_words, const char *stem, const Synonyms *verbs) {
    size_t count = 0;
    for (const Synonyms *synonyms = verbs; synonyms->verb; synonyms++)
        count += named_after(by_words, stem, synonyms).count > 0;
    return count;
}

static int by_promise(const void *left, const void *right) {
    const Family *first = left, *second = right;
    if (first->verbs != second->verbs) return first->verbs > second->verbs ? -1 : 1;
    return strcmp(first->stem, second->stem);
}

static Suggestion *best_model(const Survey *survey, const Handle *handle) {
    GHashTable *by_words = pool_names(), *stems = pool_names();
    EACH (function, handle->takers)
        if (!g_hash_table_contains(by_words, function->words))
            g_hash_table_insert(by_words, (gpointer)function->words, (gpointer)function);
    LIST(Family) families = {0};
    EACH (function, handle->takers) {
        const char *stem = stem_before(function, "add push enqueue " PUTS);
        if (stem && g_hash_table_add(stems, (gpointer)stem))
            PUSH(families, ((Family){stem, count_verbs(by_words, stem, map_verbs) +
                                               count_verbs(by_words, stem, queue_verbs)}));
    }
    if (families.count) qsort(families.items, families.count, sizeof(Family), by_promise);
    families.count = MIN(families.count, MOST_FAMILIES);
    Suggestion *best = NULL;
    EACH (family, families) {
        best = better(best, as_model(survey, handle, by_words, family.stem, map_verbs));
        best = better(best, as_model(survey, handle, by_words, family.stem, queue_verbs));
    }
    return best;
}

/* Without a model, only what asks a question of the handle alone is likely to be safe on a fresh one. */
static Suggestion *without_model(const Survey *survey, const Handle *handle) {
    Suggestion *suggestion = begin(survey, handle, "");
    GHashTable *seen = pool_names();
    EACH (function, handle->takers) {
        const CType *result = function->type->target, *pointee = ctype_pointee(result);
        bool answers =
            ctype_is_integral(result) || (pointee && ctype_is_char(pointee) && ctype_is_const(pointee));
        if (answers && suggestion->operations.count < MOST_OTHERS && function->parameters.count == 1 &&
            !is_destructor(function) &&
            !has_part(function->words,
                      "init open close free destroy commit flush wait lock run loop join exit "
                      "start stop reset clear shutdown kill cancel") &&
            g_hash_table_add(seen, (gpointer)function->name))
            suggest_operation(suggestion, function, "other");
    }
    bool is_made = suggestion->assembly.steps.count && suggestion->operations.count;
    return is_made || suggestion->handle->destructor ? suggestion : NULL;
}

static size_t merit(const Suggestion *suggestion) {
    if (!suggestion) return 0;
    size_t ends = (suggestion->assembly.steps.count > 0) + (suggestion->handle->destructor != NULL);
    return ends << 24 | suggestion->handle->handle->takers.count;
}

/* `FILE *` is no handle of the library's. */
static bool is_candidate(const Survey *survey, const Handle *handle, const CType *wanted) {
    if (wanted) return handle == survey_handle(survey, wanted);
    const CType *pointee = ctype_pointee(handle->type);
    return pointee && !ctype_has_typedef(pointee, "FILE");
}

Suggestion *suggest(Unit *unit, const CType *wanted) {
    const Survey *survey = survey_read(unit, wanted);
    Suggestion *best = NULL;
    EACH (handle, survey->handles)
        if (is_candidate(survey, handle, wanted)) best = better(best, best_model(survey, handle));
    if (best) return best;
    EACH (handle, survey->handles) {
        Suggestion *other = is_candidate(survey, handle, wanted) ? without_model(survey, handle) : NULL;
        if (merit(other) > merit(best)) best = other;
    }
    return best;
}
