/* Thread-safe subjects. $HABIT gives one a race or a harmless habit, and $LOCK chooses its kind of lock. */
#ifndef THREADED_H
#define THREADED_H

#include <stdbool.h>
#include <stddef.h>

enum { OK, MISS, EXISTS, FULL, NOMEM, EMPTY, BUSY };

//testkit:interface Map model=map
//testkit:status ok=OK miss=MISS exists=EXISTS full=FULL nomem=NOMEM
//testkit:concurrent
typedef struct Table Map;
Map *map_new(void);                    //testkit:subject it
int map_put(Map *, int key, int val);  //testkit:op put
int map_add(Map *, int key, int val);  //testkit:op add
int map_get(Map *, int key, int *val); //testkit:op get
int map_del(Map *, int key);           //testkit:op del
size_t map_count(Map *);               //testkit:op count
void map_clear(Map *);                 //testkit:op clear; concurrent
void map_free(Map *);                  //testkit:op free

//testkit:interface Tally model=map
//testkit:status ok=OK miss=MISS
//testkit:concurrent
typedef struct Tally Tally;
Tally *tally_new(void);                    //testkit:subject it
int tally_put(Tally *, int key, int val);  //testkit:op put
int tally_get(Tally *, int key, int *val); //testkit:op get
void tally_bump(Tally *, int key);         //testkit:concurrent
size_t tally_reads(const Tally *);         //testkit:concurrent
void tally_free(Tally *);                  //testkit:op free

//testkit:interface Set model=set
//testkit:concurrent
//testkit:search cases=500
typedef struct Set Set;
Set *set_new(void);           //testkit:subject it
bool set_add(Set *, int key); //testkit:op add
bool set_has(Set *, int key); //testkit:op has
void set_del(Set *, int key); //testkit:op del; absent ok
size_t set_count(Set *);      //testkit:op count; concurrent weak
void set_free(Set *);         //testkit:op free

//testkit:interface Cache model=cache
//testkit:status ok=OK miss=MISS
//testkit:concurrent
typedef struct Cache Cache;
Cache *cache_new(void);                    //testkit:subject it
int cache_put(Cache *, int key, int val);  //testkit:op put
int cache_get(Cache *, int key, int *val); //testkit:op get
//testkit:op get $out = cache_find($self, $key); borrowed next-write; status ok=($out != 0) miss=any
const int *cache_find(Cache *, int key);
int cache_del(Cache *, int key); //testkit:op del
size_t cache_count(Cache *);     //testkit:op count
void cache_free(Cache *);        //testkit:op free

//testkit:interface Lagging model=map
//testkit:status ok=OK miss=MISS
//testkit:concurrent
typedef struct Lagging Lagging;
Lagging *lagging_new(void);                    //testkit:subject it
int lagging_put(Lagging *, int key, int val);  //testkit:op put; eventually 1s
int lagging_get(Lagging *, int key, int *val); //testkit:op get
void lagging_free(Lagging *);                  //testkit:op free

/* It aborts if a read meets a write. */
//testkit:interface Index model=map
//testkit:status ok=OK miss=MISS
//testkit:concurrent
typedef struct Index Index;
Index *index_new(void);                    //testkit:subject it
int index_put(Index *, int key, int val);  //testkit:op put
int index_get(Index *, int key, int *val); //testkit:op get; concurrent-readers
void index_free(Index *);                  //testkit:op free

//testkit:interface Queue model=queue
//testkit:status ok=OK full=FULL end=EMPTY busy=BUSY
//testkit:concurrent
typedef struct Queue Queue;
Queue *queue_new(void);         //testkit:subject it
int queue_push(Queue *, int);   //testkit:op push
int queue_pop(Queue *, int *);  //testkit:op pop
int queue_peek(Queue *, int *); //testkit:op peek
size_t queue_count(Queue *);    //testkit:op count
size_t queue_space(Queue *);    //testkit:op space
void queue_free(Queue *);       //testkit:op free

//testkit:interface Stack model=stack
//testkit:concurrent
typedef struct Stack Stack;
Stack *stack_new(void);         //testkit:subject it
bool stack_push(Stack *, int);  //testkit:op push
bool stack_pop(Stack *, int *); //testkit:op pop
void stack_free(Stack *);       //testkit:op free

//testkit:interface Pipe model=queue
//testkit:concurrent spsc
typedef struct Pipe Pipe;
Pipe *pipe_new(void);         //testkit:subject it
bool pipe_push(Pipe *, int);  //testkit:op push
bool pipe_pop(Pipe *, int *); //testkit:op pop
void pipe_free(Pipe *);       //testkit:op free

//testkit:interface Shelf model=stack
//testkit:concurrent
//testkit:search capacity=4
typedef struct Shelf Shelf;
Shelf *shelf_new(void);         //testkit:subject it
void shelf_push(Shelf *, int);  //testkit:op push
bool shelf_pop(Shelf *, int *); //testkit:op pop
void shelf_free(Shelf *);       //testkit:op free

//testkit:interface Bank
typedef struct Bank Bank;
Bank *bank_new(void);                   //testkit:subject it
void bank_transfer(Bank *, int amount); //testkit:concurrent
int bank_total(const Bank *);           //testkit:concurrent
void bank_free(Bank *);                 //testkit:op free

//testkit:interface Tickets
typedef struct Tickets Tickets;
Tickets *tickets_new(void);   //testkit:subject it
long tickets_draw(Tickets *); //testkit:concurrent
void tickets_free(Tickets *); //testkit:op free

#endif
