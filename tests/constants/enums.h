/* Enums with functions of every form. $FAULT plants a bug; those named Bad have one in their values. */
#include "planted.h"

#include <stdint.h>
#include <stdio.h>

/* testkit:enum string=hue_name parse=hue_parse fallback="unknown" marshal=hue_pack unmarshal=hue_unpack */
typedef enum { HUE_RED, HUE_GREEN, HUE_BLUE, HUE_AZURE = HUE_BLUE, HUE_COUNT } Hue;

static inline const char *hue_name(Hue hue) {
    static const char *const names[] = {"red", "green", "blue"};
    if (hue == HUE_BLUE && planted("unnamed")) return "unknown";
    if (hue == HUE_BLUE && planted("null-name")) return NULL;
    if (hue == HUE_BLUE && planted("twin-name")) return "red";
    if (hue == HUE_COUNT && planted("off-by-one")) return "red";
    if ((int)hue < 0 && planted("negative-crashes")) abort();
    if ((unsigned)hue < HUE_COUNT) return names[hue];
    return planted("no-fallback") ? "?" : "unknown";
}

static inline bool hue_parse(const char *text, Hue *hue) {
    static const char *const names[] = {"red", "green", "blue"};
    for (unsigned i = 0; i < HUE_COUNT; i++) {
        size_t length = planted("takes-suffix")  ? strlen(names[i])
                        : planted("takes-empty") ? strlen(text)
                                                 : 99;
        if (strncmp(text, names[i], length) != 0 || (i == HUE_GREEN && planted("refuses-name"))) continue;
        *hue = i == HUE_BLUE && planted("parses-wrong") ? HUE_GREEN : (Hue)i;
        return true;
    }
    return planted("takes-anything");
}

static inline uint8_t hue_pack(Hue hue) { return (uint8_t)(planted("packs-one-bit") ? hue & 1 : hue); }
static inline Hue hue_unpack(uint8_t byte) { return (Hue)byte; }

//testkit:enum flags string=access_name parse=access_parse marshal=access_pack unmarshal=access_unpack
typedef enum {
    MAY_NONE,
    MAY_READ = 1,
    MAY_WRITE = 2,
    MAY_RUN = 4,
    MAY_EDIT = MAY_READ | MAY_WRITE,
    MAY_ALL = 255
} Access;

static inline char *access_name(Access access, char *buffer, size_t size) {
    if (planted("drops-flag") && access == 7) access = MAY_EDIT;
    snprintf(buffer, size, "%s%s%s", access & 1 ? "r" : "", access & 2 ? "w" : "", access & 4 ? "x" : "");
    return buffer;
}

static inline int access_parse(const char *text, unsigned *access) {
    if (text[strspn(text, "rwx")]) return 0;
    for (*access = 0; *text; text++)
        *access = (planted("keeps-last-flag") ? 0 : *access) | (*text == 'r' ? 1U : *text == 'w' ? 2U : 4U);
    return 1;
}

static inline void access_pack(Access access, uint8_t bytes[2]) {
    bytes[0] = (uint8_t)(planted("packs-low-flag") ? access & -access : access);
    bytes[1] = 0;
}

static inline int access_unpack(const uint8_t *bytes, size_t length, Access *access) {
    *access = (Access)bytes[0];
    return length == 2 ? 0 : -1;
}

/* One enum, described once for each form of function. */
enum way { WAY_UNKNOWN = -1, WAY_UP, WAY_DOWN, WAY_MAX_SPEED, WAY_NUM_WAYS };

static inline const char *way_text(int way) {
    return way == WAY_UP ? "up" : way == WAY_DOWN ? "down" : way == WAY_MAX_SPEED ? "fast" : NULL;
}

static inline enum way way_of(const char *text) {
    for (int way = 0; way < WAY_NUM_WAYS; way++)
        if (!strcmp(text, way_text(way))) return (enum way)way;
    if (planted("takes-unknown") && !strcmp(text, "nowhere")) return WAY_UP;
    return planted("defaults") ? WAY_UP : WAY_UNKNOWN;
}

//testkit:enum of=way name=Returned string=way_text parse=way_of fallback=NULL

static inline size_t way_print(char *buffer, size_t size, enum way way) {
    return (size_t)(way_text(way) ? snprintf(buffer, size, "%s", way_text(way))
                                  : snprintf(buffer, size, "way(%d)", way));
}

