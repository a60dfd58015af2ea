/* Lists an interface's tier 1 checks: those that will run, and those that will not, with the reason. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

#define BUILT_CHECKS "smoke read-after-write overwrite miss add delete-removes count clear leaks"
#define IMPLICIT_CHECKS \
    "out-of-memory buffer-sizes outputs-written isolation allocator-honoured members model"
#define NOT_BUILT "this check is not built yet"

/* The first callable method of each kind in one group. */
typedef struct {
    const Method *writer, *reader, *counter;
} Group;

typedef struct {
    Interface *interface;
    Group *groups;
    GHashTable *latest;    /* the last check of each name */
    const char **blockers; /* by method: why it or one that must precede it cannot be called, or "" */
    bool frees;
} Planner;

static Check *add(Planner *planner, const Method *method, const char *name, Location at,
                  const char *skipped) {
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
    add(planner, method, name, directive ? directive->at : method->at, skipped)->partner = partner;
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
        add(planner, method, "read-after-write", method->at, no_writer);
    if (method_is(method, "del"))
        add_paired(planner, method, "delete-removes", DIRECTIVE_DELETE_REMOVES, first_of(no_writer, blind));
    if (method_is(method, "get has del"))
        add(planner, method, "miss", method->at, first_of(cannot_miss, no_writer));
    if (method_is(method, "count")) add(planner, method, "count", method->at, no_writer);
    if (method_is(method, "clear")) add(planner, method, "clear", method->at, first_of(no_writer, blind));
}

static bool is_map_method(const Planner *planner, const Method *method) {
    const Model *model = planner->interface->model;
    if (model && !words_contain(model->verbs, "put")) return method->verb_implied;
    return method_is(method, "put add get has del") ||
           (method_is(method, "count clear") && (model || planner->groups[method->group].writer));
}

static const char *check_name(const Directive *directive) {
    const char *name = directive->spec->check;
    if (words_contain("allocs instructions latency", name))
        return pool_format("%s-within-%s", name, directive_word(directive));
    return directive->id == DIRECTIVE_CROSS ? pool_format("cross-%s", directive_word(directive)) : name;
}

static void plan_directives(Planner *planner, const Method *method, Directives directives) {
    EACH (directive, directives)
        if (directive->spec->check) add(planner, method, check_name(directive), directive->at, NOT_BUILT);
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
    add(planner, method, "smoke", method->at, NULL);
    if (is_map_method(planner, method))
        plan_map_method(planner, method);
    else if (method->verb && !method_is(method, "free other"))
        add(planner, method, "model", method->at, NOT_BUILT);
    if (method_is(method, "each first next seek begin commit abort"))
        add(planner, method, "model", method->at, NOT_BUILT);
    plan_directives(planner, method, method->directives);
    const Directive *deprecated = method_directive(method, DIRECTIVE_DEPRECATED);
    const char *blocked = blocker_of(planner, method);
    for (size_t i = first; i < interface->checks.count; i++) {
        Check *check = interface->checks.items[i];
        if (blocked && !same(check->skipped, NOT_BUILT)) check->skipped = blocked;
        if (deprecated)
            check->skipped =
                pool_format("'%s' is deprecated; use '%s'", method->name, directive_word(deprecated));
        check->waived = deprecated != NULL;
    }
}

static void plan_interface(Planner *planner) {
    Interface *interface = planner->interface;
    add(planner, NULL, "leaks", interface->at,
        planner->frees ? NULL : "it needs the method that frees the subject: mark it with 'op free'");
    plan_directives(planner, NULL, interface->directives);
    EACH (method, interface->methods)
        EACH (rule, method->call.statuses)
            if (same(rule->class_name, "nomem")) add(planner, NULL, "out-of-memory", rule->at, NOT_BUILT);
    EACH (subject, interface->subjects) {
        const Directive *durable = directives_find(subject->directives, DIRECTIVE_DURABLE);
        if (durable)
            PUSH(interface->checks,
                 NEW(Check, .name = "durable", .subject = subject, .at = durable->at, .skipped = NOT_BUILT));
    }
}

