/* Subjects that abort if a benchmark leaves their hot path. $FAULT plants a cost. They are in subjects.c. */
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

//testkit:interface Slots model=map
//testkit:status ok=0 miss=-ENOENT full=-ENOSPC
typedef struct Slots Slots;

//testkit:subject roomy $self = slots_new(200)
//testkit:subject tight $self = slots_new(10)
Slots *slots_new(size_t room);
//testkit:op free
void slots_free(Slots *slots);
//testkit:op put; concurrent; allocs 0; latency 500us; instructions 3000
int slots_put(Slots *slots, int key, int value);
//testkit:op get; concurrent; allocs 0; latency 500us; percentiles p50=500us p999=1s; req REQ-1
int slots_get(Slots *slots, int key, int *value);
//testkit:op del; concurrent; allocs 1
int slots_del(Slots *slots, int key);
//testkit:op count; concurrent-readers; instructions 200
size_t slots_count(Slots *slots);
//testkit:op clear
void slots_clear(Slots *slots);

//testkit:interface Line model=queue
typedef struct Line Line;

//testkit:subject fixed
Line *line_new(void);
//testkit:op free
void line_free(Line *line);
//testkit:op push; taken
void line_push(Line *line, char *text);
//testkit:op pop; owned free; allocs 0
char *line_pop(Line *line);
//testkit:pure; status ok=0
int line_broken(const Line *line, int key);
