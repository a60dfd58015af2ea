/* Functions of each kind of parameter. They behave alike on every target, but for the last two. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_SIDES 12

enum colour { RED, GREEN = 5, BLUE };

struct shape {
    char name[6];
    enum colour colour;
    unsigned sides : 4;
    int16_t corners[2];
    const char *label;
    const int32_t *weights;
    size_t weight_count;
};

struct summary {
    bool is_red;
    int64_t weight;
    char name[6];
    struct {
        int16_t left, right;
    } span;
};

//testkit:interface portable
//testkit:status ok=0 invalid=-1 small=-2

//testkit:op other $out = mix($in1, $in2)
uint32_t mix(int32_t left, uint8_t right);

//testkit:op other $out = widen($in)
int64_t widen(int64_t number);

//testkit:domain in range=-1000..1000
double halve(double number);

//testkit:op other
int shout(const char *text, char *buffer, size_t capacity, size_t *length);

//testkit:op other $out = find_dot($in.ptr, $in.len)
size_t find_dot(const void *bytes, size_t length);

//testkit:domain in.sides range=3..MOST_SIDES
int summarize(const struct shape *shape, struct summary *summary);

//testkit:owned free
char *name_of(enum colour colour);

//testkit:op other $out = scramble($in)
unsigned long scramble(unsigned long seed);

//testkit:op other $out = checksum($in)
int32_t checksum(const char *text);
