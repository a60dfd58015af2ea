/* The checks of error structs: matching, unwrapping and formatting. */
#include "constants/checks.h"

#include "core/own.h"

#include <stdint.h>
#include <string.h>

enum { CHAIN_LENGTH = 3 };

/* Letters only, so that no quoting, path handling or printf changes it; different from its first letter on.
 */
/* It is as long as a usual number says, which may be its length. */
static char *text_for(tk_survey *now, size_t index, bool is_changed) {
    const tk_error_detail *detail = &now->group->details[index];
    const char *word =
        tk_survey_format(now, "%c%czxjqvkwzxjq", is_changed ? 'j' : 'q', (int)('a' + index % 26));
    size_t length = detail->size && detail->size <= strlen(word) ? detail->size - 1 : strlen(word);
    return memcpy(tk_alloc(now->t, length + 1), word, length);
}

const tk_user_error *tk_survey_error(tk_survey *now, long long code, const tk_user_error *cause,
                                     size_t changed) {
    const tk_constant_group *group = now->group;
    tk_error_input *inputs = tk_alloc(now->t, (group->detail_count + 1) * sizeof *inputs);
    for (size_t i = 0; i < group->detail_count; i++)
        inputs[i] = (tk_error_input){text_for(now, i, i == changed), group->details[i].numbers[i == changed]};
    tk_exchange exchange = {.value = code, .other = cause, .inputs = inputs};
    if (group->error_size)
        exchange.buffer = tk_arena_alloc(&now->t->arena, group->error_size, group->error_alignment);
    tk_survey_call(now, group->wrap, &exchange, tk_survey_name_of(now, code));
    if (!exchange.error)
        tk_fail_at(now->t, now->t->origin, "%s gives NULL for %s", group->wrap->name,
                   tk_survey_name_of(now, code));
    /* Nothing says whether freeing an error frees its cause, so none is freed. */
    if (!group->error_size) tk_own_keep_reachable(exchange.error);
    return exchange.error;
}

static const tk_user_error *plain_error(tk_survey *now, const tk_constant *code) {
    return tk_survey_error(now, code->value, NULL, SIZE_MAX);
}

/* `target` is an error of `code`, for a function that compares two errors. */
static bool is(tk_survey *now, const tk_user_error *error, const tk_constant *code,
               const tk_user_error *target) {
    tk_exchange exchange = {.error = error, .value = code->value, .other = target};
    tk_survey_call(now, now->group->is, &exchange, code->name);
    return exchange.status;
}

/* Whether a cause's code matches is the library's choice; a code that is nowhere in the chain may not. */
static void match_errors_of(tk_survey *now, const tk_constant *own, const tk_constant *cause,
                            const tk_user_error *const *targets) {
    const tk_user_error *error =
        tk_survey_error(now, own->value, cause ? plain_error(now, cause) : NULL, SIZE_MAX);
    TK_EACH_VALUE (code, now) {
        bool is_own = code->value == own->value;
        if (!is_own && cause && code->value == cause->value) continue;
        if (is(now, error, code, targets[code - now->group->constants.items]) == is_own) continue;
        tk_fail_at(now->t, now->t->origin, "%s says that an error of %s%s%s %s %s", now->group->is->name,
                   own->name, cause ? ", caused by one of " : "",
                   cause ? tk_survey_format(now, "%s,", cause->name) : "", is_own ? "is not" : "is",
                   code->name);
    }
}

void tk_survey_is(tk_survey *now) {
    const tk_user_error **targets =
        tk_alloc(now->t, now->group->constants.count * sizeof(const tk_user_error *));
    TK_EACH_VALUE (code, now) {
        targets[code - now->group->constants.items] = plain_error(now, code);
    }
    const tk_constant *previous = NULL;
    TK_EACH_VALUE (code, now) {
        match_errors_of(now, code, NULL, targets);
        if (previous && now->group->wrap->has_other) match_errors_of(now, code, previous, targets);
        previous = code;
    }
}

/* The value after `code`, going round. */
static const tk_constant *next_code(const tk_survey *now, const tk_constant *code) {
    const tk_constants *all = &now->group->constants;
    do code = code + 1 < all->items + all->count ? code + 1 : all->items;
    while (code->role > TK_CONSTANT_UNKNOWN);
    return code;
}

