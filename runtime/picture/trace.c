/* A picture as JSON Lines. docs/timelines.md gives the format. */
#include "picture/spelling.h"

#include <inttypes.h>

enum { VERSION = 1 };

static void add_string(tk_text *into, const char *before, const char *text) {
    tk_text_format(into, "%s\"", before);
    tk_spell_json(into, text);
    tk_text_add(into, "\"");
}

static void add_header(const tk_test *t, const tk_picture *picture, tk_text *into) {
    tk_text_format(into, "{\"format\":\"testkit-trace\",\"version\":%d", VERSION);
    add_string(into, ",\"test\":", t->name);
    /* As a string, because many readers keep only 53 bits of a number. */
    tk_text_format(into, ",\"seed\":\"%" PRIu64 "\",\"lanes\":[", t->seed);
    for (size_t i = 0; i < picture->lane_count; i++) add_string(into, i ? "," : "", picture->lanes[i]);
    tk_text_format(into, "],\"omitted\":%zu", picture->omitted);
    if (picture->message) add_string(into, ",\"failure\":", picture->message);
    tk_text_add(into, "}\n");
}

static void add_moment(const tk_moment *moment, bool has_clock, tk_text *into) {
    tk_text_format(into, "{\"kind\":\"%s\",\"lane\":%u", tk_moment_kind_name(moment->kind), moment->lane);
    if (has_clock) tk_text_format(into, ",\"time\":%" PRId64, (int64_t)moment->time);
    if (moment->link) tk_text_format(into, ",\"link\":%u", moment->link);
    add_string(into, ",\"text\":", moment->text);
    if (moment->place.file) add_string(into, ",\"file\":", moment->place.file);
    if (moment->place.line) tk_text_format(into, ",\"line\":%u", moment->place.line);
    if (moment->place.function) add_string(into, ",\"function\":", moment->place.function);
    tk_text_add(into, "}\n");
}

void tk_picture_trace(const tk_test *t, const tk_picture *picture, tk_text *into) {
    add_header(t, picture, into);
    for (size_t i = 0; i < picture->count; i++) add_moment(&picture->moments[i], picture->has_clock, into);
}
