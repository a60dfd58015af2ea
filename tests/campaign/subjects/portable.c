/* The functions of portable.h, with the fault that $FAULT names. */
#include "portable.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has(const char *fault) { return getenv("FAULT") && !strcmp(getenv("FAULT"), fault); }

uint32_t mix(int32_t left, uint8_t right) {
    if (has("segv")) (void)raise(SIGSEGV);
    if (has("bus")) (void)raise(SIGBUS);
    if (has("abort")) abort();
    if (has("killed")) (void)raise(SIGKILL);
    if (has("exit")) exit(3);
    if (has("chatter")) printf("%d", (int)getpid());
    while (has("hang")) pause();
    while (has("flood")) printf("%999999s", "");
    if (has("descendant") && !fork()) _exit(pause());
    return (uint32_t)left * 31 + right + (has("unstable") ? (uint32_t)getpid() : has("integer"));
}

int64_t widen(int64_t number) { return has("int64") ? number ^ INT64_C(1) << 40 : number; }

double halve(double number) { return has("float") ? number / 2 + 0x1p-40 : number / 2; }

int shout(const char *text, char *buffer, size_t capacity, size_t *length) {
    *length = strlen(text) + 1;
    if (*length > capacity) return -2;
    memcpy(buffer, text, *length - 1);
    buffer[*length - 1] = has("bytes") ? '?' : '!';
    *length -= has("length");
    return has("status") ? -1 : 0;
}

size_t find_dot(const void *bytes, size_t length) {
    const char *dot = memchr(bytes, '.', length);
    return dot ? (size_t)(dot - (const char *)bytes) : SIZE_MAX;
}

int summarize(const struct shape *shape, struct summary *summary) {
    if (shape->sides < 3 || shape->sides > MOST_SIDES || strlen(shape->name) >= sizeof shape->name) abort();
    memset(summary, has("padding") ? 0xff : 0, sizeof *summary);
    summary->is_red = shape->colour == RED;
    summary->weight = (int64_t)strlen(shape->label);
    for (size_t i = 0; i < shape->weight_count; i++) summary->weight += shape->weights[i];
    memcpy(summary->name, shape->name, strlen(shape->name) + 1);
    summary->span.left = shape->corners[0];
    summary->span.right = shape->corners[1] ^ has("field");
    return 0;
}

char *name_of(enum colour colour) {
    if (has("null")) return NULL;
    return strdup(has("string") ? "grey" : colour == RED ? "red" : "not red");
}

unsigned long scramble(unsigned long seed) { return (seed + 7) * 2654435761UL >> 8; }

int32_t checksum(const char *text) {
    int32_t sum = 0;
    while (*text) sum += *text++;
    return sum;
}
