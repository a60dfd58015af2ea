/* Puts a case together: a subject, what must come first, calls picked at random, and the subject's end. */
#include "campaign/composer.h"

#include "campaign/verdict.h"
#include "support/words.h"

/* Each case does without some features, so that a difference can be put down to those that it has. */
static Moves choose_features(Composer *composer) {
    const Repertoire *repertoire = composer->repertoire;
    composer->allowed = choose(composer, FEATURES_ALL + 1) & FEATURES_OF_INPUTS & ~repertoire->lacks;
    Features types = choose(composer, FEATURES_OF_TYPES + 1);
    types |= choose(composer, FEATURES_OF_TYPES + 1);
    /* One method is sure to be among them, however rare its types are together. */
    types |= repertoire->moves.items[choose(composer, (guint32)repertoire->moves.count)].needs;
    Moves moves = {0};
    EACH (move, repertoire->moves) {
        bool fills = method_is(move.method, "put add push");
        if (!fills && move.needs & FEATURES_OF_TYPES & ~types) continue;
        for (int weight = fills ? 4 : method_is(move.method, "clear") ? 1 : 2; weight; weight--)
            PUSH(moves, move);
    }
    return moves;
}

static void write_construction(Composer *composer) {
    const Repertoire *repertoire = composer->repertoire;
    const CType *self = repertoire->interface->layout.self;
    if (self) line(composer, "static %s;", ctype_declare(ctype_unqualified(self), "tk_self"));
    if (!repertoire->subjects.count) return;
    const Subject *subject =
        repertoire->subjects.items[choose(composer, (guint32)repertoire->subjects.count)];
    if (subject->needs_storage) {
        line(composer, "static %s;", ctype_declare(ctype_unqualified(ctype_pointee(self)), "tk_storage"));
        line(composer, "tk_self = &tk_storage;");
    }
    write_step(composer, (Step){.name = subject->name,
                                .call = &subject->call,
                                .unless_ok = "return tk_say(\"" OBSERVATION_MARK OBSERVATION_UNCONSTRUCTED
                                             "\\n\"), tk_end();"});
}

static bool has_called(const Composer *composer, const Method *method) {
    return names_contain(composer->called, pool_format(CALL_FEATURE "%s", method->name));
}

static void write_prerequisite(Composer *composer, const Method *method) {
    if (!method || has_called(composer, method)) return;
    write_prerequisite(composer, method->after);
    write_ordinary_call(composer, method, "goto tk_finish;");
}

static const Method *choose_ending(Composer *composer) {
    const Method *commit = usable_with_verb(composer->repertoire, "commit", NULL),
                 *abort = usable_with_verb(composer->repertoire, "abort", NULL);
    return (!choose(composer, 3) && abort) || !commit ? abort : commit;
}

/* Writes the methods from `picks` on that share a transaction, and returns how many those are. */
static size_t write_transaction(Composer *composer, const Method *const *picks, size_t count) {
    const Method *begin = usable_with_verb(composer->repertoire, "begin", NULL);
    size_t most = 1 + choose(composer, 8), done = 0;
    composer->tags |= FEATURE_TRANSACTION;
    line(composer, "{");
    if (begin->call.handle_type) line(composer, "static %s;", ctype_declare(begin->call.handle_type, "tk_h"));
    write_ordinary_call(composer, begin, "goto tk_finish;");
    while (done < MIN(most, count) && picks[done]->in_transaction) write_move(composer, picks[done++]);
    write_ordinary_call(composer, choose_ending(composer), NULL);
    line(composer, "}");
    return done;
}

static void write_calls(Composer *composer, Moves moves) {
    const Repertoire *repertoire = composer->repertoire;
    Methods picks = {0};
    for (size_t count = 1 + choose(composer, repertoire->recipe.calls); count; count--)
        PUSH(picks, moves.items[choose(composer, (guint32)moves.count)].method);
    EACH (method, repertoire->usable)
        if (method_in_phase(method, "init") || method_in_phase(method, "start"))
            write_prerequisite(composer, method);
    EACH (method, picks) write_prerequisite(composer, method->after);
    for (size_t i = 0; i < picks.count;)
        if (picks.items[i]->in_transaction)
            i += write_transaction(composer, picks.items + i, picks.count - i);
        else
            write_move(composer, picks.items[i++]);
    EACH (method, repertoire->usable)
        if (method_in_phase(method, "stop") && !method_is(method, "free"))
            write_ordinary_call(composer, method, NULL);
}

static const GString *assemble(const Composer *composer, guint32 seed) {
    const Recipe *recipe = &composer->repertoire->recipe;
    const char *code =
        pool_format("static int tk_end(void) { return tk_say(\"" OBSERVATION_MARK OBSERVATION_END
                    "%%lu\\n\", tk_lines), 0; }\n"
                    "%s\nint main(void) {\n    tk_say(\"" OBSERVATION_MARK OBSERVATION_OPENING
                    "\\n\");\n%s    return tk_end();\n}\n",
                    composer->functions->str, composer->body->str);
    GString *source = pool_text();
    g_string_printf(
        source,
        "/* Case %u of a campaign on %s, from version %d of testkit's generator. */\n#include \"%s\"\n\n",
        seed, recipe->interface, GENERATOR_VERSION, recipe->include);
    EACH (name, words_split("errno limits stdarg stdint stdio stdlib string"))
        g_string_append_printf(source, "#include <%s.h>\n", name);
    if (strstr(code, "tk_ret == (-")) /* a negative code in a result that has no sign */
        g_string_append(source, "#pragma GCC diagnostic ignored \"-Wsign-compare\"\n");
    g_string_append_printf(source, "\n%s%s", prelude_for(code), code);
    return source;
}

Program program_generate(const Repertoire *repertoire, guint32 seed, const Choices *recorded) {
    Composer composer = {repertoire, pool_text(),    pool_text(),
                         .depth = 1, .random = seed, .recorded = recorded};
    Moves moves = choose_features(&composer);
    for (size_t i = 0; i < KEY_COUNT; i++) composer.keys[i] = choose(&composer, G_MAXUINT32);
    write_construction(&composer);
    write_calls(&composer, moves);
    if (strstr(composer.body->str, "goto tk_finish;")) g_string_append(composer.body, "tk_finish:\n");
    const Method *destructor = usable_with_verb(repertoire, "free", NULL);
    if (destructor) write_ordinary_call(&composer, destructor, NULL);
    Names features = feature_names(composer.tags);
    EACH (name, composer.called) PUSH(features, name);
    return (Program){assemble(&composer, seed), composer.choices, features};
}
