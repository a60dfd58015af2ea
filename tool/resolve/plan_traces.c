/* What directives say about traces, and the checks of a replay and of a rollout. */
#include "resolve/planner.h"

#include "support/diagnostic.h"
#include "support/words.h"

enum { DEEPEST = 16 };

static void add_paths(Names *paths, const char *path, const Value *value, unsigned depth) {
    for (; value->element; value = value->element) {
    }
    PUSH(*paths, path);
    if (depth == DEEPEST) return;
    EACH (field, value->fields)
        add_paths(paths, field->name && *field->name ? pool_format("%s.%s", path, field->name) : path,
                  field->value, depth + 1);
}

static Names paths_of(const Interface *interface, const Method *only) {
    Names paths = {0};
    PUSH(paths, "result");
    EACH (method, interface->methods) {
        if (only && method != only) continue;
        EACH (role, method->call.roles) add_paths(&paths, role->name, role->value, 0);
        /* Only the generators of traces make such a result $out, and the others read the same directives. */
        const Call *call = &method->call;
        if (call->inferred && !call->template->target && call->result_type &&
            (call->result == RESULT_OTHER || call->result == RESULT_POINTER))
            add_paths(&paths, "out", value_of(interface->values, call->result_type), 0);
        const Callback *callback = method->call.callback;
        if (callback && callback->key.value) add_paths(&paths, "key", callback->key.value, 0);
        if (callback && callback->value.value) add_paths(&paths, "val", callback->value.value, 0);
    }
    return paths;
}

/* A misspelt `redact` would let a secret through. */
static void expect_path(const Interface *interface, const Method *method, const Argument *argument,
                        const char *name) {
    Names paths = paths_of(interface, method), ends = {0};
    EACH (path, paths) {
        if (same(path, name) || g_str_has_suffix(path, pool_format(".%s", name))) return;
        PUSH(ends, strrchr(path, '.') && !strchr(name, '.') ? strrchr(path, '.') + 1 : path);
    }
    error_at(argument->at, "'%s' has no role or field '%s'%s; 'testkit explain' shows the roles",
             method ? method->name : interface->name, name, nearest_hint(name, ends));
}

static const char *path_in(const Argument *argument) { return argument->text + (*argument->text == '$'); }

static void read_equivalence(Interface *interface, const Method *method, const Directive *directive) {
    const Argument *path = directive->arguments.items[0];
    expect_path(interface, method, path, path_in(path));
    if (directive->arguments.count == 1)
        error_at(directive->at,
                 "'equivalent' needs one of any, id, timestamp, unordered, within= and relative=");
    EACH (rule, directive->arguments)
        if (rule != path)
            PUSH(interface->trace_rules, ((TraceRule){rule->key ? rule->key : rule->text, path_in(path),
                                                      method, rule->key ? rule : NULL}));
}

static void read_rules(Interface *interface, const Method *method, Directives directives) {
    EACH (directive, directives) {
        DirectiveId id = directive->id;
        if (id == DIRECTIVE_EQUIVALENT) read_equivalence(interface, method, directive);
        if (id < DIRECTIVE_REDACT || id > DIRECTIVE_DROPPED) continue;
        EACH (argument, directive->arguments) {
            if (id == DIRECTIVE_REDACT && same(path_in(argument), "result"))
                error_at(argument->at,
                         "a status cannot be redacted; assign the result to $out, and redact that");
            if (id == DIRECTIVE_REDACT || id == DIRECTIVE_ADDED)
                expect_path(interface, method, argument, path_in(argument));
            PUSH(interface->trace_rules,
                 ((TraceRule){directive->spec->name, path_in(argument), method, NULL}));
        }
    }
}

static void read_threshold(Interface *interface) {
    const Argument *given =
        directive_keyed(directives_find(interface->directives, DIRECTIVE_ROLLOUT), "threshold");
    if (!given) return;
    char *end = NULL;
    double percentage = g_ascii_strtod(given->text, &end);
    if (!g_ascii_isdigit(*given->text) || !same(end, "%") || percentage > 100)
        error_at(given->at, "'threshold' is a percentage from 0%% to 100%%, such as 0.5%%, and not '%s'",
                 given->text);
    interface->threshold =
        g_ascii_dtostr(pool_alloc(G_ASCII_DTOSTR_BUF_SIZE), G_ASCII_DTOSTR_BUF_SIZE, percentage);
}

static Check *add(const Interface *interface, Checks *checks, const char *name) {
    Check *check = NEW(Check, .name = name, .at = interface->at, .tier = 5,
                       .only_with = same(name, "produced") ? "produce" : NULL);
    PUSH(*checks, check);
    return check;
}

void plan_traces(Interface *interface) {
    read_rules(interface, NULL, interface->directives);
    EACH (method, interface->methods) read_rules(interface, method, method->directives);
    read_threshold(interface);
    add(interface, &interface->replays, "traces");
    add(interface, &interface->replays, "produced");
    add(interface, &interface->rollouts, "generated")->kind =
        same(interface->searches.items[0]->name, "sequences") ? "sequences" : "laws";
    add(interface, &interface->rollouts, "traces");
    add(interface, &interface->rollouts, "produced");
    add(interface, &interface->rollouts, "live");
}
