/* The checks of the messages of error codes. */
#include "constants/checks.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

static bool is_blank(tk_rendering message) {
    return !message.text || !message.text[strspn(message.text, " \t\r\n")];
}

void tk_survey_messages(tk_survey *now) {
    const tk_constant_group *group = now->group;
    const char **messages = tk_alloc(now->t, group->constants.count * sizeof *messages);
    TK_EACH_VALUE (code, now) {
        tk_rendering message = tk_survey_render(now, group->message, code->value);
        if (is_blank(message) || (tk_is_fallback(group, message) && code->role != TK_CONSTANT_UNKNOWN)) {
            TK_OBJECT(now, "%s has no message: %s gives %s", code->name, group->message->name,
                      tk_survey_quote(now, message));
            continue;
        }
        size_t index = (size_t)(code - group->constants.items);
        messages[index] = message.text;
        for (size_t i = 0; i < index; i++) {
            const tk_constant *earlier = &group->constants.items[i];
            if (!messages[i] || earlier->value == code->value || strcmp(messages[i], message.text) != 0)
                continue;
            TK_OBJECT(now, "%s and %s have the same message: %s gives %s", earlier->name, code->name,
                      group->message->name, tk_survey_quote(now, message));
            break;
        }
    }
    tk_test_hint(now->t, "for a constant that is no error in use, add 'except=', 'limits=' or 'ok='");
}

void tk_survey_message_prefix(tk_survey *now) {
    const tk_constant_group *group = now->group;
    const char *prefix = group->message_prefix;
    TK_EACH_VALUE (code, now) {
        tk_rendering message =
            group->message
                ? tk_survey_render(now, group->message, code->value)
                : tk_survey_render_error(now, tk_survey_error(now, code->value, NULL, SIZE_MAX), code->name);
        if (!message.text || strncmp(message.text, prefix, strlen(prefix)) != 0)
            TK_OBJECT(now, "the message of %s, %s, does not start with %s", code->name,
                      tk_survey_quote(now, message),
                      tk_survey_quote(now, (tk_rendering){prefix, strlen(prefix), 0, false}));
    }
}

/* With `#` for each number, so that "error 7" and "error -1000" are one answer. */
static const char *without_numbers(tk_survey *now, const char *text) {
    char *plain = tk_alloc(now->t, strlen(text) + 1), *end = plain;
    while (*text) {
        const char *digits = text + (*text == '-');
        if (isdigit((unsigned char)*digits)) {
            text = digits + strspn(digits, "0123456789abcdefABCDEFx");
            *end++ = '#';
        } else {
            *end++ = *text++;
        }
    }
    return plain;
}

/* Some strangers are errno values, or codes with more bits, and have real messages. */
static const char *usual_answer(const char *const *answers, size_t count) {
    const char *usual = NULL;
    size_t most = 1;
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < count; j++) alike += !strcmp(answers[i], answers[j]);
        if (alike <= most) continue;
        most = alike;
        usual = answers[i];
    }
    return usual;
}

static void compare_with_known(tk_survey *now, const char *usual) {
    TK_EACH_VALUE (code, now) {
        tk_rendering message = tk_survey_render(now, now->group->message, code->value);
        if (code->role == TK_CONSTANT_UNKNOWN || !message.text ||
            strcmp(without_numbers(now, message.text), usual) != 0)
            continue;
        TK_OBJECT(now,
                  "%s gives %s for %s, as it does for an unknown code; if that is meant, add 'except=%s'",
                  now->group->message->name, tk_survey_quote(now, message), code->name, code->name);
    }
}

void tk_survey_unknown_code(tk_survey *now) {
    const tk_constant_group *group = now->group;
    long long strangers[TK_MAX_STRANGERS];
    const char *answers[TK_MAX_STRANGERS];
    size_t count = tk_survey_strangers(now, group->message, strangers);
    if (!count) tk_skip(now->t, "every value that '%s' takes is a code", group->message->name);
    for (size_t i = 0; i < count; i++) {
        tk_rendering answer = tk_survey_render(now, group->message, strangers[i]);
        /* A function that fills a buffer may say so with its status alone. */
        bool is_safe = !is_blank(answer) || answer.is_refused ||
                       (group->message->has_buffer && group->message->has_status);
        if (group->has_fallback ? !tk_is_fallback(group, answer) : !is_safe)
            tk_fail_at(now->t, now->t->origin, "%s gives %s for the unknown code %lld%s",
                       group->message->name, tk_survey_quote(now, answer), strangers[i],
                       group->has_fallback ? ", not the fallback"
                       : answer.text       ? "; if that is meant, add 'fallback=\"\"'"
                                           : "; if that is meant, add 'fallback=NULL'");
        answers[i] = without_numbers(now, answer.text ? answer.text : "");
    }
    const char *usual = group->has_fallback ? NULL : usual_answer(answers, count);
    if (usual && *usual) compare_with_known(now, usual);
}
