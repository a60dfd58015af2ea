/* A map with a fault that only a fuzzer finds, if $FAULT is set. */
#include <stdbool.h>

//testkit:interface Names model=map
//testkit:fuzz
typedef struct Names Names;

//testkit:subject listed
Names *names_new(void);
//testkit:op free
void names_free(Names *names);
//testkit:op put
int names_put(Names *names, const char *name, int number);
//testkit:op get
bool names_get(Names *names, const char *name, int *number);
//testkit:op del
bool names_del(Names *names, const char *name);
