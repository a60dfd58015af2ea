/* A plain memoised search, which shares no code with the checker: the reference for its verdicts and speed.
 */
#ifndef ORACLE_H
#define ORACLE_H

#include <stdbool.h>
#include <testkit/linearize.h>

/* A model whose states are the bytes at `state`, of which there are `*size` and room for ORACLE_ROOM. */
typedef bool oracle_step(unsigned char *state, size_t *size, const tk_history_call *call);

enum { ORACLE_ROOM = 1 << 16 };

/* Each key starts from no bytes. A key that takes more than `most_steps` is undecided. */
tk_linearizability oracle_verdict(oracle_step *step, const tk_history_call *calls, size_t count,
                                  size_t most_steps);

#endif
