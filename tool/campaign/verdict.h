/* What became of a case on one side, and the verdict that two such outcomes give. */
#ifndef CAMPAIGN_VERDICT_H
#define CAMPAIGN_VERDICT_H

#include "support/pool.h"

/* A case prints lines that start with the mark. The first is the opening, and the last counts the others. */
#define OBSERVATION_MARK "tk> "
#define OBSERVATION_OPENING "testkit-observations 1"
#define OBSERVATION_UNCONSTRUCTED "no subject"
#define OBSERVATION_END "end "

typedef enum {
    VERDICT_MATCH,
    VERDICT_MISMATCH,
    VERDICT_REFERENCE_FAILURE,
    VERDICT_CLONE_FAILURE,
    VERDICT_BOTH_FAILURE,
    VERDICT_HARNESS_ERROR,
    VERDICT_COUNT
} Verdict;

/* Only the first two leave something to compare. */
typedef enum {
    ENDING_EXIT,
    ENDING_SIGNAL,
    ENDING_BUILD_FAILED,
    ENDING_NOT_STARTED,
    ENDING_ADAPTER_FAILED,
    ENDING_TIMED_OUT,
    ENDING_TOO_MUCH_OUTPUT,
    ENDING_UNREPEATABLE,
    ENDING_HARNESS_ERROR,
    ENDING_COUNT
} EndingKind;

typedef struct {
    EndingKind kind;
    int code; /* an exit status or a signal's number */
} Ending;

typedef struct {
    Ending ending;
    const GString *output, *log; /* the program's standard output; and all else that the side wrote */
} Outcome;

typedef struct {
    bool crashes_exactly;
    bool is_free_form; /* the source prints what it likes, and all of that is compared */
} Policy;

typedef struct {
    Verdict verdict;
    const char *detail; /* one line; "" for a match in which both ended normally */
} Judgement;

Judgement judge(Policy policy, const Outcome *reference, const Outcome *clone);

#endif
