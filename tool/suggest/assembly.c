/* Finds constructors and destructors by their names and types, and arguments for them. */
#include "suggest/assembly.h"

#include "resolve/values.h"
#include "support/words.h"

#include <stdint.h>
#include <stdlib.h>

#define CONSTRUCTORS "new create open init initialize begin alloc make connect"
#define DESTRUCTORS "unref decref destroy free delete finalize fini deinit cleanup close abort release _end"

/* Constructors may need each other in a circle. */
enum { MOST_ATTEMPTS = 200, MOST_DEPTH = 4 };

/* As in `opendir`. */
static bool is_run_together(const Function *function, const char *verb) {
    return g_str_has_prefix(function->words, verb) && !strchr(function->words, '_');
}

bool is_destructor(const Function *function) {
    return function->parameters.count == 1 &&
           (function_ending(function, DESTRUCTORS) || is_run_together(function, "close")) &&
           !ctype_pointee(function->type->target);
}

/* `close` undoes `open`. Beside another destructor, it may not free what was made in another way. */
static const Function *destructor_after(const Handle *handle, const Function *constructor) {
    bool is_opened = constructor && has_part(constructor->words, "open connect");
    const Function *best = NULL;
    size_t top = SIZE_MAX;
    EACH (function, handle->takers) {
        if (!is_destructor(function)) continue;
        size_t rank =
            is_opened && function_ending(function, "close") ? 0 : function_ending(function, DESTRUCTORS);
        if (!best || rank < top || (rank == top && strlen(function->name) < strlen(best->name)))
            best = function, top = rank;
    }
    return best;
}

const Function *find_destructor(const Handle *handle) { return destructor_after(handle, NULL); }

bool is_error_parameter(const Function *function, size_t index) {
    const CType *pointee = ctype_pointee(function_parameter(function, index));
    return pointee && ctype_pointee(pointee) && !ctype_is_const(pointee) &&
           (strstr(function->parameters.items[index], "err") ||
            has_word(snake_case(ctype_spelling(pointee)), "error gerror"));
}

const char *neutral_argument(const CType *type) {
    if (ctype_is_va_list(type)) return NULL;
    if (ctype_pointee(type)) return "NULL";
    Declarations enumerators = ctype_is(type, CTYPE_ENUM)
                                   ? declaration_members(ctype_resolve(type)->declaration)
                                   : (Declarations){0};
    if (enumerators.count) return enumerators.items[0]->name;
    return ctype_is_integral(type) || ctype_is(type, CTYPE_FLOAT) ? "0" : NULL;
}

const char *part_argument(const Part *part) {
    return pool_format("%s$self.%s", ctype_is(part->type, CTYPE_RECORD) ? "&" : "", part->field);
}

const char *part_call(const Part *part, const Function *function, Names arguments) {
    const char *reach = !function->is_member ? ""
                                             : pool_format("$self.%s%s", part->field,
                                                           ctype_is(part->type, CTYPE_RECORD) ? "." : "->");
    return pool_format("%s%s(%s)", reach, function->name, names_join(arguments, ", "));
}

/* `const struct KeyStore_t *` is a key_store. */
static const char *noun_of(const CType *type) {
    while (!type->name && type->target) type = type->target;
    const char *spelling = type->name ? type->name : "part", *name = strrchr(spelling, ' ');
    const char *noun = snake_case(name ? name + 1 : spelling);
    noun += strspn(noun, "_");
    return g_str_has_suffix(noun, "_t") ? pool_span(noun, strlen(noun) - 2) : noun;
}

static Part *new_part(const Assembly *assembly, const Handle *handle, const CType *type,
                      const Function *constructor) {
    const char *field = noun_of(type);
    bool is_taken = !is_identifier(field) || unit_find_macro(assembly->survey->unit, field) ||
                    words_contain("register switch case default char int long enum struct union", field);
    EACH (part, assembly->parts) is_taken |= same(part->field, field);
    if (is_taken) field = pool_format("part_%s%zu", field, assembly->parts.count);
    return NEW(Part, handle, ctype_unqualified(type), field,
               ctype_is_integral(type) ? NULL : destructor_after(handle, constructor));
}

/* A hash or a comparison that the library offers itself, preferably for text. */
static const char *callback_argument(Assembly *assembly, const CType *type, const char *name) {
    const char *said = pool_format("%s_%s", name, snake_case(ctype_spelling(type)));
    if (!has_word(said, "hash equal eq cmp compare")) return "NULL";
    EACH (function, assembly->survey->functions)
        if (!function->is_member && has_word(function->words, "str string strcmp") &&
            ctype_alike(function->type, ctype_function(type)))
            return function->name;
    assembly->lacks_callback = true;
    return "NULL";
}

