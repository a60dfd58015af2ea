/* A resolved interface: all that generators know of a header. */
#ifndef RESOLVE_INTERFACE_H
#define RESOLVE_INTERFACE_H

#include "directive/template.h"
#include "resolve/outline.h"
#include "resolve/values.h"

typedef struct {
    const char *name;
    const char *inputs; /* the roles of its inputs, in order */
    bool yields;        /* without an output parameter, the result is $out */
    bool gives_value;   /* $out has the type of $val */
    bool runs;          /* the runtime knows when calling it is sound */
    bool needs_model;   /* but only a model does */
    bool walks;         /* the same, if its call turns out to go through a map's entries */
} Verb;

const Verb *verb_find(const char *name);

/* The inputs that are valid. Bounds are C expressions. */
typedef struct Domain {
    const Value *value;
    const char *field;
    const char *min_length, *max_length, *min, *max, *align;
    bool ascii, utf8;
    Names oneof;
    LIST(struct Domain *) fields;
    GHashTable *field_by_name;
    Location at;
} Domain;

/* As the runtime's tk_passing. */
typedef enum { PASS_INPUT, PASS_OUTPUT, PASS_POINTER, PASS_SPAN, PASS_BUFFER } Passing;

/* A role that carries a value into or out of a call. */
typedef struct {
    const char *name;
    Passing passing;
    const Value *value;                      /* what the runtime holds */
    const CType *local;                      /* what the template sees, where that is not a tk_bytes */
    const Carrier *carrier;                  /* where `local` is a struct that stands for bytes */
    const CType *pointer_type, *length_type; /* of `.ptr` and `.len`, where the callee writes through them */
    bool by_pointer;                         /* the role stands for the value's address */
    bool mutable_pointer;                    /* an output with a pointer that the caller might have to free */
    bool taken;                              /* the callee frees what the value points to */
    bool object_taken;                       /* and the value itself */
    bool copied, partitions;
    bool generates_too; /* its sample is one beside the generated values */
    Domain *domain;
    Hook sample;
} Role;

/* Where a callback's parameters hold a key or a value. */
typedef struct {
    const Value *value; /* NULL if they do not */
    size_t parameter;
    bool by_pointer;
    const Carrier *carrier;
} Delivery;

/* The function that is passed for $cb. */
typedef struct {
    const CType *type;
    size_t cookie, buffer; /* the numbers of those parameters, from 1; a source has a buffer to fill */
    Delivery key, value;
} Callback;

typedef struct {
    const char *class_name;
    const char *expression; /* NULL: always */
    bool is_predicate;
    Location at;
} StatusRule;

typedef enum {
    RESULT_VOID,
    RESULT_BOOL,
    RESULT_INTEGER,
    RESULT_POINTER,
    RESULT_OTHER,
    RESULT_UNKNOWN
} ResultKind;

/* Who frees a pointer that a call hands out. */
typedef struct {
    const char *role;    /* an output, `ret` or `err` */
    const char *pointer; /* a template that is true when there is something to free */
    const char *release; /* a template that frees it; NULL if it is borrowed or nothing says */
    const Directive *directive;
} Ownership;

/* One C expression that the runtime can evaluate: a method or a constructor. */
typedef struct {
    const Template *template; /* NULL if there is none */
    Location at;
    bool inferred;
    bool has_traced_result; /* it is $out only for traces, and is classed as if it were not */
    Declaration *callee;    /* what an inferred template calls */
    LIST(Role *) roles;
    ResultKind result;
    const CType *result_type;
    const CType *error_type; /* of $err; NULL where $err is errno */
    LIST(const StatusRule *) statuses;
    bool status_inherited, status_assumed;
    LIST(const Ownership *) ownerships;
    const CType *handle_type; /* of $h */
    Role *block;              /* $blk, which is not among the roles */
    const Callback *callback;
    const Template *nullable; /* the template, with a way to pass NULL for some arguments */
    const Argument *cause;    /* of `wrapped-via` */
} Call;

/* As the runtime's tk_nature. */
typedef enum { NATURE_UNKNOWN, NATURE_WRITES, NATURE_READS, NATURE_BATCHES } Nature;

typedef struct Method {
    const char *name;
    size_t index;
    Location at;
    Directives directives;
    Declaration *declaration;
    const Verb *verb;
    bool verb_implied;
    unsigned group; /* methods of one group work on the same entries */
    Call call;
    const char *uncallable; /* why checks cannot call it; NULL if they can */
    const char *shape;
    bool shape_confirmed;
    const struct Method *after;
    const char *member; /* a template for the function pointer */
    Nature nature;
    const struct Method *acquire, *release; /* of the lease that it is one end of */
    const struct Method *closer;            /* frees the cursor that it opens */
    bool needs_model;                       /* tier 1 takes it as uncallable, and a model can call it */
    bool in_transaction, shares_handle;     /* it can only be called in one; and its $h is that */
    bool watches;                           /* it is `monotonic`, and its receiver is const */
    bool is_helper;                         /* only other methods' checks call it */
    bool asserts;                           /* a directive names it as a function that must hold */
    bool is_read_back;                      /* a directive compares what it gives */
    bool registers;                         /* `hooks` names it */
    const char *key_field;
    bool absent_ok, broken;
    Names requirements;
} Method;

