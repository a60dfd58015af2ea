/* Writes to a subject and to a list alike, and compares the two. */
#include "suite/map.h"

#include "subject/sample.h"
#include "value/value.h"

#include <string.h>

enum { DRAWS = 64, SMALLEST_LIMIT = 8 };

static const tk_method *choose(tk_instance *instance, const tk_method *own, const tk_method *partner,
                               tk_verb verb) {
    if (partner && partner->verb == verb && tk_instance_offers(instance, partner)) return partner;
    return own->verb == verb && tk_instance_offers(instance, own)
               ? own
               : tk_instance_find(instance, verb, own->group);
}

static void find_key(tk_map *map) {
    const tk_method *methods[] = {map->writer, map->reader, map->deleter};
    for (size_t i = 0; i < TK_COUNT(methods) && !map->key_role; i++)
        if (methods[i]) map->key_role = tk_callable_role(&methods[i]->call, "key");
    if (!map->writer) return;
    map->value_role = tk_callable_role(&map->writer->call, "val");
    const tk_type *type = map->value_role ? map->value_role->type : NULL;
    for (size_t i = 0; type && map->writer->key_field && i < type->count; i++)
        if (strcmp(type->fields[i].name, map->writer->key_field) == 0) map->key_field = &type->fields[i];
    if (map->key_role || !map->key_field) return;
    tk_role *role = tk_arena_alloc(&map->instance->arena, sizeof *role, 0);
    *role = (tk_role){.name = "key", .type = map->key_field->type};
    map->key_role = role;
}

tk_map *tk_map_view(tk_instance *instance, const tk_method *method, const tk_method *partner) {
    tk_map *map = tk_arena_alloc(&instance->arena, sizeof *map, 0);
    map->instance = instance;
    map->origin = method->origin;
    map->writer = method->verb == TK_VERB_ADD ? NULL : choose(instance, method, NULL, TK_VERB_PUT);
    if (!map->writer) map->writer = choose(instance, method, NULL, TK_VERB_ADD);
    map->asker = choose(instance, method, partner, TK_VERB_HAS);
    bool only_asks = method->verb == TK_VERB_HAS || (partner && partner == map->asker);
    map->reader = only_asks ? NULL : choose(instance, method, partner, TK_VERB_GET);
    if (!map->reader) map->reader = map->asker;
    map->deleter = choose(instance, method, NULL, TK_VERB_DEL);
    map->counter = choose(instance, method, NULL, TK_VERB_COUNT);
    map->clearer = choose(instance, method, NULL, TK_VERB_CLEAR);
    find_key(map);
    return map;
}

tk_map *tk_map_for_check(tk_instance *instance, const tk_check *check) {
    tk_instance_require(instance, check->method);
    if (check->partner) tk_instance_require(instance, check->partner);
    tk_map *map = tk_map_view(instance, check->method, check->partner);
    map->origin = check->origin;
    bool reads =
        map->reader ||
        ((check->method->verb == TK_VERB_COUNT || check->method->verb == TK_VERB_CLEAR) && map->counter);
    if (!map->writer || !map->key_role) tk_skip(instance->t, "this subject offers no method that writes");
    if (!reads && strcmp(check->name, "miss") != 0)
        tk_skip(instance->t, "this subject offers no method that reads");
    return map;
}

static const char *text_of(tk_map *map, const tk_type *type, const void *value) {
    tk_text text = {0};
    tk_value_print(type, value, &text);
    tk_arena_defer(&map->instance->arena, NULL, text.data);
    return tk_text_string(&text);
}

const char *tk_map_key_text(tk_map *map, const tk_entry *entry) {
    return text_of(map, map->key_role->type, entry->key);
}

static bool key_is_copied_as_text(const tk_map *map) {
    return map->key_field && map->key_field->type->kind == TK_KIND_TEXT &&
           map->key_role->type->kind == TK_KIND_STRING;
}

static tk_entry *add_entry(tk_map *map, const void *key, bool unusual) {
    if (map->count == TK_MAP_MOST_ENTRIES) return NULL;
    if (key_is_copied_as_text(map) && strlen(*(char *const *)key) >= map->key_field->type->size) return NULL;
    for (size_t i = 0; i < map->count; i++)
        if (tk_value_equal(map->key_role->type, map->entries[i].key, key)) return NULL;
    map->entries[map->count] = (tk_entry){.key = key, .unusual = unusual};
    return &map->entries[map->count++];
}

tk_entry *tk_map_unusual_entry(tk_map *map, const void *key) { return add_entry(map, key, true); }

tk_entry *tk_map_plain_entry(tk_map *map) {
    tk_entry *entry = NULL;
    for (int draw = 0; draw < DRAWS && !entry; draw++)
        entry = add_entry(map, tk_sample_plain(map->instance, map->writer, map->key_role), false);
    return entry;
}

static const void *with_key(const tk_map *map, const tk_entry *entry, void *value) {
    if (!map->key_field) return value;
    char *field = (char *)value + map->key_field->offset;
    if (key_is_copied_as_text(map))
        strncpy(field, *(char *const *)entry->key, map->key_field->type->size);
    else
        memcpy(field, entry->key, map->key_field->type->size);
    return value;
}

