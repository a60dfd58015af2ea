/* Every directive, as one table: its arguments, where it may stand, and what it excludes or needs. */
#ifndef DIRECTIVE_VOCABULARY_H
#define DIRECTIVE_VOCABULARY_H

#include "support/pool.h"

typedef enum {
    /* What an interface is, and how it is called */
    DIRECTIVE_INTERFACE,
    DIRECTIVE_SUBJECT,
    DIRECTIVE_DURABLE,
    DIRECTIVE_OP,
    DIRECTIVE_NAME,
    DIRECTIVE_STATUS,
    DIRECTIVE_OWNED,
    DIRECTIVE_BORROWED,
    DIRECTIVE_COPIED,
    DIRECTIVE_TAKEN,
    DIRECTIVE_SINGLETON,
    DIRECTIVE_SKIP,
    DIRECTIVE_DOMAIN,
    DIRECTIVE_BYTES,
    DIRECTIVE_LENGTH,
    DIRECTIVE_TYPE,
    DIRECTIVE_ROLE,
    DIRECTIVE_ABSENT,
    DIRECTIVE_ZEROED,
    DIRECTIVE_OPTIONAL,
    DIRECTIVE_VARIADIC,
    /* Contracts */
    DIRECTIVE_ERRORS,
    DIRECTIVE_WRAPPED_VIA,
    DIRECTIVE_IDEMPOTENT,
    DIRECTIVE_PURE,
    DIRECTIVE_CACHEABLE,
    DIRECTIVE_MONOTONIC,
    DIRECTIVE_CONCURRENT,
    DIRECTIVE_CONCURRENT_READERS,
    DIRECTIVE_NILSAFE,
    DIRECTIVE_ATOMIC,
    DIRECTIVE_CTX,
    DIRECTIVE_TIMEOUT,
    DIRECTIVE_DEPRECATED,
    DIRECTIVE_LEASE,
    DIRECTIVE_INTEGRATION_ONLY,
    DIRECTIVE_ALLOCS,
    DIRECTIVE_INSTRUCTIONS,
    DIRECTIVE_LATENCY,
    DIRECTIVE_PERCENTILES,
    DIRECTIVE_RETRYABLE,
    DIRECTIVE_RETRY_SUCCEEDS_ON_ATTEMPT,
    DIRECTIVE_SIDEEFFECT,
    DIRECTIVE_ORDER_AFTER,
    DIRECTIVE_PARTITION,
    DIRECTIVE_VALIDATES,
    DIRECTIVE_BOUNDED,
    DIRECTIVE_INVARIANT,
    DIRECTIVE_FUZZ,
    DIRECTIVE_SEARCH,
    DIRECTIVE_WEIGHT,
    DIRECTIVE_CHAOS,
    DIRECTIVE_HOOKS,
    DIRECTIVE_REQ,
    DIRECTIVE_EVENTUALLY,
    DIRECTIVE_SCOPE,
    DIRECTIVE_PAGINATION,
    DIRECTIVE_DELETER,
    DIRECTIVE_MUTATOR,
    DIRECTIVE_NOT_MUTATOR,
    DIRECTIVE_SHAPE,
    DIRECTIVE_KEYFIELD,
    DIRECTIVE_SAMPLE,
    DIRECTIVE_READ_AFTER_WRITE,
    DIRECTIVE_DELETE_REMOVES,
    DIRECTIVE_STREAM_REFLECTS_MUTATIONS,
    DIRECTIVE_LIFECYCLE_AFTER_CLOSE,
    DIRECTIVE_CRDT_MERGE,
    DIRECTIVE_CROSS,
    DIRECTIVE_EACH,
    /* Lifecycle */
    DIRECTIVE_FLUSHES,
    DIRECTIVE_VERSIONS,
    DIRECTIVE_EXPORTS,
    DIRECTIVE_OPERATION,
    DIRECTIVE_PHASE,
    DIRECTIVE_RESETS,
    DIRECTIVE_CLEAN_FAILURE,
    DIRECTIVE_CONFINED,
    DIRECTIVE_BACKGROUND,
    /* Traces */
    DIRECTIVE_REDACT,
    DIRECTIVE_FORMERLY,
    DIRECTIVE_ADDED,
    DIRECTIVE_DROPPED,
    DIRECTIVE_EQUIVALENT,
    DIRECTIVE_ROLLOUT,
    /* Command lines */
    DIRECTIVE_COMMAND,
    DIRECTIVE_OPTION,
    DIRECTIVE_VALUES,
    DIRECTIVE_REQUIRED,
    DIRECTIVE_OPERANDS,
    DIRECTIVE_INPUT_FILE,
    DIRECTIVE_NEVER,
    DIRECTIVE_EXITS,
    DIRECTIVE_GOLDEN,
    DIRECTIVE_SCRUB,
    /* Types */
    DIRECTIVE_ENUM,
    DIRECTIVE_SENTINEL,
    DIRECTIVE_SENTINEL_NO_OVERLAP_WITH,
    DIRECTIVE_DEFAULT,
    DIRECTIVE_SINGLE_OWNER,
    DIRECTIVE_COUNT
} DirectiveId;

