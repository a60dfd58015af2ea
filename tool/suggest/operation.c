/* Guesses the directives of one method: its call, who frees what it gives, and what its results mean. */
#include "suggest/call.h"

#include "support/words.h"

/* Among several, a constant for the general case has the shortest name. */
static const char *constant(const Survey *survey, const char *parts, const char *unless) {
    Names excluded = unless ? survey_constants(survey, unless) : (Names){0};
    const char *best = NULL;
    EACH (name, survey_constants(survey, parts))
        if (!names_contain(excluded, name) && (!best || strlen(name) < strlen(best))) best = name;
    return best;
}

#define KEEPING_FLAGS "nooverwrite noreplace ifabsent insert"

static const char *releaser(const Survey *survey, const CType *type) {
    const Handle *handle = survey_handle(survey, type);
    if (handle) return find_destructor(handle) ? find_destructor(handle)->name : NULL;
    EACH (function, survey->functions) {
        const CType *pointee =
            function->parameters.count == 1 ? ctype_pointee(function_parameter(function, 0)) : NULL;
        const char *last = strchr(function->words, '_');
        if (pointee && ctype_is(pointee, CTYPE_VOID) && same(last, "_free")) return function->name;
    }
    return "free";
}

static void add_guess(Operation *operation, const char *text, const char *reason) {
    PUSH(operation->guesses, ((Guess){text, reason}));
}

static void guess_ownership(Operation *operation, const Survey *survey, const GuessedCall *call) {
    const char *role = call->error_type ? " out" : "";
    if (call->hands == HANDS_OWNED)
        add_guess(operation, pool_format("owned %s%s", releaser(survey, NULL), role),
                  "the caller frees it; if not, write 'borrowed next-write'");
    if (call->hands == HANDS_BORROWED)
        add_guess(operation, pool_format("borrowed next-write%s", role),
                  "the library keeps it; if not, write 'owned FN'");
    if (call->hands == HANDS_BACK)
        add_guess(operation, pool_format("borrowed self%s", role), "it is the pointer that was stored");
    const char *release = call->error_type ? releaser(survey, call->error_type) : NULL;
    if (release && !ctype_is_const(ctype_pointee(call->error_type)))
        add_guess(operation, pool_format("owned %s err", release), "the caller frees the error");
}

/* An enum that another function returns is no result of one that returns a plain integer. */
static bool may_be_result(const Survey *survey, const char *name, const CType *result) {
    Declaration *declared = name ? unit_find(survey->unit, name) : NULL;
    if (!declared || declared->kind != DECLARATION_ENUMERATOR) return name;
    if (ctype_is(result, CTYPE_ENUM)) return ctype_resolve(result)->declaration == declared->parent;
    EACH (function, survey->functions)
        if (ctype_resolve(function->type->target)->declaration == declared->parent) return false;
    return true;
}

static void guess_status(Operation *operation, const Survey *survey, const char *verb,
                         const GuessedCall *call) {
    const CType *result = operation->function->type->target;
    bool misses = words_contain("get del", verb), is_code = ctype_is_integral(result) &&
                                                            !ctype_is(result, CTYPE_BOOL) && !*call->before &&
                                                            !strstr(ctype_spelling(result), "bool");
    const char *missing = constant(survey, "notfound nosuchkey noent notexist", NULL),
               *present = constant(survey, "keyexist alreadyexist eexist", NULL),
               *variable = survey->error_variable;
    const char *failed = call->found ? pool_format("!%s", call->found) : is_code ? "$ret != 0" : NULL;
    if (misses && failed && missing && variable)
        add_guess(operation, pool_format("status miss=(%s && %s == %s)", failed, variable, missing),
                  "by its name");
    else if (misses && is_code && may_be_result(survey, missing, result))
        add_guess(operation, pool_format("status miss=%s", missing), "by its name");
    else if (misses && call->found && call->error_type)
        add_guess(operation, pool_format("status ok=(%s && !$err) miss=(%s && !$err)", call->found, failed),
                  "a missing key is no error");
    else if (same(verb, "add") && is_code && may_be_result(survey, present, result) && !variable)
        add_guess(operation, pool_format("status exists=%s", present), "by its name");
    else if (same(verb, "del") && ctype_is(result, CTYPE_VOID))
        add_guess(operation, "absent ok", "it has no result to report a missing key with");
}

/* One function may be both verbs, by its flags. False if there is none for an `add`. */
static bool choose_flag(const Survey *survey, const Function *function, const char *verb, GuessedCall *call) {
    bool needs_flag = same(verb, "add") && !function_ending(function, "add");
    const char *flag = !call->flags ? NULL
                       : needs_flag ? constant(survey, KEEPING_FLAGS, NULL)
                       : same(verb, "put")
                           ? constant(survey, "replace overwrite upsert", KEEPING_FLAGS " cannot err")
                           : NULL;
    if (flag) call->arguments.items[call->flags - 1] = flag;
    return flag || !needs_flag;
}

bool suggest_operation(Suggestion *suggestion, const Function *function, const char *verb) {
    const Survey *survey = suggestion->assembly.survey;
    Suggestion attempt = *suggestion;
    GuessedCall call;
    if (!guess_call(&attempt, function, verb, &call) || !choose_flag(survey, function, verb, &call))
        return false;
    *suggestion = attempt;
    Operation *operation = NEW(Operation, .function = function);
    const char *text = pool_format("op %s %s%s%s", verb, call.before,
                                   part_call(suggestion->handle, function, call.arguments), call.after);
    if (same(verb, "other"))
        add_guess(operation, pool_format("%s; name %s", text, function->name),
                  "it can be called at any time");
    else
        add_guess(operation, text, call.flags ? "by its name; check the flags" : "by its name");
    guess_ownership(operation, survey, &call);
    guess_status(operation, survey, verb, &call);
    PUSH(suggestion->operations, operation);
    return true;
}
