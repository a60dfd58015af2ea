/* Which calls of a trace bind a subject, and whether it has kept to them. */
#include "replay/player.h"

#include "subject/fixture.h"
#include "subject/taping.h"
#include "suite/world.h"
#include "value/value.h"

#include <string.h>

enum { MOST_PRINTED_LIVE = 20, MOST_REFUSALS = 20 };

/* These come from the machine or the moment, and not from the calls before. */
static bool is_circumstance(tk_status status) {
    return status == TK_STATUS_NOMEM || status == TK_STATUS_IO || status == TK_STATUS_BUSY ||
           status == TK_STATUS_TIMEOUT || status == TK_STATUS_CANCELLED;
}

static bool is_limit(tk_status status) {
    return status == TK_STATUS_FULL || status == TK_STATUS_NOMEM || status == TK_STATUS_UNSUPPORTED;
}

static bool has_model(const tk_interface *interface, const char *model) {
    return interface->model && strcmp(interface->model, model) == 0;
}

static bool has_order(const tk_interface *interface, const tk_guest *guest) {
    return has_model(interface, "ordered-map") && !guest->has_stand_in_keys;
}

static bool is_part_of_walk(const tk_interface *interface, const tk_method *method) {
    for (size_t i = 0; i < interface->method_count; i++)
        if (interface->methods[i].closer == method) return true;
    return method->verb >= TK_VERB_FIRST && method->verb <= TK_VERB_SEEK;
}

static const char *key_of(tk_player *player, const tk_method *method) {
    const json_t *key = json_object_get(json_object_get(player->reader->line, "in"), "key");
    if (!key || !tk_method_is_keyed(method)) return NULL;
    tk_json_key(&player->scratch, key);
    return player->scratch.data;
}

/* The write may have had another effect than it has had here. */
static void doubt(tk_player *player, tk_guest *guest, const tk_method *method, const char *reason) {
    if (tk_method_is_harmless(method)) return;
    const char *key = key_of(player, method);
    if (key && !method->in_transaction)
        json_object_set_new(guest->unknown_keys, key, json_true());
    else
        tk_guest_abandon(player, guest, reason);
}

bool tk_judge_before(tk_player *player, tk_guest *guest, const tk_method *method, tk_status wanted) {
    const tk_interface *interface = player->reader->interface;
    /* Where a walk has got to depends on an order that nothing promises. */
    if (is_part_of_walk(interface, method) && !has_order(interface, guest)) return false;
    if (wanted == TK_STATUS_OK || (!tk_reader_flag(player->reader, "fault") && !is_circumstance(wanted)))
        return true;
    bool has_only_waited = (wanted == TK_STATUS_BUSY || wanted == TK_STATUS_TIMEOUT) &&
                           (method->verb == TK_VERB_PUSH || method->verb == TK_VERB_POP);
    if (!has_only_waited)
        doubt(player, guest, method, "a write has failed under a fault, and its effect is unknown");
    return false;
}

/* Where no length is told the whole buffer is recorded, and one subject may pad its text with zeros. */
static bool differ_only_in_padding(const tk_bytes *got, const tk_bytes *wanted) {
    if (got->len != wanted->len || !got->ptr || !wanted->ptr) return false;
    const unsigned char *left = got->ptr, *right = wanted->ptr;
    size_t length = strnlen(got->ptr, got->len);
    for (size_t i = 0; i < got->len; i++) {
        bool is_padding = i > length && (!left[i] || !right[i]) && (left[i] | right[i]) == TK_UNWRITTEN;
        if (left[i] != right[i] && !is_padding) return false;
    }
    return true;
}

/* The fixture's own judgement, and then that of the type's hook. */
static bool are_equivalent(tk_player *player, tk_guest *guest, const tk_method *method, const tk_role *role,
                           const void *got, const json_t *want) {
    tk_instance *instance = guest->instance;
    const tk_interface *interface = instance->source.interface;
    bool has_hook = tk_fixture_hook(interface, "equivalent");
    bool may_be_padded =
        role->passing == TK_PASS_BUFFER && role->type->kind == TK_KIND_BYTES && !method->verb;
    if (!has_hook && !role->type->hooks && !may_be_padded) return false;
    tk_decoder decoder = {player->reader, {interface, method}, .arena = &instance->arena};
    void *wanted = tk_value_new(role->type, &instance->arena);
    tk_decode_value(&decoder, &(tk_path){NULL, role->name}, role->type, NULL, want, wanted);
    if (decoder.obstacle) return false;
    if (may_be_padded && differ_only_in_padding(got, wanted)) return true;
    tk_hook hook = {.method = method->name, .name = role->name, .argument = (const void *[]){got, wanted}};
    size_t shown = player->t->journal.length;
    if (has_hook) tk_instance_hook(instance, "equivalent", &hook);
    tk_text_truncate(&player->t->journal, shown);
    return hook.done || tk_value_equal(role->type, got, wanted);
}

