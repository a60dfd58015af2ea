/* Correct codecs with the signatures that libraries commonly have, and as few directives as each needs.
 * $FAULT breaks a Sheet. */
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int16_t x, y;
} Point;

//testkit:op encode
static inline int point_format(Point point, char *text, size_t size) {
    return snprintf(text, size, "%d,%d", point.x, point.y);
}

//testkit:op decode
static inline bool point_parse(const char *text, Point *point) {
    return sscanf(text, "%6hd,%6hd", &point->x, &point->y) == 2;
}

//testkit:interface Badge model=codec
typedef struct {
    uint64_t high, low;
} Badge;

/* Its 40 digits are more than ERANGE, so some cut text is just that long. */
//testkit:op encode
static inline int badge_format(const Badge *badge, char *text, size_t size) {
    int length = snprintf(text, size, "%020llu%020llu", (unsigned long long)badge->high,
                          (unsigned long long)badge->low);
    return (size_t)length < size ? 0 : ERANGE;
}

typedef struct {
    uint32_t id;
} Ticket;

//testkit:op encode $out.len = ticket_write(&$val, $out.ptr, $out.cap)
static inline int ticket_write(const Ticket *ticket, uint8_t *bytes, size_t capacity) {
    if (capacity < sizeof *ticket) return -1;
    memcpy(bytes, ticket, sizeof *ticket);
    return sizeof *ticket;
}

//testkit:op decode
static inline int ticket_read(Ticket *ticket, const uint8_t *bytes, size_t length) {
    if (length < sizeof *ticket) return -1;
    memcpy(ticket, bytes, sizeof *ticket);
    return sizeof *ticket;
}

static inline void port_pack(uint16_t port, uint8_t bytes[2]) { memcpy(bytes, &port, 2); }
static inline void port_unpack(const uint8_t bytes[2], uint16_t *port) { memcpy(port, bytes, 2); }

//testkit:interface port model=codec
//testkit:op bound  $out = 2
//testkit:op encode $out.len = (port_pack($val, $out.ptr), 2)
//testkit:op decode port_unpack($in.ptr, &$out)
//testkit:domain    in len=2..2

//testkit:interface Sheet model=codec
typedef struct {
    uint8_t tags_len;
    uint8_t *tags;
    uint8_t marks_len;
    uint16_t *marks;
} Sheet;

//testkit:op encode
static inline int sheet_write(const Sheet *sheet, uint8_t *bytes, size_t capacity, size_t *length) {
    static uint8_t calls;
    if (!capacity) return -1;
    bool varies = getenv("FAULT") && sheet->marks_len > 2 && sheet->marks[1] > 255;
    *bytes = varies ? calls++ : sheet->tags_len;
    *length = 1;
    return 0;
}
