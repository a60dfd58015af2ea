/* The checks of methods that take a callback, and of pages. */
#include "suite/world.h"

#include "subject/fixture.h"
#include "value/value.h"

#include <stdlib.h>
#include <string.h>

enum { ENTRIES = 6, MOST_VISITS = 100000, SOURCE_BYTES = 48 };

/* A check cannot be failed from inside the subject's own call, so what is seen there is kept for afterwards.
 */
typedef struct {
    tk_listener listener; /* first */
    tk_test *t;
    const tk_map *map;
    long long reply;
    size_t visits, times[TK_MAP_MOST_ENTRIES];
    bool stranger, keyed;
    const tk_entry *misread;
} visitor;

static long long visit(tk_listener *listener, const void *key, const void *value) {
    visitor *seen = (visitor *)listener;
    if (++seen->visits > MOST_VISITS) TK_FAIL_CHECK(seen->t, "the stream does not end");
    const tk_map *map = seen->map;
    size_t i = 0;
    while (key && i < map->count && !tk_value_equal(map->key_role->type, map->entries[i].key, key)) i++;
    if (key && i == map->count) seen->stranger = true;
    if (!key || i == map->count) return seen->reply;
    seen->times[i]++;
    if (value && map->entries[i].value &&
        !tk_value_equal(map->value_role->type, value, map->entries[i].value))
        seen->misread = &map->entries[i];
    return seen->reply;
}

/* The first output with the type of `wanted`, other than `taken`. */
static const void *item_of(const tk_method *method, tk_outcome outcome, const tk_role *wanted,
                           const void *taken) {
    for (size_t i = 0; wanted && i < method->call.role_count; i++)
        if (outcome.outputs[i] && outcome.outputs[i] != taken && method->call.roles[i].type == wanted->type)
            return outcome.outputs[i];
    return NULL;
}

/* `ends` is first, next, and what frees the cursor if anything does. With a `reply`, it stops after one item.
 */
static void walk_cursor(tk_world *world, const tk_terms *ends, visitor *seen) {
    const tk_method *method = ends->methods[0], *next = ends->methods[1];
    const void **all = tk_arena_alloc(&world->instance->arena, next->call.role_count * sizeof(void *), 0);
    tk_instance_require(world->instance, method);
    tk_instance_require(world->instance, next);
    tk_outcome first = tk_instance_call(world->instance, method, (tk_inputs){0}), got = first;
    for (; got.status == TK_STATUS_OK && seen->visits <= TK_MAP_MOST_ENTRIES; method = next) {
        const void *key = item_of(method, got, seen->map->key_role, NULL);
        visit(&seen->listener, key, item_of(method, got, seen->map->value_role, key));
        if (seen->reply) break;
        for (size_t i = 0; i < next->call.role_count; i++)
            if (next->call.roles[i].type == seen->map->key_role->type && !next->call.roles[i].partitions)
                all[i] = key;
        seen->keyed |= key != NULL;
        got = tk_instance_call(world->instance, next, (tk_inputs){.all = all, .handle = first.handle});
    }
    if (seen->visits > TK_MAP_MOST_ENTRIES)
        TK_FAIL_CHECK(world->t, "the cursor of '%s' does not end", next->name);
    if (tk_outcome_has_cursor(ends->methods[0], first) && ends->count > 2)
        tk_instance_call(world->instance, ends->methods[2], (tk_inputs){.handle = first.handle});
}

/* A method with a callback, or else a cursor. */
typedef struct {
    const tk_method *method;
    const tk_terms *cursor;
} stream;

static visitor *walk(tk_world *world, stream over, const tk_map *map, long long reply) {
    visitor *seen = tk_arena_alloc(&world->instance->arena, sizeof *seen, 0);
    *seen = (visitor){{.visit = visit}, world->t, map, reply, .visits = 0};
    if (over.cursor) {
        walk_cursor(world, over.cursor, seen);
        return seen;
    }
    seen->keyed = over.method->call.callback->key;
    tk_instance_call(world->instance, over.method, (tk_inputs){.listener = &seen->listener});
    tk_text_format(&world->t->journal, "    /* its callback returned %lld, and was called %zu times */\n",
                   reply, seen->visits);
    return seen;
}

