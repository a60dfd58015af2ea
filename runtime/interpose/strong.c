/* The malloc family as strong definitions, which displace those of Clang's sanitizers. */
#include "interpose/family.h"

#include <testkit/heap.h>

const char tk_interposer_strong = 0;
