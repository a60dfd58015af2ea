/* The processes of the session that a program leads. Its number is theirs alone until the leader is reaped.
 */
#ifndef TK_TERM_SESSION_H
#define TK_TERM_SESSION_H

#include "core/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

bool tk_session_is_empty(pid_t session);

/* To the leader's group, and to the processes in others, such as a shell's jobs. */
void tk_session_signal(pid_t session, int number);

/* Such as `sh (412), cat (413)`. */
void tk_session_print(pid_t session, tk_text *into);

/* Whether every thread is waiting. `*activity` is the same in two calls only if none ran in between. */
bool tk_session_is_asleep(pid_t session, uint64_t *activity);

#endif