const void *tk_map_value_for(tk_map *map, const tk_entry *entry, void *edge) {
    if (!map->value_role || edge) return edge ? with_key(map, entry, edge) : NULL;
    for (int draw = 1;; draw++) {
        const void *value =
            with_key(map, entry, tk_sample_plain(map->instance, map->writer, map->value_role));
        if (!entry->value || draw == DRAWS || !tk_value_equal(map->value_role->type, entry->value, value))
            return value;
    }
}

static size_t entries_that_are(const tk_map *map, tk_presence presence) {
    size_t count = 0;
    for (size_t i = 0; i < map->count; i++) count += map->entries[i].presence == presence;
    return count;
}

static void hint_at_domain(tk_map *map) {
    tk_test_hint(map->instance->t,
                 "if such an input is not valid, say which are with 'domain key ...' or 'domain val ...'");
}

/* No map is bound to be unlimited, and not each says `full` when it is. */
static bool may_be_full(const tk_map *map, const tk_entry *entry, tk_status status) {
    size_t held = entries_that_are(map, TK_PRESENT) + entries_that_are(map, TK_EVICTABLE);
    if (status == TK_STATUS_FULL) return held >= 1;
    return entry->presence == TK_ABSENT && held >= (map->writer->call.status_assumed ? 2 : SMALLEST_LIMIT);
}

bool tk_map_write(tk_map *map, tk_entry *entry, const void *value) {
    tk_test *t = map->instance->t;
    if (entry->unusual) hint_at_domain(map);
    tk_status status =
        tk_instance_call(map->instance, map->writer, (tk_inputs){.key = entry->key, .value = value}).status;
    bool mistaken = status == TK_STATUS_EXISTS && entry->presence == TK_ABSENT;
    /* A put may report that it replaced a value; the read that follows shows whether it did. */
    bool replaces = entry->presence != TK_ABSENT && map->writer->verb == TK_VERB_PUT;
    if (replaces && (status == TK_STATUS_EXISTS || (map->writer->call.status_assumed && !entry->unusual)))
        status = TK_STATUS_OK;
    if (status != TK_STATUS_OK && !mistaken && (entry->unusual || may_be_full(map, entry, status))) {
        if (entry->presence != TK_ABSENT && map->counter)
            map->counter = NULL; /* it may or may not still count */
        entry->presence = TK_REFUSED;
        return false;
    }
    if (status != TK_STATUS_OK) {
        if (!mistaken) hint_at_domain(map);
        if (status == TK_STATUS_FAILURE)
            tk_test_hint(
                t, "if that result means success, give '%s' its own 'status ok=...', or 'status ok=any'",
                map->writer->name);
        tk_fail_at(t, map->origin, "%s(%s) gave %s for %s key, want ok", map->writer->name,
                   tk_map_key_text(map, entry), tk_status_name(status),
                   entry->presence == TK_ABSENT ? "a new" : "a present");
    }
    for (size_t i = 0; i < map->count && map->instance->source.interface->evicts; i++)
        if (map->entries[i].presence == TK_PRESENT) map->entries[i].presence = TK_EVICTABLE;
    entry->presence = TK_PRESENT;
    entry->value = value;
    return true;
}

tk_entry *tk_map_fill(tk_map *map, size_t count) {
    tk_entry *last = NULL;
    for (tk_entry *entry; count-- && (entry = tk_map_plain_entry(map)); last = entry)
        if (!tk_map_write(map, entry, tk_map_value_for(map, entry, NULL))) break;
    if (!map->count)
        tk_skip(map->instance->t, "no ordinary key fits the field '%s'; add 'domain key len=A..B'",
                map->writer->key_field);
    return last;
}

size_t tk_map_many(const tk_map *map) {
    /* A writer that cannot refuse may have a fixed size that the caller must respect. */
    return map->writer->call.statuses == 1U << TK_STATUS_OK ? 56 : 200;
}

void tk_map_each_unusual(tk_map *map, void (*visit)(tk_map *map, tk_entry *entry, void *edge)) {
    tk_instance *instance = map->instance;
    void *sample = NULL;
    for (size_t i = 0;
         map->value_role && (sample = tk_sample_edge(instance, map->writer, map->value_role, i)); i++) {
        tk_entry *entry = tk_map_plain_entry(map);
        if (!entry) break;
        entry->unusual = true;
        visit(map, entry, sample);
    }
    const void *base = map->entries[0].key;
    for (size_t edge = 0; base; base = tk_sample_edge(instance, map->writer, map->key_role, edge++))
        for (size_t i = 0;
             i == 0 || (sample = tk_sample_relative(instance, map->writer, map->key_role, base, i - 1));
             i++) {
            tk_entry *entry = tk_map_unusual_entry(map, i ? sample : base);
            if (entry) visit(map, entry, NULL);
        }
}

bool tk_map_is_class(const tk_method *method, tk_status status, tk_status wanted) {
    return tk_callable_gives(&method->call, wanted) ? status == wanted : status != TK_STATUS_OK;
}