static const char *text_argument(Assembly *assembly, const Function *function, size_t index,
                                 const char *last) {
    const char *name = function->parameters.items[index];
    if (strstr(name, "mode") || (!*name && last && g_str_has_prefix(last, "$tmp"))) return "\"w\"";
    if (assembly->location) return "NULL";
    if (!strstr(function->words, "open") && !has_part(name, "path file dir")) return "\"subject\"";
    return assembly->location =
               strstr(name, "dir") || function_ending(function, "dir") ? "$tmpdir" : "$tmpfile";
}

static const char *number_argument(Assembly *assembly, const CType *type, const char *name,
                                   const char *last) {
    if (has_word(name, "fd fildes")) return NULL;
    if (last && *last == '"' && is_length_name(name)) return pool_format("%zu", strlen(last) - 2);
    if (ctype_has_typedef(type, "mode_t") || has_word(name, "perm perms permissions")) return "0600";
    if (ctype_is(type, CTYPE_INTEGER) && !same(last, "NULL") &&
        (is_length_name(name) || ctype_has_typedef(type, "size_t")))
        return "255";
    assembly->has_unknown_number = true;
    return neutral_argument(type);
}

static const Part *construct(Assembly *assembly, const Handle *handle, const char *stem, unsigned depth);

static const Part *existing_part(const Assembly *assembly, const Handle *handle) {
    EACH (part, assembly->parts)
        if (part->handle == handle) return part;
    return NULL;
}

/* `last` is the argument before it. NULL if the function cannot be called. */
static const char *argument(Assembly *assembly, const Part *made, const Function *function, size_t index,
                            const char *last, unsigned depth) {
    const CType *type = function_parameter(function, index), *pointee = ctype_pointee(type);
    const char *name = function->parameters.items[index];
    const Handle *handle = survey_handle(assembly->survey, type);
    if (is_error_parameter(function, index) &&
        (!assembly->error_type || ctype_alike(assembly->error_type, pointee))) {
        assembly->error_type = pointee;
        return "&$err";
    }
    const Part *other = handle && handle != made->handle ? construct(assembly, handle, "", depth + 1) : NULL;
    if (other) return part_argument(other);
    if (handle && pointee && !index && (handle == made->handle || !ctype_is_complete(pointee))) return NULL;
    if (ctype_function(type)) return callback_argument(assembly, type, name);
    if (pointee && ctype_is_char(pointee) && ctype_is_const(pointee))
        return text_argument(assembly, function, index, last);
    return ctype_is_integral(type) ? number_argument(assembly, type, name, last) : neutral_argument(type);
}

/* The parameter `own` is given `given`; past the last, the result is assigned to the part. */
static bool add_step(Assembly *assembly, const Part *part, const Function *function, size_t own,
                     const char *given, unsigned depth) {
    Names arguments = {0};
    for (size_t i = 0; i < function->parameters.count; i++) {
        const char *text =
            i == own ? given
                     : argument(assembly, part, function, i, i ? arguments.items[i - 1] : NULL, depth);
        if (!text) return false;
        PUSH(arguments, text);
    }
    const CType *result = function->type->target;
    Step step = {part_call(part, function, arguments), FAILS_NEVER};
    if (own == function->parameters.count)
        step = (Step){pool_format("$self.%s = %s", part->field, step.call), FAILS_FALSE};
    else if (ctype_is(result, CTYPE_BOOL) || ctype_pointee(result))
        step.failure = FAILS_FALSE;
    else if (ctype_is_integral(result)) /* for an initialiser, 1 is as usual a success as 0 */
        step.failure = ctype_is(part->type, CTYPE_RECORD) ? FAILS_NEGATIVE : FAILS_NONZERO;
    PUSH(assembly->steps, step);
    return true;
}

static const Part *construct_with(Assembly *assembly, const Handle *handle, const Function *function,
                                  unsigned depth) {
    const Survey *survey = assembly->survey;
    const CType *type = function->type->target;
    size_t count = function->parameters.count, own = count;
    if (!ctype_pointee(type) || survey_handle(survey, type) != handle) {
        own = 0;
        while (own < count &&
               survey_handle(survey, ctype_pointee(function_parameter(function, own))) != handle)
            own++;
        for (size_t i = 0; i < count && own == count; i++) /* it may construct in place */
            if (survey_handle(survey, function_parameter(function, i)) == handle) own = i;
        type = own < count ? ctype_pointee(function_parameter(function, own)) : NULL;
    }
    if (!type || !ctype_is_complete(type) || ctype_is_const(type) ||
        (ctype_pointee(type) && ctype_is_const(ctype_pointee(type))))
        return NULL;
    const Part *part = new_part(assembly, handle, type, function);
    if (!add_step(assembly, part, function, own, pool_format("&$self.%s", part->field), depth)) return NULL;
    PUSH(assembly->parts, part);
    return part;
}

