/* The checks of an enum's functions: names, parsing and marshalling. */
#include "constants/checks.h"

#include <string.h>

enum { MAX_FLAGS = 64, EXHAUSTIVE_FLAGS = 8 };

static bool is_nameless(const tk_survey *now, tk_rendering name) {
    return !name.text || !name.length || name.is_refused || tk_is_fallback(now->group, name);
}

static bool same_text(tk_rendering left, tk_rendering right) {
    return left.text && right.text && left.length == right.length &&
           !memcmp(left.text, right.text, left.length);
}

static bool may_be_nameless(const tk_survey *now, const tk_constant *constant) {
    return constant->role == TK_CONSTANT_UNKNOWN || (now->group->is_flags && !constant->value);
}

/* One for each constant; the text is NULL for all but values. */
static tk_rendering *all_names(tk_survey *now) {
    tk_rendering *names = tk_alloc(now->t, now->group->constants.count * sizeof *names);
    TK_EACH_VALUE (constant, now) {
        names[constant - now->group->constants.items] =
            tk_survey_render(now, now->group->string, constant->value);
    }
    return names;
}

/* The first value that has this name, or NULL. */
static const tk_constant *bearer_of(const tk_survey *now, const tk_rendering *names, tk_rendering name) {
    for (size_t i = 0; i < now->group->constants.count; i++)
        if (same_text(names[i], name)) return &now->group->constants.items[i];
    return NULL;
}

void tk_survey_names(tk_survey *now) {
    const tk_rendering *names = all_names(now);
    const char *function = now->group->string->name;
    TK_EACH_VALUE (constant, now) {
        tk_rendering name = names[constant - now->group->constants.items];
        const tk_constant *first = bearer_of(now, names, name);
        if (is_nameless(now, name)) {
            if (may_be_nameless(now, constant)) continue;
            TK_OBJECT(now, "%s has no name: %s %s %s", constant->name, function,
                      tk_is_fallback(now->group, name) ? "gives the fallback"
                      : name.is_refused                ? "fails, and leaves"
                                                       : "gives",
                      tk_survey_quote(now, name));
            tk_test_hint(now->t, "for an enumerator that is no value, add 'count=', 'limits=' or 'except='");
        } else if (first && first->value != constant->value) {
            TK_OBJECT(now, "%s and %s have the same name: %s gives %s", first->name, constant->name, function,
                      tk_survey_quote(now, name));
        }
    }
}

static bool is_value(const tk_survey *now, long long value) {
    TK_EACH_VALUE (constant, now)
        if (constant->value == value) return true;
    return false;
}

/* What only sounds like a limit may have a name, but not another's. */
static void try_likely_limits(tk_survey *now) {
    const tk_rendering *names = all_names(now);
    TK_EACH_CONSTANT (limit, now->group->constants) {
        bool may_be_value = limit->role == TK_CONSTANT_LIKELY_LIMIT || limit->role == TK_CONSTANT_LIMIT;
        if (!may_be_value || now->group->is_flags || is_value(now, limit->value)) continue;
        tk_rendering name = tk_survey_render(now, now->group->string, limit->value);
        if (!tk_is_fallback(now->group, name) && (!name.text || bearer_of(now, names, name)))
            TK_OBJECT(now, "%s(%s) gives %s, which is neither the fallback nor a name of its own",
                      now->group->string->name, limit->name, tk_survey_quote(now, name));
    }
}

void tk_survey_fallback(tk_survey *now) {
    const tk_constant_group *group = now->group;
    long long strangers[TK_MAX_STRANGERS];
    size_t count = tk_survey_strangers(now, group->string, strangers);
    if (!count)
        tk_skip(now->t, "every value that '%s' takes has an enumerator; drop 'fallback='",
                group->string->name);
    for (size_t i = 0; i < count; i++) {
        tk_rendering name = tk_survey_render(now, group->string, strangers[i]);
        if (tk_is_fallback(group, name)) continue;
        tk_rendering wanted = {group->fallback, group->fallback ? strlen(group->fallback) : 0, 0, false};
        tk_fail_at(now->t, now->t->origin, "%s(%s) gives %s, not the fallback %s", group->string->name,
                   tk_survey_name_of(now, strangers[i]), tk_survey_quote(now, name),
                   tk_survey_quote(now, wanted));
    }
    try_likely_limits(now);
}

static int sign_of(long long number) { return (number > 0) - (number < 0); }

static bool is_refusal(const tk_routine *reader, tk_parsed read) {
    return read.status < 0 || (reader->status_is_bool && !read.status);
}

/* A pair of functions that undo each other. */
typedef struct {
    const tk_routine *writer, *reader;
    bool has_status; /* an earlier trip has shown how the reader says that it succeeded */
    long long status;
} route;

