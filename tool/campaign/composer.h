/* What the files of the generator share while they write one program. */
#ifndef CAMPAIGN_COMPOSER_H
#define CAMPAIGN_COMPOSER_H

#include "campaign/generator.h"

/* A method that a case can pick. */
typedef struct {
    const Method *method;
    Features needs; /* those that every call of it has */
} Move;

typedef LIST(Move) Moves;
typedef LIST(const Method *) Methods;

struct Repertoire {
    const Interface *interface;
    Recipe recipe;
    Features lacks, unshowable;
    GHashTable *constants; /* a long double for each expression in a domain */
    size_t capacity;       /* the most entries that a subject is given */
    LIST(const Subject *) subjects;
    Methods usable; /* all that can be called in their place, picked or not */
    Moves moves;
    Names left_out;
};

enum { KEY_COUNT = 4, TOKEN_COUNT = 8, BUFFER_SIZE = 16384, LONGEST_INPUT = 4096 };

typedef struct {
    const Repertoire *repertoire;
    GString *functions, *body; /* before main, and in it */
    unsigned depth;
    guint64 random;
    const Choices *recorded;
    Choices choices;
    Features allowed, tags; /* of inputs, where there is a choice; and what has been used */
    Names called;
    guint32 keys[KEY_COUNT];
    unsigned variables;
    size_t pushes;
} Composer;

/* The same on every machine and with every GLib. */
static inline guint64 random_next(guint64 *state) {
    guint64 mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

/* composer.c */
guint32 choose(Composer *composer, guint32 count);                          /* below `count`, and recorded */
void line(Composer *composer, const char *format, ...) G_GNUC_PRINTF(2, 3); /* indents by its braces */
const char *fresh_name(Composer *composer, const char *stem);
const char *c_literal(const char *bytes, size_t length);
long double constant_of(const Repertoire *repertoire, const char *expression);

/* inputs.c: the variable `name` for a role. The same `seed` gives the same value. */
void declare_input(Composer *composer, const Method *method, const Role *role, const char *name, guint32 seed,
                   guint32 key_seed);
size_t choose_amount(Composer *composer, const Role *role, size_t least, size_t most);

/* observations.c: statements that print an object under a label. */
void show_value(Composer *composer, const char *label, const char *object, const Value *value);
void show_text(Composer *composer, const char *label, Feature kind, const char *pointer, const char *length);
void show_number(Composer *composer, const char *label, const char *object, const CType *type);

/* calls.c */
typedef struct {
    const Method *method; /* NULL for a constructor */
    const char *name;
    const Call *call;
    const char *bytes, *length;    /* replace the generated input that is text or bytes */
    const char *amount;            /* replaces the generated $n */
    const char *if_ok, *unless_ok; /* statements, which may hold roles */
    bool is_entry;                 /* its outputs are one entry of a walk that has no order */
} Step;

void write_step(Composer *composer, Step step);
void write_presence_test(Composer *composer, const Method *method); /* opens a block */
bool role_has_parts(const Role *role);
const char *role_member(const Role *role, RolePart part);

/* moves.c: one call, or the calls that belong together. */
void write_move(Composer *composer, const Method *method);
void write_ordinary_call(Composer *composer, const Method *method, const char *unless_ok);

/* repertoire.c */
const Method *usable_with_verb(const Repertoire *repertoire, const char *verbs, const Method *kin);

/* prelude.c: the definitions that `code` needs. */
const char *prelude_for(const char *code);

#endif
