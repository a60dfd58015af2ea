/* Instances, handles and inputs: all that turns a line into a call. */
#include "replay/player.h"

#include "core/own.h"
#include "subject/fixture.h"
#include "subject/sample.h"
#include "subject/taping.h"
#include "value/value.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum { RECENT_CALLS = 4096, LARGEST_BUFFER = 1 << 30, LONGEST_JOURNAL = 1 << 19 };

/* The tables are Jansson's, and hold pointers as integers. */
static void *pointer_at(const json_t *table, const char *key) {
    return (void *)(intptr_t)json_integer_value(json_object_get(table, key));
}

static void set_pointer(json_t *table, const char *key, const void *pointer) {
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

static void dismiss(tk_player *player, const char *key) {
    tk_guest *guest = pointer_at(player->guests, key);
    if (!guest) return;
    if (guest->instance) destroy(player, guest);
    json_t *const tables[] = {guest->handles, guest->unknown_keys, guest->aliases, guest->owners};
    for (size_t i = 0; i < TK_COUNT(tables); i++) json_decref(tables[i]);
    tk_own_free(guest);
    json_object_del(player->guests, key);
}

static void dismiss_all(tk_player *player) {
    for (void *first; (first = json_object_iter(player->guests));)
        dismiss(player, json_object_iter_key(first));
}

static tk_guest *admit(tk_player *player, const char *key, const char *subject) {
    tk_source source = player->play->source;
    dismiss(player, key);
    if (subject && tk_source_is_singleton(source)) dismiss_all(player);
    tk_guest *guest = tk_own_alloc(sizeof *guest, 0);
    *guest = (tk_guest){.is_native = subject && !player->reader->is_renamed &&
                                     strcmp(subject, tk_source_name(source)) == 0,
                        .handles = json_object(),
                        .unknown_keys = json_object(),
                        .aliases = json_object(),
                        .owners = json_object()};
    set_pointer(player->guests, key, guest);
    if (player->live && tk_source_is_singleton(source))
        tk_guest_abandon(player, guest, "the subject is a singleton, and the trace has a second instance");
    else
        construct(player, guest);
    return guest;
}

static void run_hook(tk_player *player, tk_guest *guest, const char *name) {
    tk_reader *reader = player->reader;
    tk_hook hook = {.name = tk_reader_text(reader, "name"),
                    .value = json_integer_value(tk_reader_member(reader, "value", JSON_INTEGER))};
    if (tk_reader_flag(reader, "fault")) {
        tk_guest_abandon(player, guest, "a hook has injected a fault");
        return;
    }
    player->score->is_in_subject = true;
    if (!tk_instance_hook(guest->instance, name, &hook))
        tk_guest_abandon(player, guest, "the fixture lacks a hook that ran");
    player->score->is_in_subject = false;
}

static const char *read_inputs(tk_player *player, tk_guest *guest, const tk_method *method, tk_arena *lasting,
                               void **slots) {
    tk_reader *reader = player->reader;
    tk_instance *instance = guest->instance;
    tk_decoder decoder = {
        reader, {instance->source.interface, method}, &instance->arena, guest->aliases, lasting, NULL};
    json_t *given = tk_reader_member(reader, "in", JSON_OBJECT), *json = NULL;
    const char *name = NULL;
    json_object_foreach(given, name, json) {
        const tk_role *role = tk_callable_role(&method->call, name);
        if ((!role || role->passing != TK_PASS_INPUT) &&
            !tk_rule_find(decoder.scope, TK_RULE_DROPPED, &(tk_path){NULL, name}))
            tk_reader_refuse(reader, "'%s' has no input '%s'; if it is gone, say 'dropped %s'", method->name,
                             name, name);
    }
    for (size_t i = 0; i < method->call.role_count; i++) {
        const tk_role *role = &method->call.roles[i];
        const tk_path path = {NULL, role->name};
        if (role->passing != TK_PASS_INPUT) continue;
        json = json_object_get(given, role->name);
        /* A context is alive in one process only, so the fixture gives another. */
        if (strcmp(role->name, "ctx") == 0 && tk_is_sampled(instance, method, role)) continue;
        if (!json && !tk_rule_find(decoder.scope, TK_RULE_ADDED, &path))
            tk_reader_refuse(reader, "'%s' lacks its input '%s'; if that is new, say 'added %s'",
                             method->name, role->name, role->name);
        if (!json && tk_is_sampled(instance, method, role)) continue;
        slots[i] = tk_value_new(role->type, &instance->arena);
        if (json) tk_decode_value(&decoder, &path, role->type, role->domain, json, slots[i]);
    }
    return decoder.obstacle;
}

static bool ends_handle(const tk_interface *interface, const tk_method *method) {
    for (size_t i = 0; i < interface->method_count; i++)
        if (interface->methods[i].closer == method) return true;
    return method->verb == TK_VERB_COMMIT || method->verb == TK_VERB_ABORT || method->verb == TK_VERB_RELEASE;
}

/* Takes it out of the table, since the call may change what it is known by. NULL if it is not there. */
static void *take_handle(tk_player *player, tk_guest *guest, const tk_method *method) {
    const char *known_as = tk_reader_text(player->reader, "handle");
    void *handle = known_as ? pointer_at(guest->handles, known_as)
                            : tk_own_alloc(method->call.handle_size + sizeof(tk_bytes), 0);
    if (known_as) json_object_del(guest->handles, known_as);
    if (handle && json_object_get(player->reader->line, "block"))
        ((tk_bytes *)handle)->len = tk_reader_size(player->reader, "block");
    return handle;
}

static void leave_handle(tk_player *player, tk_guest *guest, const tk_replayed *call, void *handle) {
    const char *known_as = tk_reader_text(player->reader, "leaves");
    if (known_as && !ends_handle(player->play->source.interface, call->method)) {
        tk_arena_defer(&guest->recent[0], NULL, pointer_at(guest->handles, known_as));
        set_pointer(guest->handles, known_as, handle);
    } else {
        tk_arena_defer(&guest->recent[0], NULL, handle);
    }
}

static void move_entries(tk_arena *from, tk_arena *into) {
    for (size_t i = 0; i < from->count; i++)
        tk_arena_defer(into, from->entries[i].cleanup, from->entries[i].context);
    tk_arena_disown(from);
}

static bool may_keep_inputs(const tk_player *player, const tk_method *method) {
    if (tk_method_is_harmless(method) || (method->verb && player->copies_inputs)) return false;
    for (size_t i = 0; i < method->call.role_count; i++) {
        const tk_role *role = &method->call.roles[i];
        bool is_address = role->by_pointer || role->carrier ||
                          (role->type->kind > TK_KIND_ENUM && role->type->kind != TK_KIND_POINTER);
        if (role->passing == TK_PASS_INPUT ? is_address && !role->copied
                                           : !method->verb && role->passing == TK_PASS_BUFFER)
            return true;
    }
    return false;
}

/* Memory stays flat unless the subject may point into its inputs. The others last a while too, in case it
 * does. */
static void retire(tk_player *player, tk_guest *guest, const tk_method *method, tk_arena *of_call) {
    if (tk_method_is_harmless(method)) {
        tk_arena_clear(of_call);
        return;
    }
    bool keeps = may_keep_inputs(player, method);
    player->score->keeps_inputs |= keeps;
    move_entries(of_call, keeps ? &guest->instance->arena : &guest->recent[0]);
    if (++guest->recent_count % RECENT_CALLS) return;
    tk_arena_clear(&guest->recent[1]);
    guest->recent[1] = guest->recent[0];
    guest->recent[0] = (tk_arena){0};
}

static void make_call(tk_player *player, tk_guest *guest, tk_replayed *call, tk_inputs inputs) {
    tk_instance *instance = guest->instance;
    const tk_method *method = call->method;
    tk_visit_log log = {0};
    size_t mark = tk_test_mark(player->t);
    if (method->verb == TK_VERB_EACH) {
        tk_visit_log_start(&log, (tk_scope){instance->source.interface, method}, false, NULL);
        inputs.listener = &log.listener;
    }
    if (method->after) instance->called[method->after - instance->source.interface->methods] = true;
    player->score->is_in_subject = true;
    call->outcome = tk_instance_call(instance, method, inputs);
    player->score->is_in_subject = false;
    instance->partition = NULL;
    if (inputs.listener) call->visits = tk_text_string(&log.visits);
    if (!player->play->judges_nothing) tk_judge_after(player, guest, call);
    if (inputs.listener) tk_test_unwind(player->t, mark);
    tk_text_free(&log.visits);
}

static const char *obstacle_to(tk_guest *guest, const tk_method *method) {
    if (!tk_instance_offers(guest->instance, method))
        return "the subject does not offer a method that was called";
    if (method->call.needs_other || method->nature == TK_NATURE_BATCHES ||
        (method->call.callback && method->verb != TK_VERB_EACH))
        return "a method takes what a trace cannot hold";
    return NULL;
}

static void play_call(tk_player *player, tk_guest *guest, const tk_method *method) {
    tk_reader *reader = player->reader;
    tk_instance *instance = guest->instance;
    tk_replayed call = {method, .wanted = tk_reader_status(reader)};
    tk_inputs inputs = {.has_capacity = json_object_get(reader->line, "capacity"),
                        .capacity = tk_reader_size(reader, "capacity"),
                        .nulled = (unsigned)tk_reader_size(reader, "null")};
    if (inputs.capacity > LARGEST_BUFFER)
        tk_reader_refuse(reader, "a buffer may have at most %d bytes", LARGEST_BUFFER);
    if (!tk_judge_before(player, guest, method, call.wanted)) return;
    tk_arena lasting = instance->arena;
    instance->arena = (tk_arena){0};
    void **values = tk_arena_alloc(&instance->arena, method->call.role_count * sizeof(void *), 0);
    const char *obstacle = obstacle_to(guest, method);
    if (!obstacle) obstacle = read_inputs(player, guest, method, &lasting, values);
    if (!obstacle && tk_handle_identity_size(method) && !(inputs.handle = take_handle(player, guest, method)))
        obstacle = "a handle comes from no call in the trace";
    inputs.all = (const void *const *)values;
    if (!obstacle) make_call(player, guest, &call, inputs);
    if (obstacle && !tk_method_is_harmless(method)) tk_guest_abandon(player, guest, obstacle);
    if (inputs.handle) leave_handle(player, guest, &call, inputs.handle);
    tk_arena of_call = instance->arena;
    instance->arena = lasting;
    retire(player, guest, method, &of_call);
}

/* A proxy cannot tell whose call it is that takes a handle and no instance. */
static long long instance_of(tk_player *player) {
    json_int_t number = json_integer_value(json_object_get(player->reader->line, "on"));
    const char *handle = number ? NULL : tk_reader_text(player->reader, "handle"), *key = NULL;
    json_t *entry = NULL;
    json_object_foreach(handle ? player->guests : NULL, key,
                        entry) if (json_object_get(((tk_guest *)pointer_at(player->guests, key))->handles,
                                                   handle)) return strtoll(key, NULL, 10);
    return number;
}

static void play_line(tk_player *player) {
    tk_reader *reader = player->reader;
    tk_score *score = player->score;
    char key[32];
    score->current.line = reader->place.number;
    score->current.instance = instance_of(player);
    (void)snprintf(key, sizeof key, "%lld", score->current.instance);
    const char *subject = tk_reader_text(reader, "open"), *hook = tk_reader_text(reader, "hook"),
               *lost = tk_reader_text(reader, "lost");
    bool is_call = !subject && !hook && !lost;
    if (is_call && !tk_reader_text(reader, "call"))
        tk_reader_refuse(reader, "a line needs one of 'call', 'open', 'hook' and 'lost'");
    const tk_method *method = is_call ? tk_reader_method(reader) : NULL;
    tk_guest *guest = subject ? NULL : pointer_at(player->guests, key);
    if (!guest) guest = admit(player, key, subject);

    score->current.is_renamed = reader->is_renamed;
    score->calls += is_call;
    if (method) score->current.method = (size_t)(method - reader->interface->methods);
    if (!guest->is_abandoned) {
        tk_time pause = (tk_time)tk_reader_size(reader, "after");
        if (pause) tk_instance_advance(guest->instance, pause);
        if (lost) tk_guest_abandon(player, guest, lost);
        if (hook) run_hook(player, guest, hook);
        if (method && guest->instance->alive) play_call(player, guest, method);
    }
    if (!player->play->narrates) tk_text_truncate(&player->t->journal, 0);
    bool is_stopping = score->diverged && !player->play->goes_on;
    if (method && method->verb == TK_VERB_FREE && !tk_reader_size(reader, "null") && !is_stopping)
        dismiss(player, key);
}

static json_t *next_line(tk_player *player) {
    player->score->is_idle = true;
    json_t *line = tk_reader_next(player->reader);
    player->score->is_idle = false;
    tk_test_progress(player->t);
    return line;
}

static void keep_journal_short(tk_text *journal) {
    if (journal->length < LONGEST_JOURNAL) return;
    const char *kept = strchr(journal->data + journal->length / 2, '\n');
    size_t length = kept ? strlen(++kept) : 0;
    if (kept) memmove(journal->data, kept, length);
    tk_text_truncate(journal, length);
}

/* False if it has stopped at a divergence. */
static bool play_reading(tk_player *player, tk_reading reading) {
    tk_test *t = player->t;
    tk_score *score = player->score;
    size_t mark = tk_test_mark(t), calls = score->calls;
    player->reader = tk_reader_open(t, player->play->source.interface, reading);
    player->reader->is_renamed = player->play->is_renamed;
    player->mark = tk_test_mark(t);
    while (next_line(player)) {
        keep_journal_short(&t->journal);
        play_line(player);
        if (score->diverged && !player->play->goes_on) return false;
    }
    score->files += score->calls > calls;
    if (*player->reader->stranger) memcpy(score->stranger, player->reader->stranger, sizeof score->stranger);
    size_t used = strlen(score->remarks);
    if (player->reader->cut_line)
        (void)snprintf(score->remarks + used, sizeof score->remarks - used,
                       "  %s:%zu: the last line is cut off; the rest was used\n", reading.path,
                       player->reader->cut_line);
    dismiss_all(player);
    tk_test_unwind(t, mark);
    return true;
}

void tk_play_all(tk_test *t, const tk_play *play, tk_score *score) {
    tk_player player = {t, play, score, .guests = json_object()};
    tk_taping_redirect(-1);
    score->is_constructing = true;
    player.copies_inputs = !play->readings->places && tk_subject_copies_inputs(t, play->source);
    score->is_constructing = false;
    tk_text_truncate(&t->journal, 0);
    if (play->narrates) t->journal = (tk_text){score->journal, .capacity = sizeof score->journal};
    if (play->tape) tk_taping_redirect(open(play->tape, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    for (; score->current.reading < play->reading_count; score->current.reading++)
        if (!play_reading(&player, play->readings[score->current.reading])) return;
}
