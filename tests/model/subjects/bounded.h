/* Subjects whose size matters, and some that nothing constructs, in bounded.c. $FAULT plants a fault. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Rows Rows;
Rows *rows_new(size_t most);
void rows_free(Rows *rows);
bool rows_put(Rows *rows, uint16_t key, int value);
void rows_cache(Rows *rows, uint16_t key, int value);
bool rows_get(Rows *rows, uint16_t key, int *value);
int rows_has(Rows *rows, uint16_t key);
bool rows_del(Rows *rows, uint16_t key);
bool rows_push(Rows *rows, int value);
bool rows_pop(Rows *rows, int *value);
bool rows_write(Rows *rows, const char *bytes, size_t length);
size_t rows_read(Rows *rows, char *bytes, size_t capacity);
int rows_put_copying(Rows *rows, uint16_t key, int value);
int rows_del_copying(Rows *rows, uint16_t key);
void rows_each(Rows *rows, void (*visit)(uint16_t key, int value, void *cookie), void *cookie);
size_t rows_count(Rows *rows);
void rows_clear(Rows *rows);
void rows_compact(Rows *rows);
void *rows_alloc(Rows *rows, size_t size);
void rows_release(Rows *rows, void *block);

/* The same one each time. */
Rows *rows_shared(void);
