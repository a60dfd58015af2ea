/* Lets Criterion's workers start under ThreadSanitizer. */
#ifndef TK_RUNNER_PLACEMENT_H
#define TK_RUNNER_PLACEMENT_H

/* Call it before Criterion runs any test. It does nothing without ThreadSanitizer. */
void tk_place_criterion_memory(void);

#endif
