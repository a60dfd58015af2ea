/* One durable store, described as a map, a buffered map, a map with transactions, a queue and a stack. */
#include <stddef.h>

typedef struct vault vault;

vault *vault_open(const char *directory, int defers);
void vault_close(vault *self);
int vault_put(vault *self, int key, const char *value);
int vault_get(vault *self, int key, const char **value);
int vault_del(vault *self, int key);
size_t vault_count(vault *self);
int vault_save(vault *self);
int vault_begin(vault *self);
int vault_push(vault *self, int item);
int vault_take(vault *self, int is_stack, int *item);
