/* The malloc family as weak definitions, which give way to the user's own. */
#define TK_BINDING __attribute__((weak))
#include "interpose/family.h"

#include <testkit/heap.h>

const char tk_interposer_weak = 0;
