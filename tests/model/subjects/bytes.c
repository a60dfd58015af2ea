/* A ring of bytes, with the faults that FAULT names. */
#include "bytes.h"

#include "planted.h"

struct Bytes {
    size_t capacity, first, count, messages;
    unsigned char data[];
};

Bytes *bytes_new(size_t capacity) {
    Bytes *ring = calloc(1, sizeof *ring + capacity);
    if (ring) ring->capacity = capacity;
    return ring;
}

void bytes_free(Bytes *ring) { free(ring); }
size_t bytes_count(const Bytes *ring) {
    return planted("count-full") ? ring->count % ring->capacity : ring->count;
}
size_t bytes_space(const Bytes *ring) { return ring->capacity - ring->count + planted("space-too-large"); }
size_t bytes_messages(const Bytes *ring) { return ring->messages; }

void bytes_clear(Bytes *ring) {
    if (!planted("clear-keeps") || !ring->first) ring->count = 0;
}

size_t bytes_write(Bytes *ring, const void *data, size_t length) {
    size_t taken = least(length, ring->capacity - ring->count), end = ring->first + ring->count;
    if (planted("aborts") && length == 7) abort();
    if (planted("wedges") && !ring->count && ring->first) return 0;
    for (size_t i = 0; i < taken; i++) {
        bool restarts = planted("wrap") && end < ring->capacity && end + i >= ring->capacity;
        ring->data[(end + i) % ring->capacity] =
            ((const unsigned char *)data)[restarts ? end + i - ring->capacity : i];
    }
    if (planted("stops-at-nul")) ring->count -= taken - strnlen(data, taken);
    ring->count += taken;
    return planted("claims-all") ? length : taken;
}

size_t bytes_peek_at(const Bytes *ring, size_t offset, void *buffer, size_t capacity) {
    size_t given = least(capacity, ring->count - least(offset, ring->count));
    for (size_t i = 0; i < given; i++)
        ((unsigned char *)buffer)[i] = ring->data[(ring->first + offset + i) % ring->capacity];
    return given;
}

size_t bytes_peek(const Bytes *ring, void *buffer, size_t capacity) {
    size_t given = bytes_peek_at(ring, 0, buffer, capacity);
    if (planted("terminates")) ((char *)buffer)[given] = 0;
    return given;
}

static size_t advance(Bytes *ring, size_t count) {
    ring->first = (ring->first + count) % ring->capacity;
    if (planted("narrow-index")) ring->first = (uint8_t)ring->first;
    ring->count -= count;
    return count;
}

size_t bytes_skip(Bytes *ring, size_t count) {
    if (planted("skip-stays") && count < ring->count) return ring->count -= count, count;
    return advance(ring, planted("skip-unclamped") ? count : least(count, ring->count));
}

size_t bytes_read(Bytes *ring, void *buffer, size_t capacity) {
    size_t given = bytes_peek_at(ring, 0, buffer, capacity);
    advance(ring, planted("drops-rest") ? ring->count : given);
    return given;
}

bool bytes_put(Bytes *ring, const void *data, size_t length) {
    if (planted("always-full")) return false;
    if (length > ring->capacity - ring->count && !planted("partial-refusal")) return false;
    return bytes_write(ring, data, length) == length;
}

bool bytes_get(Bytes *ring, void *buffer, size_t length) {
    return length <= ring->count && bytes_read(ring, buffer, length) == length;
}

void bytes_must_put(Bytes *ring, const void *data, size_t length) {
    if (!bytes_put(ring, data, length)) abort();
}

void bytes_must_get(Bytes *ring, void *buffer, size_t length) {
    if (!bytes_get(ring, buffer, length)) abort();
}

void bytes_must_drop(Bytes *ring, size_t count) {
    if (bytes_skip(ring, count) != count) abort();
}

int bytes_trickle_in(Bytes *ring, const void *data, int length) {
    size_t taken = bytes_write(ring, data, least((size_t)length, 3));
    return taken || !length ? (int)taken : -1;
}

int bytes_trickle_out(Bytes *ring, void *buffer, int capacity) {
    return ring->count ? (int)bytes_read(ring, buffer, least((size_t)capacity, 3)) : -1;
}

size_t bytes_append(Bytes *ring, const void *data, size_t length) {
    if (ring->first + ring->count + length >= ring->capacity) return 0;
    bytes_write(ring, data, length);
    return ring->first + ring->count;
}

const void *bytes_front(const Bytes *ring, size_t *length) {
    *length = least(ring->count, ring->capacity - ring->first);
    return *length ? ring->data + ring->first : NULL;
}

MailStatus bytes_send(Bytes *ring, const void *data, size_t length) {
    if (length + 1 > ring->capacity - ring->count) return MAIL_FULL;
    uint8_t header = (uint8_t)(planted("short-header") ? length % 64 : length);
    bytes_write(ring, &header, 1);
    bytes_write(ring, data, length);
    ring->messages++;
    return MAIL_OK;
}

MailStatus bytes_receive(Bytes *ring, void *buffer, size_t capacity, size_t *length) {
    uint8_t header = 0;
    if (!bytes_peek(ring, &header, 1)) return MAIL_EMPTY;
    *length = header;
    if (header > capacity) return MAIL_SMALL;
    advance(ring, 1);
    bytes_read(ring, buffer, header);
    ring->messages--;
    return MAIL_OK;
}

long bytes_receive_cut(Bytes *ring, void *buffer, size_t capacity) {
    unsigned char whole[UINT8_MAX];
    size_t length = 0;
    if (bytes_receive(ring, whole, sizeof whole, &length) != MAIL_OK) return -1;
    memcpy(buffer, whole, least(length, capacity));
    return (long)least(length, capacity);
}

size_t bytes_unwind(Bytes *ring, void *buffer, size_t capacity, bool top_first) {
    size_t given = least(capacity, ring->count);
    top_first ^= planted("turns-long") && given > 4;
    ring->count -= given;
    for (size_t i = 0; i < given; i++)
        ((unsigned char *)buffer)[i] =
            ring->data[planted("from-bottom") ? i : ring->count + (top_first ? given - 1 - i : i)];
    return given;
}

bool bytes_prepend(Bytes *ring, const void *data, size_t length) {
    if (length > ring->capacity - ring->count) return false;
    ring->first = (ring->first + ring->capacity - length) % ring->capacity;
    ring->count += length;
    for (size_t i = 0; i < length; i++)
        ring->data[(ring->first + i) % ring->capacity] = ((const unsigned char *)data)[i];
    return true;
}
