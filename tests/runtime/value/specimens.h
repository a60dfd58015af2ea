/* Types with their descriptions, and domains with oracles that share no code with the runtime. */
#ifndef TK_TESTS_SPECIMENS_H
#define TK_TESTS_SPECIMENS_H

/* testkit-waive test-boundary: the specimens serve only tests of internals */
#include "value/value.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define FIELD(owner, member, described, ...) \
    { .name = #member, .type = &(described), .offset = offsetof(owner, member), __VA_ARGS__ }
#define STRUCT(spelling, list, ...)                                                          \
    {                                                                                        \
        .name = #spelling, .kind = TK_KIND_STRUCT, .size = sizeof(spelling),                 \
        .alignment = _Alignof(spelling), .count = COUNT(list), .fields = (list), __VA_ARGS__ \
    }

#define LENGTH(least, most) .has_length = true, .min_length = (least), .max_length = (most)
#define RANGE(type, least, most) \
    .min = &(const type){least}, .max = &(const type) { most }
#define LIST(type, ...) \
    (const type[]) { __VA_ARGS__ }
#define ONEOF(type, ...) .oneof = LIST(type, __VA_ARGS__), .oneof_count = COUNT((LIST(type, __VA_ARGS__)))

enum color { COLOR_NONE = -1, COLOR_RED = 3, COLOR_GREEN = 4, COLOR_BLUE = 100 };
typedef char label[12];

struct point {
    signed char x; /* padding follows */
    int64_t y;
};

struct flags {
    unsigned low : 3;
    int delta : 7; /* crosses a byte */
    bool on : 1;
    int tint : 4; /* described as an enum color, of which not all fit */
    uint64_t wide : 40;
};

struct user {
    char *name;
    label nick;
    struct point home;
    long double score;
    int grid[3];
    tk_bytes photo;
};

/* Two slices share a length that is too narrow for the longer edges. */
struct table {
    char **keys;
    struct point *points;
    unsigned count : 5;
};

struct blob {
    unsigned char *data;
    signed char size;
};

struct tree {
    struct tree *children;
    size_t count;
    int leaf;
};

union cell {
    char *text;
    float real;
    int64_t whole;
};

struct __attribute__((packed)) packet {
    signed char kind;
    char *note;
    double weight;
    int tail[];
};

extern const tk_type bool_type, int8_type, uint8_type, int_type, int64_type, uint64_type, int128_type,
    uint128_type, float_type, double_type, long_double_type, color_type, label_type, pointer_type, grid_type,
    point_type, flags_type, user_type, table_type, blob_type, tree_type, cell_type, packet_type;

typedef struct specimen {
    const char *name;
    const tk_type *type;
    bool (*holds)(const void *value); /* NULL if every value will do */
    tk_domain domain;
} specimen;

extern const specimen specimens[];
extern const size_t specimen_count;

typedef struct samples {
    void *values[1024];
    size_t count;
} samples;

/* Some plain values, every edge, and the relatives of the first `related` of those. */
samples samples_of(const specimen *of, uint64_t seed, size_t related, tk_arena *arena);

#endif
