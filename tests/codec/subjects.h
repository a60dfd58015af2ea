/* Codecs of each shape. They are correct, until $FAULT plants one bug. */
#ifndef SUBJECTS_H
#define SUBJECTS_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

//testkit:interface Packed model=codec val=bytes
//testkit:status ok=0 small=-ENOSPC invalid=-EINVAL

//testkit:op bound; name bound
size_t packed_bound(size_t length);
//testkit:op encode; name encode
int packed_encode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length);
//testkit:op decode; name decode
int packed_decode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length);

typedef enum { UNIT_MM, UNIT_INCH } Unit;
typedef struct {
    uint8_t flags;
    uint32_t width, height;
    Unit unit;
    char *title;
} Page;

//testkit:interface Pages model=codec

//testkit:op encode; name encode
size_t page_write(uint8_t *out, size_t capacity, const Page *page);
//testkit:op decode; name decode; owned page_clear
bool page_read(Page *page, const uint8_t *in, size_t length);
void page_clear(Page *page);

/* Two lists, each behind its length. */
typedef struct {
    size_t n_times;
    uint64_t *times;
    size_t n_tags;
    char **tags;
} Track;

//testkit:interface Tracks model=codec val=Track

//testkit:op encode $out.ptr = track_write(&$val, &$out.len)
//testkit:name encode; owned free
uint8_t *track_write(const Track *track, size_t *length);

//testkit:interface Hex model=codec val=bytes

//testkit:op encode $out.len = hex_write($out.ptr, $out.cap, $val.ptr, $val.len)
//testkit:name encode; role out cstr
int hex_write(char *out, size_t capacity, const uint8_t *in, size_t length);
//testkit:op decode; name decode; owned free
uint8_t *hex_read(const char *text, size_t *length);
const char *hex_sample(unsigned number);

/* Frames of a length and as many bytes. Each piece becomes frames of its own. */
//testkit:interface Framer model=codec val=bytes
//testkit:subject plain $self = framer_new()
typedef struct Framer Framer;
Framer *framer_new(void);
//testkit:op free
void framer_free(Framer *framer);
//testkit:op feed; name feed
int framer_encode(Framer *framer, const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity,
                  size_t *length);
//testkit:op decode; name decode
int frames_decode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length);

//testkit:interface Unframer model=codec val=bytes
//testkit:subject plain $self = unframer_new()
typedef struct Unframer Unframer;
Unframer *unframer_new(void);
//testkit:op free
void unframer_free(Unframer *unframer);
//testkit:op feed; name feed
int unframer_feed(Unframer *unframer, const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity,
                  size_t *length);
//testkit:op finish; name finish
int unframer_finish(Unframer *unframer);
//testkit:op encode; name encode
int frames_encode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length);

#endif
