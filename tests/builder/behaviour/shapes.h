/* Structs with every kind of member that a builder knows. */
#ifndef SHAPES_H
#define SHAPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef enum { PLAIN, BOLD = 4 } Weight;

typedef struct {
    int x; //testkit:default 3
    int y;
} Point;

typedef struct {
    const char *key;
    const char *value;
} Tag;

typedef struct {
    const char *title; //testkit:default "untitled"
    const int id;
    bool shown;
    double scale;  //testkit:default 1.5
    Weight weight; //testkit:default BOLD
    enum { LEFT, RIGHT } side;
    char code[4]; //testkit:default "abc"
    unsigned wet : 1;
    int : 2;
    int tilt : 3; //testkit:default -2
    bool locked : 1;
    Point corner;
    Point centre; //testkit:default {.y = 9}
    struct {
        struct {
            short depth;
        } inner;
        char *note;
    } nested;
    struct {
        int anonymous;
    };
    union {
        uint32_t word;
        uint8_t octets[4];
    };
    union {
        long number;
        const char *text;
    } either;
    int primes[3]; //testkit:default {2, 3}
    int grid[2][2];
    char names[2][4];
    int (*measure)(int);
    void *borrowed;
    volatile int ticks;
    _Atomic int shared;
} Shape;

typedef struct {
    const uint8_t *body; //testkit:default "hi"
    uint8_t body_len;
    const char *name;
    size_t name_len;
    Point *points;
    int point_count;
    const char **replies;
    size_t reply_count;
    Tag *tags;
    size_t tag_count;
    Tag slots[2];
    short recent[3];
    size_t recent_count;
    char label[8];
    size_t label_len;
    struct {
        const void *key;
        size_t key_len;
        unsigned value : 4;
    } * counters;
    size_t counter_count;
    unsigned char *cursor;
} Message;

typedef struct {
    int *items;
    size_t capacity, count;
} Vector;

typedef struct tree {
    const char *name;
    struct tree *children;
    size_t child_count;
    struct tree *next;
    int count;
} Tree;

struct packet {
    uint16_t len;
    uint8_t flags;
    uint8_t data[];
};

struct line {
    int number;
    char text[];
};

struct environment {
    size_t count;
    Tag variables[0];
};

struct samples {
    int rate;
    short values[];
};

typedef union {
    int whole;
    struct {
        const int *items;
        size_t count;
    } list;
} Variant;

struct __attribute__((packed)) wire {
    char tag;
    uint64_t number;
    const char *text;
};

struct block {
    _Alignas(128) int first;
};

/* Each form of a defaults function. The directive loses. */
typedef struct {
    int port; //testkit:default 1
    const char *host;
} Address;
static inline Address address_defaults(void) { return (Address){80, "localhost"}; }

typedef struct {
    int tries;
} retry_t;
static inline void retry_defaults(retry_t *retry) { retry->tries = 5; }

struct limits {
    int most;
};
static inline const struct limits *limits_defaults(void) {
    static const struct limits usual = {7};
    return &usual;
}

typedef struct {
    Address address;
    retry_t retry;
    struct limits limits;
} Client;

/* A handle that only its own functions may touch. */
typedef struct name *Name;
static inline Name name_new(unsigned number) { return (Name)strdup(number % 2 ? "odd" : "even"); }
static inline Name name_copy(Name name) { return (Name)strdup((char *)name); }
static inline bool name_equal(Name left, Name right) { return strcmp((char *)left, (char *)right) == 0; }
static inline void name_free(Name name) { free(name); }
//testkit:type Name gen=name_new copy=name_copy eq=name_equal free=name_free

typedef struct {
    Name name;
} Badge;

/* Names that would meet. */
struct clash {
    struct {
        int b;
    } a;
    int a_b;
    int c;
};
int clash_with_c(void);

int shape_area(Shape shape);

#endif