typedef struct {
    const char *name;
    Location at;
    Directives directives;
    Call call;
    bool singleton;
    bool needs_storage; /* it constructs in place, through a $self that points to zeroed memory */
    size_t index;
} Subject;

/* A function that a directive names. */
typedef struct {
    const char *name, *text;
    Location at;
    const Method *function; /* NULL if the header lacks it: it is then a hook */
} Assertion;

/* As the runtime's tk_terms. Numbers are constant expressions. */
typedef struct {
    Names numbers, words;
    LIST(const Method *) methods;
    const Assertion *assertion;
} Terms;

typedef struct {
    const char *name;
    const char *kind;      /* what the runtime knows it as, where that is not its name */
    const char *only_with; /* a hook without which it does not exist */
    const Terms *terms;
    const Method *method;   /* NULL: the whole interface */
    const Method *partner;  /* the reader that a directive names */
    const Subject *subject; /* NULL: every subject */
    Location at;
    const char *skipped; /* why it cannot run; NULL if it can */
    bool waived;         /* by the user's own word */
    unsigned tier;       /* zero is 1 */
    bool latent;         /* few fixtures have its `only_with`, so `explain` leaves it out */
} Check;

typedef LIST(Check *) Checks;

/* As the runtime's tk_rule. */
typedef struct {
    const char *kind, *name;
    const Method *method;
    const Argument *amount;
} TraceRule;

/* How a method is reached from $self. */
typedef struct {
    const CType *self;      /* NULL: there is no handle */
    Declaration *table;     /* the struct of function pointers; NULL for a family of functions */
    const char *table_path; /* such as `$self->ops->`; NULL if $self does not lead to the table */
    const char *context;    /* such as `$self->ctx`, where that is what members receive */
    const CType *context_type;
} Layout;

typedef struct {
    const char *name;
    Location at;
    Directives directives;
    const Directive *declared; /* its `interface`, if it has one */
    const CType *type;
    const Model *model;
    Values *values;
    Layout layout;
    LIST(Method *) methods;
    GHashTable *method_by_name;
    const Method **writers; /* by group */
    LIST(Subject *) subjects;
    Checks checks, searches, benches, simulations; /* of tiers 1, 2 and 3, 4, and 5 */
    LIST(Check *) codec_checks;
    Checks replays, rollouts;
    LIST(TraceRule) trace_rules;
    const char *threshold; /* a number, or NULL */
    LIST(const Assertion *) invariants;
    Names partitions;     /* what `partition` names, on any method */
    const CType *context; /* of $ctx */
    guint64 settles_in;   /* the longest `eventually`, in nanoseconds */
    bool singleton;
    Names requirements;
    Drafts method_drafts, subject_drafts;
} Interface;

typedef LIST(Interface *) Interfaces;

/* A header with its directives read, and each assigned to an interface. */
typedef struct {
    Unit *unit;
    Outline outline;
    Values *values;
    Interfaces interfaces; /* those that directives declare or imply */
    GHashTable *uses_by_core;
    GHashTable *files_with_known_aliases, *files_with_known_functions;
    GHashTable *returned; /* the structs that its functions return a pointer to; filled on first use */
    bool traces_results;  /* for traces: a result that is a value is $out, even where nothing asks for that */
} Header;

Header *header_read(Unit *unit);

/* How surely the header itself, and not a file that it includes, declares `name`. */
typedef enum { DECLARES_NOT, DECLARES_TYPE, DECLARES_WITH_DIRECTIVES } Claim;
Claim header_claim(Header *header, const char *name);

/* The named interfaces or, without names, all that have directives. Mistakes are reported, and the result
 * is of use only if there are none. */
Interfaces header_resolve(Header *header, Names names);

/* The same interfaces with no more than their layout. */
Interfaces header_select(Header *header, Names names);

/* Whether directives declare or imply an interface of this name. */
bool header_describes(Header *header, const char *name);

/* Whether an interface around this type would have methods without any directive. */
bool type_has_methods(Header *header, Declaration *type);

static inline const Directive *method_directive(const Method *method, DirectiveId id) {
    return directives_find(method->directives, id);
}

/* Whether it has one of these directives, a set of their names. */
bool method_declares(const Method *method, const char *names);

bool method_is(const Method *method, const char *verbs);
static inline bool method_has_verb(const Method *method) {
    return method->verb && !method_is(method, "other");
}
bool method_has_shape(const Method *method, const char *shapes); /* and it is confirmed */

static inline bool method_in_phase(const Method *method, const char *phase) {
    const Directive *directive = method_directive(method, DIRECTIVE_PHASE);
    return directive && directive_has_flag(directive, phase);
}

/* Whether the blocks that it gives hold zeros. */
bool method_zeroes(const Method *method);

bool method_skips(const Method *method, const char *check);

/* Its `concurrent`, or the interface's if it may be called at any time and as often as one likes; or NULL. */
const Directive *method_concurrency(const Interface *interface, const Method *method);

/* Of tiers 2 and 3; and between subjects, where there is no model. */
bool method_is_left_out(const Method *method);
bool method_is_compared(const Method *method);
bool method_keeps_laws(const Method *method); /* though tier 1 cannot call it */
bool check_is_law(const Check *check);

/* Whether a directive limits its cost. */
bool method_has_budget(const Method *method);

Role *call_role(const Call *call, const char *name);
bool call_can_fail(const Call *call);

#endif
