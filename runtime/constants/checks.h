/* The checks of enums and error codes, and the calls that they share. */
#ifndef TK_CONSTANTS_CHECKS_H
#define TK_CONSTANTS_CHECKS_H

#include "core/test.h"

#include <testkit/constant_tables.h>

/* One run of one check. */
typedef struct tk_survey {
    tk_test *t;
    const tk_constant_group *group;
    char *buffer; /* for the user's functions to write in */
} tk_survey;

typedef void tk_survey_check(tk_survey *now);

tk_survey_check tk_survey_distinct, tk_survey_count, tk_survey_bits, tk_survey_ok, tk_survey_name_prefix,
    tk_survey_no_overlap;
tk_survey_check tk_survey_names, tk_survey_fallback, tk_survey_parse, tk_survey_garbage, tk_survey_marshal,
    tk_survey_combinations;
tk_survey_check tk_survey_messages, tk_survey_message_prefix, tk_survey_unknown_code;
tk_survey_check tk_survey_is, tk_survey_unwrap, tk_survey_fields;

/* Fails the check and goes on, so that one run names every constant that is at fault. */
#define TK_OBJECT(now, ...) tk_test_record((now)->t, (now)->t->origin, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name that is being declared */
#define TK_EACH_CONSTANT(item, constants) \
    for (const tk_constant *item = (constants).items; item < (constants).items + (constants).count; item++)

/* Walks the constants that stand for something of their own: no alias, limit or success. */
#define TK_EACH_VALUE(item, now)                     \
    TK_EACH_CONSTANT (item, (now)->group->constants) \
        if (item->role > TK_CONSTANT_UNKNOWN) {      \
        } else
/* NOLINTEND(bugprone-macro-parentheses) */

/* What a function made of a constant: text or bytes in the test's memory, or else a number. */
typedef struct tk_rendering {
    const char *text; /* terminated; NULL if the function gave none */
    size_t length;
    long long number;
    bool is_refused; /* by a status of false, or below zero */
} tk_rendering;

typedef struct tk_parsed {
    long long value, status;
} tk_parsed;

/* Text in the test's memory. */
const char *tk_survey_format(tk_survey *now, const char *format, ...) TK_PRINTF(2, 3);
const char *tk_survey_quote(tk_survey *now, tk_rendering rendering);
const char *tk_survey_name_of(tk_survey *now, long long value); /* a constant's, or else the number */

/* `arguments` is what a crash or a hang shows of the call. */
void tk_survey_call(tk_survey *now, const tk_routine *routine, tk_exchange *exchange, const char *arguments);

tk_rendering tk_survey_render(tk_survey *now, const tk_routine *routine, long long value);
tk_rendering tk_survey_render_error(tk_survey *now, const tk_user_error *error, const char *shown);

/* The output starts as `preset`. */
tk_parsed tk_survey_read(tk_survey *now, const tk_routine *routine, tk_rendering input, long long preset);

/* Makes an error with usual details; the one numbered `changed`, if there is one, is different. */
const tk_user_error *tk_survey_error(tk_survey *now, long long code, const tk_user_error *cause,
                                     size_t changed);

/* Whether they are one value once `routine` has converted them. */
bool tk_same_constant(const tk_routine *routine, long long left, long long right);

bool tk_is_fallback(const tk_constant_group *group, tk_rendering rendering);

enum { TK_MAX_STRANGERS = 72 };

/* Values that no constant has, at the edges, in the gaps and far away. Returns how many. */
size_t tk_survey_strangers(const tk_survey *now, const tk_routine *routine, long long into[TK_MAX_STRANGERS]);

#endif
