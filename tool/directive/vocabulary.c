/* The table of directives, and the models with their verbs. */
#include "directive/vocabulary.h"

#include "support/words.h"

#define MAP_VERBS "put add get has del count clear each first next seek begin commit abort"
#define QUEUE_VERBS "push pop peek skip count space clear"
#define DEVICE_VERBS "read write erase sync truncate size"

static const Model models[] = {
    {"map", MAP_VERBS},
    {"ordered-map", MAP_VERBS},
    {"set", MAP_VERBS},
    {"cache", MAP_VERBS},
    {"queue", QUEUE_VERBS},
    {"stack", QUEUE_VERBS},
    {"allocator", "alloc realloc release size clear"},
    {"blockdev", DEVICE_VERBS},
    {"file", DEVICE_VERBS},
    {"codec", "encode decode bound feed finish"},
};

#define MODELS "map ordered-map set cache queue stack allocator blockdev file codec"
#define VERBS                                                                                              \
    MAP_VERBS " push pop peek skip space alloc realloc release " DEVICE_VERBS " encode decode bound feed " \
              "finish free other"
#define FAULTS                                                                                       \
    "allocation errors latency short-io wakeups clock-skew partitions message-loss message-repeats " \
    "message-reordering network crashes power-loss"
#define SHAPES                                                                                 \
    "Reader ReaderNoError ReaderWithBool Lookup PointerReader MultiReader BatchReader Writer " \
    "CompositeWriter MultiArgWriter Mutator Deleter StreamReader StreamConsumer Aggregator "   \
    "MultiAggregator Lifecycle VoidLifecycle PoisonAccessor Pure Predicate"

/* One row a directive reads better than the formatter's layout. */
/* clang-format off */
#define ONE(KIND)           {ARGUMENT_##KIND, .required = true}
#define MAYBE(KIND)         {ARGUMENT_##KIND, .required = false}
#define SOME(KIND)          {ARGUMENT_##KIND, .required = true, .repeats = true}
#define ANY(KIND)           {ARGUMENT_##KIND, .repeats = true}
#define KEY(names, KIND)    {ARGUMENT_##KIND, .keys = (names)}
#define NEEDED(names, KIND) {ARGUMENT_##KIND, .keys = (names), .required = true}
#define PICK(what, words)   {ARGUMENT_CHOICE, .noun = (what), .choices = (words), .required = true}
#define FLAGS(words)        {ARGUMENT_CHOICE, .noun = "word", .choices = (words), .repeats = true}

#define METHOD PLACE_METHOD
#define EITHER (PLACE_METHOD | PLACE_INTERFACE)

/* A directive that asks for a check of its own name. */
#define CONTRACT(word, usage, summary, ...) {word, usage, summary, .check = (word), .places = __VA_ARGS__}
#define FACT(word, usage, summary, ...)     {word, usage, summary, .places = __VA_ARGS__}