static bool round_trip(tk_survey *now, route *way, long long value, tk_rendering made) {
    const char *name = tk_survey_name_of(now, value),
               *shown = way->writer->has_number ? tk_survey_format(now, "%lld", made.number)
                                                : tk_survey_quote(now, made);
    if (made.is_refused || (!made.text && !way->writer->has_number)) {
        TK_OBJECT(now, "%s refuses %s", way->writer->name, name);
        return false;
    }
    tk_parsed read = tk_survey_read(now, way->reader, made, ~value);
    bool is_right = tk_same_constant(way->reader, read.value, value),
         is_untouched = way->reader->has_status && tk_same_constant(way->reader, read.value, ~value);
    if (is_refusal(way->reader, read) || (way->has_status && sign_of(read.status) != sign_of(way->status)) ||
        is_untouched) {
        TK_OBJECT(now, "%s gives %s for %s, but %s refuses that", way->writer->name, shown, name,
                  way->reader->name);
        return false;
    }
    if (!is_right) {
        TK_OBJECT(now, "%s gives %s for %s, but %s makes %s of that", way->writer->name, shown, name,
                  way->reader->name, tk_survey_name_of(now, read.value));
        return false;
    }
    *way = (route){way->writer, way->reader, true, read.status};
    return true;
}

static const tk_constant *constant_read(const tk_survey *now, long long value) {
    TK_EACH_VALUE (constant, now)
        if (tk_same_constant(now->group->parse, constant->value, value)) return constant;
    return NULL;
}

/* The parser may refuse the name of "none of the others", but not take it for one of the others. */
static void try_optional_name(tk_survey *now, const tk_constant *constant) {
    const tk_constant_group *group = now->group;
    tk_rendering name = tk_survey_render(now, group->string, constant->value);
    if (is_nameless(now, name)) return;
    tk_parsed read = tk_survey_read(now, group->parse, name, constant->value);
    const tk_constant *taken = constant_read(now, read.value);
    if (taken && !may_be_nameless(now, taken) && !is_refusal(group->parse, read) &&
        (!group->parse->has_status || group->parse->status_is_bool))
        TK_OBJECT(now, "%s gives %s for %s, but %s makes %s of that", group->string->name,
                  tk_survey_quote(now, name), constant->name, group->parse->name, taken->name);
}

static void round_trips(tk_survey *now, route way) {
    size_t trips = 0;
    TK_EACH_VALUE (constant, now) {
        if (may_be_nameless(now, constant)) {
            if (way.writer == now->group->string) try_optional_name(now, constant);
            continue;
        }
        tk_rendering made = tk_survey_render(now, way.writer, constant->value);
        /* A missing name is the fault that `names` reports. */
        if (way.writer == now->group->string && is_nameless(now, made)) continue;
        round_trip(now, &way, constant->value, made);
        trips++;
    }
    if (!trips) tk_skip(now->t, "'%s' names no value", way.writer->name);
}

void tk_survey_parse(tk_survey *now) {
    round_trips(now, (route){now->group->string, now->group->parse, false, 0});
}

void tk_survey_marshal(tk_survey *now) {
    round_trips(now, (route){now->group->marshal, now->group->unmarshal, false, 0});
}

/* What the parser's statuses are for true names. An int may mean success by 0, by 1 or by a length. */
typedef struct {
    bool is_known, varies;
    long long status;
} habit;

static habit habit_of(tk_survey *now, const tk_rendering *names) {
    habit seen = {0};
    TK_EACH_VALUE (constant, now) {
        tk_rendering name = names[constant - now->group->constants.items];
        if (may_be_nameless(now, constant) || is_nameless(now, name)) continue;
        tk_parsed read = tk_survey_read(now, now->group->parse, name, ~constant->value);
        if (!tk_same_constant(now->group->parse, read.value, constant->value)) continue;
        seen = (habit){true, seen.varies || (seen.is_known && seen.status != read.status), read.status};
    }
    return seen;
}

static void try_garbage(tk_survey *now, const tk_rendering *names, habit usual, const char *text) {
    const tk_routine *parse = now->group->parse;
    tk_rendering garbage = {text, strlen(text), 0, false};
    long long strangers[TK_MAX_STRANGERS] = {0};
    if (bearer_of(now, names, garbage)) return;
    tk_survey_strangers(now, parse, strangers);
    tk_parsed read = tk_survey_read(now, parse, garbage, strangers[0]);
    const tk_constant *taken = constant_read(now, read.value);
    if (taken && may_be_nameless(now, taken) &&
        (!parse->has_status || taken->value != 0 || !now->group->is_flags))
        return;
    bool differs = usual.varies ? sign_of(read.status) != sign_of(usual.status) : read.status != usual.status;
    if (parse->has_status ? is_refusal(parse, read) || differs : !taken) return;
    if (taken && !parse->has_status)
        tk_test_hint(now->t, "if %s is how it refuses, add 'unknown=%s'", taken->name, taken->name);
    tk_fail_at(now->t, now->t->origin, "%s accepts %s%s%s", parse->name, tk_survey_quote(now, garbage),
               taken ? " as " : "", taken ? taken->name : "");
}

