/* A map with every verb. It is correct until $FAULT names one of its bugs. */
#ifndef FAULTY_H
#define FAULTY_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

//testkit:interface Map model=map
//testkit:status ok=0 miss=-ENOENT exists=-EEXIST small=-ERANGE
typedef struct Map Map;

Map *map_new(void);                                                         //testkit:subject plain
void map_free(Map *map);                                                    //testkit:op free
int map_put(Map *map, const char *key, const void *val, size_t len);        //testkit:op put
int map_add(Map *map, const char *key, const void *val, size_t len);        //testkit:op add
int map_get(Map *map, const char *key, void *buf, size_t cap, size_t *len); //testkit:op get
bool map_has(const Map *map, const char *key);                              //testkit:op has
int map_del(Map *map, const char *key);                                     //testkit:op del
size_t map_count(const Map *map);                                           //testkit:op count
void map_clear(Map *map);                                                   //testkit:op clear
void map_compact(Map *map, int effort);

#endif
