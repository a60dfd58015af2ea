/* Equality and diffs. One walk serves both, so that they cannot disagree. */
#include "core/own.h"
#include "value/hooks.h"
#include "value/literal.h"
#include "value/print.h"
#include "value/value.h"

#include <math.h>
#include <string.h>

/* Where differences go. Without one, the walk ends at the first. */
typedef struct report {
    tk_text path;
    tk_text *lines;
} report;

typedef struct pair {
    const tk_type *type;
    const void *got, *want;
    bool in_union;
} pair;

static bool compare(pair both, report *to);

static size_t common_prefix(tk_span left, tk_span right) {
    size_t length = 0;
    while (length < left.length && length < right.length && left.start[length] == right.start[length])
        length++;
    return length;
}

static bool spans_equal(tk_span left, tk_span right) {
    if (left.length != right.length) return false;
    if (!left.start || !right.start) return left.start == right.start;
    return memcmp(left.start, right.start, left.length) == 0;
}

static bool floats_equal(pair both) {
    if (both.in_union)
        return memcmp(both.got, both.want, tk_float_format_of(both.type)->significant_bytes) == 0;
    long double got = tk_float_load(both.type, both.got);
    long double want = tk_float_load(both.type, both.want);
    return got == want || (isnan(got) && isnan(want));
}

static bool uses_hook(pair both) { return TK_HAS_HOOK(both.type, equal) && !both.in_union; }

static bool uses_spans(pair both) {
    tk_kind kind = both.type->kind;
    bool pointed_to = kind == TK_KIND_STRING || kind == TK_KIND_BYTES;
    return !uses_hook(both) && (kind == TK_KIND_TEXT || (pointed_to && !both.in_union));
}

static bool leaves_equal(pair both) {
    TK_RUNTIME_SCOPE;
    const tk_type *type = both.type;
    if (uses_hook(both)) return type->hooks->equal(both.got, both.want);
    if (uses_spans(both)) return spans_equal(tk_span_load(type, both.got), tk_span_load(type, both.want));
    if (type->kind == TK_KIND_FLOAT) return floats_equal(both);
    return memcmp(both.got, both.want, type->kind == TK_KIND_BYTES ? offsetof(tk_bytes, cap) : type->size) ==
           0;
}

static void begin_line(report *to) {
    const char *path = tk_text_string(&to->path);
    tk_text_format(to->lines, "%s%sgot ", path, *path ? ": " : "");
}

/* Long strings are cut short, and may then look alike. */
static void locate_difference(tk_span got, tk_span want, tk_text *into) {
    size_t common = got.start && want.start ? common_prefix(got, want) : 0;
    if (common >= TK_LITERAL_BYTES) tk_text_format(into, " (they differ from byte %zu)", common);
}

static bool compare_leaves(pair both, report *to) {
    if (leaves_equal(both)) return true;
    if (!to) return false;
    begin_line(to);
    tk_print_part(both.type, both.got, both.in_union, to->lines);
    tk_text_add(to->lines, ", want ");
    tk_print_part(both.type, both.want, both.in_union, to->lines);
    if (uses_spans(both))
        locate_difference(tk_span_load(both.type, both.got), tk_span_load(both.type, both.want), to->lines);
    tk_text_add(to->lines, "\n");
    return false;
}

static bool compare_elements(tk_elements got, tk_elements want, bool in_union, report *to) {
    bool equal = true;
    size_t mark = to ? to->path.length : 0;
    for (size_t index = 0; index < got.count && (equal || to); index++) {
        if (to) tk_text_format(&to->path, "[%zu]", index);
        equal &= compare((pair){got.type, tk_element(got, index), tk_element(want, index), in_union}, to);
        if (to) tk_text_truncate(&to->path, mark);
    }
    return equal;
}

/* An empty slice equals an empty slice, NULL or not. */
static bool compare_slices(tk_elements got, tk_elements want, report *to) {
    bool alike = got.count == want.count && (got.count == 0 || !got.start == !want.start);
    bool as_text = tk_type_is_byte(got.type);
    tk_span got_text = {got.start, got.count};
    tk_span want_text = {want.start, want.count};
    if (alike && (got.count == 0 || !got.start)) return true;
    if (alike && !as_text) return compare_elements(got, want, false, to);
    if (alike && spans_equal(got_text, want_text)) return true;
    if (!to) return false;
    begin_line(to);
    tk_print_slice(got, to->lines);
    tk_text_add(to->lines, ", want ");
    tk_print_slice(want, to->lines);
    if (as_text) locate_difference(got_text, want_text, to->lines);
    tk_text_add(to->lines, "\n");
    return false;
}

static bool compare_field(pair owners, const tk_field *field, report *to) {
    const tk_type *owner = owners.type;
    bool in_union = owners.in_union || field->overlaps;
    if (field->type->kind == TK_KIND_SLICE && !in_union)
        return compare_slices(tk_slice_elements(owner, field, owners.got),
                              tk_slice_elements(owner, field, owners.want), to);
    tk_wide scratch[2] = {0};
    const void *got = tk_field_open(owner, field, owners.got, &scratch[0]);
    const void *want = tk_field_open(owner, field, owners.want, &scratch[1]);
    return compare((pair){field->type, got, want, in_union}, to);
}

static bool compare_fields(pair both, report *to) {
    bool equal = true;
    size_t mark = to ? to->path.length : 0;
    for (size_t index = 0; index < both.type->count && (equal || to); index++) {
        const tk_field *field = &both.type->fields[index];
        if (to && tk_field_is_named(field)) tk_text_format(&to->path, "%s%s", mark ? "." : "", field->name);
        equal &= compare_field(both, field, to);
        if (to) tk_text_truncate(&to->path, mark);
    }
    return equal;
}

static bool compare(pair both, report *to) {
    const tk_type *type = both.type;
    if (type->kind == TK_KIND_STRUCT && !uses_hook(both)) return compare_fields(both, to);
    if (type->kind == TK_KIND_ARRAY && !uses_hook(both))
        return compare_elements(tk_array_elements(type, both.got), tk_array_elements(type, both.want),
                                both.in_union, to);
    return compare_leaves(both, to);
}

bool tk_value_equal(const tk_type *type, const void *left, const void *right) {
    return compare((pair){type, left, right, false}, NULL);
}

void tk_value_diff(const tk_type *type, const void *got, const void *want, const char *root, tk_text *into) {
    report to = {.lines = into};
    tk_text_add(&to.path, root);
    compare((pair){type, got, want, false}, &to);
    tk_text_free(&to.path);
}
