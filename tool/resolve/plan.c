/* Lists an interface's tier 1 checks: those that will run, and those that will not, with the reason. */
#include "resolve/planner.h"

#include "support/diagnostic.h"
#include "support/words.h"

Check *plan_add(Planner *planner, const Method *method, const char *name, Location at, const char *skipped) {
    Interface *interface = planner->interface;
    Check *check = g_hash_table_lookup(planner->latest, name);
    if (check && check->method == method) return check;
    check = NEW(Check, .name = name, .method = method, .at = at, .skipped = skipped);
    g_hash_table_insert(planner->latest, (gpointer)name, check);
    PUSH(interface->checks, check);
    return check;
}

static bool is_usable(const Method *method) {
    return !method->uncallable && !method_directive(method, DIRECTIVE_DEPRECATED);
}

static void find_groups(Planner *planner) {
    planner->groups = pool_alloc((planner->interface->methods.count + 1) * sizeof(Group));
    EACH (method, planner->interface->methods) {
        Group *group = &planner->groups[method->group];
        if (!is_usable(method)) continue;
        if (method_is(method, "put add") &&
            (!group->writer || (method_is(method, "put") && !method_is(group->writer, "put"))))
            group->writer = method;
        if (method_is(method, "get has") &&
            (!group->reader || (method_is(method, "get") && !method_is(group->reader, "get"))))
            group->reader = method;
        if (method_is(method, "has") || method_is(method, "count")) group->counter = method;
        if (method_is(method, "first") && !group->first) group->first = method;
        if (method_is(method, "next") && !group->next) group->next = method;
        if (method_is(method, "push") && !planner->pusher) planner->pusher = method;
        planner->pops |= method_is(method, "pop");
        planner->frees |= method_is(method, "free");
    }
}

static const char *lacks(const Method *present, const char *what) {
    return present ? NULL : pool_format("it needs a method that %s", what);
}

static const char *first_of(const char *first, const char *second) { return first ? first : second; }

/* A check that reads what its method did, through the reader that a pairing directive names or the group's.
 */
static void add_paired(Planner *planner, const Method *method, const char *name, DirectiveId pairing,
                       const char *skipped) {
    const Group *group = &planner->groups[method->group];
    const Directive *directive = method_directive(method, pairing);
    const Method *partner =
        directive ? method_named(planner->interface, directive->arguments.items[0]) : NULL;
    const Method *reader = partner ? partner : group->reader;
    if (partner && !method_is(partner, "get has"))
        error_at(directive->at, "'%s' does not read by key: its verb is '%s'", partner->name,
                 partner->verb ? partner->verb->name : "other");
    skipped = first_of(skipped, first_of(lacks(reader, "reads: mark one with 'op get' or 'op has'"),
                                         reader ? reader->uncallable : NULL));
    plan_add(planner, method, name, directive ? directive->at : method->at, skipped)->partner = partner;
}

static void plan_map_method(Planner *planner, const Method *method) {
    const Group *group = &planner->groups[method->group];
    const char *no_writer = lacks(group->writer, "writes: mark one with 'op put' or 'op add'");
    const char *cannot_miss =
        call_can_fail(&method->call) || method->absent_ok ? NULL
        : method_is(method, "del")
            ? "nothing says what deleting a missing key does; add 'absent ok' or 'status miss=...'"
            : "nothing tells a miss from a value; add 'status miss=...'";
    bool sees_absence = group->counter || (group->reader && call_can_fail(&group->reader->call));
    const char *blind =
        sees_absence ? NULL : "no method can tell that a key is absent; add 'status miss=...' to the reader";
    if (method_is(method, "put add"))
        add_paired(planner, method, "read-after-write", DIRECTIVE_READ_AFTER_WRITE, NULL);
    if (method_is(method, "put")) add_paired(planner, method, "overwrite", DIRECTIVE_READ_AFTER_WRITE, NULL);
    if (method_is(method, "add")) add_paired(planner, method, "add", DIRECTIVE_READ_AFTER_WRITE, NULL);
    if (method_is(method, "get has") && method != group->reader)
        plan_add(planner, method, "read-after-write", method->at, no_writer);
    if (method_is(method, "del"))
        add_paired(planner, method, "delete-removes", DIRECTIVE_DELETE_REMOVES, first_of(no_writer, blind));
    if (method_is(method, "get has del"))
        plan_add(planner, method, "miss", method->at, first_of(cannot_miss, no_writer));
    if (method_is(method, "count")) plan_add(planner, method, "count", method->at, no_writer);
    if (method_is(method, "clear"))
        plan_add(planner, method, "clear", method->at, first_of(no_writer, blind));
}

static bool is_map_method(const Planner *planner, const Method *method) {
    const Model *model = planner->interface->model;
    if (model && !words_contain(model->verbs, "put")) return method->verb_implied;
    return method_is(method, "put add get has del") ||
           (method_is(method, "count clear") && (model || planner->groups[method->group].writer));
}

