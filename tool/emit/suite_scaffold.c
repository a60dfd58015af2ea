/* Emits a suite's fixture to fill in. It is the user's file, so it has no banner.
 *
 * An empty hook would let checks pass without comparing anything, and one that skips would stop checks that
 * run without it. So a part is switched on only where all that reach it would otherwise be skipped. */
#include "emit/generators.h"

#include "support/words.h"

enum { COMMENT_WIDTH = 107 };

typedef struct {
    const char *name;
    const char *kinds; /* the checks that call it; NULL if any may */
    bool is_on;
    const char *duty;
} HookPart;

#define BREAKERS "errors wrapped-via atomic retryable retry-succeeds-on-attempt partition clean-failure"

static const HookPart hook_parts[] = {
    {"seed", NULL, false,
     "Give a fresh instance some contents, the same each time. Checks write through 'put', 'add' and 'push' "
     "by "
     "themselves. Under crdt-merge, hook->value numbers the replica."},
    {"observe", NULL, false,
     "Report all of the state, with tk_observe(t, format, ...) for each line, and leave out what changes by "
     "itself. It replaces what checks would read through the interface."},
    {"break", BREAKERS, false,
     "Make the subject's dependency fail until 'heal', and set hook->value to the cause that it fails with. "
     "Under "
     "partition, hook->argument points to the one partition to break; set hook->done."},
    {"stall", "timeout", false, "Make the subject's dependency take hook->duration, until 'heal'."},
    {"provoke", "errors", true,
     "Make the next call of hook->method give the error hook->name, which is hook->value. Or make the call "
     "here, "
     "put its result in hook->value, and set hook->done."},
    {"heal", BREAKERS " timeout", false, "Undo 'break', 'stall' and 'provoke'."},
    {"advance", "eventually", false,
     "Tell the subject that hook->duration has passed. The virtual clock has moved already."},
    {"poison", "poison", true, "Put the subject into the sticky error that hook->method reports."},
    {"cancel", "ctx", true, "Cancel the context that hook->argument points to."},
    {"enter_scope", "scope", false, "Grant the scope hook->name. It runs for every fresh instance."},
    {"leave_scope", "scope", true, "Take the scope hook->name away."},
    {"page", "pagination", true,
     "Read the next page of hook->value items, with tk_observe(t, format, ...) for each, and set hook->done "
     "after "
     "the last page. hook->argument is TK_CURSOR_BYTES of memory for the cursor, zeroed at first."},
    {"operations", "operations", true,
     "Give the name of each operation that the subject lists to tk_observe."},
    {"plugin", "exports", false,
     "Set hook->name to the path of the shared object of hook->subject. There is no instance."},
    {"write_version", "upgrade future-version", true,
     "Write into hook->directory what 'seed' would give, in the format hook->value. There is no instance."},
    {"read_version", "upgrade", false,
     "If you can, set hook->value to the format of the data in hook->directory. There is no instance."},
    {"unfinished", "background", false,
     "If you can, set hook->value to the amount of work left undone. The instance has been freed."},
    {"allocator", NULL, false,
     "If the library takes an allocator, install tk_honoured_malloc, tk_honoured_realloc and "
     "tk_honoured_free. "
     "There is no instance yet."},
};

typedef struct {
    Writer *writer;
    const Interface *interface;
    const char *self;
} Fixture;

/* `text` holds no words of the user's but names. */
static void open_part(const Fixture *fixture, bool is_on, const char *text) {
    size_t column = 0;
    emit(fixture->writer, "\n/*");
    EACH (word, words_split(text)) {
        if (column && column + strlen(word) + strlen(" */") >= COMMENT_WIDTH) {
            emit(fixture->writer, "\n *");
            column = 0;
        }
        emit(fixture->writer, " %s", word);
        column += strlen(word) + 1;
    }
    emit(fixture->writer, " */\n%s", is_on ? "" : "#if 0\n");
}

static void close_part(const Fixture *fixture, bool is_on) {
    emit(fixture->writer, "%s", is_on ? "" : "#endif\n");
}

static void emit_unwritten(const Fixture *fixture, bool fails, const char *kind, const char *name) {
    emit(fixture->writer, "    tk_%s(t, %q);\n", fails ? "fail" : "skip",
         pool_format("the %s '%s' is not written yet", kind, name));
}

