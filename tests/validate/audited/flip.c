/* Inverts each byte. */
#include "flip.h"

int flip_bytes(const void *in, size_t in_length, void *out, size_t capacity, size_t *length) {
    *length = in_length;
    if (capacity < in_length) return -1;
    for (size_t i = 0; i < in_length; i++) ((unsigned char *)out)[i] = ((const unsigned char *)in)[i] ^ 0xff;
    return 0;
}
