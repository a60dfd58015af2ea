/* A copy of the project in a temporary directory, with a build tree that is configured like the user's. */
#ifndef VALIDATE_REPLICA_H
#define VALIDATE_REPLICA_H

#include "validate/validator.h"

typedef struct {
    const Project *project;
    const char *root, *source_directory, *build_directory;
    const char *configuration; /* for CMake's generators that have several */
} Replica;

typedef struct {
    const char *name, *directory;
    Names command;
    Names fallback;  /* if `command` fails without a mutant; may be empty */
    int skip_status; /* 0 if it has none */
} ReplicaTest;

typedef LIST(ReplicaTest) ReplicaTests;

/* Each of these is false after an error, or after an interruption. */
bool replica_make(const Project *project, Replica *replica);
bool replica_write(const Replica *replica, const char *original_path, const GString *text);
bool replica_tests(const Replica *replica, ReplicaTests *tests); /* but for those that judge no mutant */

/* NULL if it builds, or else the build's log. */
const char *replica_build(const Replica *replica);

void replica_remove(const Replica *replica);

#endif
