/* Emits a program of checks: an interface's tables, and the list of its checks. */
#include "emit/generators.h"

#include "emit/plain_calls.h"
#include "emit/tables.h"
#include "resolve/codec.h"
#include "support/words.h"

/* Numbers are the user's C, so the compiler blames their directive. */
static void emit_terms(Writer *writer, const Check *check, TableNames tables) {
    const Terms *terms = check->terms;
    emit(writer, ",\n");
    if (terms->numbers.count) emit_blame(writer, check->at);
    emit(writer, "     .terms = &(const tk_terms){.count = %z",
         MAX(terms->methods.count, MAX(terms->numbers.count, terms->words.count)));
    EACH (number, terms->numbers)
        emit(writer, "%s(%s)",
             number_at == terms->numbers.items ? ", .numbers = (const long double[]){" : ", ", number);
    if (terms->numbers.count) emit(writer, "}");
    EACH (word, terms->words)
        emit(writer, "%s%q", word_at == terms->words.items ? ", .words = (const char *const[]){" : ", ",
             word);
    if (terms->words.count) emit(writer, "}");
    EACH (method, terms->methods)
        emit(writer, "%s&%s[%z]",
             method_at == terms->methods.items ? ", .methods = (const tk_method *const[]){" : ", ",
             tables.methods, method->index);
    if (terms->methods.count) emit(writer, "}");
    if (terms->assertion) {
        emit(writer, ", .assertion = &(const tk_assertion)");
        emit_assertion(writer, terms->assertion, tables.methods);
    }
    emit(writer, "}");
}

static void emit_check(Writer *writer, const Check *check, TableNames tables) {
    emit(writer, "    {.name = %q", check->name);
    if (check->method) emit(writer, ", .method = &%s[%z]", tables.methods, check->method->index);
    emit(writer, ", .origin = ");
    emit_origin(writer, check->at);
    if (check->partner) emit(writer, ", .partner = &%s[%z]", tables.methods, check->partner->index);
    if (check->subject) emit(writer, ", .subject = &%s[%z]", tables.subjects, check->subject->index);
    if (check->skipped) emit(writer, ", .skipped = %q", check->skipped);
    if (check->kind) emit(writer, ", .kind = %q", check->kind);
    if (check->only_with) emit(writer, ", .only_with = %q", check->only_with);
    if (check->tier) emit(writer, ", .tier = %u", check->tier);
    if (check->waived) emit(writer, ", .waived = 1");
    /* The function of a check that is switched off is still one that a fixture may define. */
    bool has_terms = check->terms && (!check->skipped || check->terms->assertion);
    if (has_terms) emit_terms(writer, check, tables);
    emit(writer, "},\n");
    if (has_terms && check->terms->numbers.count) emit_unblame(writer);
}

static void emit_registration(Writer *writer, const Interface *interface, TableNames tables,
                              const char *checks) {
    emit(writer, "};\n\n__attribute__((__constructor__)) static void %s(void) {\n",
         writer_identifier(writer, "register", interface->name, NULL));
    emit(writer,
         "    static const tk_suite tk_generated = {\n        .interface = &%s, .checks = %s, .check_count = "
         "TK_COUNT(%s), .interposer = TK_INTERPOSER",
         tables.interface, checks, checks);
}

static void emit_suite(Writer *writer, const Interface *interface, TableNames tables) {
    const char *checks = writer_identifier(writer, "checks", interface->name, NULL);
    emit(writer, "static const tk_check %s[] = {\n", checks);
    EACH (check, interface->checks) emit_check(writer, check, tables);
    emit_registration(writer, interface, tables, checks);
    emit(writer, "};\n    tk_suite_register(&tk_generated);\n}\n\n");
}

static void emit_search_limits(Writer *writer, const Interface *interface) {
    const Directive *search = directives_find(interface->directives, DIRECTIVE_SEARCH);
    for (size_t i = 0; search && i < search->arguments.count; i++)
        emit(writer, ", .%s = %s", search->arguments.items[i]->key, search->arguments.items[i]->text);
}

/* Checks that hold each step to the laws. It leaves the tk_suite open. */
static void emit_searches(Writer *writer, const Interface *interface, TableNames tables, Checks searches) {
    const char *checks = writer_identifier(writer, "checks", interface->name, NULL),
               *laws = writer_identifier(writer, "laws", interface->name, NULL),
               *plain_calls = emit_plain_calls(writer, interface);
    size_t law_count = 0;
    EACH (check, interface->checks) {
        if (!check_is_law(check)) continue;
        if (!law_count++) emit(writer, "static const tk_check %s[] = {\n", laws);
        Check law = *check; /* tier 1 may have left it to the model */
        law.skipped = NULL;
        law.waived = false;
        emit_check(writer, &law, tables);
    }
    emit(writer, "%sstatic const tk_check %s[] = {\n", law_count ? "};\n\n" : "", checks);
    EACH (check, searches) emit_check(writer, check, tables);
    emit_registration(writer, interface, tables, checks);
    emit(writer, ",\n        .plain_calls = %s, .include = %q", plain_calls, writer->include);
    if (law_count) emit(writer, ",\n        .laws = %s, .law_count = %z", laws, law_count);
    emit_search_limits(writer, interface);
}

static void emit_model(Writer *writer, const Interface *interface, TableNames tables) {
    emit_searches(writer, interface, tables, interface->searches);
    emit(writer, "};\n    tk_model_register(&tk_generated);\n}\n\n");
}

