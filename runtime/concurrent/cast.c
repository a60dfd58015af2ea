/* Which methods a script may call, from which threads, and what the subject's habits are. */
#include "concurrent/campaign.h"

#include "suite/world.h"

#include <string.h>

bool tk_method_only_reads(const tk_method *method) {
    tk_verb verb = method->verb;
    return verb == TK_VERB_GET || verb == TK_VERB_HAS || verb == TK_VERB_COUNT || verb == TK_VERB_PEEK ||
           verb == TK_VERB_SPACE || (verb == TK_VERB_OTHER && method->nature == TK_NATURE_READS);
}

bool tk_actor_fills(const tk_actor *actor) {
    tk_verb verb = actor->method->verb;
    return actor->usable && (verb == TK_VERB_PUT || verb == TK_VERB_ADD || verb == TK_VERB_PUSH);
}

static bool can_be_called_at_any_time(const tk_method *method, tk_family family) {
    const tk_callable *call = &method->call;
    if (method->left_out || method->never_alone || method->in_pair || method->phase ||
        method->nature == TK_NATURE_BATCHES || call->needs_other || call->callback || call->handle_size)
        return false;
    switch (method->verb) {
    case TK_VERB_PUT:
    case TK_VERB_ADD: return family == TK_FAMILY_MAP;
    case TK_VERB_GET:
    case TK_VERB_HAS: return family == TK_FAMILY_MAP && tk_method_can_fail(method);
    case TK_VERB_DEL: return family == TK_FAMILY_MAP && (tk_method_can_fail(method) || method->absent_ok);
    case TK_VERB_PUSH:
    case TK_VERB_SPACE: return family == TK_FAMILY_QUEUE;
    case TK_VERB_POP:
    case TK_VERB_PEEK: return family == TK_FAMILY_QUEUE && tk_method_can_fail(method);
    case TK_VERB_COUNT:
    case TK_VERB_CLEAR: return true;
    case TK_VERB_OTHER: return method->concurrent || method->nature == TK_NATURE_READS;
    default: return false;
    }
}

static tk_family family_of(tk_instance *instance) {
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        if (!tk_instance_offers(instance, method)) continue;
        if (method->verb == TK_VERB_PUSH && can_be_called_at_any_time(method, TK_FAMILY_QUEUE))
            return TK_FAMILY_QUEUE;
        if ((method->verb == TK_VERB_PUT || method->verb == TK_VERB_ADD) &&
            can_be_called_at_any_time(method, TK_FAMILY_MAP) && tk_map_view(instance, method, NULL)->key_role)
            return TK_FAMILY_MAP;
    }
    return TK_FAMILY_NONE;
}

/* NULL unless threads are to call the method. */
static const char *words_of(const tk_check *check, const tk_method *method) {
    for (size_t i = 0; i < check->terms->count; i++)
        if (check->terms->methods[i] == method) return check->terms->words[i];
    return NULL;
}

static void cast(tk_campaign *campaign, tk_instance *instance, tk_actor *actor) {
    const tk_method *method = actor->method;
    const char *words = words_of(campaign->trial->check, method);
    actor->is_atomic = tk_trial_law(campaign->trial, method, "atomic");
    actor->weak = words && strstr(words, "weak");
    actor->usable =
        tk_instance_offers(instance, method) && can_be_called_at_any_time(method, campaign->family);
    actor->threaded = actor->usable && words;
    campaign->spsc |= words && strstr(words, "spsc");
    if (actor->weak)
        actor->unjudged = "it is 'concurrent weak'";
    else if (campaign->family && tk_method_only_reads(method) && method->verb == TK_VERB_OTHER)
        actor->unjudged = "it has no verb, and may be a statistic";
}

/* A getter that is not `concurrent` may tell of contention, so it serves only where nothing else shows the
 * state.
 */
static void dismiss_getters(tk_campaign *campaign) {
    tk_actor *end = campaign->actors + campaign->actor_count;
    bool state_shows = campaign->family != TK_FAMILY_NONE;
    for (const tk_actor *actor = campaign->actors; actor < end; actor++)
        state_shows |= actor->threaded && !actor->weak && tk_method_only_reads(actor->method);
    for (tk_actor *actor = campaign->actors; actor < end && state_shows; actor++)
        if (actor->method->verb == TK_VERB_OTHER && !actor->threaded) actor->usable = false;
}

static const char *why_unjudged(const tk_campaign *campaign) {
    bool promises = false, fills = campaign->family == TK_FAMILY_NONE;
    for (const tk_actor *actor = campaign->actors; actor < campaign->actors + campaign->actor_count;
         actor++) {
        promises |= actor->method->concurrent && !actor->weak;
        fills |= tk_actor_fills(actor) && !actor->weak;
    }
    if (campaign->trial->source.interface->settles_in) return "'eventually' lets reads lag behind writes";
    return promises && fills ? NULL : "'concurrent weak' promises no order";
}

/* What a weak writer does to the others' answers could not be told from a fault. */
static void dismiss_weak_writers(tk_campaign *campaign) {
    for (tk_actor *actor = campaign->actors; actor < campaign->actors + campaign->actor_count; actor++)
        if (actor->weak && !tk_method_only_reads(actor->method)) actor->usable = actor->threaded = false;
}

static void learn_habit(tk_campaign *campaign, tk_actor *actor, tk_recording *scratch) {
    tk_verb verb = actor->method->verb;
    if (!actor->usable || (verb != TK_VERB_PUT && verb != TK_VERB_ADD && verb != TK_VERB_SPACE)) return;
    scratch->script = (tk_script){.writer = verb == TK_VERB_SPACE ? NULL : actor->method,
                                  .keys = 1,
                                  .count = 2,
                                  .moves = {{actor, TK_LANE_BEFORE, 0, 1}, {actor, TK_LANE_BEFORE, 0, 2}}};
    if (!tk_record(campaign, scratch, (tk_timing){.pace = TK_PACE_ALONE})) return;
    tk_status again = scratch->takes[1].status;
    if (verb == TK_VERB_SPACE)
        campaign->capacity = scratch->takes[0].number;
    else if (scratch->takes[0].status == TK_STATUS_OK &&
             (again == TK_STATUS_EXISTS || again == TK_STATUS_FAILURE))
        actor->when_present = again;
}

void tk_cast_actors(tk_campaign *campaign, tk_recording *scratch) {
    const tk_interface *interface = campaign->trial->source.interface;
    campaign->actor_count = interface->method_count;
    campaign->actors = tk_alloc(campaign->t, interface->method_count * sizeof(tk_actor));
    tk_instance *instance = tk_instance_open(campaign->t, campaign->trial->source);
    campaign->family = family_of(instance);
    campaign->model_fits = campaign->family != TK_FAMILY_NONE;
    for (size_t i = 0; i < interface->method_count; i++) {
        campaign->actors[i] = (tk_actor){&interface->methods[i], .when_present = TK_STATUS_OK};
        cast(campaign, instance, &campaign->actors[i]);
    }
    tk_instance_close(instance);
    campaign->unjudged = why_unjudged(campaign);
    if (!campaign->unjudged) dismiss_weak_writers(campaign);
    dismiss_getters(campaign);
    for (size_t i = 0; i < interface->method_count; i++) learn_habit(campaign, &campaign->actors[i], scratch);
}
