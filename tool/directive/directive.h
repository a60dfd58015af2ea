/* Directives as they were written: reading them from a comment, and checking each against the vocabulary. */
#ifndef DIRECTIVE_DIRECTIVE_H
#define DIRECTIVE_DIRECTIVE_H

#include "directive/vocabulary.h"
#include "support/source.h"

typedef struct {
    const char *key;  /* NULL for a positional argument */
    const char *text; /* as written, quotes and parentheses included; one element of a comma-separated list */
    ArgumentKind kind;
    Location at;     /* of the text */
    Location key_at; /* of the key, or else of the text */
} Argument;

typedef LIST(const Argument *) Arguments;

typedef struct {
    DirectiveId id;
    const DirectiveSpec *spec;
    Location at;
    Arguments arguments;
    const char *rest; /* a template or a type, where the directive takes one; byte for byte at `rest_at` */
    Location rest_at;
} Directive;

typedef LIST(const Directive *) Directives;

/* The directives in the comment of `length` bytes at `start`. Those with a mistake are reported, and left
 * out; `*broken` is then set. */
Directives directives_in_comment(Location start, size_t length, bool *broken);

/* The same for what follows `testkit:` on one line. */
void directives_parse_line(Location start, size_t length, Directives *into, bool *broken);

/* Whether the bytes from `from` to `to` hold the word `testkit`, or a slip of it before a colon. Where they
 * do not, no comment among them needs reading. */
bool directives_may_be_in(const SourceFile *file, size_t from, size_t to);

/* Checks what was written against the directive's rules, and stores it, with lists split at their commas. */
bool directive_take_arguments(Directive *directive, Arguments written);

/* Reports what may not stand together on one declaration, or twice. */
void directives_check_composition(Directives directives);

/* NULL where there is none. Inline, since it is asked often and most lists are empty. */
static inline const Directive *directives_find(Directives directives, DirectiveId id) {
    EACH (directive, directives)
        if (directive->id == id) return directive;
    return NULL;
}
const Argument *directive_positional(const Directive *directive, size_t index);
const Argument *directive_keyed(const Directive *directive, const char *key);

static inline const char *directive_word(const Directive *directive) {
    return directive->arguments.items[0]->text;
}

bool directive_has_flag(const Directive *directive, const char *flag);

/* The directive in one canonical spelling. */
const char *directive_text(const Directive *directive);

/* Text without its quotes and escapes; a role without its `$`; the two ends of a range. */
const char *argument_text(const Argument *argument);
const char *argument_role(const Argument *argument);
bool range_split(const char *range, const char **low, const char **high);

/* Nanoseconds, from a number and a unit such as 1.5ms. */
bool duration_parse(const char *text, guint64 *nanoseconds);

#endif
