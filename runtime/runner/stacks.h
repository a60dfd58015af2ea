/* Alternate signal stacks, without which a thread whose stack has overflowed dies unreported. */
#ifndef TK_RUNNER_STACKS_H
#define TK_RUNNER_STACKS_H

#include <stdbool.h>
#include <stddef.h>

void tk_stack_protect_main_thread(void);

/* For a thread that has just started on a stack of `size` bytes. Returns what to release when it ends. */
void *tk_stack_protect(size_t size);
void tk_stack_release(void *alternate);

/* Whether a fault at that address means that the calling thread ran out of stack. */
bool tk_stack_overflowed_at(const void *address);

#endif
