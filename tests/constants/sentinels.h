/* Error codes and error structs. $FAULT plants a bug; those named Bad have one in their values. */
#include "planted.h"

#include <stdint.h>
#include <stdio.h>

#define DISK_CODE(number) (-(number))
#define DISK_NAME "disk"
#define DISK_RATIO 1.5
#define DISK_NOWHERE ((char *)0)
#define DISK_EMPTY
#define DISK_CALL abort()

//testkit:sentinel macros=DISK_ name=Disk message=disk_strerror prefix="disk: "
//testkit:sentinel-no-overlap-with errno.h neighbour.h
#define DISK_OK 0
#define DISK_EFULL DISK_CODE(1) /* a remark */
#define DISK_EWORN ((int16_t)-2)
#define DISK_EGONE (DISK_EWORN - 1)
#define DISK_EMISSING DISK_EGONE
#define DISK_ESPEED 600
#define DISK_EUNKNOWN 502

static inline const char *disk_strerror(int code) {
    switch (code) {
    case DISK_EFULL: return planted("no-prefix") ? "full" : "disk: full";
    case DISK_EWORN:
        return planted("twin-message") ? "disk: full" : planted("empty-message") ? "" : "disk: worn";
    case DISK_EGONE: return planted("no-message") ? "disk: error 3" : "disk: gone";
    case DISK_ESPEED: return "disk: too slow";
    default: break;
    }
    if (code < -3 && planted("unknown-crashes")) abort();
    static char text[32];
    snprintf(text, sizeof text, "disk: error %d", code);
    return code != DISK_EUNKNOWN && planted("unknown-null") ? NULL : text;
}

typedef enum { JOB_LATE = 1, JOB_LOST, JOB_HELD } JobCode;

//testkit:sentinel is=job_is unwrap=job_cause message=job_format prefix="job " hidden=owner,references
typedef struct Job {
    const JobCode code;
    char name[8];
    struct {
        const char *file;
        unsigned line;
    } where;
    void *owner;
    int references;
    struct Job *cause;
} Job;

static inline bool job_is(const Job *job, JobCode code) {
    if (planted("is-at-least")) return job->code >= code;
    if (planted("is-never")) return false;
    if (planted("is-root") && job->cause) return job_is(job->cause, code);
    return job->code == code || (job->cause && job_is(job->cause, code));
}

static inline Job *job_cause(Job *job) {
    if (planted("endless") && !job->cause) return job;
    if (planted("skips-cause") && job->cause && job->cause->cause) return job->cause->cause;
    return planted("drops-cause") ? NULL : job->cause;
}

static inline void job_format(const Job *job, char *buffer, size_t size) {
    snprintf(buffer, size, "%s %s: %d at %s:%u", planted("struct-prefix") ? "task" : "job",
             planted("hides-name") ? "" : job->name, planted("hides-code") ? 0 : (int)job->code,
             job->where.file, planted("hides-line") ? 0 : job->where.line);
}

/* Made by a function, which copies the cause. */
typedef struct Boxed Boxed;
struct Boxed {
    int number;
    Boxed *inner;
    char text[];
};

//testkit:sentinel wrap=boxed_new is=boxed_matches unwrap=boxed_inner format=boxed_text
enum boxed_code { BOXED_NO_ERROR, BOXED_TORN, BOXED_WET };

static inline Boxed *boxed_new(const Boxed *cause, enum boxed_code code, const char *text) {
    if (code == BOXED_WET && planted("wrap-fails")) return NULL;
    Boxed *made = malloc(sizeof *made + strlen(text) + 1);
    made->number = (int)code;
    made->inner = cause && !planted("wrap-forgets")
                      ? boxed_new(cause->inner, (enum boxed_code)cause->number, cause->text)
                      : NULL;
    strcpy(made->text, text);
    return made;
}

static inline int boxed_matches(const Boxed *boxed, const Boxed *target) {
    return boxed->number == target->number;
}
static inline const Boxed *boxed_inner(const Boxed *boxed) { return boxed->inner; }
static inline char *boxed_text(const Boxed *boxed) {
    if (planted("no-text")) return NULL;
    char *text = malloc(64);
    snprintf(text, 64, "%d %s", boxed->number, boxed->text);
    return text;
}

//testkit:sentinel of=boxed_code name=Unmade is=boxed_matches

#define YES 1
//testkit:sentinel ok=YES count=ECOUNT message=zero_text fallback=NULL
enum zero { EZERO, ETWO = 2, ECOUNT };
static inline const char *zero_text(unsigned char code) {
    return code == EZERO ? "zero" : code == ETWO ? "two" : planted("not-fallback") ? "?" : NULL;
}

//testkit:sentinel
enum BadTwins { TWIN_A = 1, TWIN_B = 1 };
//testkit:sentinel count=FEW_COUNT
enum BadCount { FEW_FULL = 1, FEW_GONE, FEW_COUNT = 9 };
//testkit:sentinel
enum BadZero { ZERO_FULL, ZERO_GONE };
//testkit:sentinel ok=FINE
enum BadOk { FINE = 7, SEVEN_FULL = 7, SEVEN_GONE };
//testkit:sentinel
enum BadName { STRAY_FULL = 1, MINE_GONE, MINE_WORN };
//testkit:sentinel-no-overlap-with errno.h
enum BadErrno { LOW_FULL = 2 };
//testkit:sentinel-no-overlap-with neighbour.h
enum BadEnum { NEAR_FULL = 501 };
//testkit:sentinel-no-overlap-with neighbour.h macros=NEIGHBOUR_
enum BadMacro { FAR_FULL = 700, FAR_GONE = 1 };
//testkit:sentinel-no-overlap-with neighbour.tk.h
enum BadSidecar { SIDE_FULL = 600 };