static void emit_hook(const Fixture *fixture, const char *name, bool is_on, const char *duty) {
    open_part(fixture, is_on, duty);
    emit(fixture->writer, "TK_HOOK(%s, %s, %s) {\n", fixture->interface->name, name, fixture->self);
    emit_unwritten(fixture, !is_on, "hook", name);
    emit(fixture->writer, "}\n");
    close_part(fixture, is_on);
}

static void emit_subject(const Fixture *fixture) {
    const Interface *interface = fixture->interface;
    bool is_needed = !interface->subjects.count;
    Names taken = {0};
    EACH (subject, interface->subjects) PUSH(taken, subject->name);
    const char *name = "own";
    while (names_contain(taken, name)) name = pool_format("%s_too", name);
    open_part(
        fixture, is_needed,
        pool_format(
            "%s Construct a fresh instance into *self. hook->directory is an empty directory of its own, "
            "and tk_clock_source with t is the virtual clock.",
            is_needed ? "The subject." : "A subject beside those of the header."));
    emit(fixture->writer, "TK_SUBJECT(%s, %s, %s) {\n", interface->name, name, fixture->self);
    emit_unwritten(fixture, true, "subject", name);
    emit(fixture->writer, "}\n");
    close_part(fixture, is_needed);
}

static void emit_hooks(const Fixture *fixture) {
    for (const HookPart *part = hook_parts; part < hook_parts + G_N_ELEMENTS(hook_parts); part++) {
        Names callers = {0};
        EACH (check, fixture->interface->checks) {
            const char *kind = check->kind ? check->kind : check->name;
            if (part->kinds && !check->skipped && !check->latent && words_contain(part->kinds, kind) &&
                !names_contain(callers, check->name))
                PUSH(callers, check->name);
        }
        if (part->kinds && !callers.count) continue;
        emit_hook(fixture, part->name, part->is_on,
                  callers.count ? pool_format("For %s. %s", names_join(callers, ", "), part->duty)
                                : pool_format("Optional. %s", part->duty));
    }
}

static void emit_each(const Fixture *fixture, const char *name) {
    Writer *writer = fixture->writer;
    open_part(fixture, true,
              "For each. It runs once for every enumerator, which is hook->value, on a seeded instance. "
              "Assert what "
              "holds for it.");
    emit(writer, "TK_HOOK(%s, %s, %s) {\n    switch (hook->value) {\n", fixture->interface->name, name,
         fixture->self);
    Names enumerators = {0};
    EACH (check, fixture->interface->checks)
        if (check->terms && check->terms->assertion && same(check->terms->assertion->name, name))
            EACH (word, check->terms->words)
                if (!names_contain(enumerators, word)) PUSH(enumerators, word);
    /* As labels, two enumerators with one value would not compile. */
    EACH (enumerator, enumerators) emit(writer, "    /* case %s: ...; break; */\n", enumerator);
    emit(writer, "    default: tk_skip(t, \"the case %s is not written yet\", hook->name);\n    }\n}\n",
         "%s");
}

/* The functions that `invariant`, `cross` and `each` name, and that the header lacks. */
static void emit_assertions(const Fixture *fixture) {
    Names seen = {0};
    EACH (invariant, fixture->interface->invariants) {
        if (invariant->function || names_contain(seen, invariant->name) || !is_identifier(invariant->name))
            continue;
        PUSH(seen, invariant->name);
        emit_hook(fixture, invariant->name, false,
                  "For invariant. It runs after every call of every check. Assert what must hold.");
    }
    EACH (check, fixture->interface->checks) {
        const Assertion *assertion = check->terms ? check->terms->assertion : NULL;
        if (!assertion || assertion->function || names_contain(seen, assertion->name) ||
            !is_identifier(assertion->name))
            continue;
        PUSH(seen, assertion->name);
        if (check->terms->words.count)
            emit_each(fixture, assertion->name);
        else
            emit_hook(fixture, assertion->name, true,
                      "For cross. Call the methods on the seeded instance, and assert how they agree.");
    }
}

/* NULL if a function cannot return it. */
static const char *sample_type(const Role *role) {
    const CType *type = role->value->type;
    if (!type) return role->value == &value_string ? "const char *" : "tk_bytes";
    return ctype_is(type, CTYPE_ARRAY) || !ctype_is_nameable(type) ? NULL
                                                                   : ctype_spelling(ctype_unqualified(type));
}

