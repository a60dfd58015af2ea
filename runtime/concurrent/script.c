/* Draws scripts. Each has its own threads, keys and mix of methods, since a race needs a few calls to meet.
 */
#include "concurrent/campaign.h"

enum {
    MOST_SHORT_CALLS = 4, /* on one lane */
    MOST_GROWING_CALLS = 8,
    MOST_LONG_CALLS = 40,
    MOST_REPLAYED_CALLS = 8, /* on all */
    MOST_HOT_KEYS = 4,
    MOST_FILLERS = 40,
    /* A writer that neither refuses nor allocates may have a fixed size that the caller must respect. */
    MOST_UNREFUSED_KEYS = 24,
    MOST_UNREFUSED_ITEMS = 2,
    MOST_LATE_CALLS = 56,
};

typedef struct {
    tk_campaign *campaign;
    tk_script *script;
    tk_actor *writer;
    bool is_long, grows;
    uint64_t mix;      /* gives each method its weight */
    unsigned hot_keys; /* the threads use the first so many; the others only fill the map */
    size_t pushes, most_pushes;
} draft;

static unsigned between(const draft *now, unsigned low, unsigned high) {
    return (unsigned)tk_random_between(&now->campaign->random, low, high);
}

static bool belongs(const draft *now, const tk_actor *actor) {
    const tk_method *method = actor->method;
    if (!actor->usable) return false;
    if (method->verb == TK_VERB_OTHER) return now->script->by_replay || tk_method_only_reads(method);
    /* A history with a call on the whole map cannot be split by key. */
    if (now->is_long && now->campaign->family == TK_FAMILY_MAP &&
        (method->verb == TK_VERB_COUNT || method->verb == TK_VERB_CLEAR))
        return false;
    return !now->writer || method->group == now->writer->method->group;
}

static void add(draft *now, tk_actor *actor, int lane, unsigned key) {
    tk_script *script = now->script;
    bool pushes = actor && actor->method->verb == TK_VERB_PUSH;
    if (!actor || script->count == TK_MOST_MOVES || (pushes && now->pushes == now->most_pushes)) return;
    now->pushes += pushes;
    script->moves[script->count++] = (tk_move){actor, lane, key, tk_random_next(&now->campaign->random)};
}

static unsigned weight_of(const draft *now, const tk_actor *actor, int lane) {
    tk_verb verb = actor->method->verb;
    bool produces = verb == TK_VERB_PUSH || verb == TK_VERB_SPACE;
    if (!actor->threaded || !belongs(now, actor) ||
        (now->campaign->spsc && lane >= 0 && produces != (lane == 0)))
        return 0;
    static const unsigned weights[] = {1, 8, 16, 32};
    tk_random own = tk_random_from_seed(now->mix + (uint64_t)(actor - now->campaign->actors));
    unsigned weight = weights[tk_random_between(&own, 0, TK_COUNT(weights) - 1)];
    /* The orders of the items in a long queue are too many to search. */
    if (now->is_long && (verb == TK_VERB_PUSH || verb == TK_VERB_POP)) return verb == TK_VERB_POP ? 40 : 32;
    if (now->grows && tk_actor_fills(actor)) return 32;
    return verb == TK_VERB_CLEAR ? (weight + 3) / 4 : weight;
}

static tk_actor *choose(const draft *now, int lane) {
    tk_actor *chosen = NULL;
    for (unsigned i = 0, total = 0; i < now->campaign->actor_count; i++) {
        unsigned weight = weight_of(now, &now->campaign->actors[i], lane);
        if (weight && between(now, 1, total += weight) <= weight) chosen = &now->campaign->actors[i];
    }
    return chosen;
}

static tk_actor *choose_writer(const draft *now) {
    tk_actor *chosen = NULL;
    for (unsigned i = 0, seen = 0; i < now->campaign->actor_count; i++)
        if (tk_actor_fills(&now->campaign->actors[i]) && between(now, 1, ++seen) == 1)
            chosen = &now->campaign->actors[i];
    return chosen;
}

/* How many entries the subject may be given. */
static size_t room(const tk_campaign *campaign, size_t safe) {
    if (campaign->trial->suite->capacity) return campaign->trial->suite->capacity;
    for (const tk_actor *actor = campaign->actors; actor < campaign->actors + campaign->actor_count; actor++)
        if (tk_actor_fills(actor) && !tk_method_can_fail(actor->method) && !actor->allocates) return safe;
    return SIZE_MAX;
}

static unsigned most_keys(const draft *now) {
    size_t most = room(now->campaign, MOST_UNREFUSED_KEYS);
    return most < TK_MOST_KEYS ? (unsigned)most : TK_MOST_KEYS;
}

