/* Explores whole programs, each compiled with -Dmain=NAME_main. */
#include "cases.h"
#include "classics.h"

#define BOTH(name)                                                        \
    int name##_main(int argc, char **argv);                               \
    PROGRAM(broken, name, 0) { name##_main(1, (char *[]){#name, NULL}); } \
    PROGRAM(fixed, name, 0) { name##_main(2, (char *[]){#name, "fixed", NULL}); }

EACH_PROGRAM(BOTH)