static void emit_sample(const Fixture *fixture, const Method *method, const Role *role) {
    open_part(
        fixture, false,
        same(role->name, "ctx")
            ? "Methods that take $ctx are called only with this. Return a live context."
            : pool_format(
                  "Optional. Return a valid $%s for each number, in place of generated ones. It is copied.",
                  role->name));
    emit(fixture->writer, "TK_SAMPLE(%s, %s, %s, %s) {\n", fixture->interface->name, method->name, role->name,
         sample_type(role));
    emit_unwritten(fixture, true, "sample", role->name);
    emit(fixture->writer, "    static %s;\n    return nothing;\n}\n",
         role->value->type              ? ctype_declare(ctype_unqualified(role->value->type), "nothing")
         : role->value == &value_string ? "const char *nothing"
                                        : "tk_bytes nothing");
    close_part(fixture, false);
}

/* One serves all of a map's keys, values or contexts. Of other inputs, the first stands as a pattern. */
static void emit_samples(const Fixture *fixture) {
    Names seen = {0};
    EACH (method, fixture->interface->methods)
        EACH (role, method->call.roles) {
            if (role->passing != PASS_INPUT || role->sample.name || method->uncallable || method->is_helper ||
                !is_identifier(method->name) || !sample_type(role))
                continue;
            const char *served = words_contain("key val ctx", role->name)
                                     ? pool_format("%s %u", role->name, method->group)
                                     : "in";
            if (names_contain(seen, served)) continue;
            PUSH(seen, served);
            emit_sample(fixture, method, role);
        }
}

static void emit_own_parts(const Fixture *fixture) {
    const Check *chosen = NULL;
    EACH (check, fixture->interface->checks)
        if (check->method && is_identifier(check->method->name) &&
            (!chosen || (method_is(chosen->method, "free") && !method_is(check->method, "free"))))
            chosen = check;
    if (!chosen) return;
    const char *interface = fixture->interface->name, *method = chosen->method->name;
    open_part(
        fixture, true,
        pool_format(
            "A check of your own, named %s/own_check. It runs on a seeded instance of every subject. Call "
            "it through *self, and assert with tk_equal(t, got, want) and the like.",
            method));
    emit(fixture->writer, "TK_CHECK(%s, %s, own_check, %s) {\n", interface, method, fixture->self);
    emit_unwritten(fixture, false, "check", "own_check");
    emit(fixture->writer, "}\n");
    open_part(
        fixture, false,
        pool_format(
            "For testkit_add_bench. A benchmark of your own, named %s/own_bench. Put the call into the loop, "
            "and its result into tk_bench_keep.",
            method));
    emit(fixture->writer, "TK_BENCH(%s, %s, own_bench, %s) {\n", interface, method, fixture->self);
    emit_unwritten(fixture, true, "benchmark", "own_bench");
    emit(fixture->writer,
         "    tk_bench *bench = tk_bench_begin(t);\n    while (tk_bench_loop(bench)) tk_bench_keep(0);\n"
         "    tk_bench_end(bench);\n}\n");
    close_part(fixture, false);
    open_part(fixture, false, "Switches off the checks whose names end so.");
    emit(fixture->writer, "TK_SKIP(%s, %q, \"why it does not apply\");\n", interface,
         pool_format("%s/%s", method, chosen->name));
    close_part(fixture, false);
}

static void emit_further_hooks(const Fixture *fixture) {
    Names hooks = {0};
    EACH (check, fixture->interface->checks)
        if (check->latent && !same(check->only_with, "durable") && !names_contain(hooks, check->only_with))
            PUSH(hooks, check->only_with);
    if (hooks.count)
        open_part(fixture, true,
                  pool_format("Each of these hooks switches on a lifecycle check of its own: %s. So does "
                              "TK_DURABLE_SUBJECT in place of TK_SUBJECT.",
                              names_join(hooks, ", ")));
}

const GString *emit_suite_scaffold(Interfaces interfaces, const OutputNames *names) {
    Writer *writer = NEW(Writer, .text = pool_text());
    emit(writer,
         "/* A fixture to fill in. Write the parts that you need, taking away any `#if 0`, and delete the "
         "others.\n"
         " * Each body has the test `t`, the instance `*self`, and `hook`. */\n"
         "#include \"%s\"\n\n#include <testkit/assert.h>\n#include <testkit/fixture.h>\n",
         names->include);
    EACH (interface, interfaces) {
        const CType *self = interface->layout.self;
        Fixture fixture = {writer, interface, self ? ctype_spelling(self) : "void"};
        if (self) emit_subject(&fixture);
        emit_hooks(&fixture);
        emit_assertions(&fixture);
        emit_samples(&fixture);
        emit_own_parts(&fixture);
        emit_further_hooks(&fixture);
    }
    return writer->text;
}