void tk_map_delete(tk_map *map, tk_entry *entry) {
    tk_status status = tk_instance_call(map->instance, map->deleter, (tk_inputs){.key = entry->key}).status;
    bool was_evicted =
        entry->presence == TK_EVICTABLE && tk_map_is_class(map->deleter, status, TK_STATUS_MISS);
    if (status != TK_STATUS_OK && !was_evicted)
        tk_fail_at(map->instance->t, map->origin, "%s(%s) gave %s for a present key, want ok",
                   map->deleter->name, tk_map_key_text(map, entry), tk_status_name(status));
    entry->presence = TK_ABSENT;
}

static void expect_absent(tk_map *map, const tk_entry *entry, const char *after) {
    const tk_method *method = tk_method_can_fail(map->reader) ? map->reader : map->asker;
    if (!tk_method_can_fail(method)) return;
    if (entry->unusual) hint_at_domain(map);
    tk_status status = tk_instance_call(map->instance, method, (tk_inputs){.key = entry->key}).status;
    if (entry->unusual ? status != TK_STATUS_OK : tk_map_is_class(method, status, TK_STATUS_MISS)) return;
    if (method->verb == TK_VERB_HAS && method->call.status_inherited)
        tk_test_hint(map->instance->t,
                     "'%s' has the interface's 'status'; if it returns 1 and 0, give it 'status ok=1 miss=0'",
                     method->name);
    tk_fail_at(map->instance->t, map->origin, "%s(%s) gave %s %s, want miss", method->name,
               tk_map_key_text(map, entry), tk_status_name(status), after);
}

static void expect_value(tk_map *map, const tk_entry *entry, tk_outcome got, const char *after) {
    const tk_type *type = map->value_role->type;
    if (got.value && tk_value_equal(type, got.value, entry->value)) return;
    tk_text difference = {0};
    if (got.value) tk_value_diff(type, got.value, entry->value, "value", &difference);
    if (difference.length) tk_text_truncate(&difference, difference.length - 1);
    tk_arena_defer(&map->instance->arena, NULL, difference.data);
    tk_fail_at(map->instance->t, map->origin, "%s(%s) gave the wrong value %s\n%s", map->reader->name,
               tk_map_key_text(map, entry), after,
               got.value ? tk_text_string(&difference)
                         : "value: got a NULL pointer, or a length beyond the buffer");
}

static void expect_present(tk_map *map, tk_entry *entry, const char *after) {
    const tk_method *reader = map->reader;
    tk_outcome got = tk_instance_call(map->instance, reader, (tk_inputs){.key = entry->key});
    bool misses = tk_map_is_class(reader, got.status, TK_STATUS_MISS);
    if (entry->presence == TK_EVICTABLE && (misses || !tk_method_can_fail(reader))) return;
    /* Where the value is the result, a stored 0 or -1 may be what `status` calls a miss. */
    if (misses && entry->unusual && got.type && got.type->kind <= TK_KIND_ENUM &&
        strncmp(reader->call.text, "$out", 4) == 0)
        return;
    if (got.status != TK_STATUS_OK && reader->verb == TK_VERB_HAS && reader->call.status_inherited)
        tk_test_hint(map->instance->t,
                     "'%s' has the interface's 'status'; if it returns 1 and 0, give it 'status ok=1 miss=0'",
                     reader->name);
    if (misses && map->count > 2)
        tk_test_hint(map->instance->t, "a map that may evict entries is 'model=cache'");
    if (got.status != TK_STATUS_OK)
        tk_fail_at(map->instance->t, map->origin, "%s(%s) gave %s %s, want ok", reader->name,
                   tk_map_key_text(map, entry), tk_status_name(got.status), after);
    if (map->value_role && reader->verb == TK_VERB_GET) expect_value(map, entry, got, after);
}

void tk_map_expect(tk_map *map, tk_entry *entry, const char *after) {
    if (entry->presence == TK_ABSENT) expect_absent(map, entry, after);
    if (map->reader && (entry->presence == TK_PRESENT || entry->presence == TK_EVICTABLE))
        expect_present(map, entry, after);
}

void tk_map_expect_all(tk_map *map, const char *after) {
    for (size_t i = 0; i < map->count; i++) tk_map_expect(map, &map->entries[i], after);
}

void tk_map_expect_count(tk_map *map, const char *after) {
    if (!map->counter) return;
    tk_test *t = map->instance->t;
    size_t least = entries_that_are(map, TK_PRESENT), most = least + entries_that_are(map, TK_EVICTABLE),
           counted = 0;
    tk_outcome got = tk_instance_call(map->instance, map->counter, (tk_inputs){0});
    if (!got.value)
        tk_fail_at(t, map->origin, "%s gave %s %s, want ok", map->counter->name, tk_status_name(got.status),
                   after);
    if (got.value && (!tk_value_to_size(got.type, got.value, &counted) || counted < least || counted > most))
        tk_fail_at(t, map->origin, "%s gave %s %s, want %s%zu", map->counter->name,
                   text_of(map, got.type, got.value), after,
                   least < most ? counted < least ? "at least " : "at most " : "",
                   counted < least ? least : most);
}
