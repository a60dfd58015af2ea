/* The sanitizers and valgrind, as the guard sees them. Each function does nothing where they are absent. */
#ifndef TK_RUNNER_DETECTORS_H
#define TK_RUNNER_DETECTORS_H

#include <stdbool.h>

/* From now on a sanitizer's report trips the guard. */
void tk_detectors_start(void);

/* Trips the guard if a detector has reported something and let the program go on. */
void tk_detectors_inspect(void);

/* Runs LeakSanitizer now instead of at exit, while the test can still be blamed. */
void tk_detectors_find_leaks(void);

/* A test that was cut short leaks, and that report would bury the real one. */
void tk_detectors_forgive_leaks(void);

/* Keeps ThreadSanitizer from reporting the calling thread's accesses. */
void tk_detectors_ignore_thread(void);

bool tk_detectors_watch_threads(void);

#endif
