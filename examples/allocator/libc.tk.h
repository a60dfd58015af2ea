/* Describes the C library's allocator. */
#include <malloc.h>
#include <stdlib.h>

//testkit:interface libc model=allocator
//testkit:search cases=100 steps=400 depth=3

//testkit:op alloc   malloc
//testkit:op alloc   calloc; name calloc
//testkit:op alloc   posix_memalign; name posix_memalign
//testkit:op realloc realloc
//testkit:op release free
//testkit:op size    malloc_usable_size
