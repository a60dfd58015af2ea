/* The shared library that the probe watches. */
#ifndef TK_TESTS_LIBRARY_H
#define TK_TESTS_LIBRARY_H

enum { LIBRARY_BLOCKS = 10 };

/* Block n has 2^n bytes. The array must start zeroed. */
void library_allocate(void *blocks[LIBRARY_BLOCKS]);
void library_free(void *block);
void library_work(void);

#endif
