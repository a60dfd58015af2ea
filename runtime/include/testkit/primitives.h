/* Everything that a hand-written test is made of, without Criterion. */
#ifndef TESTKIT_PRIMITIVES_H
#define TESTKIT_PRIMITIVES_H

/* A header before this one may have left packing on, or have macros named like ordinary words. */
#pragma pack(push)
#pragma pack()
#include <testkit/shield.h>

#include <testkit/assert.h>
#include <testkit/bench.h>
#include <testkit/clock.h>
#include <testkit/concurrent.h>
#include <testkit/disk.h>
#include <testkit/files.h>
#include <testkit/golden.h>
#include <testkit/poll.h>
#include <testkit/property.h>
#include <testkit/random.h>
#include <testkit/sim.h>
#include <testkit/test.h>

#include <testkit/unshield.h>
#pragma pack(pop)

#endif
