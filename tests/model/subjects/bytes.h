/* Queues and stacks of bytes, in the styles that libraries give them. All are one store underneath. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Bytes Bytes;
Bytes *bytes_new(size_t capacity);
void bytes_free(Bytes *);
size_t bytes_write(Bytes *, const void *data, size_t length);
size_t bytes_read(Bytes *, void *buffer, size_t capacity);
size_t bytes_peek(const Bytes *, void *buffer, size_t capacity);
size_t bytes_peek_at(const Bytes *, size_t offset, void *buffer, size_t capacity);
size_t bytes_skip(Bytes *, size_t count);
size_t bytes_count(const Bytes *);
size_t bytes_space(const Bytes *);
void bytes_clear(Bytes *);

/* All or nothing. */
bool bytes_put(Bytes *, const void *data, size_t length);
bool bytes_get(Bytes *, void *buffer, size_t length);

/* These abort where the bytes or the room are lacking. */
void bytes_must_put(Bytes *, const void *data, size_t length);
void bytes_must_get(Bytes *, void *buffer, size_t length);
void bytes_must_drop(Bytes *, size_t count);

/* At most three bytes a call, and -1 for none. */
int bytes_trickle_in(Bytes *, const void *data, int length);
int bytes_trickle_out(Bytes *, void *buffer, int capacity);

/* It does not wrap round. It returns how far the buffer is used, or zero where the bytes do not fit. */
size_t bytes_append(Bytes *, const void *data, size_t length);

/* The bytes up to where the ring wraps. */
const void *bytes_front(const Bytes *, size_t *length);

/* Each with its length before it. */
typedef enum { MAIL_OK = 1, MAIL_FULL, MAIL_EMPTY, MAIL_SMALL } MailStatus;
MailStatus bytes_send(Bytes *, const void *data, size_t length);
MailStatus bytes_receive(Bytes *, void *buffer, size_t capacity, size_t *length);
long bytes_receive_cut(Bytes *, void *buffer, size_t capacity);
size_t bytes_messages(const Bytes *);

size_t bytes_unwind(Bytes *, void *buffer, size_t capacity, bool top_first);
bool bytes_prepend(Bytes *, const void *data, size_t length);
