/* Turns the events of a narrated run into what a person reads. */
#ifndef TK_SIM_STORY_H
#define TK_SIM_STORY_H

#include "sched/record.h"

/* Objects get names and sites get lines. The test owns the picture. `message` is NULL after a pass. */
tk_picture tk_story_of(tk_test *t, const tk_run_record *record, const char *message);

/* A line on where a crash was. */
void tk_story_print_last_place(const tk_picture *story, tk_text *into);

/* Lines on who holds and who waits. */
void tk_story_print_violations(const tk_picture *story, tk_text *into);

/* Lines on the last steps; or, if brief, only on faults and switches. */
void tk_story_print_steps(const tk_picture *story, bool is_brief, tk_text *into);

#endif