static inline int way_index(const char *text, size_t length) {
    return length == strlen(text) ? way_of(text) : -2;
}

//testkit:enum of=way name=Printed string=way_print parse=way_index fallback="way(%d)"

static inline int way_get(enum way way, const char **text) { return (*text = way_text(way)) ? 0 : -1; }

typedef enum { SCAN_DONE = 1, SCAN_FAILED = 2 } Scan;
static inline Scan way_scan(enum way *way, const char *text) {
    if (way_of(text) == WAY_UNKNOWN) return planted("always-done") ? SCAN_DONE : SCAN_FAILED;
    *way = way_of(text);
    return SCAN_DONE;
}

//testkit:enum of=way name=Output string=way_get parse=way_scan fallback=NULL

static inline char *way_copy(enum way way) {
    return strdup(way_text(way) ? way_text(way) : way == WAY_UNKNOWN ? "nowhere" : "?");
}
static inline enum way way_try(const char *text, bool *ok) {
    *ok = way_of(text) != WAY_UNKNOWN;
    return *ok ? way_of(text) : WAY_UP;
}

//testkit:enum of=way name=Allocated string=way_copy parse=way_try fallback="?"

static inline const char *way_span(enum way way, size_t *length) {
    *length = way == WAY_UNKNOWN ? 0 : way == WAY_UP ? 2 : 4;
    return &"updownfast"[way == WAY_UP ? 0 : way == WAY_DOWN ? 2 : 6];
}

static inline enum way way_or(const char *text, enum way otherwise) {
    return way_of(text) == WAY_UNKNOWN ? otherwise : way_of(text);
}

//testkit:enum of=way name=Span string=way_span parse=way_or

static const char *const way_names[] = {"up", "down", "fast"};
static inline size_t way_consume(const char *text, enum way *way) {
    if (way_of(text) == WAY_UNKNOWN) return 0;
    *way = way_of(text);
    return strlen(text);
}

static inline int way_write(enum way way, void *buffer, size_t size, size_t *length) {
    *length = sizeof way;
    if (way == WAY_DOWN && planted("marshal-refuses")) return -1;
    return size >= sizeof way && memcpy(buffer, &way, sizeof way);
}

static inline bool way_read(const void *bytes, size_t length, enum way *way) {
    return length == sizeof *way && memcpy(way, bytes, length);
}

//testkit:enum of=way name=Table string=way_names parse=way_consume marshal=way_write unmarshal=way_read

static inline bool way_wire(enum way way, uint16_t *wire) { return (*wire = (uint16_t)(way + 9)); }
static inline void way_unwire(uint16_t wire, enum way *way) { *way = (enum way)(wire - 9); }

//testkit:enum of=WAY_UP name=Wire marshal=way_wire unmarshal=way_unwire
//testkit:enum of=way name=Text marshal=way_print unmarshal=way_index

//testkit:enum flags string=single_name fallback="?"
enum single { SINGLE_A = 1, SINGLE_B = 2, SINGLE_TOP = -0x7fffffff - 1 };
static inline const char *single_name(enum single flag) {
    return flag == SINGLE_A ? "a" : flag == SINGLE_B ? "b" : flag == SINGLE_TOP ? "top" : "?";
}

//testkit:enum aliases=GREY count=SHADES limits=DARKEST except=SPARE
enum shade { GRAY = 0, GREY = 0, BLACK, DARKEST = 1, SPARE, SHADES };

//testkit:enum
enum BadTwins { TWIN_A = 1, TWIN_B = 1 };
//testkit:enum aliases=LONE_B
enum BadAlias { LONE_A, LONE_B };
//testkit:enum count=EARLY_COUNT
enum BadCount { EARLY_A, EARLY_COUNT, EARLY_B = 1 };
//testkit:enum flags string=bits_name
enum BadBits { BIT_A = 1, BIT_B, BIT_C };
static inline const char *bits_name(enum BadBits bits) { return bits == 1 ? "a" : bits == 2 ? "b" : "ab"; }
//testkit:enum string=short_names
enum BadTable { SHORT_A, SHORT_ADDED };
static const char *const short_names[] = {"a"};

//testkit:enum; skip distinct "two spellings"
enum waived { WAIVED_A = 1, WAIVED_B = 1 };
