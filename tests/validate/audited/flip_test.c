/* A hand-written test that covers a requirement. */
#include "flip.h"

#include <testkit/criterion.h>

// testkit-covers FLIP-1
TK_TEST(flip, turns_zero_to_ones) {
    unsigned char byte = 0;
    size_t length;
    tk_equal(t, flip_bytes("", 1, &byte, 1, &length), 0);
    tk_equal(t, byte, 0xff);
}