/* What follows a constructor: allowing files to be created, and opening a file with what has only been
 * allocated. */
static void finish(Assembly *assembly, const Part *part, const Function *constructor, unsigned depth) {
    EACH (function, part->handle->takers) {
        if (function->parameters.count != 2 || !ctype_is_integral(function_parameter(function, 1)) ||
            !has_word(function->words, "set") || !has_word(function->words, "create"))
            continue;
        Names arguments = {0};
        PUSH(arguments, part_argument(part));
        PUSH(arguments, "1");
        PUSH(assembly->steps, ((Step){part_call(part, function, arguments), FAILS_NEVER}));
    }
    const char *verb = strrchr(constructor->words, '_');
    const char *opener =
        verb ? pool_format("%.*s_open", (int)(verb - constructor->words), constructor->words) : "open";
    EACH (function, part->handle->takers) {
        if (!same(function->words, opener) || same(constructor->words, opener) ||
            survey_handle(assembly->survey, function_parameter(function, 0)) != part->handle)
            continue;
        Assembly attempt = *assembly;
        if (add_step(&attempt, part, function, 0, part_argument(part), depth) &&
            attempt.location != assembly->location)
            *assembly = attempt;
        return;
    }
}

typedef struct {
    const Function *function;
    size_t cost;
} Candidate;

static int by_cost(const void *left, const void *right) {
    const Candidate *first = left, *second = right;
    return first->cost == second->cost  ? strcmp(first->function->name, second->function->name)
           : first->cost < second->cost ? -1
                                        : 1;
}

/* The one that is named after the methods, or else the type, is best; then the fewer parameters, and the
 * shorter the name. */
static Candidate candidate(const Function *function, const char *stem, bool in_place) {
    bool is_named = g_str_has_prefix(function->words, stem);
    size_t doubt =
        in_place + (in_place && function_ending(function, "open")); /* it may need an `init` first */
    return (Candidate){function, (size_t)!is_named << 24 | doubt << 16 |
                                     (MIN(function->parameters.count, 255) << 8) |
                                     MIN(strlen(function->name), 255)};
}

static const Part *construct(Assembly *assembly, const Handle *handle, const char *stem, unsigned depth) {
    if (existing_part(assembly, handle) || depth > MOST_DEPTH) return existing_part(assembly, handle);
    LIST(Candidate) candidates = {0};
    bool is_number = !ctype_pointee(handle->type);
    if (!*stem) stem = noun_of(handle->type);
    EACH (function, handle->givers)
        if (is_number ? function_ending(function, "open create")
                      : has_word(function->words, CONSTRUCTORS) || function_ending(function, CONSTRUCTORS) ||
                            is_run_together(function, "open") ||
                            (same(function->words, stem) && !function->parameters.count))
            PUSH(candidates, candidate(function, stem, false));
    EACH (function, handle->takers)
        if (!is_number && function_ending(function, "init initialize create open"))
            PUSH(candidates, candidate(function, stem, true));
    if (candidates.count) qsort(candidates.items, candidates.count, sizeof(Candidate), by_cost);
    EACH (next, candidates) {
        if (next.function->is_member || ++assembly->attempts > MOST_ATTEMPTS) continue;
        Assembly attempt = *assembly;
        const Part *part = construct_with(&attempt, handle, next.function, depth);
        assembly->attempts = attempt.attempts;
        /* On the way to it, it may have been made for another part. */
        if (!part || existing_part(&attempt, handle) != part) continue;
        *assembly = attempt;
        finish(assembly, part, next.function, depth);
        return part;
    }
    return NULL;
}

const Part *assembly_start(Assembly *assembly, const Handle *handle, const char *stem) {
    const Part *part = construct(assembly, handle, stem, 0);
    if (part) return part;
    const CType *pointee = ctype_pointee(handle->type);
    part =
        new_part(assembly, handle,
                 ctype_is_const(pointee) ? ctype_pointer_to(ctype_unqualified(pointee)) : handle->type, NULL);
    PUSH(assembly->parts, part);
    return part;
}

const Part *assembly_part(Assembly *assembly, const CType *type) {
    const Handle *handle = survey_handle(assembly->survey, type);
    return !handle                 ? NULL
           : assembly->steps.count ? construct(assembly, handle, "", 0)
                                   : existing_part(assembly, handle);
}
