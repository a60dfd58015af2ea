/* The tier 1 checks. Each is a function here and a row in the table of suite.c. */
#ifndef TK_SUITE_CHECKS_H
#define TK_SUITE_CHECKS_H

#include "subject/instance.h"

/* One check on one subject. */
typedef struct tk_trial {
    tk_source source;
    const tk_check *check;
    bool watches_leaks; /* `leaks` has not been switched off */
} tk_trial;

/* What a check does with a fresh instance. */
typedef void tk_exercise(tk_instance *instance, const tk_check *check);

tk_exercise tk_exercise_smoke, tk_exercise_everything;
tk_exercise tk_check_read_after_write, tk_check_overwrite, tk_check_add, tk_check_miss,
    tk_check_delete_removes, tk_check_count, tk_check_clear;

/* Runs the exercise on fresh instances, and fails the test if each leaves more behind. Where that cannot be
 * told, it runs nothing and returns why. */
const char *tk_expect_no_leak(tk_test *t, const tk_trial *trial, tk_exercise *exercise);

#endif
