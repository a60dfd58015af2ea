/* The checks of maps, sets and caches. Each starts with one entry, so that a plain fault shows in few calls.
 */
#include "suite/checks.h"

#include "subject/sample.h"
#include "suite/map.h"
#include "value/value.h"

enum { FEW = 6, SOME = 20 };

static bool is_held(const tk_entry *entry) {
    return entry->presence == TK_PRESENT || entry->presence == TK_EVICTABLE;
}

static void write_and_read(tk_map *map, tk_entry *entry, void *edge, const char *after) {
    if (entry && tk_map_write(map, entry, tk_map_value_for(map, entry, edge)))
        tk_map_expect(map, entry, after);
}

static void write_unusual(tk_map *map, tk_entry *entry, void *edge) {
    write_and_read(map, entry, edge, "after it was written");
}

void tk_check_read_after_write(tk_instance *instance, const tk_check *check) {
    tk_map *map = tk_map_for_check(instance, check);
    tk_entry *first = tk_map_fill(map, 1);
    tk_map_expect(map, first, "after it was written");
    tk_map_expect(map, first, "when it was read again");
    tk_map_fill(map, 1);
    tk_map_expect_all(map, "after another key was written");
    tk_map_fill(map, SOME);
    tk_map_expect_all(map, "after other keys were written");
    tk_map_each_unusual(map, write_unusual);
    tk_map_expect_all(map, "after other keys were written");
    if (map->count < tk_map_many(map)) tk_map_fill(map, tk_map_many(map) - map->count);
    tk_map_expect_all(map, "after other keys were written");
}

/* The count is the business of `count` unless it was right before. */
static void trust_count_if_right(tk_map *map) {
    if (!map->counter) return;
    size_t held = 0, counted = 0;
    for (size_t i = 0; i < map->count; i++) held += is_held(&map->entries[i]);
    tk_outcome got = tk_instance_call(map->instance, map->counter, (tk_inputs){0});
    if (!got.value || !tk_value_to_size(got.type, got.value, &counted) || counted != held)
        map->counter = NULL;
}

void tk_check_overwrite(tk_instance *instance, const tk_check *check) {
    tk_map *map = tk_map_for_check(instance, check);
    tk_entry *entry = tk_map_fill(map, 1);
    trust_count_if_right(map);
    write_and_read(map, entry, NULL, "after it was overwritten");
    tk_map_expect_count(map, "after an overwrite");
    tk_map_fill(map, FEW);
    trust_count_if_right(map);
    for (size_t i = 0; i < map->count; i += 2)
        if (is_held(&map->entries[i]))
            write_and_read(map, &map->entries[i], NULL, "after it was overwritten");
    tk_map_expect_all(map, "after another key was overwritten");
    tk_map_expect_count(map, "after overwrites");
    /* Longer and shorter values take other paths than one of the same size. */
    void *edge = NULL;
    entry->unusual = true;
    for (size_t i = 0; map->value_role && (edge = tk_sample_edge(instance, map->writer, map->value_role, i));
         i++)
        write_and_read(map, entry, edge, "after it was overwritten");
    tk_map_expect_all(map, "after another key was overwritten");
}

static void add_again(tk_map *map, tk_entry *entry) {
    const tk_method *adder = map->writer;
    trust_count_if_right(map);
    tk_status status =
        tk_instance_call(map->instance, adder,
                         (tk_inputs){.key = entry->key, .value = tk_map_value_for(map, entry, NULL)})
            .status;
    bool can_refuse = adder->call.statuses != 1U << TK_STATUS_OK;
    /* Adding to a set twice is harmless, so only a declared `exists` must be reported. */
    bool must_refuse = map->value_role ? can_refuse : tk_callable_gives(&adder->call, TK_STATUS_EXISTS);
    if (must_refuse && status != TK_STATUS_FULL && !tk_map_is_class(adder, status, TK_STATUS_EXISTS)) {
        tk_test_hint(map->instance->t, "a method that replaces the value of a present key is 'op put'");
        tk_fail_at(map->instance->t, map->origin, "%s(%s) gave %s for a present key, want exists",
                   adder->name, tk_map_key_text(map, entry), tk_status_name(status));
    }
    tk_map_expect(map, entry, "after it was added a second time");
    tk_map_expect_count(map, "after a key was added a second time");
}

void tk_check_add(tk_instance *instance, const tk_check *check) {
    tk_map *map = tk_map_for_check(instance, check);
    add_again(map, tk_map_fill(map, 1));
    tk_entry *last = tk_map_fill(map, FEW);
    if (last) add_again(map, last);
    tk_map_expect_all(map, "after another key was added a second time");
}

