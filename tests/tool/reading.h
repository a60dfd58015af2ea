/* Reads a comment from memory, for the tests of the directive parser. */
#ifndef TESTS_READING_H
#define TESTS_READING_H

#include "directive/directive.h"
#include "support/diagnostic.h"

#include <string.h>

typedef struct {
    Directives directives;
    const char *messages;
    bool broken;
} Reading;

static inline Reading read_bytes(const char *comment, size_t length) {
    GString *sink = pool_text();
    diagnostics_reset(sink);
    SourceFile *file = NEW(SourceFile, .path = "a.h", .text = comment, .length = length);
    Reading reading = {0};
    reading.directives = directives_in_comment((Location){file, 0}, length, &reading.broken);
    directives_check_composition(reading.directives);
    reading.messages = sink->str;
    return reading;
}

static inline Reading read_comment(const char *comment) { return read_bytes(comment, strlen(comment)); }

static inline void forget_readings(void) {
    diagnostics_reset(NULL);
    pool_release();
}

#endif
