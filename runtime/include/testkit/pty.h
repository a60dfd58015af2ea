/* Runs a program on a real pseudo-terminal. <testkit/term.h> drives it; this is what only a process has. */
#ifndef TESTKIT_PTY_H
#define TESTKIT_PTY_H

#include <testkit/term.h>

/* The lists are TK_STRINGS. */
typedef struct tk_pty_options {
    const char *const *command;     /* the program, found as execvp does, and its arguments */
    int columns, rows;              /* zero: 80 by 24 */
    const char *const *environment; /* "NAME=value" sets a variable, and "NAME" removes it */
    const char *directory;          /* where it starts; NULL for the current one */
    const char *const *ignored;     /* how the sequences begin that are to be dropped */
} tk_pty_options;

/* tk_pty_start(t, .command = TK_STRINGS("vi", "notes"), options...)
 * The program leads a new session, and is killed if the calling thread ends first. */
#define tk_pty_start(t, ...) tk_pty_start_at(t, TK_HERE, (tk_pty_options){__VA_ARGS__})
tk_term *tk_pty_start_at(tk_test *t, tk_origin origin, tk_pty_options options);

/* Sends bytes as they are. */
#define tk_pty_write(term, bytes, size) tk_pty_write_at(term, TK_HERE, bytes, size)
_Bool tk_pty_write_at(tk_term *term, tk_origin origin, const char *bytes, size_t size);

/* Sends a signal to the program's process group. */
#define tk_pty_signal(term, number) tk_pty_signal_at(term, TK_HERE, number)
_Bool tk_pty_signal_at(tk_term *term, tk_origin origin, int number);

/* Waits for this text in the raw output, after what the last such wait found. */
#define tk_pty_wait_output(term, text) tk_pty_wait_output_at(term, TK_HERE, text)
_Bool tk_pty_wait_output_at(tk_term *term, tk_origin origin, const char *text);

/* Waits for the program to end: its exit status, or minus the signal that killed it. Output may follow. */
#define tk_pty_wait_exit(term) tk_pty_wait_exit_at(term, TK_HERE)
int tk_pty_wait_exit_at(tk_term *term, tk_origin origin);

/* Waits until no process has the terminal open, and all output has been read. */
#define tk_pty_drain(term) tk_pty_drain_at(term, TK_HERE)
_Bool tk_pty_drain_at(tk_term *term, tk_origin origin);

/* A copy of the output as of the last wait, and a NUL that `*size` does not count. `size` may be NULL. */
#define tk_pty_transcript(term, size) tk_pty_transcript_at(term, TK_HERE, size)
const char *tk_pty_transcript_at(tk_term *term, tk_origin origin, size_t *size);

/* These three drain first. */

/* The terminal's settings and modes are as they were, and were undone in an order that works. */
#define tk_pty_restored(term) tk_pty_restored_at(term, TK_HERE)
_Bool tk_pty_restored_at(tk_term *term, tk_origin origin);

/* The same, and the mode that was set last was always undone first. */
#define tk_pty_restored_in_reverse(term) tk_pty_restored_in_reverse_at(term, TK_HERE)
_Bool tk_pty_restored_in_reverse_at(tk_term *term, tk_origin origin);

/* The text is on the main screen or in its scrollback, where the shell's next prompt will not overwrite it.
 */
#define tk_pty_kept(term, text) tk_pty_kept_at(term, TK_HERE, text)
_Bool tk_pty_kept_at(tk_term *term, tk_origin origin, const char *text);

#endif