void tk_survey_garbage(tk_survey *now) {
    const tk_rendering *names = all_names(now);
    habit usual = habit_of(now, names);
    if (!usual.is_known)
        tk_skip(now->t, "'%s' accepts no name, so a refusal shows nothing", now->group->parse->name);
    try_garbage(now, names, usual, "qzxj");
    try_garbage(now, names, usual, "\xff\x01");
    if (!now->group->is_flags) try_garbage(now, names, usual, "");
    TK_EACH_VALUE (constant, now) {
        tk_rendering name = names[constant - now->group->constants.items];
        if (is_nameless(now, name)) continue;
        try_garbage(now, names, usual, tk_survey_format(now, "%sqzxj", name.text));
        try_garbage(now, names, usual, tk_survey_format(now, "qzxj%s", name.text));
    }
}

typedef struct {
    long long *values;
    size_t count;
} mixtures;

/* Every union of two or more flags if they are few; otherwise every pair, and all. */
static mixtures mixtures_of(tk_survey *now) {
    long long flags[MAX_FLAGS], all = 0;
    size_t count = 0;
    TK_EACH_VALUE (flag, now)
        if (flag->value && !(flag->value & all) && count < MAX_FLAGS) all |= flags[count++] = flag->value;
    mixtures found = {tk_alloc(now->t, (size_t)MAX_FLAGS * MAX_FLAGS * sizeof(long long)), 0};
    for (size_t second = 1; second < count; second++)
        for (size_t first = 0; first < second; first++)
            found.values[found.count++] = flags[first] | flags[second];
    if (count > EXHAUSTIVE_FLAGS) found.values[found.count++] = all;
    for (unsigned set = 1; count <= EXHAUSTIVE_FLAGS && set < 1U << count; set++) {
        if (__builtin_popcount(set) < 3) continue;
        for (size_t i = 0; i < count; i++) found.values[found.count] |= set >> i & 1 ? flags[i] : 0;
        found.count++;
    }
    return found;
}

static bool has_constant(const tk_survey *now, long long value) {
    TK_EACH_CONSTANT (constant, now->group->constants)
        if (constant->value == value) return true;
    return false;
}

/* False if the function names only what has an enumerator. */
static bool try_mixed_names(tk_survey *now, mixtures mixed) {
    const tk_constant_group *group = now->group;
    const tk_rendering *singles = all_names(now);
    tk_rendering *names = tk_alloc(now->t, mixed.count * sizeof *names);
    bool names_any = false, has_unnamed = false;
    for (size_t i = 0; i < mixed.count; i++) {
        names[i] = tk_survey_render(now, group->string, mixed.values[i]);
        has_unnamed |= !has_constant(now, mixed.values[i]);
        names_any |= !is_nameless(now, names[i]) && !has_constant(now, mixed.values[i]);
    }
    if (has_unnamed && !names_any) return false;
    tk_test_hint(now->t, "if '%s' names single flags only, declare its fallback or skip this check",
                 group->string->name);
    route way = {group->string, group->parse, false, 0};
    for (size_t i = 0; i < mixed.count; i++) {
        const char *name = tk_survey_name_of(now, mixed.values[i]);
        const tk_constant *single = bearer_of(now, singles, names[i]);
        const char *twin = single && single->value != mixed.values[i] ? single->name : NULL;
        for (size_t j = 0; j < i && !twin; j++)
            if (same_text(names[i], names[j])) twin = tk_survey_name_of(now, mixed.values[j]);
        if (is_nameless(now, names[i]) || twin)
            tk_fail_at(now->t, now->t->origin, "%s(%s) gives %s, which is %s%s", group->string->name, name,
                       tk_survey_quote(now, names[i]), twin ? "also the name of " : "no name",
                       twin ? twin : "");
        if (group->parse && !round_trip(now, &way, mixed.values[i], names[i])) tk_test_stop(now->t);
    }
    return true;
}

void tk_survey_combinations(tk_survey *now) {
    const tk_constant_group *group = now->group;
    mixtures mixed = mixtures_of(now);
    if (!mixed.count) tk_skip(now->t, "there are no two flags to combine");
    route way = {group->marshal, group->unmarshal, false, 0};
    for (size_t i = 0; group->marshal && i < mixed.count; i++)
        if (!round_trip(now, &way, mixed.values[i], tk_survey_render(now, group->marshal, mixed.values[i])))
            return;
    if (group->string && !try_mixed_names(now, mixed) && !group->marshal)
        tk_skip(now->t,
                "'%s' names single flags only; add 'marshal=FN unmarshal=FN' for functions that take several",
                group->string->name);
}
