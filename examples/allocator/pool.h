/* An allocator over one run of memory, as firmware has. */
#ifndef POOL_H
#define POOL_H

#include <stddef.h>
#include <stdint.h>

//testkit:interface Pool model=allocator
//testkit:domain blk align=16
//testkit:domain n range=0..SIZE_MAX
//testkit:search steps=1000 depth=4
typedef struct Pool Pool;

//testkit:subject small $self = pool_new(16384)
Pool *pool_new(size_t capacity);
void pool_delete(Pool *pool); //testkit:op free

void *pool_alloc(Pool *pool, size_t size);                //testkit:op alloc
void *pool_zeros(Pool *pool, size_t size);                //testkit:op alloc; zeroed
void *pool_realloc(Pool *pool, void *block, size_t size); //testkit:op realloc
void pool_release(Pool *pool, void *block);               //testkit:op release
size_t pool_usable(const Pool *pool, const void *block);  //testkit:op size

#endif