static void emit_sim(Writer *writer, const Interface *interface, TableNames tables) {
    emit_searches(writer, interface, tables, interface->simulations);
    emit(writer, "};\n    tk_sim_register(&tk_generated);\n}\n\n");
}

static void emit_replay(Writer *writer, const Interface *interface, TableNames tables) {
    const char *checks = writer_identifier(writer, "checks", interface->name, NULL);
    emit(writer, "static const tk_check %s[] = {\n", checks);
    EACH (check, interface->replays) emit_check(writer, check, tables);
    emit_registration(writer, interface, tables, checks);
    emit(writer, "};\n    tk_replay_register(&tk_generated);\n}\n\n");
}

static void emit_rollout(Writer *writer, const Interface *interface, TableNames tables) {
    emit_searches(writer, interface, tables, interface->rollouts);
    if (interface->threshold) emit(writer, ", .threshold = %s", interface->threshold);
    emit(writer, "};\n    tk_rollout_register(&tk_generated);\n}\n\n");
}

static void emit_chaos(Writer *writer, const Interface *interface, TableNames tables) {
    emit_searches(writer, interface, tables, interface->simulations);
    const Directive *chaos = directives_find(interface->directives, DIRECTIVE_CHAOS);
    Names faults = {0};
    for (size_t i = 0; chaos && i < chaos->arguments.count; i++) {
        const Argument *argument = chaos->arguments.items[i];
        guint64 soak = 0;
        if (!argument->key)
            PUSH(faults, pool_format("TK_CHAOS_%s", constant_name(argument->text)));
        else if (duration_parse(argument->text, &soak))
            emit(writer, ", .soak = %s", pool_format("%" G_GUINT64_FORMAT, MIN(soak, (guint64)G_MAXINT64)));
    }
    if (faults.count) emit(writer, ",\n        .chaos = TK_CHAOS_DECLARED | %s", names_join(faults, " | "));
    emit(writer, "};\n    tk_chaos_register(&tk_generated);\n}\n\n");
}

static void emit_bench(Writer *writer, const Interface *interface, TableNames tables) {
    const char *checks = writer_identifier(writer, "checks", interface->name, NULL);
    emit(writer, "static const tk_check %s[] = {\n", checks);
    EACH (check, interface->benches) emit_check(writer, check, tables);
    emit_registration(writer, interface, tables, checks);
    emit_search_limits(writer, interface);
    emit(writer,
         ",\n        .is_optimised = TK_IS_OPTIMISED};\n    tk_bench_register(&tk_generated);\n}\n\n");
}

/* The benchmarks follow the checks in one array. The gates on cost are left to `bench`. */
static void emit_codec(Writer *writer, const Interface *interface, TableNames tables) {
    const char *checks = writer_identifier(writer, "checks", interface->name, NULL);
    emit(writer, "static const tk_check %s[] = {\n", checks);
    EACH (check, interface->codec_checks) emit_check(writer, check, tables);
    EACH (check, interface->benches)
        if (check->method && method_is(check->method, "encode decode feed") && same(check->name, "hot-path"))
            emit_check(writer, check, tables);
    emit_registration(writer, interface, tables, checks);
    if (codec_is_leak_checked(interface)) emit(writer, ",\n        .laws = &tk_codec_leaks, .law_count = 1");
    emit_search_limits(writer, interface);
    emit(writer, ",\n        .is_optimised = TK_IS_OPTIMISED};\n    tk_codec_register(&tk_generated);\n"
                 "    tk_codec_bench_register(&tk_generated);\n}\n\n");
}

static Generated generate(Interfaces interfaces, const OutputNames *names, const char *generator,
                          void (*emit_checks)(Writer *, const Interface *, TableNames)) {
    Writer *header = writer_new(names->header, generator, names->include),
           *source = writer_new(names->source, generator, names->include);
    const char *guard = constant_name(names->header);
    source->wants_loops = emit_checks == emit_bench || emit_checks == emit_codec;
    emit(header, "#ifndef TK_%s\n#define TK_%s\n\n#include \"%s\"\n\n#endif\n", guard, guard, names->include);
    emit(source,
         "#include \"%s\"\n\n#include <testkit/%s.h>\n#include <testkit/tables.h>\n\nTK_GENERATED_BEGIN\n\n",
         names->header,
         source->wants_loops         ? "bench"
         : emit_checks == emit_chaos ? "sim"
                                     : "heap");
    EACH (interface, interfaces) {
        /* One label for several interfaces would give their tests the same names. */
        bool shared = names->label && interfaces.count > 1;
        const char *label = shared ? pool_format("%s-%s", names->label, interface->name) : names->label;
        emit_checks(source, interface, emit_tables(source, interface, label));
    }
    emit(source, "TK_GENERATED_END\n");
    return (Generated){source->text, header->text};
}

Generated generate_suite(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "suite", emit_suite);
}

Generated generate_model(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "model", emit_model);
}

Generated generate_bench(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "bench", emit_bench);
}

Generated generate_codec(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "codec", emit_codec);
}

Generated generate_sim(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "sim", emit_sim);
}

Generated generate_chaos(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "chaos", emit_chaos);
}

Generated generate_replay(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "replay", emit_replay);
}

Generated generate_rollout(Interfaces interfaces, const OutputNames *names) {
    return generate(interfaces, names, "differential-rollout", emit_rollout);
}