const DirectiveSpec vocabulary[DIRECTIVE_COUNT] = {
    [DIRECTIVE_INTERFACE] = FACT("interface", "NAME [model=M] [self=T] [key=T] [val=T] [struct=T]",
        "Names an interface and its model", PLACE_ANYWHERE,
        {ONE(IDENTIFIER), {ARGUMENT_CHOICE, .keys = "model", .noun = "model", .choices = MODELS},
         KEY("self key val struct", TYPE)}),
    [DIRECTIVE_SUBJECT] = FACT("subject", "NAME [TEMPLATE]",
        "An implementation to test, and how to construct a fresh one", PLACE_ANYWHERE,
        {ONE(LABEL)}, .takes_rest = true, .repeats = true),
    [DIRECTIVE_DURABLE] = CONTRACT("durable", "",
        "Constructing the subject again over the same $tmpdir finds its data", PLACE_SUBJECT),
    [DIRECTIVE_OP] = FACT("op", "VERB [TEMPLATE]",
        "What a method means in the model, and how to call it", PLACE_ANYWHERE,
        {PICK("verb", VERBS)}, .takes_rest = true),
    [DIRECTIVE_NAME] = FACT("name", "NAME", "The method's name in tests and directives", METHOD, {ONE(IDENTIFIER)}),
    [DIRECTIVE_STATUS] = FACT("status", "CLASS=VALUE...", "Sorts results into classes of outcome",
        EITHER | PLACE_SUBJECT,
        {{ARGUMENT_EXPRESSION, .keys = STATUS_CLASSES, .repeats = true, .required = true}}, .repeats = true),
    [DIRECTIVE_OWNED] = FACT("owned", "FN [ROLE]", "The caller frees a returned pointer with FN", EITHER,
        {ONE(EXPRESSION), MAYBE(ROLE)}, .repeats = true),
    [DIRECTIVE_BORROWED] = FACT("borrowed", "WHEN [ROLE]", "The subject keeps a returned pointer, valid until WHEN",
        EITHER, {PICK("lifetime", "next-call next-write self"), MAYBE(ROLE)}, .repeats = true),
    [DIRECTIVE_COPIED] = FACT("copied", "[ROLE...]", "The callee copies what its pointer inputs point to", EITHER,
        {ANY(ROLE)}, .check = "input-not-retained"),
    [DIRECTIVE_TAKEN] = FACT("taken", "[ROLE...]", "The callee takes over pointer inputs, and frees them", METHOD,
        {ANY(ROLE)}),
    [DIRECTIVE_SINGLETON] = FACT("singleton", "", "Instances share state, so only one exists at a time",
        PLACE_INTERFACE | PLACE_SUBJECT),
    [DIRECTIVE_SKIP] = FACT("skip", "CHECK \"reason\"", "Switches one check off",
        EITHER | PLACE_SUBJECT | PLACE_ENUM | PLACE_MACRO, {ONE(LABEL), ONE(TEXT)}, .repeats = true),
    [DIRECTIVE_DOMAIN] = FACT("domain", "ROLE [len=A..B] [range=A..B] [ascii] [utf8] [align=N] [oneof=A,B...]",
        "The inputs that are valid", EITHER,
        {ONE(ROLE), FLAGS("ascii utf8"), KEY("len range", RANGE), KEY("align", POSITIVE),
         {ARGUMENT_EXPRESSION, .keys = "oneof", .repeats = true}}, .repeats = true),
    [DIRECTIVE_BYTES] = FACT("bytes", "T ptr=F len=F", "A struct that stands for a run of bytes", PLACE_ANYWHERE,
        {ONE(TYPE), NEEDED("ptr", IDENTIFIER), NEEDED("len", IDENTIFIER)}, .repeats = true),
    [DIRECTIVE_LENGTH] = FACT("length", "T ptr=F len=F", "The field of a struct that counts the elements of another",
        PLACE_ANYWHERE, {ONE(TYPE), NEEDED("ptr", IDENTIFIER), NEEDED("len", IDENTIFIER)}, .repeats = true),
    [DIRECTIVE_TYPE] = FACT("type", "T [gen=FN] [eq=FN] [print=FN] [free=FN] [copy=FN]",
        "Functions for a type that its declaration does not explain", PLACE_ANYWHERE,
        {ONE(TYPE), KEY("gen eq print free copy", IDENTIFIER)}, .repeats = true),
    [DIRECTIVE_ROLE] = FACT("role", "NAME TYPE", "A role's type in this method", METHOD,
        {ONE(ROLE)}, .takes_rest = true, .repeats = true),
    [DIRECTIVE_ABSENT] = FACT("absent", "ok", "Deleting a missing key succeeds", EITHER, {PICK("word", "ok")}),
    [DIRECTIVE_ZEROED] = FACT("zeroed", "", "The memory that it allocates holds zeros", METHOD),
    [DIRECTIVE_OPTIONAL] = FACT("optional", "", "A member that may be NULL", METHOD),
    [DIRECTIVE_VARIADIC] = FACT("variadic", "TYPE...", "The arguments that follow the declared ones, for stubs", METHOD,
        {SOME(TYPE)}),

    [DIRECTIVE_ERRORS] = CONTRACT("errors", "E...", "No other failure occurs, and each is provoked", METHOD,
        {SOME(EXPRESSION)}, .repeats = true),
    [DIRECTIVE_WRAPPED_VIA] = CONTRACT("wrapped-via", "E cause=(EXPR)",
        "A dependency's failure surfaces as E, and the cause survives", METHOD,
        {ONE(EXPRESSION), NEEDED("cause", EXPRESSION)}),
    [DIRECTIVE_IDEMPOTENT] = CONTRACT("idempotent", "", "Two calls leave the state that one leaves", METHOD),
    [DIRECTIVE_PURE] = CONTRACT("pure", "", "The state is unchanged, and two instances agree", METHOD,
        .excludes = "sideeffect monotonic"),
    [DIRECTIVE_CACHEABLE] = CONTRACT("cacheable", "", "Pure, and repeated reads agree among other reads", METHOD,
        .implies = "pure"),
    [DIRECTIVE_MONOTONIC] = CONTRACT("monotonic", "", "The result never decreases", METHOD),
    [DIRECTIVE_CONCURRENT] = CONTRACT("concurrent", "[spsc] [weak]", "Callable from many threads", EITHER,
        {FLAGS("spsc weak")}, .excludes = "concurrent-readers"),
    [DIRECTIVE_CONCURRENT_READERS] = CONTRACT("concurrent-readers", "",
        "Parallel reads agree while writers are held off", METHOD),
    [DIRECTIVE_NILSAFE] = CONTRACT("nilsafe", "[PARAM...]", "Survives NULL for each pointer in turn", METHOD,
        {ANY(EXPRESSION)}),
    [DIRECTIVE_ATOMIC] = CONTRACT("atomic", "", "A failure leaves the state unchanged", METHOD),
    [DIRECTIVE_CTX] = CONTRACT("ctx", "", "A cancelled $ctx gives `cancelled` and has no effect", METHOD),
    [DIRECTIVE_TIMEOUT] = CONTRACT("timeout", "DURATION", "Returns in time, also while a dependency stalls", METHOD,
        {ONE(DURATION)}),
    [DIRECTIVE_DEPRECATED] = FACT("deprecated", "REPLACEMENT", "Not tested; REPLACEMENT takes its place", METHOD,
        {ONE(METHOD)}),
    [DIRECTIVE_LEASE] = CONTRACT("lease", "RELEASE", "Has one holder at a time, until RELEASE", METHOD,
        {ONE(METHOD)}),
    [DIRECTIVE_INTEGRATION_ONLY] = FACT("integration-only", "", "Called only with TESTKIT_INTEGRATION=1", METHOD),
    [DIRECTIVE_ALLOCS] = CONTRACT("allocs", "N", "Allocates at most N times a call", METHOD, {ONE(COUNT)}),
    [DIRECTIVE_INSTRUCTIONS] = CONTRACT("instructions", "N", "Executes at most N instructions a call", METHOD,
        {ONE(POSITIVE)}),
    [DIRECTIVE_LATENCY] = CONTRACT("latency", "DURATION", "Takes at most this long a call", METHOD, {ONE(DURATION)}),
    [DIRECTIVE_PERCENTILES] = CONTRACT("percentiles", "p50=DURATION p99=DURATION...",
        "Ceilings for the distribution of latency", METHOD, {NEEDED("p#", DURATION)}),
    [DIRECTIVE_RETRYABLE] = CONTRACT("retryable", "", "A transient failure has no effect", METHOD),
    [DIRECTIVE_RETRY_SUCCEEDS_ON_ATTEMPT] = CONTRACT("retry-succeeds-on-attempt", "N", "Attempt N succeeds", METHOD,
        {ONE(POSITIVE)}, .needs = "retryable"),
    [DIRECTIVE_SIDEEFFECT] = CONTRACT("sideeffect", "METHOD", "METHOD's result changes", METHOD,
        {ONE(METHOD)}, .repeats = true),
    [DIRECTIVE_ORDER_AFTER] = CONTRACT("order-after", "METHOD [else=E]",
        "METHOD comes first; an early call gives E", METHOD, {ONE(METHOD), KEY("else", EXPRESSION)}),
    [DIRECTIVE_PARTITION] = CONTRACT("partition", "FIELD", "Writes and faults stay within one partition", METHOD,
        {ONE(EXPRESSION)}),
    [DIRECTIVE_VALIDATES] = CONTRACT("validates", "FIELD", "Values just outside the domain are refused", METHOD,
        {ONE(EXPRESSION)}, .repeats = true),
    [DIRECTIVE_BOUNDED] = CONTRACT("bounded", "A..B", "The result stays in range", METHOD, {ONE(RANGE)}),
    [DIRECTIVE_INVARIANT] = CONTRACT("invariant", "TEXT [fn=F]", "Holds after every step", EITHER,
        {SOME(TEXT), KEY("fn", IDENTIFIER)}, .repeats = true),
    [DIRECTIVE_FUZZ] = FACT("fuzz", "", "A libFuzzer entry point over the model's operations", EITHER),
    [DIRECTIVE_SEARCH] = FACT("search", "[cases=N] [steps=N] [depth=N] [capacity=N] [room=N]", "How far a model searches",
        PLACE_INTERFACE, {KEY("cases steps depth capacity room", POSITIVE)}),
    [DIRECTIVE_WEIGHT] = FACT("weight", "N", "The method's share of a workload, where 10 is usual", METHOD,
        {ONE(COUNT)}),
    [DIRECTIVE_CHAOS] = FACT("chaos", "[FAULT...] [soak=DURATION]", "The faults that chaos injects, and for how long",
        PLACE_INTERFACE, {FLAGS(FAULTS), KEY("soak", DURATION)}),
    [DIRECTIVE_HOOKS] = CONTRACT("hooks", "NAME...", "Registered callbacks fire in order, with their cookie", METHOD,
        {SOME(IDENTIFIER)}),
    [DIRECTIVE_REQ] = FACT("req", "ID...", "Requirement ids, for test names and labels", EITHER,
        {SOME(LABEL)}, .repeats = true),
    [DIRECTIVE_EVENTUALLY] = CONTRACT("eventually", "DURATION", "The expected value appears in time", METHOD,
        {ONE(DURATION)}),
    [DIRECTIVE_SCOPE] = CONTRACT("scope", "NAME", "Outside the scope: `denied`, and no effect", METHOD,
        {ONE(TEXT)}),
    [DIRECTIVE_PAGINATION] = CONTRACT("pagination", "CURSOR", "The pages end, and hold everything once", METHOD,
        {ONE(EXPRESSION)}),
    [DIRECTIVE_DELETER] = FACT("deleter", "", "The method has the Deleter shape", METHOD,
        .excludes = "mutator shape"),
    [DIRECTIVE_MUTATOR] = FACT("mutator", "", "The method has the Mutator shape", METHOD,
        .excludes = "not-mutator shape"),
    [DIRECTIVE_NOT_MUTATOR] = FACT("not-mutator", "", "The method is a Writer, though it returns nothing", METHOD),
    [DIRECTIVE_SHAPE] = CONTRACT("shape", "NAME", "The method has this shape", METHOD, {PICK("shape", SHAPES)}),
    [DIRECTIVE_KEYFIELD] = FACT("keyfield", "F", "The key is this field of the value", EITHER, {ONE(IDENTIFIER)}),
    [DIRECTIVE_SAMPLE] = FACT("sample", "FN...", "The functions that make the inputs, in order", METHOD,
        {SOME(IDENTIFIER)}),
    [DIRECTIVE_READ_AFTER_WRITE] = CONTRACT("read-after-write", "READER", "READER returns what was written", METHOD,
        {ONE(METHOD)}),
    [DIRECTIVE_DELETE_REMOVES] = CONTRACT("delete-removes", "READER", "READER misses what was deleted", METHOD,
        {ONE(METHOD)}),
    [DIRECTIVE_STREAM_REFLECTS_MUTATIONS] = CONTRACT("stream-reflects-mutations", "STREAM",
        "STREAM yields what was written", METHOD, {ONE(METHOD)}),
    [DIRECTIVE_LIFECYCLE_AFTER_CLOSE] = CONTRACT("lifecycle-after-close", "READER",
        "After this close, READER gives `closed`", METHOD, {ONE(METHOD)}),
    [DIRECTIVE_CRDT_MERGE] = CONTRACT("crdt-merge", "OTHER", "Merging commutes, associates and is idempotent", METHOD,
        {ONE(EXPRESSION)}),
    [DIRECTIVE_CROSS] = CONTRACT("cross", "NAME METHOD...", "Your own function over those methods", EITHER,
        {ONE(IDENTIFIER), SOME(METHOD)}, .repeats = true),
    [DIRECTIVE_EACH] = CONTRACT("each", "ENUM fn=F", "One case for each enumerator", EITHER,
        {ONE(TYPE), NEEDED("fn", IDENTIFIER)}, .repeats = true),

    [DIRECTIVE_FLUSHES] = FACT("flushes", "", "Earlier writes are acknowledged only when this succeeds", METHOD),
    [DIRECTIVE_VERSIONS] = FACT("versions", "old=A,B... current=C future=F",
        "Older data upgrades; later data is refused and left alone", PLACE_INTERFACE | PLACE_SUBJECT,
        {{ARGUMENT_EXPRESSION, .keys = "old", .repeats = true, .required = true}, NEEDED("current", EXPRESSION),
         NEEDED("future", EXPRESSION)}),
    [DIRECTIVE_EXPORTS] = CONTRACT("exports", "SYMBOL...", "The plugin's shared object defines these",
        PLACE_INTERFACE | PLACE_SUBJECT, {SOME(IDENTIFIER)}),
    [DIRECTIVE_OPERATION] = FACT("operation", "[NAME]", "The subject lists this method once, under NAME or its own",
        METHOD, {MAYBE(TEXT)}, .check = "operations"),
    [DIRECTIVE_PHASE] = FACT("phase", "PHASE", "The method is the subject's init, start or stop", METHOD,
        {PICK("phase", "init start stop")}, .check = "phases"),
    [DIRECTIVE_RESETS] = CONTRACT("resets", "", "Leaves the state of a fresh instance, to be seeded again", METHOD),
    [DIRECTIVE_CLEAN_FAILURE] = CONTRACT("clean-failure", "",
        "A failure leaves nothing behind, and the next attempt works", METHOD),
    [DIRECTIVE_CONFINED] = CONTRACT("confined", "", "An instance writes only in its own directory",
        PLACE_INTERFACE | PLACE_SUBJECT),
    [DIRECTIVE_BACKGROUND] = CONTRACT("background", "", "Background work has ended once the subject is freed",
        PLACE_INTERFACE | PLACE_SUBJECT),

    [DIRECTIVE_REDACT] = FACT("redact", "PATH...", "Traces hold a token in place of this role or field", EITHER,
        {SOME(EXPRESSION)}, .repeats = true),
    [DIRECTIVE_FORMERLY] = FACT("formerly", "NAME...", "Traces may call it by this name", EITHER,
        {SOME(LABEL)}, .repeats = true),
    [DIRECTIVE_ADDED] = FACT("added", "PATH...", "Traces may lack this role or field", EITHER,
        {SOME(EXPRESSION)}, .repeats = true),
    [DIRECTIVE_DROPPED] = FACT("dropped", "PATH...", "Traces may have this method, role or field, which is gone", EITHER,
        {SOME(EXPRESSION)}, .repeats = true),
    [DIRECTIVE_EQUIVALENT] = FACT("equivalent", "PATH [any] [id] [timestamp] [unordered] [within=X] [relative=X]",
        "When an output counts as the one in a trace", EITHER,
        {ONE(EXPRESSION), FLAGS("any id timestamp unordered"), KEY("within relative", EXPRESSION)}, .repeats = true),
    [DIRECTIVE_ROLLOUT] = FACT("rollout", "threshold=PERCENT", "The share of a rollout's calls that may diverge",
        PLACE_INTERFACE, {NEEDED("threshold", EXPRESSION)}),

    [DIRECTIVE_COMMAND] = FACT("command", "NAME...", "The directives after it describe these subcommands",
        PLACE_PROGRAM, {SOME(TEXT)}, .repeats = true),
    [DIRECTIVE_OPTION] = FACT("option", "SPELLING... [value=NAME] [optional=NAME]",
        "An option that smoke does not find", PLACE_PROGRAM, {SOME(TEXT), KEY("value optional", TEXT)}, .repeats = true),
    [DIRECTIVE_VALUES] = FACT("values", "OPTION VALUE...", "The values that smoke gives an option", PLACE_PROGRAM,
        {ONE(WORD), SOME(WORD)}, .repeats = true),
    [DIRECTIVE_REQUIRED] = FACT("required", "OPTION...", "The command needs these options", PLACE_PROGRAM,
        {SOME(TEXT)}, .repeats = true),
    [DIRECTIVE_OPERANDS] = FACT("operands", "[WORD...]", "What follows the command's options", PLACE_PROGRAM,
        {ANY(WORD)}),
    [DIRECTIVE_INPUT_FILE] = FACT("input-file", "PATH [\"TEXT\"]", "A file that each run finds in its directory",
        PLACE_PROGRAM, {ONE(TEXT), MAYBE(TEXT)}, .repeats = true),
    [DIRECTIVE_NEVER] = FACT("never", "[OPTION|COMMAND...]", "These, or else this command, must never be run",
        PLACE_PROGRAM, {ANY(TEXT)}, .repeats = true),
    [DIRECTIVE_EXITS] = FACT("exits", "ok=N,N... usage=N,N... help=N,N...", "The command's exit statuses", PLACE_PROGRAM,
        {{ARGUMENT_COUNT, .keys = "ok usage help", .repeats = true, .required = true}}),
    [DIRECTIVE_GOLDEN] = FACT("golden", "NAME [WORD...] [status=N]",
        "With these words, the command prints what its golden files hold", PLACE_PROGRAM,
        {ONE(LABEL), ANY(WORD), KEY("status", COUNT)}, .repeats = true),
    [DIRECTIVE_SCRUB] = FACT("scrub", "\"PATTERN\" [\"TEXT\"]", "Goldens hold TEXT in place of each match",
        PLACE_PROGRAM, {ONE(TEXT), MAYBE(TEXT)}, .repeats = true),

    [DIRECTIVE_ENUM] = CONTRACT("enum",
        "[flags] [of=ENUM] [name=NAME] [string=FN] [parse=FN] [fallback=\"...\"] [marshal=FN unmarshal=FN] "
        "[count=A] [unknown=A] [aliases=A,B] [limits=A,B] [except=A,B]",
        "What the enum generator exercises", PLACE_ENUM,
        {FLAGS("flags"), KEY("of name string parse marshal unmarshal count unknown", IDENTIFIER),
         KEY("fallback", TEXT), {ARGUMENT_IDENTIFIER, .keys = "aliases limits except", .repeats = true}}),
    [DIRECTIVE_SENTINEL] = CONTRACT("sentinel",
        "[of=TYPE] [macros=PREFIX] [range=A..B] [name=NAME] [message=FN] [prefix=\"...\"] [fallback=\"...\"] "
        "[names=PREFIX] [ok=A] [count=A] [unknown=A] [aliases=A,B] [limits=A,B] [except=A,B] "
        "[is=FN] [unwrap=FN] [format=FN] [wrap=FN] [code=F] [cause=F] [hidden=F,G]",
        "A group of error codes, and the struct that carries one", PLACE_ENUM | PLACE_MACRO,
        {KEY("of macros name message names ok count unknown is unwrap format wrap code cause", IDENTIFIER),
         KEY("range", RANGE), KEY("prefix fallback", TEXT),
         {ARGUMENT_IDENTIFIER, .keys = "aliases limits except", .repeats = true},
         {ARGUMENT_LABEL, .keys = "hidden", .repeats = true}}),
    [DIRECTIVE_SENTINEL_NO_OVERLAP_WITH] = CONTRACT("sentinel-no-overlap-with", "HEADER... [macros=PREFIX]",
        "No code is also one of theirs", PLACE_ENUM | PLACE_MACRO, {SOME(TEXT), KEY("macros", IDENTIFIER)},
        .repeats = true),
    [DIRECTIVE_DEFAULT] = FACT("default", "VALUE", "A builder's value for this field", PLACE_FIELD,
        {ONE(EXPRESSION)}),
    [DIRECTIVE_SINGLE_OWNER] = FACT("single-owner", "T", "A struct that is never copied by value", PLACE_ANYWHERE,
        {ONE(TYPE)}, .repeats = true),
};
/* clang-format on */

const DirectiveSpec *vocabulary_find(const char *name) {
    for (size_t i = 0; i < DIRECTIVE_COUNT; i++)
        if (*name == *vocabulary[i].name && same(name, vocabulary[i].name)) return &vocabulary[i];
    return NULL;
}

Names vocabulary_names(void) {
    Names names = {0};
    for (size_t i = 0; i < DIRECTIVE_COUNT; i++) PUSH(names, vocabulary[i].name);
    return names;
}

const Model *model_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        if (same(name, models[i].name)) return &models[i];
    return NULL;
}

bool is_role_name(const char *name) {
    const char *number = g_str_has_prefix(name, "in")    ? name + 2
                         : g_str_has_prefix(name, "out") ? name + 3
                                                         : "";
    return words_contain(ROLE_NAMES, name) ||
           (*number != '0' && g_ascii_string_to_unsigned(number, 10, 1, 999, NULL, NULL));
}