/* Libraries disagree on which result of a callback means "go on", so the one that visits more does. */
static const visitor *walk_all(tk_world *world, stream over, const tk_map *map) {
    const visitor *first = walk(world, over, map, 0);
    const visitor *second = !over.cursor && over.method->call.callback->has_result && first->visits == 1
                                ? walk(world, over, map, 1)
                                : first;
    return second->visits > first->visits ? second : first;
}

static const visitor *expect_contents(tk_world *world, stream over, tk_map *map, const char *after) {
    const visitor *seen = walk_all(world, over, map);
    bool may_evict = world->instance->source.interface->evicts;
    size_t held = 0;
    for (size_t i = 0; i < map->count; i++) {
        size_t wanted = map->entries[i].presence == TK_PRESENT;
        held += wanted;
        if (seen->keyed && (may_evict ? seen->times[i] > wanted : seen->times[i] != wanted))
            TK_FAIL_CHECK(world->t, "'%s' gave %s %zu times %s, want %zu", over.method->name,
                          tk_map_key_text(map, &map->entries[i]), seen->times[i], after, wanted);
    }
    if (seen->stranger) TK_FAIL_CHECK(world->t, "'%s' gave a key that was never written", over.method->name);
    if (seen->misread)
        TK_FAIL_CHECK(world->t, "'%s' gave the wrong value for %s %s", over.method->name,
                      tk_map_key_text(map, seen->misread), after);
    if (may_evict ? seen->visits > held : seen->visits != held)
        TK_FAIL_CHECK(world->t, "'%s' gave %zu items %s, want %zu", over.method->name, seen->visits, after,
                      held);
    return seen;
}

static tk_map *map_behind(tk_world *world, const tk_method *method) {
    tk_instance_require(world->instance, method);
    tk_map *map = tk_world_map(world, method);
    if (map) return map;
    TK_SKIP_CHECK(world->t, "this subject offers no method that writes");
    __builtin_unreachable();
}

static void write_new(tk_world *world, const tk_method *writer, size_t count) {
    while (count--) tk_world_call(world, writer, tk_world_inputs(world, writer, TK_NEW_KEY));
}

void tk_exercise_cursor(tk_instance *instance, const tk_check *check) {
    tk_world *world = tk_world_of(instance, check->method);
    tk_map *map = map_behind(world, check->method);
    write_new(world, map->writer, 2);
    walk(world, (stream){check->method, check->terms}, map, 0);
}

void tk_check_stream(tk_instance *instance, const tk_check *check) {
    stream over = {check->method, check->terms};
    const tk_callback *callback = over.method->call.callback;
    tk_world *world = tk_world_of(instance, over.method);
    tk_map *map = map_behind(world, over.method);
    expect_contents(world, over, map, "on a fresh subject");
    write_new(world, map->writer, ENTRIES);
    const visitor *all = expect_contents(world, over, map, "after the writes");
    if (over.cursor ? over.cursor->count < 3 && over.method->call.handle_size
                    : !callback->has_result || all->visits < 2)
        return;
    bool stops = walk(world, over, map, !all->reply)->visits <= 1;
    if (!stops && callback && callback->result_is_signed) stops = walk(world, over, map, -1)->visits == 1;
    if (!stops) TK_FAIL_CHECK(instance->t, "'%s' goes on whatever its callback returns", over.method->name);
    expect_contents(world, over, map, "after an early stop");
}

void tk_check_stream_reflects(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_of(instance, method);
    tk_map *map = map_behind(world, check->partner);
    write_new(world, map->writer, 2);
    for (int i = 0; i < 2; i++) {
        tk_key_choice choice = i && method->verb == TK_VERB_PUT ? TK_HELD_KEY : tk_usual_key(method);
        tk_world_call(world, method, tk_world_inputs(world, method, choice));
        expect_contents(world, (stream){check->partner, check->terms}, map, "after the change");
    }
}