/* Fillers bring a table close to growing, or a ring close to full. */
static void add_setup(draft *now) {
    tk_script *script = now->script;
    tk_family family = now->campaign->family;
    unsigned fillers =
        script->by_replay || between(now, 0, 1) ? 0 : between(now, 0, MOST_FILLERS) >> between(now, 0, 3);
    unsigned most = most_keys(now);
    unsigned hot = now->is_long && between(now, 0, 1) ? most : between(now, 1, MOST_HOT_KEYS);
    now->hot_keys = between(now, 1, hot < most ? hot : most);
    script->keys = now->hot_keys + fillers < most ? now->hot_keys + fillers : most;
    for (unsigned key = 0; key < script->keys && family == TK_FAMILY_MAP; key++)
        if (key >= now->hot_keys || between(now, 0, 1)) add(now, now->writer, TK_LANE_BEFORE, key);
    for (unsigned items = fillers + between(now, 0, 2); items && family == TK_FAMILY_QUEUE; items--)
        add(now, now->writer, TK_LANE_BEFORE, 0);
    for (unsigned calls = between(now, 0, 2); calls && script->by_replay; calls--)
        add(now, choose(now, TK_LANE_BEFORE), TK_LANE_BEFORE, between(now, 1, now->hot_keys) - 1);
}

/* The hot keys are those written so far. */
static void add_start_of_growth(draft *now) {
    unsigned keys = now->script->keys = most_keys(now);
    now->hot_keys =
        between(now, 1, between(now, 1, keys > MOST_GROWING_CALLS ? keys - MOST_GROWING_CALLS : 1));
    for (unsigned key = 0; key < now->hot_keys; key++) add(now, now->writer, TK_LANE_BEFORE, key);
}

static void add_threaded(draft *now, int lane) {
    tk_actor *actor = choose(now, lane);
    bool is_new =
        now->grows && tk_actor_fills(actor) && now->hot_keys < now->script->keys && between(now, 0, 3);
    add(now, actor, lane, is_new ? now->hot_keys++ : between(now, 1, now->hot_keys) - 1);
}

static bool add_lanes(draft *now) {
    tk_script *script = now->script;
    script->lanes = now->campaign->spsc ? 2 : between(now, 2, between(now, 2, TK_MOST_LANES));
    unsigned most = now->is_long        ? MOST_LONG_CALLS
                    : now->grows        ? MOST_GROWING_CALLS
                    : script->by_replay ? MOST_REPLAYED_CALLS / script->lanes
                                        : MOST_SHORT_CALLS;
    for (int lane = 0; lane < (int)script->lanes; lane++) {
        if (!choose(now, lane)) return false;
        for (unsigned calls = between(now, now->is_long || now->grows ? most / 2 : 1, most); calls; calls--)
            add_threaded(now, lane);
    }
    return true;
}

static bool takes_input(const tk_method *method) {
    for (size_t i = 0; i < method->call.role_count; i++)
        if (method->call.roles[i].passing == TK_PASS_INPUT && !method->call.roles[i].partitions) return true;
    return false;
}

/* Reading everything shows what the threads left. So does emptying it: a key that is there twice comes back.
 */
static void add_inspection(draft *now) {
    tk_campaign *campaign = now->campaign;
    for (int pass = 0; pass < 3; pass++)
        for (tk_actor *actor = campaign->actors; actor < campaign->actors + campaign->actor_count; actor++) {
            tk_verb verb = actor->method->verb;
            bool wanted = pass == 1 ? verb == TK_VERB_POP || verb == TK_VERB_DEL
                                    : tk_method_only_reads(actor->method) && (!pass || now->writer);
            if (!wanted || !belongs(now, actor) || actor->unjudged) continue;
            size_t calls = verb == TK_VERB_POP          ? now->pushes + 1
                           : takes_input(actor->method) ? now->hot_keys
                                                        : 1;
            if (!pass && verb == TK_VERB_GET) calls = now->script->keys;
            for (unsigned i = 0; i < calls && i < MOST_LATE_CALLS; i++)
                add(now, actor, TK_LANE_AFTER, i % now->script->keys);
        }
}

bool tk_script_draw(tk_campaign *campaign, tk_script_shape shape, tk_script *into) {
    draft now = {campaign, into, .is_long = shape == TK_SHAPE_LONG,
                 .grows = shape == TK_SHAPE_GROWING && campaign->family == TK_FAMILY_MAP,
                 .mix = tk_random_next(&campaign->random)};
    now.writer = choose_writer(&now);
    into->seed = tk_random_next(&campaign->random);
    into->writer = now.writer ? now.writer->method : NULL;
    into->by_replay = shape == TK_SHAPE_REPLAYED;
    into->count = 0;
    /* Most of the room is kept for the threads. */
    size_t most_pushes = room(campaign, campaign->capacity ? campaign->capacity : MOST_UNREFUSED_ITEMS);
    now.most_pushes = most_pushes / 3;
    now.grows ? add_start_of_growth(&now) : add_setup(&now);
    now.most_pushes = most_pushes;
    if (!add_lanes(&now)) return false;
    add_inspection(&now);
    return true;
}