static json_t *parse(const tk_text *text) {
    return json_loadb(text->data, text->length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

static bool outputs_agree(tk_player *player, tk_guest *guest, const tk_replayed *call,
                          tk_comparison *comparison) {
    const tk_callable *callable = &call->method->call;
    const json_t *recorded = tk_reader_member(player->reader, "out", JSON_OBJECT);
    bool agrees = true;
    for (size_t i = 0; agrees && i < callable->role_count; i++) {
        const tk_role *role = &callable->roles[i];
        const tk_path path = {NULL, role->name};
        const json_t *want = json_object_get(recorded, role->name);
        const void *value = call->outcome.outputs[i];
        if (!want || role->passing == TK_PASS_INPUT) continue;
        tk_text_truncate(&player->scratch, 0);
        if (value)
            tk_encode_value(&(tk_encoder){&player->scratch, comparison->scope, false}, &path, role->type,
                            value);
        json_t *got = value ? parse(&player->scratch) : json_null();
        agrees = tk_json_agree(comparison, &path, got, want) ||
                 (value && are_equivalent(player, guest, call->method, role, value, want));
        json_decref(got);
    }
    return agrees;
}

static bool visits_agree(tk_player *player, const tk_guest *guest, const tk_replayed *call,
                         tk_comparison *comparison) {
    const json_t *want = tk_reader_member(player->reader, "visits", JSON_ARRAY);
    if (!want || !call->visits) return true;
    tk_text_truncate(&player->scratch, 0);
    tk_text_format(&player->scratch, "[%s]", call->visits);
    json_t *got = parse(&player->scratch);
    bool agrees = has_order(comparison->scope.interface, guest)
                      ? tk_json_agree_in_order(comparison, NULL, got, want)
                      : tk_json_agree_unordered(comparison, NULL, got, want);
    json_decref(got);
    return agrees;
}

/* A verb promises a class of outcome and, for bytes, a count. The number is otherwise the subject's own. */
static bool result_agrees(tk_player *player, const tk_guest *guest, const tk_replayed *call,
                          tk_comparison *comparison) {
    const json_t *recorded = tk_reader_member(player->reader, "result", JSON_INTEGER);
    tk_verb verb = call->method->verb;
    bool is_count =
        verb == TK_VERB_READ || verb == TK_VERB_WRITE || verb == TK_VERB_SKIP || verb == TK_VERB_OTHER;
    bool binds = call->wanted == TK_STATUS_OK ? is_count && !player->reader->is_renamed : guest->is_native;
    if (!recorded || !call->outcome.has_result || !binds || json_object_get(player->reader->line, "out"))
        return true;
    json_t *got = json_pack("{sI}", "i64", (json_int_t)call->outcome.result),
           *want = json_pack("{sO}", "i64", recorded);
    bool agrees = tk_json_agree(comparison, &(tk_path){NULL, "result"}, got, want);
    json_decref(got);
    json_decref(want);
    return agrees;
}

/* How much room a subject has, and what it calls itself, is its own affair. */
static bool is_private(const tk_method *method) {
    if (method->verb)
        return method->verb == TK_VERB_SPACE || method->verb == TK_VERB_SIZE || method->verb == TK_VERB_BOUND;
    return method->left_out ||
           tk_method_is_named(
               method,
               "cap capacity allocated reserved buckets footprint error errmsg strerror name version");
}

static bool is_binding(tk_player *player, tk_guest *guest, const tk_method *method) {
    const tk_interface *interface = player->reader->interface;
    bool reads = tk_method_is_harmless(method);
    const char *key = key_of(player, method);
    if (key ? json_object_get(guest->unknown_keys, key) != NULL
            : json_object_size(guest->unknown_keys) && method->verb != TK_VERB_FREE &&
                  method->verb != TK_VERB_CLEAR)
        return false;
    /* Each instance has a directory and a time of its own. */
    if (!method->verb && !json_object_get(player->reader->line, "in") &&
        tk_method_is_named(method, "path filename directory elapsed uptime"))
        return false;
    if (reads && interface->settles_in && tk_clock_now(player->t) - guest->written_at < interface->settles_in)
        return false;
    if (reads && player->play->judges_last &&
        player->reader->next_place < player->reader->reading.place_count)
        return false;
    if (interface->evicts && !guest->is_native && !key && method->verb != TK_VERB_FREE) return false;
    return !tk_reader_flag(player->reader, "overlap") && (guest->is_native || !is_private(method));
}

static void diverge(tk_player *player, const tk_method *method, const char *difference) {
    tk_score *score = player->score;
    score->methods[score->current.method].diverged++;
    if (!score->diverged++) {
        score->first = score->current;
        (void)snprintf(score->difference, sizeof score->difference, "%s", difference);
    }
    if (player->play->is_live && score->diverged <= MOST_PRINTED_LIVE) {
        tk_text inputs = {0};
        tk_json_show(&inputs, json_object_get(player->reader->line, "in"));
        (void)fprintf(stderr, "shadow %s: line %zu: '%s' of %s: %s\n", tk_source_name(player->play->source),
                      score->current.line, method->name, inputs.data, difference);
        tk_text_free(&inputs);
    }
}

/* A write that succeeds, on its own, settles what it has replaced. */
static void settle(tk_player *player, tk_guest *guest, const tk_replayed *call) {
    const tk_method *method = call->method;
    const char *key = key_of(player, method);
    bool is_gone = method->verb == TK_VERB_DEL &&
                   (call->wanted == TK_STATUS_OK || call->wanted == TK_STATUS_MISS) &&
                   (call->outcome.status == TK_STATUS_OK || call->outcome.status == TK_STATUS_MISS);
    if (!tk_method_is_harmless(method)) guest->written_at = tk_clock_now(player->t);
    if (tk_reader_flag(player->reader, "overlap") || (call->outcome.status != call->wanted && !is_gone))
        doubt(player, guest, method,
              tk_reader_flag(player->reader, "overlap") ? "writes have overlapped, so their order is unknown"
                                                        : "a write has had another outcome");
    else if (key && (is_gone || (method->verb == TK_VERB_PUT && call->wanted == TK_STATUS_OK)))
        json_object_del(guest->unknown_keys, key);
    else if (method->verb == TK_VERB_CLEAR && call->wanted == TK_STATUS_OK)
        json_object_clear(guest->unknown_keys);
}

static bool is_about_presence(tk_status status) {
    return status == TK_STATUS_OK || status == TK_STATUS_MISS || status == TK_STATUS_EXISTS;
}

/* A subject may have less room than the recorded one, but not none. */
static bool has_no_room(tk_player *player, const tk_replayed *call) {
    tk_method_score *own = &player->score->methods[player->score->current.method];
    tk_status got = call->outcome.status;
    if (call->wanted != TK_STATUS_OK) return false;
    own->accepted += got == TK_STATUS_OK;
    return (got == TK_STATUS_FULL || got == TK_STATUS_NOMEM) && ++own->refused >= MOST_REFUSALS &&
           !own->accepted;
}

/* Whether the call may have had another outcome for a reason that is no fault of the subject's. */
static bool is_excused(tk_player *player, const tk_guest *guest, const tk_replayed *call) {
    tk_status got = call->outcome.status, want = call->wanted;
    tk_verb verb = call->method->verb;
    bool has_null_output = tk_reader_flag(player->reader, "null_output");
    if (has_null_output && !verb) return true;
    if (got == want) return guest->has_stand_ins && got == TK_STATUS_SMALL;
    if (guest->has_stand_ins && (got == TK_STATUS_SMALL || want == TK_STATUS_SMALL)) return true;
    if (!guest->is_native && (is_limit(got) || is_limit(want))) return true;
    /* It was not made with the very arguments that were recorded. */
    if ((has_null_output || call->has_stand_in) &&
        !(verb && is_about_presence(got) && is_about_presence(want)))
        return true;
    return player->reader->interface->evicts && !guest->is_native &&
           (got == TK_STATUS_MISS || want == TK_STATUS_MISS || verb == TK_VERB_ADD);
}

void tk_judge_after(tk_player *player, tk_guest *guest, const tk_replayed *call) {
    const tk_interface *interface = player->reader->interface;
    const tk_method *method = call->method;
    tk_status got = call->outcome.status, want = call->wanted;
    if (has_no_room(player, call) ||
        (!is_excused(player, guest, call) && is_binding(player, guest, method))) {
        tk_comparison comparison = {{interface, method}, guest->aliases, guest->owners, {0}};
        player->score->compared++;
        player->score->methods[player->score->current.method].compared++;
        if (got != want)
            tk_text_format(&comparison.difference, "the status is %s, and was %s", tk_status_name(got),
                           tk_status_name(want));
        bool agrees = got == want && result_agrees(player, guest, call, &comparison) &&
                      (got != TK_STATUS_OK || (outputs_agree(player, guest, call, &comparison) &&
                                               visits_agree(player, guest, call, &comparison)));
        if (!agrees) diverge(player, method, comparison.difference.data);
        tk_text_free(&comparison.difference);
    }
    settle(player, guest, call);
}