typedef struct {
    tk_listener listener; /* first */
    size_t *order, fired, turn;
    long long reply;
} registration;

static long long fire(tk_listener *listener, const void *key, const void *value) {
    (void)key, (void)value;
    registration *hook = (registration *)listener;
    if (!hook->fired++) hook->turn = ++*hook->order;
    return hook->reply;
}

void tk_check_hooks(tk_instance *instance, const tk_check *check) {
    const tk_terms *terms = check->terms;
    tk_world *world = tk_world_seed(tk_world_of(instance, check->method), TK_SEEDED);
    registration *hooks = tk_arena_alloc(&instance->arena, terms->count * sizeof *hooks, 0);
    size_t *order = tk_arena_alloc(&instance->arena, sizeof *order, 0);
    /* Backwards, so that firing in the order of registration does not pass for the declared one. */
    for (size_t i = terms->count; i-- > 0;) {
        tk_instance_require(instance, terms->methods[i]);
        hooks[i] = (registration){{.visit = fire}, order, .fired = 0};
        tk_instance_call(instance, terms->methods[i], (tk_inputs){.listener = &hooks[i].listener});
    }
    for (size_t i = 0; i < terms->count; i++) hooks[i].fired = *order = 0;
    tk_world_call(world, check->method, tk_world_inputs(world, check->method, tk_usual_key(check->method)));
    for (size_t i = 0; i < terms->count; i++) {
        if (!hooks[i].fired)
            TK_FAIL_CHECK(instance->t, "'%s' did not fire the callback registered with '%s'",
                          check->method->name, terms->methods[i]->name);
        if (i && hooks[i].turn < hooks[i - 1].turn)
            TK_FAIL_CHECK(instance->t, "the callback of '%s' fired before that of '%s'",
                          terms->methods[i]->name, terms->methods[i - 1]->name);
    }
}

typedef struct {
    tk_listener listener; /* first */
    tk_test *t;
    size_t at, chunk, fails_at, reads;
    bool has_failed;
} source;

static long long read_source(tk_listener *listener, void *buffer, size_t capacity) {
    static const char text[SOURCE_BYTES + 1] = "alpha 1\nbeta 22\ngamma 333\ndelta 4444\nomega 5555\n";
    source *from = (source *)listener;
    if (++from->reads > MOST_VISITS)
        TK_FAIL_CHECK(from->t, "the source is still being read, long after its end");
    if (from->at >= from->fails_at) {
        from->has_failed = true;
        errno = EIO;
        return -1;
    }
    size_t count = SOURCE_BYTES - from->at;
    count = count < capacity ? count : capacity;
    count = count < from->chunk ? count : from->chunk;
    memcpy(buffer, text + from->at, count);
    from->at += count;
    return (long long)count;
}

typedef struct {
    tk_status status;
    const char *said, *state;
} consumption;

static consumption consume(tk_test *t, const tk_trial *trial, size_t chunk, size_t fails_at) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_restart(t, trial, 0);
    source from = {{.read = read_source}, t, .chunk = chunk, .fails_at = fails_at};
    tk_text_format(&t->journal, "    /* the source gives up to %zu bytes a call%s */\n", chunk,
                   fails_at < SIZE_MAX ? ", and then -1" : "");
    tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
    inputs.listener = &from.listener;
    tk_outcome outcome = tk_world_call(world, method, inputs);
    if (from.has_failed && outcome.status == TK_STATUS_OK)
        TK_FAIL_CHECK(t, "'%s' gave ok, though its source failed", method->name);
    consumption result = {outcome.status, tk_outcome_text(method, outcome), tk_world_state(world)};
    tk_world_close(world);
    return result;
}