/* Bytes may be items or a stream, which only a model tells apart. */
static bool is_queue_method(const Planner *planner, const Method *method) {
    const Method *pusher = planner->pusher;
    const Role *item = pusher ? call_role(&pusher->call, "val") : NULL;
    return item && item->value != &value_bytes && planner->pops &&
           method_is(method, "push pop peek count space");
}

static void plan_queue_method(Planner *planner, const Method *method) {
    plan_add(planner, method, method_is(method, "count space") ? "count" : "order", method->at, NULL)->kind =
        "queue-order";
    if (!method_is(method, "pop peek")) return;
    const char *blind = call_can_fail(&method->call)
                            ? NULL
                            : "nothing tells an empty subject from an item; add 'status end=...'";
    plan_add(planner, method, "end", method->at, blind)->kind = "queue-end";
}

Terms *cursor_terms(const Planner *planner, const Method *method) {
    const Group *group = &planner->groups[method->group];
    if (!group->first || !group->next) return NULL;
    Terms *terms = NEW(Terms, .assertion = NULL);
    PUSH(terms->methods, group->first);
    PUSH(terms->methods, group->next);
    if (group->first->closer) PUSH(terms->methods, group->first->closer);
    return terms;
}

const char *walk_obstacle(const Planner *planner, const Method *method) {
    const Group *group = &planner->groups[method->group];
    if (method->uncallable) return method->uncallable;
    if (!group->writer) return "it needs a method that writes: mark one with 'op put' or 'op add'";
    if (method_is(method, "each")) return NULL;
    if (!cursor_terms(planner, method))
        return "a cursor needs both 'op first' and 'op next', each with a call that checks can make";
    return call_can_fail(&group->first->call) && call_can_fail(&group->next->call)
               ? NULL
               : "nothing tells a cursor's end; add 'status end=...'";
}

/* Some methods can only be called in the course of their own check. */
static void plan_smoke(Planner *planner, const Method *method) {
    Check *smoke = plan_add(planner, method, "smoke", method->at, NULL);
    if (method->acquire) {
        smoke->kind = "lease";
        smoke->terms = lease_terms(method);
    } else if (method->nature == NATURE_BATCHES) {
        smoke->kind = "batch";
    } else if (method_is(method, "first next")) {
        smoke->kind = "cursor";
        smoke->terms = cursor_terms(planner, method);
        smoke->skipped = walk_obstacle(planner, method);
    }
}

static void plan_verb(Planner *planner, const Method *method) {
    if (is_queue_method(planner, method)) {
        plan_queue_method(planner, method);
    } else if (is_map_method(planner, method)) {
        plan_map_method(planner, method);
    } else if (method_is(method, "each first")) {
        plan_add(planner, method, "stream", method->at, walk_obstacle(planner, method))->terms =
            method_is(method, "first") ? cursor_terms(planner, method) : NULL;
    }
}

static const char *blocker_of(Planner *planner, const Method *method) {
    const char **known = planner->blockers;
    const Method *last = method;
    while (!known[last->index] && !last->uncallable && last->after) last = last->after;
    const char *blocker = first_of(known[last->index], first_of(last->uncallable, ""));
    for (; method != last; method = method->after) known[method->index] = blocker;
    return *blocker ? blocker : NULL;
}

static void plan_method(Planner *planner, const Method *method) {
    Interface *interface = planner->interface;
    size_t first = interface->checks.count;
    plan_smoke(planner, method);
    plan_verb(planner, method);
    plan_shape(planner, method);
    plan_contracts(planner, method);
    plan_method_habits(planner, method);
    const Directive *deprecated = method_directive(method, DIRECTIVE_DEPRECATED);
    const char *blocked = blocker_of(planner, method);
    for (size_t i = first; i < interface->checks.count; i++) {
        Check *check = interface->checks.items[i];
        bool calls_it = !words_contain("pagination function", check->kind ? check->kind : check->name);
        if (blocked && calls_it && !check->waived) check->skipped = blocked;
        if (deprecated)
            check->skipped =
                pool_format("'%s' is deprecated; use '%s'", method->name, directive_word(deprecated));
        check->waived |= deprecated || method->needs_model;
    }
}

static void plan_interface(Planner *planner) {
    Interface *interface = planner->interface;
    plan_add(planner, NULL, "leaks", interface->at,
             planner->frees ? NULL : "it needs the method that frees the subject: mark it with 'op free'");
    plan_contracts(planner, NULL);
    plan_interface_habits(planner);
    plan_lifecycle(planner);
}

void plan_checks(Header *header, Interface *interface) {
    Planner planner = {header, interface, .latest = pool_names(),
                       .blockers = pool_alloc(interface->methods.count * sizeof(char *))};
    find_groups(&planner);
    EACH (method, interface->methods)
        if (!method->is_helper) plan_method(&planner, method);
    plan_interface(&planner);
    plan_model(interface);
    plan_simulation(interface);
    plan_traces(interface);
    plan_bench(interface);
    plan_codec(interface);
    plan_skips(interface);
}
