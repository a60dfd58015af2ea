/* The sizes past which input is refused. docs/command-line.md states them. */
#ifndef SUPPORT_BOUNDS_H
#define SUPPORT_BOUNDS_H

enum {
    MAX_HEADER_BYTES = 32 * 1024 * 1024,
    MAX_DIRECTIVE_BYTES = 4096, /* one line of directives */
    MAX_BRACKET_DEPTH = 64,     /* in a directive */
    MAX_TYPE_DEPTH = 200,       /* pointers, arrays, typedefs and structs within each other */
    MAX_VALUE_BYTES = 1024 * 1024,
    MAX_BUILDER_MEMBERS = 10000,
    MAX_STACK_BYTES = 8 * 1024 * 1024,
    MAX_MESSAGES = 200,
    MAX_ERRORS = 10000, /* after which no more directives are read */
};

#endif
