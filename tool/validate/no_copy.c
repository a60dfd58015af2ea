/* The validator that finds copies of what must exist once. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/annotations.h"
#include "validate/facts.h"

static const char *const locks[] = {
    "pthread_mutex_t", "pthread_rwlock_t", "pthread_cond_t", "pthread_barrier_t", "sem_t", "mtx_t",
    "cnd_t",           "union _GMutex"};

/* Adds the type that the directive names, by a typedef or by a tag. */
static void add_marked(const Facts *facts, const Directive *mark, GHashTable *guarded) {
    const char *const forms[] = {"", "struct ", "union "};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        char *type =
            g_hash_table_lookup(facts->aggregate_names, pool_format("%s%s", forms[i], directive_word(mark)));
        if (!type) continue;
        g_hash_table_add(guarded, type);
        return;
    }
    if (g_hash_table_contains(facts->files, mark->at.file->path))
        finding_at(directive_spot(mark), "'%s' is no struct or union", directive_word(mark));
}

static const char *guarded_part(const Aggregate *aggregate, GHashTable *guarded) {
    EACH (part, aggregate->parts)
        if (g_hash_table_contains(guarded, part)) return part;
    return NULL;
}

size_t validate_no_copy(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    GHashTable *guarded = pool_names(), *examined = pool_names();
    EACH (directive, project_directives(project))
        if (directive->id == DIRECTIVE_SINGLE_OWNER) add_marked(facts, directive, guarded);
    for (size_t i = 0; i < G_N_ELEMENTS(locks); i++) g_hash_table_add(guarded, (gpointer)locks[i]);
    EACH (aggregate, facts->aggregates)
        if (guarded_part(aggregate, guarded)) g_hash_table_add(examined, (gpointer)aggregate->name);
    EACH (copy, facts->duplications) {
        const char *part = guarded_part(copy.type, guarded);
        if (!part) continue;
        g_hash_table_add(examined, (gpointer)copy.type->name);
        finding_at(copy.at, "this copies a %s, which %smust not be copied; pass a pointer", copy.type->name,
                   same(part, copy.type->name) ? "" : pool_format("holds a %s and so ", part));
    }
    return g_hash_table_size(examined);
}
