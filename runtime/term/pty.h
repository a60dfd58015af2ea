/* A program on a pseudo-terminal. */
#ifndef TK_TERM_PTY_H
#define TK_TERM_PTY_H

#include "term/term.h"

#include <sys/types.h>
#include <termios.h>
#include <testkit/pty.h>

typedef struct {
    tk_term term;
    int master; /* -1 unless it is open */
    pid_t pid;  /* zero until it has started; it is reaped only when the terminal closes */
    bool exited, exit_was_seen;
    int status; /* as tk_pty_wait_exit gives it */
    tk_text command, transcript;
    size_t matched; /* where the next wait for output starts */
    struct termios found, left;
} tk_pty;

/* An assertion: NULL for a terminal of the other level. */
tk_pty *tk_pty_of(tk_term *term, tk_origin origin);

/* Opens the terminal and starts the program on it. Returns 0 or an errno value, and names the step. */
int tk_pty_launch(tk_pty *pty, const tk_pty_options *options, const char **step);

/* The program's side of the terminal; or -1. */
int tk_pty_open_peer(const tk_pty *pty);

/* Tells the kernel the screen's size, and so the program. */
bool tk_pty_announce_size(const tk_pty *pty);

#endif
