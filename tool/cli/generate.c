/* The commands that read a header: the generators, and `explain`. */
#include "cli/commands.h"

#include "cli/conventions.h"
#include "cli/lookup.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "config/paths.h"
#include "emit/builder.h"
#include "emit/constants.h"
#include "emit/generators.h"
#include "emit/proxy.h"
#include "emit/smoke.h"
#include "emit/stub.h"
#include "resolve/codec.h"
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

static ExitStatus read_operands(const Invocation *invocation, Reading *reading) {
    reading->names = invocation->operands;
    if (!reading->names.count)
        return usage_error(invocation->command,
                           invocation->values[OPTION_SEARCH] ? "--search needs a NAME" : "HEADER is missing");
    if (!invocation->values[OPTION_SEARCH]) {
        reading->path = *reading->names.items++;
        reading->names.capacity = --reading->names.count;
    }
    return read_compiler_flags(invocation, &reading->flags);
}

/* The build compiles the output; failing that, the header's own source file has the next best flags. */
static bool add_build_flags(const Invocation *invocation, Reading *reading, const char *output) {
    const char *build_directory = invocation->values[OPTION_BUILD_DIRECTORY];
    if (!build_directory) return true;
    Names sources = {0}, flags = {0};
    if (output) PUSH(sources, output);
    if (reading->path) PUSH(sources, pool_format("%s.c", without_extension(reading->path)));
    if (!flags_from_database(build_directory, sources, &flags)) {
        if (output && is_meson_tree(build_directory))
            note_at(NOWHERE, "a unity build hides the file; give the program that compiles it "
                             "override_options: ['unity=off']");
        return false;
    }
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

/* The names of structs that no directive makes an interface. Those without methods leave `names`. */
static Names take_data_structs(Header *header, Names *names) {
    Names structs = {0}, others = {0};
    EACH (name, *names) {
        Declaration *type = header_describes(header, name) ? NULL : builder_subject(header->unit, name);
        if (type) PUSH(structs, name);
        if (!type || type_has_methods(header, type)) PUSH(others, name);
    }
    *names = others;
    return structs;
}

static const char *with_section(const char *report, const char *section) {
    return pool_format("%s%s%s", report, *report && *section ? "\n" : "", section);
}

ExitStatus run_explain(const Invocation *invocation) {
    if (names_program(invocation)) return explain_sources(invocation);
    Reading reading = {0};
    ExitStatus status = read_operands(invocation, &reading);
    if (status != EXIT_DONE) return status;
    if (!read_header(invocation, &reading, NULL)) return EXIT_FAULT;
    const Header *header = reading.header;
    bool has_names = reading.names.count;
    GroupList groups = groups_to_explain(reading.header, &reading.names);
    Names structs = take_data_structs(reading.header, &reading.names);
    bool only_types =
        !reading.names.count &&
        (has_names || (!header->interfaces.count && (header->outline.others.count || groups.count)));
    if (!only_types) reading.interfaces = header_resolve(reading.header, reading.names);
    Builders builders = structs.count ? resolve_builders(reading.header, structs) : (Builders){0};
    if (error_count()) return EXIT_FAULT;
    const char *text = only_types && structs.count ? "" : explain(header, reading.interfaces)->str;
    text = with_section(text, explain_groups(groups));
    text = with_section(text, explain_builders(&builders)->str);
    return print_text(text) ? EXIT_DONE : EXIT_FAULT;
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

/* One run of a generator. */
typedef struct {
    const Invocation *invocation;
    const Config *config;
    Reading reading;
    const char *stem; /* the output without its .c */
    OutputNames names;
    Outputs outputs;
    Names other_inputs; /* headers that were read besides */
} Job;

/* A suffix that does not start with `_` is the whole name. */
static const char *default_name(const Reading *reading, const char *suffix) {
    const char *subject =
        reading->names.count ? reading->names.items[0] : without_extension(base_name(reading->path));
    return *suffix && *suffix != '_' ? suffix : pool_format("%s%s", snake_case(subject), suffix);
}

static const char *default_output(const Job *job, const char *suffix) {
    const Reading *reading = &job->reading;
    const char *target =
        reading->path ? without_extension(base_name(reading->path)) : default_name(reading, "");
    const char *directory = config_output_directory(job->config, target);
    return directory ? path_join(directory, default_name(reading, suffix)) : default_name(reading, suffix);
}

/* A build runs the tool in its own tree. The header comes first then, so that it does not matter where that
 * is. */
static const char *config_path(const Invocation *invocation, const char *header) {
    const char *path = invocation->values[OPTION_CONFIG];
    if (!path && header && is_build_tree(".") && g_file_test(header, G_FILE_TEST_IS_REGULAR))
        path = config_find(path_parent(path_real(header)));
    return path ? path : config_find(".");
}

static ExitStatus start_job(Job *job, const Invocation *invocation, const char *suffix) {
    *job = (Job){.invocation = invocation};
    Reading *reading = &job->reading;
    ExitStatus status = read_operands(invocation, reading);
    if (status != EXIT_DONE) return status;
    job->config = config_read(config_path(invocation, reading->path));
    if (!job->config) return EXIT_FAULT;
    const char *source = invocation->values[OPTION_OUTPUT];
    if (!source) source = default_output(job, suffix);
    status = check_options(invocation, source);
    if (status != EXIT_DONE) return status;
    if (!read_header(invocation, reading, source)) return EXIT_FAULT;
    job->stem = pool_span(source, strlen(source) - strlen(".c"));
    job->names =
        (OutputNames){base_name(source), base_name(pool_format("%s.h", job->stem)),
                      header_include_name(reading->path, reading->flags), invocation->values[OPTION_NAME]};
    return EXIT_DONE;
}

static void add_output(Job *job, const char *ending, const GString *text, OutputKind kind) {
    if (same(ending, ".h") && same(job->names.header, job->names.include))
        error_at(NOWHERE,
                 "the generated '%s.h' would hide the header of the same name; choose another output",
                 job->stem);
    const char *path = pool_format("%s%s", job->stem, ending);
    if (kind == OUTPUT_SOURCE) text = with_comment(job->config, text, base_name(path));
    PUSH(job->outputs, ((Output){path, text, kind}));
}

/* CMake rewrites the database whenever it runs, and so watches the flags by its own means. Meson has none. */
static Names inputs_of(const Job *job) {
    Names inputs = job->reading.header ? unit_file_paths(job->reading.header->unit) : (Names){0};
    EACH (path, job->other_inputs)
        if (!names_contain(inputs, path)) PUSH(inputs, path);
    if (job->config->path) PUSH(inputs, job->config->path);
    const char *build = job->invocation->values[OPTION_BUILD_DIRECTORY];
    if (build && is_meson_tree(build)) PUSH(inputs, path_join(path_real(build), "compile_commands.json"));
    return inputs;
}

static ExitStatus finish_job(Job *job) {
    const char *const *values = job->invocation->values;
    const char *depfile = values[OPTION_DEPFILE], *target = values[OPTION_DEPFILE_TARGET];
    if (!target) target = pool_format("%s.c", job->stem);
    if (depfile)
        PUSH(job->outputs, ((Output){depfile, depfile_text(target, inputs_of(job)), OUTPUT_DEPFILE}));
    bool done =
        !error_count() && (values[OPTION_CHECK] ? outputs_check(job->outputs) : outputs_write(job->outputs));
    return done ? EXIT_DONE : EXIT_FAULT;
}

static ExitStatus run_checks(const Invocation *invocation, const char *suffix,
                             Generated (*generate)(Interfaces, const OutputNames *)) {
    Job job;
    ExitStatus status = start_job(&job, invocation, suffix);
    if (status != EXIT_DONE) return status;
    job.reading.header->traces_results = generate == generate_replay || generate == generate_rollout;
    Interfaces interfaces = header_resolve(job.reading.header, job.reading.names);
    if (error_count()) return EXIT_FAULT;
    Generated generated = generate(interfaces, &job.names);
    add_output(&job, ".h", generated.header, OUTPUT_SOURCE);
    add_output(&job, ".c", generated.source, OUTPUT_SOURCE);
    return finish_job(&job);
}

ExitStatus run_suite(const Invocation *invocation) {
    return run_checks(invocation, "_spec.gen.c", generate_suite);
}

ExitStatus run_codec(const Invocation *invocation) {
    if (invocation->values[OPTION_UPDATE_WIRE]) return run_update_wire(invocation);
    Job job;
    ExitStatus status = start_job(&job, invocation, "_codec.gen_test.c");
    if (status != EXIT_DONE) return status;
    Interfaces codecs = resolve_codecs(job.reading.header, job.reading.names);
    if (error_count()) return EXIT_FAULT;
    Generated generated = generate_codec(codecs, &job.names);
    add_output(&job, ".h", generated.header, OUTPUT_SOURCE);
    add_output(&job, ".c", generated.source, OUTPUT_SOURCE);
    return finish_job(&job);
}

ExitStatus run_model(const Invocation *invocation) {
    return run_checks(invocation, "_model.gen.c", generate_model);
}

ExitStatus run_sim(const Invocation *invocation) {
    return run_checks(invocation, "_sim.gen.c", generate_sim);
}

ExitStatus run_chaos(const Invocation *invocation) {
    return run_checks(invocation, "_chaos.gen.c", generate_chaos);
}

ExitStatus run_replay(const Invocation *invocation) {
    return run_checks(invocation, "_replay.gen.c", generate_replay);
}

ExitStatus run_rollout(const Invocation *invocation) {
    return run_checks(invocation, "_rollout.gen.c", generate_rollout);
}

ExitStatus run_proxy(const Invocation *invocation) {
    Job job;
    ExitStatus status = start_job(&job, invocation, "_proxy.gen.c");
    if (status != EXIT_DONE) return status;
    job.reading.header->traces_results = true;
    Interfaces interfaces = header_resolve(job.reading.header, job.reading.names);
    Proxies proxies = error_count() ? (Proxies){0} : resolve_proxies(job.reading.header, interfaces);
    if (error_count()) return EXIT_FAULT;
    add_output(&job, ".h", emit_proxy_header(proxies, &job.names), OUTPUT_SOURCE);
    add_output(&job, ".c", emit_proxy_source(proxies, &job.names), OUTPUT_SOURCE);
    add_output(&job, ".wrap", emit_proxy_wrap_options(proxies), OUTPUT_LINKER_OPTIONS);
    return finish_job(&job);
}

ExitStatus run_bench(const Invocation *invocation) {
    return run_checks(invocation, "_bench.gen.c", generate_bench);
}

static ExitStatus run_constants(const Invocation *invocation, DirectiveId generator, const char *suffix) {
    Job job;
    ExitStatus status = start_job(&job, invocation, suffix);
    if (status != EXIT_DONE) return status;
    GroupList groups = groups_resolve(job.reading.header, generator, job.reading.names);
    if (error_count()) return EXIT_FAULT;
    EACH (group, groups)
        EACH (neighbour, group->neighbours) {
            neighbour->include = header_include_name(neighbour->path, job.reading.flags);
            EACH (path, neighbour->files) PUSH(job.other_inputs, path);
        }
    Generated generated = generate_groups(groups, &job.names);
    if (!g_str_has_suffix(job.stem, "_test")) add_output(&job, ".h", generated.header, OUTPUT_SOURCE);
    add_output(&job, ".c", generated.source, OUTPUT_SOURCE);
    return finish_job(&job);
}

ExitStatus run_enum(const Invocation *invocation) {
    return run_constants(invocation, DIRECTIVE_ENUM, "_enum.gen_test.c");
}

ExitStatus run_sentinel(const Invocation *invocation) {
    return run_constants(invocation, DIRECTIVE_SENTINEL, "errors.gen_test.c");
}

ExitStatus run_smoke(const Invocation *invocation) {
    Job job = {.invocation = invocation};
    Names paths = {0};
    ExitStatus status = program_paths(invocation, &paths);
    if (status != EXIT_DONE) return status;
    job.reading.path = paths.items[0];
    job.config = config_read(config_path(invocation, job.reading.path));
    if (!job.config) return EXIT_FAULT;
    const char *source = invocation->values[OPTION_OUTPUT];
    if (!source) source = default_output(&job, "smoke.gen_test.c");
    Program program = {0};
    status = check_options(invocation, source);
    if (status == EXIT_DONE) status = program_read(invocation, paths, source, &program, &job.other_inputs);
    if (status != EXIT_DONE) return status;
    job.stem = pool_span(source, strlen(source) - strlen(".c"));
    job.names = (OutputNames){.source = base_name(source), .include = base_name(job.reading.path)};
    add_output(&job, ".c", emit_smoke(&program, &job.names), OUTPUT_SOURCE);
    return finish_job(&job);
}

ExitStatus run_stub(const Invocation *invocation) {
    Job job;
    ExitStatus status = start_job(&job, invocation, "_stub.gen.c");
    if (status != EXIT_DONE) return status;
    Stubs stubs = resolve_stubs(job.reading.header, job.reading.names, job.names.label);
    name_stubs(job.config, &stubs);
    if (error_count()) return EXIT_FAULT;
    bool wrap = invocation->values[OPTION_WRAP];
    OutputNames selftest = job.names;
    selftest.source = base_name(pool_format("%s_test.c", job.stem));
    add_output(&job, ".h", emit_stub_header(&stubs, &job.names), OUTPUT_SOURCE);
    add_output(&job, ".c", emit_stub_source(&stubs, &job.names, wrap), OUTPUT_SOURCE);
    add_output(&job, "_test.c", emit_stub_selftest(&stubs, &selftest), OUTPUT_SOURCE);
    if (wrap) add_output(&job, ".wrap", emit_wrap_options(&stubs), OUTPUT_LINKER_OPTIONS);
    return finish_job(&job);
}

ExitStatus run_builder(const Invocation *invocation) {
    Job job;
    ExitStatus status = start_job(&job, invocation, "_builder.gen.c");
    if (status != EXIT_DONE) return status;
    Builders builders = resolve_builders(job.reading.header, job.reading.names);
    if (job.names.label && builders.builders.count > 1)
        error_at(NOWHERE, "--name names one builder, and there are several");
    if (error_count()) return EXIT_FAULT;
    OutputNames selftest = job.names;
    selftest.source = base_name(pool_format("%s_test.c", job.stem));
    add_output(&job, ".h", emit_builder_header(&builders, &job.names), OUTPUT_SOURCE);
    add_output(&job, ".c", emit_builder_source(&builders, &job.names), OUTPUT_SOURCE);
    add_output(&job, "_test.c", emit_builder_selftest(&builders, &selftest), OUTPUT_SOURCE);
    return finish_job(&job);
}

static const GString *scaffold_stub(Job *job) {
    Stubs stubs = resolve_stubs(job->reading.header, job->reading.names, NULL);
    name_stubs(job->config, &stubs);
    job->names.header = default_name(&job->reading, "_stub.gen.h");
    return error_count() ? NULL : emit_stub_scaffold(&stubs, &job->names);
}

static const GString *scaffold_suite(Job *job) {
    Interfaces interfaces = header_resolve(job->reading.header, job->reading.names);
    return error_count() ? NULL : emit_suite_scaffold(interfaces, &job->names);
}

ExitStatus run_scaffold(const Invocation *invocation) {
    Invocation rest = *invocation;
    Names choices = invocation->command->choices();
    if (!rest.operands.count || !names_contain(choices, rest.operands.items[0]))
        return usage_error(invocation->command, "say what to scaffold: %s", names_join(choices, " or "));
    bool is_suite = same(rest.operands.items[0], "suite");
    rest.operands = (Names){rest.operands.items + 1, rest.operands.count - 1, rest.operands.count - 1};
    Job job;
    ExitStatus status = start_job(&job, &rest, is_suite ? "_fixture.c" : "_fake.c");
    if (status != EXIT_DONE) return status;
    const GString *text = is_suite ? scaffold_suite(&job) : scaffold_stub(&job);
    if (!text) return EXIT_FAULT;
    add_output(&job, ".c", text, OUTPUT_SCAFFOLD);
    return finish_job(&job);
}
