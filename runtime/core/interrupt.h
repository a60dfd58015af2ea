/* Ctrl-C, for work that can stop cleanly. A second one ends the process. */
#ifndef TK_CORE_INTERRUPT_H
#define TK_CORE_INTERRUPT_H

#include <stdbool.h>

/* `notify` may be NULL, and runs in the handler. Does nothing if SIGINT is ignored or has a handler. */
void tk_interrupt_catch(void (*notify)(void));
void tk_interrupt_release(void);

bool tk_is_interrupted(void);

#endif
