/* Writes a model's shrunk failure out as a Criterion test. */
#ifndef TK_MODEL_REGRESSION_H
#define TK_MODEL_REGRESSION_H

#include "engine/search.h"
#include "suite/checks.h"

/* The `on_failure` of a property whose context is a tk_machine_plan. */
void tk_regression_write(tk_test *t, const tk_property *property, const tk_tape *tape, const char *stem);

/* What the last call should have given. */
typedef struct tk_wanted {
    tk_status status;
    const void *value; /* of the first output; may be NULL */
    bool may_miss;     /* instead */
    bool is_count;     /* the first output is from `least` to `most` */
    size_t least, most;
} tk_wanted;

/* For a reference that is about to fail the case. Without this, its failure is written as a pinned case. */
void tk_transcript_expect(tk_wanted wanted);

/* The rest is shared by the parts that write. */

/* The calls of one case as statements. */
typedef struct tk_transcript {
    const char *statements; /* NULL if they would not show the failure */
    const char *obstacle;   /* why not */
    bool needs_directory;
    tk_failure failure;
} tk_transcript;

/* Runs the case again, in another process. The test owns the result. */
tk_transcript tk_transcript_take(tk_test *t, const tk_property *property, const tk_tape *tape);

/* Whether the next two can spell every part of such a value. */
bool tk_can_spell(const tk_type *type);

/* An initialiser. False if the value is too large for one. */
bool tk_spell_value(const tk_type *type, const void *value, tk_text *into);

/* A condition that holds if the expression `actual` equals the value. */
bool tk_spell_equality(const char *actual, const tk_type *type, const void *value, tk_text *into);

/* A string literal of any length. */
void tk_spell_text(const char *start, size_t length, tk_text *into);

#endif
