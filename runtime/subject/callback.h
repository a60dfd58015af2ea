/* The callbacks that generated code passes for $cb. */
#ifndef TK_SUBJECT_CALLBACK_H
#define TK_SUBJECT_CALLBACK_H

#include "subject/instance.h"

/* What to pass for $ud. It lasts until the instance is closed. Without a listener, the callback returns 0. */
void *tk_callback_cookie(tk_test *t, const tk_callback *callback, tk_listener *listener);

#endif