static void delete_absent(tk_map *map, const tk_entry *entry) {
    const tk_method *deleter = map->deleter;
    tk_status status = tk_instance_call(map->instance, deleter, (tk_inputs){.key = entry->key}).status;
    if (deleter->absent_ok ? status == TK_STATUS_OK || entry->unusual
        : entry->unusual   ? status != TK_STATUS_OK
                           : tk_map_is_class(deleter, status, TK_STATUS_MISS))
        return;
    if (status == TK_STATUS_OK)
        tk_test_hint(map->instance->t, "if deleting a missing key is meant to succeed, add 'absent ok'");
    tk_fail_at(map->instance->t, map->origin, "%s(%s) gave %s for a key that was never written, want %s",
               deleter->name, tk_map_key_text(map, entry), tk_status_name(status),
               deleter->absent_ok ? "ok" : "miss");
}

static void probe(tk_map *map, const tk_check *check, tk_entry *entry) {
    if (entry && check->method->verb == TK_VERB_DEL)
        delete_absent(map, entry);
    else if (entry)
        tk_map_expect(map, entry, "for a key that was never written");
}

void tk_check_miss(tk_instance *instance, const tk_check *check) {
    tk_map *map = tk_map_for_check(instance, check);
    probe(map, check, tk_map_plain_entry(map));
    const tk_entry *held = tk_map_fill(map, FEW);
    for (int i = 0; i < FEW; i++) probe(map, check, tk_map_plain_entry(map));
    void *relative = NULL;
    for (size_t i = 0;
         held && (relative = tk_sample_relative(instance, map->writer, map->key_role, held->key, i)); i++)
        probe(map, check, tk_map_unusual_entry(map, relative));
    for (size_t i = 0; i < map->count && check->method->verb == TK_VERB_DEL; i++)
        if (is_held(&map->entries[i]))
            tk_map_expect(map, &map->entries[i], "after a missing key was deleted");
}

void tk_check_delete_removes(tk_instance *instance, const tk_check *check) {
    tk_map *map = tk_map_for_check(instance, check);
    tk_entry *first = tk_map_fill(map, 1);
    trust_count_if_right(map);
    tk_map_delete(map, first);
    tk_map_expect(map, first, "after it was deleted");
    tk_map_expect_count(map, "after a delete");
    write_and_read(map, first, NULL, "after it was deleted and written again");
    tk_map_fill(map, SOME);
    trust_count_if_right(map);
    for (size_t i = 0; i < map->count; i += 2) {
        if (!is_held(&map->entries[i])) continue;
        tk_map_delete(map, &map->entries[i]);
        tk_map_expect(map, &map->entries[i], "after it was deleted");
    }
    tk_map_expect_all(map, "after other keys were deleted");
    tk_map_expect_count(map, "after deletes");
}

void tk_check_count(tk_instance *instance, const tk_check *check) {
    tk_map *map = tk_map_for_check(instance, check);
    tk_map_expect_count(map, "on a fresh subject");
    tk_entry *last = NULL;
    for (tk_entry *entry; map->count < SOME && (entry = tk_map_fill(map, 1)); last = entry)
        tk_map_expect_count(map, "after a write");
    tk_map_expect_count(map, "when it was asked again");
    if (last && map->writer->verb == TK_VERB_PUT) tk_map_write(map, last, tk_map_value_for(map, last, NULL));
    tk_map_expect_count(map, "after an overwrite");
    for (size_t i = 0; i < map->count && map->deleter; i++) {
        if (!is_held(&map->entries[i])) continue;
        tk_map_delete(map, &map->entries[i]);
        tk_map_expect_count(map, "after a delete");
    }
}

static void clear_and_read(tk_map *map) {
    tk_status status = tk_instance_call(map->instance, map->clearer, (tk_inputs){0}).status;
    if (status != TK_STATUS_OK)
        tk_fail_at(map->instance->t, map->origin, "%s gave %s, want ok", map->clearer->name,
                   tk_status_name(status));
    for (size_t i = 0; i < map->count; i++)
        if (is_held(&map->entries[i])) map->entries[i].presence = TK_ABSENT;
    tk_map_expect_all(map, "after a clear");
    tk_map_expect_count(map, "after a clear");
}

void tk_check_clear(tk_instance *instance, const tk_check *check) {
    tk_map *map = tk_map_for_check(instance, check);
    tk_entry *first = tk_map_fill(map, 1);
    trust_count_if_right(map);
    clear_and_read(map);
    write_and_read(map, first, NULL, "after a clear and a write");
    tk_map_fill(map, SOME);
    tk_map_expect_all(map, "after a clear and more writes");
    clear_and_read(map);
}
