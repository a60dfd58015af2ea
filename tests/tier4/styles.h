/* Correct subjects in unusual styles. Each aborts if it is misused, and allocates on its error path alone. */
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds only a number of units. Unless it wraps, what is taken out makes no room. */
typedef struct Box Box;
Box *box_new(size_t room, bool wraps);
void box_free(Box *box);
size_t box_write(Box *box, const void *data, size_t length);
size_t box_read(Box *box, void *buffer, size_t capacity);
size_t box_skip(Box *box, size_t count);
int box_trickle(Box *box, const void *data, int length);
bool box_put(Box *box, const void *data, size_t length);
void box_must_put(Box *box, const void *data, size_t length);
void box_must_drop(Box *box, size_t count);
void box_must_push(Box *box, int item);
int box_must_pop(Box *box);
size_t box_space(const Box *box);
int box_spend(Box *box);
void box_touch(Box *box, int value);

size_t box_size(unsigned number);
void *box_alloc(Box *box, size_t size);
void *box_realloc(Box *box, void *block, size_t old_size, size_t size);
void box_release(Box *box, void *block, size_t size);

int box_begin(Box *box);
int box_commit(Box *box);
int box_set(Box *box, uint8_t key, int value);
int box_get(Box *box, uint8_t key, int *value);
int box_del(Box *box, uint8_t key);
void box_clear(Box *box);

/* Blocks of 16 bytes. */
int box_load(Box *box, unsigned block, void *buffer, unsigned count);
int box_store(Box *box, unsigned block, const void *data, unsigned count);
int box_write_at(Box *box, long offset, const void *data, int length);
