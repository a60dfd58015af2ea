/* The codecs of subjects.h. */
#include "subjects.h"

#include "../model/subjects/planted.h"

#include <inttypes.h>
#include <stdio.h>

static volatile uint8_t peeked;
static void *volatile lost;

/* Pairs of a count and a byte. */
size_t packed_bound(size_t length) { return 2 * length - (planted("bound-short") && length > 9); }

int packed_encode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length) {
    size_t longest = planted("count-wraps") ? 256 : planted("runs-shorter") ? 200 : 255;
    if (planted("encode-peeks") && in_length) peeked = in[in_length];
    if (planted("wants-bound") && capacity < 2 * in_length) return -ENOSPC;
    *length = 0;
    for (size_t at = 0, run; at < in_length; at += run) {
        for (run = 1; at + run < in_length && run < longest && in[at + run] == in[at];) run++;
        if (capacity - *length < 2U - planted("encode-overruns")) return planted("cuts-short") ? 0 : -ENOSPC;
        out[(*length)++] = (uint8_t)run;
        out[(*length)++] = in[at];
    }
    return 0;
}

int packed_decode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length) {
    *length = 0;
    if (in_length % 2 && planted("refusal-leaks")) lost = malloc(8), lost = NULL;
    if (in_length % 2 && !planted("odd-overreads")) return -EINVAL;
    for (size_t at = 0; at < in_length; at += 2) {
        while (!in[at] && planted("zero-hangs")) peeked = 0;
        if (!in[at] && planted("zero-looks-back")) peeked = in[at - 1];
        if (!in[at]) return -EINVAL;
        if (capacity - *length < (size_t)in[at] + planted("wants-spare") && !planted("decode-overruns"))
            return -ENOSPC;
        memset(out + *length, in[at + 1], in[at]);
        *length += in[at];
    }
    return 0;
}

enum { HEAD = 10 };

static unsigned shift_of(unsigned byte) { return 8 * (planted("little-endian") ? byte : 3 - byte); }

size_t page_write(uint8_t *out, size_t capacity, const Page *page) {
    size_t length = HEAD + strlen(page->title) + 1;
    if (capacity < length + planted("page-wants-spare")) return 0;
    out[0] = page->flags;
    for (unsigned i = 0; i < 4; i++) {
        out[1 + i] = (uint8_t)(page->width >> shift_of(i));
        out[5 + i] = (uint8_t)(page->height >> shift_of(i));
    }
    uint8_t spare_bits = planted("keeps-bits")       ? out[9]
                         : planted("writes-padding") ? ((const uint8_t *)page)[1]
                                                     : 0;
    out[9] = (uint8_t)((spare_bits & 0xfe) | page->unit);
    memcpy(out + HEAD, page->title, length - HEAD);
    return length;
}

bool page_read(Page *page, const uint8_t *in, size_t length) {
    if (length <= HEAD || (in[length - 1] && !planted("trusts-terminator"))) return false;
    *page = (Page){.flags = in[0], .unit = in[9] & 1, .title = strdup((const char *)in + HEAD)};
    for (unsigned i = 0; i < 4; i++) {
        page->width |= (uint32_t)in[1 + i] << shift_of(i);
        page->height |= (uint32_t)in[5 + i] << shift_of(i);
    }
    if (planted("height-16")) page->height &= 0xffff;
    return true;
}

void page_clear(Page *page) { free(page->title); }

uint8_t *track_write(const Track *track, size_t *length) {
    char *text = NULL;
    FILE *stream = open_memstream(&text, length);
    for (size_t i = 0; i < track->n_times; i++) (void)fprintf(stream, "%" PRIu64 ",", track->times[i]);
    for (size_t i = 0; i < track->n_tags; i++) (void)fprintf(stream, "#%s", track->tags[i]);
    (void)fclose(stream);
    return (uint8_t *)text;
}

/* As snprintf, it cuts its text and returns the whole length. */
int hex_write(char *out, size_t capacity, const uint8_t *in, size_t length) {
    size_t digits = capacity ? least(2 * length, capacity - 1) : 0;
    for (size_t i = 0; i < digits; i++) out[i] = "0123456789abcdef"[in[i / 2] >> (i % 2 ? 0 : 4) & 15];
    if (capacity) out[digits] = '\0';
    return (int)(planted("hides-cut") ? digits : 2 * length);
}

uint8_t *hex_read(const char *text, size_t *length) {
    size_t digits = strlen(text);
    uint8_t *bytes = digits % 2 ? NULL : calloc(digits / 2 + 1, 1);
    for (size_t i = 0; bytes && i < digits; i++)
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | ((text[i] - (text[i] > '9' ? 'a' - 10 : '0')) & 15));
    *length = digits / 2 - (planted("spoils-sample") && strcmp(text, "6c65646765722d37") == 0);
    if (planted("spoils-others") && digits > 40) --*length;
    return bytes;
}

const char *hex_sample(unsigned number) { return number % 2 ? "ledger-7" : "x"; }

struct Framer {
    size_t pieces;
};

struct Unframer {
    size_t left;
};

int frames_encode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length) {
    *length = 0;
    for (size_t at = 0, size; at < in_length; at += size) {
        size = least(in_length - at, 255);
        if (capacity - *length <= size) return -1;
        out[*length] = (uint8_t)size;
        memcpy(out + *length + 1, in + at, size);
        *length += 1 + size;
    }
    return 0;
}

Framer *framer_new(void) { return calloc(1, sizeof(Framer)); }
void framer_free(Framer *framer) { free(framer); }

int framer_encode(Framer *framer, const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity,
                  size_t *length) {
    size_t dropped = planted("drops-third-piece") && ++framer->pieces == 3;
    return frames_encode(in, in_length - dropped, out, capacity, length);
}

Unframer *unframer_new(void) { return calloc(1, sizeof(Unframer)); }
void unframer_free(Unframer *unframer) { free(unframer); }

int unframer_feed(Unframer *unframer, const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity,
                  size_t *length) {
    *length = 0;
    if (planted("forgets-frame")) unframer->left = 0;
    for (size_t at = 0; at < in_length; at++) {
        if (!unframer->left) {
            unframer->left = in[at];
            if (planted("feed-peeks")) peeked = in[at + 1];
            continue;
        }
        if (*length == capacity) return -1;
        out[(*length)++] = in[at];
        unframer->left--;
    }
    return 0;
}

int unframer_finish(Unframer *unframer) { return unframer->left ? -1 : 0; }

/* A frame that is cut short gives what it has. */
int frames_decode(const uint8_t *in, size_t in_length, uint8_t *out, size_t capacity, size_t *length) {
    return unframer_feed(&(Unframer){0}, in, in_length, out, capacity, length);
}
