/* A guess at how to construct a handle, with the other objects that it and its functions need. */
#ifndef SUGGEST_ASSEMBLY_H
#define SUGGEST_ASSEMBLY_H

#include "suggest/survey.h"

/* One object of the subject. Calls refer to it as `$self.FIELD`. */
typedef struct {
    const Handle *handle;
    const CType *type; /* of the field */
    const char *field;
    const Function *destructor; /* NULL if there seems to be none */
} Part;

/* One call on the way to a subject, and how it says that it failed. */
typedef struct {
    const char *call;
    enum { FAILS_NEVER, FAILS_FALSE, FAILS_NONZERO, FAILS_NEGATIVE } failure;
} Step;

typedef struct {
    const Survey *survey;
    LIST(const Part *) parts; /* in the order in which they are made */
    LIST(Step) steps;
    const char *location;    /* $tmpfile or $tmpdir, once a step has been given one */
    const CType *error_type; /* of $err, if a step has it */
    bool has_unknown_number; /* a step is given 0 for want of anything better */
    bool lacks_callback;     /* or NULL for a hash or a comparison */
    unsigned attempts;
} Assembly;

/* Starts with the handle that is under test. `stem` is how its functions' names begin, or "". If nothing
 * seems to construct it, it is still a part, and there are no steps. */
const Part *assembly_start(Assembly *assembly, const Handle *handle, const char *stem);

/* The part of this type, which is added if need be; NULL if it cannot be constructed. */
const Part *assembly_part(Assembly *assembly, const CType *type);

/* A call on a part. `part_argument` is the part as its functions take it. */
const char *part_argument(const Part *part);
const char *part_call(const Part *part, const Function *function, Names arguments);

/* What frees a handle, given it alone; NULL if nothing seems to. */
const Function *find_destructor(const Handle *handle);
bool is_destructor(const Function *function);

/* Whether the parameter is where a function puts a pointer to its error. */
bool is_error_parameter(const Function *function, size_t index);

/* The plainest argument for a parameter that nothing explains; NULL if it has none. */
const char *neutral_argument(const CType *type);

#endif
