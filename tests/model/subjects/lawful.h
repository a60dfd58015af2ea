/* Queues, and interfaces without a model, in lawful.c. $FAULT plants a fault. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

//testkit:interface Ring model=queue
//testkit:search cases=150 steps=2000 depth=5
typedef struct Ring Ring;

//testkit:subject fixed
Ring *ring_new(void);
//testkit:op free
void ring_free(Ring *ring);
//testkit:op push; status ok=true full=false
bool ring_push(Ring *ring, int item);
//testkit:op pop
bool ring_pop(Ring *ring, int *item);
//testkit:op peek
bool ring_peek(Ring *ring, int *item);
//testkit:op count
size_t ring_count(Ring *ring);
//testkit:op space
size_t ring_space(Ring *ring);

//testkit:interface Pile model=stack
//testkit:search cases=150 steps=400 depth=5 capacity=8
typedef struct Pile Pile;

//testkit:subject fixed
Pile *pile_new(void);
//testkit:op free
void pile_free(Pile *pile);
//testkit:op push
void pile_push(Pile *pile, int item);
//testkit:op pop
bool pile_pop(Pile *pile, int *item);

//testkit:interface Pool model=stack
//testkit:search cases=100 steps=400 depth=3
typedef struct Pool Pool;

//testkit:subject growing $self = pool_new(true)
//testkit:subject fixed $self = pool_new(false)
Pool *pool_new(bool grows);
//testkit:op free
void pool_free(Pool *pool);
//testkit:op push
void pool_push(Pool *pool, int item);
//testkit:op pop
bool pool_pop(Pool *pool, int *item);

//testkit:interface Meter
//testkit:search cases=150 steps=400
typedef struct Meter Meter;

//testkit:subject plain $self = meter_new(false)
//testkit:subject packed $self = meter_new(true)
Meter *meter_new(bool is_packed);
//testkit:op free
void meter_free(Meter *meter);
//testkit:mutator; domain in range=1..100
void meter_add(Meter *meter, int amount);
//testkit:idempotent; domain in range=0..9
void meter_mark(Meter *meter, int mark);
//testkit:monotonic
long meter_total(const Meter *meter);
//testkit:bounded 0..100
int meter_level(Meter *meter);
//testkit:pure
int meter_marks(const Meter *meter);
//testkit:pure
int meter_peak(const Meter *meter);
//testkit:pure
int meter_at(const Meter *meter, int valid_index);
size_t meter_capacity(const Meter *meter);
