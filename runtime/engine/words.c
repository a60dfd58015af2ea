/* Gathers the constants that a subject compares text with, in a fuzzer that is linked with --wrap for these
 * functions. libFuzzer keeps only the last few comparisons, and a subject's own lookups flush those. */
#include "core/own.h"
#include "engine/corpus.h"

#include <link.h>
#include <string.h>

enum { MOST_SEGMENTS = 128, SLOTS = 1024 };

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names */
__attribute__((weak)) __typeof__(strcmp) __real_strcmp;
__attribute__((weak)) __typeof__(strncmp) __real_strncmp;
__attribute__((weak)) __typeof__(memcmp) __real_memcmp;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static struct { uintptr_t start, size; } segments[MOST_SEGMENTS];
static size_t segment_count;

/* Only the thread that runs the cases gathers. */
static _Thread_local bool gathers;
static tk_word words[SLOTS];
static size_t word_count;

static int add_segments(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    for (const ElfW(Phdr) *header = object->dlpi_phdr; header < object->dlpi_phdr + object->dlpi_phnum;
         header++)
        if (header->p_type == PT_LOAD && !(header->p_flags & PF_W) && segment_count < MOST_SEGMENTS) {
            segments[segment_count].start = object->dlpi_addr + header->p_vaddr;
            segments[segment_count++].size = header->p_memsz;
        }
    return 0;
}

void tk_words_gather(void) {
    dl_iterate_phdr(add_segments, NULL);
    gathers = true;
}

tk_word tk_words_pick(uint64_t number) { return word_count ? words[number % word_count] : (tk_word){0}; }

static void notice(const char *start, size_t most, bool is_text) {
    if (!gathers || tk_inside_runtime || !most) return;
    bool is_new = false;
    for (size_t i = 0; i < segment_count; i++)
        is_new |= (uintptr_t)start - segments[i].start < segments[i].size;
    for (size_t i = 0; is_new && i < word_count; i++) is_new = words[i].start != start;
    if (is_new && word_count < SLOTS)
        words[word_count++] = (tk_word){start, is_text ? strnlen(start, most) : most};
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) int __wrap_strcmp(const char *left, const char *right) {
    notice(left, PTRDIFF_MAX, true);
    notice(right, PTRDIFF_MAX, true);
    return __real_strcmp(left, right);
}

__attribute__((weak)) int __wrap_strncmp(const char *left, const char *right, size_t size) {
    notice(left, size, true);
    notice(right, size, true);
    return __real_strncmp(left, right, size);
}

__attribute__((weak)) int __wrap_memcmp(const void *left, const void *right, size_t size) {
    notice(left, size, false);
    notice(right, size, false);
    return __real_memcmp(left, right, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
