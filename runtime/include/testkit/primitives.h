/* Everything that a hand-written test is made of, without Criterion. */
#ifndef TESTKIT_PRIMITIVES_H
#define TESTKIT_PRIMITIVES_H

#include <testkit/assert.h>
#include <testkit/clock.h>
#include <testkit/concurrent.h>
#include <testkit/files.h>
#include <testkit/golden.h>
#include <testkit/poll.h>
#include <testkit/random.h>
#include <testkit/test.h>

#endif