/* A function that wraps may keep a copy of the cause. */
static bool is_cause(tk_survey *now, const tk_user_error *found, const tk_user_error *cause,
                     const tk_constant *code) {
    const tk_constant_group *group = now->group;
    if (found == cause || !found) return found;
    if (group->code_of) return tk_same_constant(group->wrap, group->code_of(found), code->value);
    return !group->is || is(now, found, code, cause);
}

static void unwind_chain(tk_survey *now, const tk_constant *root) {
    const tk_routine *unwrap = now->group->unwrap;
    const tk_constant *codes[CHAIN_LENGTH] = {root};
    const tk_user_error *chain[CHAIN_LENGTH] = {plain_error(now, root)};
    for (size_t i = 1; i < CHAIN_LENGTH; i++) {
        codes[i] = next_code(now, codes[i - 1]);
        chain[i] = tk_survey_error(now, codes[i]->value, chain[i - 1], SIZE_MAX);
    }
    const tk_user_error *error = chain[CHAIN_LENGTH - 1];
    for (size_t depth = CHAIN_LENGTH; depth-- > 0;) {
        tk_exchange exchange = {.error = error};
        tk_survey_call(now, unwrap, &exchange, codes[depth]->name);
        const char *given = !exchange.other           ? "NULL"
                            : exchange.other == error ? "the error itself"
                                                      : "another error";
        if (!depth && exchange.other)
            tk_fail_at(now->t, now->t->origin,
                       "the chain does not end: %s gives %s for an error of %s without a cause", unwrap->name,
                       given, root->name);
        if (depth &&
            (exchange.other == error || !is_cause(now, exchange.other, chain[depth - 1], codes[depth - 1])))
            tk_fail_at(now->t, now->t->origin,
                       "the cause is lost: %s gives %s for an error of %s caused by one of %s", unwrap->name,
                       given, codes[depth]->name, codes[depth - 1]->name);
        error = exchange.other;
    }
}

void tk_survey_unwrap(tk_survey *now) {
    TK_EACH_VALUE (code, now) {
        unwind_chain(now, code);
    }
}

static tk_rendering message_of(tk_survey *now, const tk_constant *code, size_t changed) {
    tk_rendering message =
        tk_survey_render_error(now, tk_survey_error(now, code->value, NULL, changed), code->name);
    if (!message.text || !message.length)
        tk_fail_at(now->t, now->t->origin, "%s gives %s for an error of %s", now->group->format->name,
                   tk_survey_quote(now, message), code->name);
    return message.text ? message : (tk_rendering){.text = ""};
}

/* A number may show as a word, such as strerror's, so it is enough that the message changes with it. */
static bool shows(tk_survey *now, const tk_constant *code, size_t index) {
    const char *usual = message_of(now, code, SIZE_MAX).text;
    if (now->group->details[index].is_text) return strstr(usual, text_for(now, index, false));
    return strcmp(usual, message_of(now, code, index).text) != 0;
}

void tk_survey_fields(tk_survey *now) {
    const tk_constant_group *group = now->group;
    const tk_constant *first = next_code(now, &group->constants.items[group->constants.count - 1]);
    tk_rendering usual = message_of(now, first, SIZE_MAX);
    bool shows_code = next_code(now, first) == first;
    TK_EACH_VALUE (code, now) {
        shows_code |= strcmp(usual.text, message_of(now, code, SIZE_MAX).text) != 0;
    }
    if (!shows_code && !group->hides_code)
        TK_OBJECT(now, "the code does not show: %s gives %s for each; if that is meant, add it to 'hidden='",
                  group->format->name, tk_survey_quote(now, usual));
    for (size_t i = 0; i < group->detail_count; i++) {
        bool is_shown = group->details[i].is_hidden;
        TK_EACH_VALUE (code, now) {
            is_shown = is_shown || shows(now, code, i);
        }
        if (!is_shown)
            TK_OBJECT(now, "'%s' does not show in the message, %s; if that is meant, add 'hidden=%s'",
                      group->details[i].name, tk_survey_quote(now, usual), group->details[i].name);
    }
}
