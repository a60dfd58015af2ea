/* The validator that finds tests which wait for real time to pass. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/facts.h"

#define SLEEPS "sleep usleep nanosleep clock_nanosleep thrd_sleep g_usleep uv_sleep SDL_Delay sqlite3_sleep"

/* To wait for no descriptor is to sleep. */
static bool sleeps(const Mention *call) {
    size_t count_at = words_contain("poll ppoll", call->name) ? 1 : 0;
    if (!count_at && !words_contain("select pselect", call->name)) return words_contain(SLEEPS, call->name);
    return count_at < call->arguments.count && call->arguments.items[count_at].is_number &&
           !call->arguments.items[count_at].number;
}

/* In a simulation, time is virtual. */
static GHashTable *simulated_symbols(const Facts *facts) {
    Symbols roots = {0};
    EACH (symbol, facts->symbols)
        EACH (mention, symbol->mentions)
            if (same(mention.name, "tk_simulate_at") || same(mention.name, "tk_explore_at"))
                EACH (argument, mention.arguments) {
                    EACH (body, facts_symbols(facts, argument.key)) PUSH(roots, body);
                }
    GHashTable *simulated = pool_addresses();
    EACH (symbol, facts_reach(facts, roots, NULL)) g_hash_table_add(simulated, (gpointer)symbol);
    return simulated;
}

size_t validate_time_sleep(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    GHashTable *simulated = simulated_symbols(facts), *files = pool_addresses();
    EACH (symbol, facts->symbols) {
        if (!symbol->file->is_test) continue;
        g_hash_table_add(files, (gpointer)symbol->file);
        if (g_hash_table_contains(simulated, symbol)) continue;
        EACH (mention, symbol->mentions)
            if (mention.is_call && sleeps(&mention) && !facts_symbols(facts, mention.key).count)
                finding_at(mention.at,
                           "%s waits for real time; wait for the condition with tk_eventually, or advance a "
                           "clock with tk_clock_advance",
                           mention.name);
    }
    return g_hash_table_size(files);
}
