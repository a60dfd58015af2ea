/* Has the project's tests try mutants, in a copy of the project. */
#ifndef VALIDATE_TRIALS_H
#define VALIDATE_TRIALS_H

#include "validate/mutants.h"

/* Gives each its fate. False after an error. An interruption ends the program, once the copy is removed. */
bool mutants_try(const Project *project, Mutants mutants);

#endif