/* What a directive can describe. */
typedef enum {
    PLACE_INTERFACE = 1 << 0,
    PLACE_METHOD = 1 << 1,
    PLACE_SUBJECT = 1 << 2,
    PLACE_ENUM = 1 << 3,
    PLACE_MACRO = 1 << 4,
    PLACE_FIELD = 1 << 5,
    PLACE_PROGRAM = 1 << 6,
    PLACE_ANYWHERE = 1 << 7, /* it names what it describes */
} Place;

typedef enum {
    ARGUMENT_END,
    ARGUMENT_LABEL, /* goes into a test's name */
    ARGUMENT_IDENTIFIER,
    ARGUMENT_METHOD, /* of the same interface */
    ARGUMENT_ROLE,   /* with or without `$`, and perhaps followed by `.field` */
    ARGUMENT_TYPE,
    ARGUMENT_EXPRESSION,
    ARGUMENT_RANGE,    /* A..B */
    ARGUMENT_COUNT,    /* 0 or more */
    ARGUMENT_POSITIVE, /* 1 or more */
    ARGUMENT_DURATION,
    ARGUMENT_TEXT,
    ARGUMENT_WORD, /* of a command line: text that a comma does not split */
    ARGUMENT_CHOICE,
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    const char *keys;    /* for key=value, the set of keys; `p#` stands for a p and any digits */
    const char *choices; /* a set of words */
    const char *noun;    /* what a choice is called in a message */
    bool required, repeats;
} ArgumentRule;

enum { MAX_ARGUMENT_RULES = 8 };

typedef struct {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    unsigned places;
    ArgumentRule arguments[MAX_ARGUMENT_RULES]; /* positional ones first */
    bool takes_rest;                            /* what follows the first argument is C, and is not split */
    bool repeats;                               /* it may stand twice on one declaration */
    const char *check;                          /* the check that it asks for, if any */
    const char *excludes, *needs, *implies;     /* sets of directive names */
} DirectiveSpec;

extern const DirectiveSpec vocabulary[DIRECTIVE_COUNT];

const DirectiveSpec *vocabulary_find(const char *name); /* NULL if there is none */
Names vocabulary_names(void);

typedef struct {
    const char *name;
    const char *verbs;
} Model;

const Model *model_find(const char *name);

#define STATUS_CLASSES \
    "ok miss exists small full end nomem io busy denied closed cancelled timeout invalid unsupported"
#define ROLE_NAMES "self key val in out off n blk align h cb ud ret err ctx other tmpdir tmpfile"

/* Whether `name`, without its `$`, is a role: one of ROLE_NAMES, or a numbered `in` or `out`. */
bool is_role_name(const char *name);

#endif
