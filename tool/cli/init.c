/* `testkit init`: writes a sidecar of guesses, having made sure that it generates. */
#include "cli/commands.h"

#include "cli/lookup.h"
#include "cli/output.h"
#include "config/paths.h"
#include "emit/sidecar.h"
#include "resolve/interface.h"
#include "scan/flags.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <unistd.h>

#define SIDECAR_ENDING ".tk.h"

typedef struct {
    const char *path, *name;
    Names flags;
    Suggestion *suggestion;
    const char *scratch; /* a file in which to try the text */
} Attempt;

/* `leveldb/c.h` is better known by its directory. */
static const char *name_for(const char *include) {
    const char *slash = strrchr(include, '/'), *file = slash ? slash + 1 : include;
    const char *stem = pool_span(file, strcspn(file, "."));
    if (slash && (strlen(stem) < 2 || words_contain("api c_api capi", stem)))
        stem = pool_take(g_path_get_basename(pool_span(include, (size_t)(slash - include))));
    return *stem ? snake_case(stem) : "library";
}

static const char *relative_path(const char *path, const char *directory) {
    const char *below = path_within(path, directory);
    if (below) return below;
    return path_parent(directory) ? pool_format("../%s", relative_path(path, path_parent(directory)))
                                  : path + 1;
}

/* As the include path has it, or else from where the sidecar is. */
static const char *include_for(const char *path, Names flags, const char *output) {
    const char *name = header_include_name(path, flags), *real = path_real(path);
    EACH (directory, flags_include_directories(flags))
        if (same(path_real(path_join(directory, name)), real))
            return pool_format(g_str_has_prefix(real, "/usr/") ? "<%s>" : "\"%s\"", name);
    return pool_format("\"%s\"", relative_path(real, path_parent(path_real(output))));
}

static bool generates(const Attempt *attempt) {
    const GString *text =
        emit_sidecar(attempt->suggestion, attempt->name, pool_format("\"%s\"", path_real(attempt->path)));
    Unit *unit = g_file_set_contents(attempt->scratch, text->str, (gssize)text->len, NULL)
                     ? unit_try_parse(attempt->scratch, attempt->flags)
                     : NULL;
    diagnostics_reset(pool_text());
    if (unit) header_resolve(header_read(unit), (Names){0});
    bool sound = unit && !error_count();
    diagnostics_reset(NULL);
    return sound;
}

/* Leaves out each method with which the sidecar would not generate. False if it does not even so. */
static bool drop_mistakes(const Attempt *attempt) {
    if (generates(attempt)) return true;
    EACH (operation, attempt->suggestion->operations) operation->is_refused = true;
    EACH (operation, attempt->suggestion->operations) {
        operation->is_refused = false;
        operation->is_refused = !generates(attempt);
    }
    return generates(attempt);
}

static bool try_out(Attempt *attempt) {
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = NULL;
    int descriptor = g_file_open_tmp("testkit-XXXXXX" SIDECAR_ENDING, &scratch, &error);
    if (descriptor < 0) {
        error_at(NOWHERE, "%s", error->message);
        return false;
    }
    close(descriptor);
    attempt->scratch = pool_string(scratch);
    bool sound = drop_mistakes(attempt);
    unlink(scratch);
    if (!sound)
        error_at(
            NOWHERE,
            "no guess at '%s' generates; name another handle after the header, or write the sidecar by hand",
            ctype_spelling(attempt->suggestion->handle->type));
    return sound;
}

/* A pointer to the struct that is named, or that the named typedef points to. */
static const CType *handle_named(Unit *unit, const char *name) {
    Declaration *tag = unit_find(unit, name) ? NULL : unit_find_tag(unit, name);
    const CType *type = tag ? declaration_type(tag) : type_named(unit, name, NOWHERE);
    if (type && !ctype_pointee(type)) type = ctype_pointer_to(type);
    if (!type || ctype_is(ctype_pointee(type), CTYPE_RECORD)) return type;
    error_at(NOWHERE, "'%s' is neither a struct nor a pointer to one", name);
    return NULL;
}

static Suggestion *read_suggestion(const char *path, Names flags, const char *handle) {
    Unit *unit = unit_parse(path, flags);
    if (!unit) return NULL;
    if (header_read(unit)->interfaces.count)
        error_at(NOWHERE, "'%s' has directives already; 'testkit explain' shows what they say", path);
    const CType *wanted = handle && !error_count() ? handle_named(unit, handle) : NULL;
    if (error_count()) return NULL;
    Suggestion *suggestion = suggest(unit, wanted);
    if (!suggestion)
        error_at(NOWHERE, "nothing to suggest: no functions of '%s' seem to make and use %s", path,
                 handle ? pool_format("a '%s'", handle) : "a handle, which is a pointer to a struct");
    return suggestion;
}

static ExitStatus check_usage(const Invocation *invocation) {
    const char *output = invocation->values[OPTION_SIDECAR];
    if (!invocation->operands.count) return usage_error(invocation->command, "HEADER is missing");
    if (invocation->operands.count > 2)
        return usage_error(invocation->command, "unexpected '%s'", invocation->operands.items[2]);
    if (output && !g_str_has_suffix(output, SIDECAR_ENDING))
        return usage_error(invocation->command, "the output '%s' must end in " SIDECAR_ENDING, output);
    return EXIT_DONE;
}

ExitStatus run_init(const Invocation *invocation) {
    Attempt attempt = {0};
    ExitStatus status = check_usage(invocation);
    if (status == EXIT_DONE) status = read_compiler_flags(invocation, &attempt.flags);
    if (status != EXIT_DONE) return status;
    const char *handle = invocation->operands.count > 1 ? invocation->operands.items[1] : NULL;
    attempt.path = header_on_path(invocation->operands.items[0], attempt.flags);
    attempt.suggestion = read_suggestion(attempt.path, attempt.flags, handle);
    if (!attempt.suggestion) return EXIT_FAULT;
    if (strpbrk(path_real(attempt.path), "\">\n\r")) {
        error_at(NOWHERE, "#include cannot spell '%s'", path_real(attempt.path));
        return EXIT_FAULT;
    }
    attempt.name = handle ? attempt.suggestion->handle->field
                          : name_for(header_include_name(attempt.path, attempt.flags));
    if (!try_out(&attempt)) return EXIT_FAULT;
    const char *output = invocation->values[OPTION_SIDECAR];
    if (!output) output = pool_format("%s" SIDECAR_ENDING, attempt.name);
    Outputs outputs = {0};
    PUSH(outputs, ((Output){output,
                            emit_sidecar(attempt.suggestion, attempt.name,
                                         include_for(attempt.path, attempt.flags, output)),
                            OUTPUT_SCAFFOLD}));
    bool done =
        outputs_write(outputs) &&
        print_text(pool_format(
            "Wrote %s, with the interface '%s'. Review each guess; 'testkit explain' shows the checks.\n",
            output, attempt.name));
    return done ? EXIT_DONE : EXIT_FAULT;
}
