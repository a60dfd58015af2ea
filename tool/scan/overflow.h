/* Turns an overflow of the stack into a message: libclang recurses without limit on nested declarators. */
#ifndef SCAN_OVERFLOW_H
#define SCAN_OVERFLOW_H

/* From now on, an overflow blames the header at `path` and exits with 1. Call it before libclang starts. */
void overflow_blame(const char *path);

#endif
