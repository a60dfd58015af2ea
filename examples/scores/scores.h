/* The players' scores: a write-through cache in front of a database. */
#ifndef SCORES_H
#define SCORES_H

#include "database.h"

//testkit:interface Scores model=map
//testkit:status ok=0 miss=-ENOENT nomem=-ENOMEM
//testkit:concurrent
//testkit:chaos errors latency allocation
//testkit:search cases=300
typedef struct Scores Scores;

Scores *scores_new(Database *database);

//testkit:op put
//testkit:atomic
int scores_set(Scores *self, unsigned key, int val);

//testkit:op get
int scores_get(Scores *self, unsigned key, int *out);

//testkit:op free
void scores_free(Scores *self);

#endif
