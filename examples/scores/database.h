/* The slow, remote store that the cache stands in front of. */
#ifndef DATABASE_H
#define DATABASE_H

#include <errno.h>

typedef struct Database Database;

//testkit:interface Database model=map
//testkit:status ok=0 miss=-ENOENT
struct Database {
    //testkit:op put
    int (*write)(Database *self, unsigned key, int val);
    //testkit:op get
    int (*read)(Database *self, unsigned key, int *out);
};

#endif