/* `skip latency` covers `latency-within-1ms`. */
static const char *kind_of(const Check *check) {
    const char *budget = strstr(check->name, "-within-");
    return budget ? pool_span(check->name, (size_t)(budget - check->name)) : check->name;
}

static Names known_checks(void) {
    Names names = words_split(BUILT_CHECKS " " IMPLICIT_CHECKS);
    for (size_t i = 0; i < DIRECTIVE_COUNT; i++)
        if (vocabulary[i].check) PUSH(names, vocabulary[i].check);
    return names;
}

static void report_idle_skip(const Interface *interface, const Method *method, const Argument *name) {
    if (messages_exhausted() || words_contain(IMPLICIT_CHECKS, name->text) ||
        (method && (method->broken || same(name->text, "leaks"))))
        return;
    Names known = known_checks();
    if (!names_contain(known, name->text)) {
        error_at(name->at, "unknown check '%s'%s", name->text, nearest_hint(name->text, known));
        return;
    }
    Names owners = {0};
    EACH (check, interface->checks)
        if (check->method && same(kind_of(check), name->text)) PUSH(owners, check->method->name);
    error_at(name->at, "'%s' has no check '%s' to skip%s%s", method ? method->name : interface->name,
             name->text, owners.count ? "; it is a check of " : "", names_join(owners, " and "));
}

typedef struct {
    Check **items;
    size_t count;
} CheckRange;

static GHashTable *skippable_names(CheckRange checks) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (check, checks) {
        g_hash_table_add(names, (gpointer)check->name);
        g_hash_table_add(names, (gpointer)kind_of(check));
    }
    return names;
}

static void report_idle_skips(const Interface *interface, const Method *method, Directives directives,
                              GHashTable *skippable) {
    EACH (directive, directives)
        if (directive->id == DIRECTIVE_SKIP && !g_hash_table_contains(skippable, directive_word(directive)))
            report_idle_skip(interface, method, directive->arguments.items[0]);
}

static void apply_skips(const Interface *interface, const Method *method, Directives directives,
                        CheckRange checks) {
    if (!directives_find(directives, DIRECTIVE_SKIP)) return;
    g_autoptr(GHashTable) skippable = skippable_names(checks);
    report_idle_skips(interface, method, directives, skippable);
    g_autoptr(GHashTable) skips = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (directive, directives)
        if (directive->id == DIRECTIVE_SKIP)
            g_hash_table_insert(skips, (gpointer)directive_word(directive), (gpointer)directive);
    EACH (check, checks) {
        const Directive *skip = g_hash_table_lookup(skips, check->name);
        if (!skip) skip = g_hash_table_lookup(skips, kind_of(check));
        if (!skip) continue;
        check->skipped = pool_format("switched off: %s", argument_text(skip->arguments.items[1]));
        check->waived = true;
    }
}

/* A subject's skips are only checked here; the runtime applies them. */
static void check_subject_skips(const Interface *interface, CheckRange checks) {
    g_autoptr(GHashTable) skippable = NULL;
    EACH (subject, interface->subjects) {
        if (!directives_find(subject->directives, DIRECTIVE_SKIP)) continue;
        if (!skippable) skippable = skippable_names(checks);
        report_idle_skips(interface, NULL, subject->directives, skippable);
    }
}

void plan_checks(Interface *interface) {
    size_t count = interface->methods.count, *firsts = pool_alloc((count + 1) * sizeof *firsts);
    Planner planner = {interface, .latest = pool_names(), .blockers = pool_alloc(count * sizeof(char *))};
    find_groups(&planner);
    EACH (method, interface->methods) {
        plan_method(&planner, method);
        firsts[method->index + 1] = interface->checks.count;
    }
    plan_interface(&planner);
    CheckRange all = {interface->checks.items, interface->checks.count};
    apply_skips(interface, NULL, interface->directives, all);
    EACH (method, interface->methods) {
        size_t first = firsts[method->index], end = firsts[method->index + 1];
        apply_skips(interface, method, method->directives, (CheckRange){all.items + first, end - first});
    }
    check_subject_skips(interface, all);
}
