/* The instances that stand for a trace's, from construction to their end. */
#include "replay/player.h"

#include "core/own.h"

#include <string.h>

void *tk_table_pointer(const json_t *table, const char *key) {
    return (void *)(intptr_t)json_integer_value(json_object_get(table, key));
}

void tk_table_set_pointer(json_t *table, const char *key, const void *pointer) {
    json_object_set_new(table, key, json_integer((intptr_t)pointer));
}

void tk_guest_abandon(tk_player *player, tk_guest *guest, const char *reason) {
    tk_score *score = player->score;
    guest->is_abandoned = true;
    if (!score->abandoned++)
        (void)snprintf(score->first_reason, sizeof score->first_reason, "%s:%zu: %s",
                       player->reader->reading.path, player->reader->place.number, reason);
}

static void construct(tk_player *player, tk_guest *guest) {
    tk_source source = player->play->source;
    source.is_modelled = true;
    source.is_quiet = !player->play->narrates;
    player->score->is_constructing = true;
    guest->instance = tk_instance_open(player->t, source);
    player->score->is_constructing = false;
    guest->instance->checks_invariants = guest->instance->settles = false;
    player->live++;
}

static void destroy(tk_player *player, tk_guest *guest) {
    tk_instance *instance = guest->instance;
    const tk_method *destructor = tk_interface_destructor(player->play->source.interface);
    player->score->is_in_subject = true;
    /* With a handle out, it may be in the middle of something, such as a transaction. It is then left as it
     * is. */
    bool is_left =
        instance->alive && json_object_size(guest->handles) && !tk_source_is_singleton(instance->source);
    if (is_left) instance->alive = false, instance->arena = (tk_arena){0};
    if (instance->alive && tk_instance_offers(instance, destructor))
        tk_instance_call(instance, destructor, (tk_inputs){0});
    player->score->is_in_subject = false;
    if (!is_left && destructor) {
        tk_arena_clear(&guest->recent[0]);
        tk_arena_clear(&guest->recent[1]);
    }
    if (!--player->live) tk_test_unwind(player->t, player->mark);
}

static bool keeps_leftovers(tk_source source) {
    return tk_source_is_singleton(source) && !source.fixture &&
           (!source.subject || source.subject->singleton) && !tk_interface_destructor(source.interface);
}

void tk_guest_dismiss(tk_player *player, const char *key) {
    tk_guest *guest = tk_table_pointer(player->guests, key);
    if (!guest) return;
    if (guest->is_abandoned || json_object_size(guest->unknown_keys))
        player->has_unknown_leftovers = keeps_leftovers(player->play->source);
    if (guest->instance) destroy(player, guest);
    json_t *const tables[] = {guest->handles, guest->unknown_keys, guest->aliases, guest->owners};
    for (size_t i = 0; i < TK_COUNT(tables); i++) json_decref(tables[i]);
    tk_own_free(guest);
    json_object_del(player->guests, key);
}

void tk_guests_dismiss(tk_player *player) {
    for (void *first; (first = json_object_iter(player->guests));)
        tk_guest_dismiss(player, json_object_iter_key(first));
}

tk_guest *tk_guest_admit(tk_player *player, const char *key, const char *subject) {
    tk_source source = player->play->source;
    tk_guest_dismiss(player, key);
    if (subject && tk_source_is_singleton(source)) tk_guests_dismiss(player);
    tk_guest *guest = tk_own_alloc(sizeof *guest, 0);
    *guest = (tk_guest){.is_native = subject && !player->reader->is_renamed &&
                                     strcmp(subject, tk_source_name(source)) == 0,
                        .handles = json_object(),
                        .unknown_keys = json_object(),
                        .aliases = json_object(),
                        .owners = json_object()};
    tk_table_set_pointer(player->guests, key, guest);
    if (player->live && tk_source_is_singleton(source))
        tk_guest_abandon(player, guest, "the subject is a singleton, and the trace has a second instance");
    else if (player->has_unknown_leftovers)
        tk_guest_abandon(player, guest, "what an earlier instance has left in the singleton is unknown");
    else
        construct(player, guest);
    return guest;
}
