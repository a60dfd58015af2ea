/* Ending the process past everything that listens. */
#ifndef TK_RUNNER_EXITS_H
#define TK_RUNNER_EXITS_H

_Noreturn void tk_exit_now(int status);

#endif
