/* The commands that read a header: the generators, and `explain`. */
#include "cli/commands.h"

#include "cli/lookup.h"
#include "cli/output.h"
#include "emit/generators.h"
#include "scan/flags.h"
#include "support/diagnostic.h"
#include "support/words.h"

typedef struct {
    const char *path;
    Names names, flags;
    Header *header;
    Interfaces interfaces;
} Reading;

static const char *base_name(const char *path) { return pool_take(g_path_get_basename(path)); }

static const char *without_extension(const char *path) {
    const char *name = strrchr(path, '/');
    name = name ? name + 1 : path;
    return pool_span(path, (size_t)(name - path) + strcspn(name, "."));
}

/* `KeyValueStore` and `HTTPCache` become `key_value_store` and `http_cache`. */
static const char *snake_case(const char *name) {
    GString *text = pool_text();
    for (const char *c = name; *c; c++) {
        bool starts_word = c > name && g_ascii_isupper(*c) && c[-1] != '_' &&
                           (!g_ascii_isupper(c[-1]) || g_ascii_islower(c[1]));
        if (starts_word) g_string_append_c(text, '_');
        g_string_append_c(text, g_ascii_tolower(*c));
    }
    return text->str;
}

static ExitStatus read_operands(const Invocation *invocation, Reading *reading) {
    reading->names = invocation->operands;
    if (!reading->names.count)
        return usage_error(invocation->command,
                           invocation->values[OPTION_SEARCH] ? "--search needs a NAME" : "HEADER is missing");
    if (!invocation->values[OPTION_SEARCH]) {
        reading->path = *reading->names.items++;
        reading->names.capacity = --reading->names.count;
    }
    Names unknown = {0};
    reading->flags = flags_for_scanning(invocation->flags, pool_take(g_get_current_dir()), &unknown);
    EACH (flag, unknown) {
        if (*flag != '-')
            return usage_error(invocation->command, "'%s' stands after '--', but is not a compiler flag",
                               flag);
        warning_at(NOWHERE, "the flag '%s' is not known, and is left out of the scan", flag);
    }
    return EXIT_DONE;
}

/* The build compiles the output; failing that, the header's own source file has the next best flags. */
static bool add_build_flags(const Invocation *invocation, Reading *reading, const char *output) {
    const char *build_directory = invocation->values[OPTION_BUILD_DIRECTORY];
    if (!build_directory) return true;
    Names sources = {0}, flags = {0};
    if (output) PUSH(sources, output);
    if (reading->path) PUSH(sources, pool_format("%s.c", without_extension(reading->path)));
    if (!flags_from_database(build_directory, sources, &flags)) return false;
    EACH (flag, reading->flags) PUSH(flags, flag);
    reading->flags = flags;
    return true;
}

static bool read_header(const Invocation *invocation, Reading *reading, const char *output) {
    if (!add_build_flags(invocation, reading, output)) return false;
    const char *list = invocation->values[OPTION_SEARCH];
    reading->path = list ? header_search(list, reading->names, reading->flags)
                         : header_on_path(reading->path, reading->flags);
    Unit *unit = reading->path ? unit_parse(reading->path, reading->flags) : NULL;
    if (unit) reading->header = header_read(unit);
    return unit;
}

ExitStatus run_explain(const Invocation *invocation) {
    Reading reading = {0};
    ExitStatus status = read_operands(invocation, &reading);
    if (status != EXIT_DONE) return status;
    if (!read_header(invocation, &reading, NULL)) return EXIT_FAULT;
    const Header *header = reading.header;
    bool only_types = !reading.names.count && !header->interfaces.count && header->outline.others.count;
    if (!only_types) reading.interfaces = header_resolve(reading.header, reading.names);
    return !error_count() && print_text(explain(header, reading.interfaces)->str) ? EXIT_DONE : EXIT_FAULT;
}

static ExitStatus check_options(const Invocation *invocation, const char *output) {
    const char *label = invocation->values[OPTION_NAME];
    if (!g_str_has_suffix(output, ".c") || strpbrk(base_name(output), "\"\\\n\r"))
        return usage_error(invocation->command,
                           "the output '%s' must end in .c, and have a name that #include can spell", output);
    if (invocation->values[OPTION_DEPFILE_TARGET] && !invocation->values[OPTION_DEPFILE])
        return usage_error(invocation->command, "--depfile-target needs --depfile");
    for (const char *c = label; c && *c; c++)
        if (g_ascii_iscntrl(*c) || strchr("/,;", *c))
            return usage_error(invocation->command,
                               "the name '%s' cannot hold '/', ',', ';' or a control character", label);
    return EXIT_DONE;
}

typedef Generated Generator(Interfaces interfaces, const OutputNames *names);

static ExitStatus generate(const Invocation *invocation, Generator *generator, const char *suffix) {
    Reading reading = {0};
    ExitStatus status = read_operands(invocation, &reading);
    if (status != EXIT_DONE) return status;
    const char *source = invocation->values[OPTION_OUTPUT];
    if (!source)
        source = pool_format("%s%s",
                             snake_case(reading.names.count ? reading.names.items[0]
                                                            : without_extension(base_name(reading.path))),
                             suffix);
    status = check_options(invocation, source);
    if (status != EXIT_DONE) return status;
    if (!read_header(invocation, &reading, source)) return EXIT_FAULT;
    reading.interfaces = header_resolve(reading.header, reading.names);
    if (error_count()) return EXIT_FAULT;

    const char *header = pool_format("%.*sh", (int)strlen(source) - 1, source);
    OutputNames names = {base_name(source), base_name(header),
                         header_include_name(reading.path, reading.flags), invocation->values[OPTION_NAME]};
    Generated generated = generator(reading.interfaces, &names);
    Outputs outputs = {0};
    PUSH(outputs, ((Output){header, generated.header, false}));
    PUSH(outputs, ((Output){source, generated.source, false}));
    const char *depfile = invocation->values[OPTION_DEPFILE],
               *target = invocation->values[OPTION_DEPFILE_TARGET];
    if (depfile)
        PUSH(outputs,
             ((Output){depfile, depfile_text(target ? target : source, unit_file_paths(reading.header->unit)),
                       true}));
    bool done = !error_count() &&
                (invocation->values[OPTION_CHECK] ? outputs_check(outputs) : outputs_write(outputs));
    return done ? EXIT_DONE : EXIT_FAULT;
}

ExitStatus run_suite(const Invocation *invocation) {
    return generate(invocation, generate_suite, "_spec.gen.c");
}
