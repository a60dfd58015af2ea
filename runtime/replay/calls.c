/* Turns a line into a call: its inputs, its handle, and how long their memory lasts. */
#include "replay/player.h"

#include "core/own.h"
#include "subject/sample.h"
#include "subject/taping.h"
#include "value/value.h"

#include <string.h>

enum { RECENT_CALLS = 4096, LARGEST_BUFFER = 1 << 30 };

static const char *read_inputs(tk_player *player, tk_guest *guest, tk_replayed *call, tk_arena *lasting,
                               void **slots) {
    const tk_method *method = call->method;
    tk_reader *reader = player->reader;
    tk_instance *instance = guest->instance;
    tk_decoder decoder = {
        reader, {instance->source.interface, method}, &instance->arena, guest->aliases, .lasting = lasting};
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
        decoder.has_stood_in = false;
        if (json) tk_decode_value(&decoder, &path, role->type, role->domain, json, slots[i]);
        if (!decoder.has_stood_in) continue;
        call->has_stand_in = guest->has_stand_ins = player->score->has_stand_ins = true;
        guest->has_stand_in_keys |= strcmp(role->name, "key") == 0;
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
    void *handle = known_as ? tk_table_pointer(guest->handles, known_as)
                            : tk_own_alloc(method->call.handle_size + sizeof(tk_bytes), 0);
    if (known_as) json_object_del(guest->handles, known_as);
    if (handle && json_object_get(player->reader->line, "block"))
        ((tk_bytes *)handle)->len = tk_reader_size(player->reader, "block");
    return handle;
}

static bool keeps_block(const tk_replayed *call) {
    return call->method->verb == TK_VERB_REALLOC && call->wanted != TK_STATUS_OK;
}

static void leave_handle(tk_player *player, tk_guest *guest, const tk_replayed *call, void *handle) {
    const char *known_as = tk_reader_text(player->reader, keeps_block(call) ? "handle" : "leaves");
    if (known_as && !ends_handle(player->play->source.interface, call->method)) {
        tk_arena_defer(&guest->recent[0], NULL, tk_table_pointer(guest->handles, known_as));
        tk_table_set_pointer(guest->handles, known_as, handle);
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

void tk_play_call(tk_player *player, tk_guest *guest, const tk_method *method) {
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
    if (!obstacle) obstacle = read_inputs(player, guest, &call, &lasting, values);
    if (!obstacle && tk_handle_identity_size(method) && !(inputs.handle = take_handle(player, guest, method)))
        obstacle = "a handle comes from no call in the trace";
    inputs.all = (const void *const *)values;
    tk_bytes *kept = keeps_block(&call) ? inputs.handle : NULL, before = {0};
    if (kept) before = (tk_bytes){kept->ptr, kept->len, 0};
    if (!obstacle) make_call(player, guest, &call, inputs);
    if (kept) kept->ptr = before.ptr, kept->len = before.len;
    if (obstacle && !tk_method_is_harmless(method)) tk_guest_abandon(player, guest, obstacle);
    if (inputs.handle) leave_handle(player, guest, &call, inputs.handle);
    tk_arena of_call = instance->arena;
    instance->arena = lasting;
    retire(player, guest, method, &of_call);
}