void tk_check_consumer(tk_test *t, const tk_trial *trial) {
    static const size_t chunks[] = {1, 3, 7};
    const tk_method *method = trial->check->method;
    consumption whole = consume(t, trial, SOURCE_BYTES, SIZE_MAX),
                again = consume(t, trial, SOURCE_BYTES, SIZE_MAX);
    if (whole.status == TK_STATUS_INVALID)
        TK_SKIP_CHECK(t, "'%s' refuses the source, which is lines of text; test its format in a TK_CHECK",
                      method->name);
    if (!tk_same_text(again.said, whole.said))
        TK_SKIP_CHECK(t, "the result differs between two instances with one history");
    if (!tk_same_text(again.state, whole.state)) whole.state = NULL;
    for (size_t i = 0; i < TK_COUNT(chunks); i++) {
        consumption pieces = consume(t, trial, chunks[i], SIZE_MAX);
        tk_expect_same(t, pieces.said, whole.said,
                       "'%s' gave another result when its source came in pieces of %zu", method->name,
                       chunks[i]);
        tk_expect_same(t, pieces.state, whole.state,
                       "'%s' left another state when its source came in pieces of %zu", method->name,
                       chunks[i]);
    }
    if (method->call.callback->result_is_signed && tk_method_can_fail(method)) consume(t, trial, 8, 8);
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* The items of all pages, sorted, one a line. `known` is how many an earlier reading found. */
static const char *read_pages(tk_instance *instance, const tk_check *check, size_t size, size_t known,
                              size_t *count) {
    static tk_text seen;
    tk_hook hook = {.method = check->method->name,
                    .argument = tk_arena_alloc(&instance->arena, TK_CURSOR_BYTES, 0)};
    tk_text_truncate(&seen, 0);
    tk_text_add(&seen, "");
    *count = 0;
    for (size_t pages = 0, before = 0; !hook.done; pages++, before = *count) {
        size_t start = seen.length;
        hook.value = (long long)size;
        tk_fixture_observe_into(&seen);
        tk_instance_hook(instance, "page", &hook);
        tk_fixture_observe_into(NULL);
        for (const char *end = seen.data + start; (end = strchr(end, '\n')); end++) ++*count;
        if (*count - before > size)
            TK_FAIL_CHECK(instance->t, "a page of size %zu holds %zu items", size, *count - before);
        if (pages > known + TK_MAP_MOST_ENTRIES)
            TK_FAIL_CHECK(instance->t, "the pages of size %zu do not end", size);
    }
    char **lines = tk_arena_alloc(&instance->arena, *count * sizeof(char *), 0), *rest = seen.data;
    for (size_t i = 0; i < *count; i++) lines[i] = strsep(&rest, "\n");
    qsort(lines, *count, sizeof(char *), by_text);
    tk_text sorted = {0};
    for (size_t i = 0; i < *count; i++) tk_text_format(&sorted, "%s\n", lines[i]);
    const char *text = tk_kept(&sorted);
    for (size_t i = 1; i < *count; i++)
        if (strcmp(lines[i], lines[i - 1]) == 0)
            TK_FAIL_CHECK(instance->t, "the pages of size %zu hold %s twice", size, lines[i]);
    return text;
}

void tk_check_pagination(tk_instance *instance, const tk_check *check) {
    TK_REQUIRE_HOOKS(instance, "page");
    tk_world *world = tk_world_seed(tk_world_of(instance, NULL), ENTRIES - 1);
    size_t count = 0, again = 0, held = 0;
    const char *whole = read_pages(instance, check, TK_MAP_MOST_ENTRIES, 0, &count);
    for (size_t i = 0; world->map_count == 1 && i < world->maps[0]->count; i++)
        held += world->maps[0]->entries[i].presence == TK_PRESENT;
    if (count < held && !instance->source.interface->evicts)
        TK_FAIL_CHECK(instance->t, "the pages hold %zu items, and %zu were written", count, held);
    if (count < 3) TK_REQUIRE_HOOKS(instance, "seed");
    if (count < 2)
        TK_SKIP_CHECK(instance->t, "the 'seed' hook leaves too few items for a second page: %zu", count);
    const size_t sizes[] = {1, 2, count ? count : 1, count + 1};
    for (size_t i = 0; i < TK_COUNT(sizes); i++)
        tk_expect_same(instance->t, read_pages(instance, check, sizes[i], count, &again), whole,
                       "pages of size %zu hold other items than one large page", sizes[i]);
}
