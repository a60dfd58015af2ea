/* The generated checks of a program, as a runner sees them. */
#ifndef TK_CORE_CASES_H
#define TK_CORE_CASES_H

#include "core/test.h"

/* A case that measures for the report, and one that no other may run beside. */
#define TK_LABEL_BENCHMARK "benchmark"
#define TK_LABEL_SERIAL "serial"

typedef struct tk_case {
    const char *name;          /* such as suite/Store/hashed/put/read-after-write */
    const char *const *labels; /* ends with NULL: the tier, the interface, requirement ids */
    tk_origin origin;
    tk_test_body *run;
    const void *context;
} tk_case;

typedef struct tk_case_list {
    tk_case *cases;
    size_t count, capacity;
    tk_arena arena; /* owns what the cases point to */
    bool is_repeat; /* a worker is listing what its parent has, and any warning has been given */
} tk_case_list;

/* Lists its cases once all constructors have run, and fixtures with them. */
typedef void tk_case_source(tk_case_list *list, const void *context);

/* For constructors. `context` must last as long as the program. */
void tk_cases_register(tk_case_source *source, const void *context);

void tk_case_list_add(tk_case_list *list, tk_case added);

/* Every case of every source, in the order of registration. The caller frees the list. */
tk_case_list tk_cases_collect(bool is_repeat);
void tk_case_list_free(tk_case_list *list);

#endif
