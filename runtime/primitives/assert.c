/* Decides assertions and words their failures. */
#include "core/own.h"
#include "core/test.h"
#include "primitives/diff.h"
#include "primitives/operand.h"
#include "value/literal.h"
#include "value/value.h"

#include <string.h>

enum { BYTES_BEFORE_DIFFERENCE = 16 };

static const struct {
    unsigned orders; /* in which it holds */
    const char *wording;
} relations[] = {
    [TK_RELATION_EQUAL] = {TK_ORDER_SAME | TK_ORDER_ALIKE, ""},
    [TK_RELATION_NOT_EQUAL] = {TK_ORDER_BELOW | TK_ORDER_ABOVE | TK_ORDER_APART, "anything but "},
    [TK_RELATION_LESS] = {TK_ORDER_BELOW, "less than "},
    [TK_RELATION_AT_MOST] = {TK_ORDER_BELOW | TK_ORDER_SAME, "at most "},
    [TK_RELATION_GREATER] = {TK_ORDER_ABOVE, "greater than "},
    [TK_RELATION_AT_LEAST] = {TK_ORDER_ABOVE | TK_ORDER_SAME, "at least "},
    [TK_RELATION_CONTAINS] = {0, "it to contain "},
};

/* The length of the first macro argument in `arguments`. */
static size_t expression_length(const char *arguments) {
    size_t length = 0, depth = 0;
    for (char quote = 0, next; (next = arguments[length]) && (next != ',' || depth || quote); length++) {
        if (quote && next == '\\')
            length++;
        else if (next == quote)
            quote = 0;
        else if (!quote && (next == '"' || next == '\''))
            quote = next;
        else if (!quote)
            depth += (next == '(') - (next == ')');
    }
    return length;
}

static void begin_line(tk_site site, tk_text *text) {
    if (text->length) tk_text_add(text, "\n");
    tk_text_add_span(text, site.arguments, expression_length(site.arguments));
    tk_text_add(text, ": ");
}

static TK_PRINTF(2, 0) void add_message(tk_text *text, const char *format, va_list arguments) {
    tk_text message = {0};
    if (format) tk_text_vformat(&message, format, arguments);
    if (message.length) tk_text_format(text, "\nnote: %s", message.data);
    tk_text_free(&message);
}

/* A macro, because only the variadic function itself can reach the user's message. */
#define FAIL(site, text, format)                          \
    __extension__({                                       \
        va_list arguments;                                \
        va_start(arguments, format);                      \
        add_message(text, format, arguments);             \
        va_end(arguments);                                \
        tk_test_fail_with((site).t, (site).origin, text); \
    })

/* The commonest claim, which a search makes millions of times, without copying the operands. */
static bool is_same_integer(const tk_operand *got, const tk_claim *claim) {
    const tk_operand *want = &claim->operand;
    bool may_differ_in_sign = got->kind != want->kind && (got->value[0] | got->value[1]) >> 63;
    return claim->relation == TK_RELATION_EQUAL && got->kind <= TK_OPERAND_UNSIGNED &&
           want->kind <= TK_OPERAND_UNSIGNED && got->value[0] == want->value[0] &&
           got->value[1] == want->value[1] && !may_differ_in_sign;
}

static bool holds(tk_operand got, tk_claim claim) {
    if (claim.relation != TK_RELATION_CONTAINS)
        return tk_operand_order(got, claim.operand) & relations[claim.relation].orders;
    const char *text = tk_operand_pointer(got);
    const char *part = tk_operand_pointer(claim.operand);
    return text && part && strstr(text, part);
}

static tk_span string_of(tk_operand operand) {
    return operand.kind == TK_OPERAND_STRING ? tk_span_load(&tk_type_string, operand.value) : (tk_span){0};
}

static bool has_lines(tk_span text) { return text.length && memchr(text.start, '\n', text.length - 1); }

/* False where two literals say it well enough. */
static bool describe_strings(tk_span got, tk_span want, tk_text *text) {
    if (has_lines(got) || has_lines(want)) {
        tk_diff_lines(got, want, text);
        return true;
    }
    size_t offset = tk_diff_offset(got, want);
    if (offset < TK_LITERAL_BYTES) return false;
    size_t skipped = offset - BYTES_BEFORE_DIFFERENCE;
    tk_text_add(text, "got ...");
    tk_literal_string((tk_span){got.start + skipped, got.length - skipped}, text);
    tk_text_add(text, ", want ...");
    tk_literal_string((tk_span){want.start + skipped, want.length - skipped}, text);
    tk_text_format(text, " (they differ from byte %zu)", offset);
    return true;
}

static void describe(tk_operand got, tk_claim claim, tk_text *text) {
    bool strings = got.kind == TK_OPERAND_STRING && claim.operand.kind == TK_OPERAND_STRING &&
                   tk_operand_pointer(got) && tk_operand_pointer(claim.operand);
    if (strings && claim.relation == TK_RELATION_EQUAL &&
        describe_strings(string_of(got), string_of(claim.operand), text))
        return;
    tk_text_add(text, "got ");
    tk_operand_print(got, claim.operand, text);
    tk_text_format(text, ", want %s", relations[claim.relation].wording);
    tk_operand_print(claim.operand, got, text);
    if (strings && claim.relation == TK_RELATION_CONTAINS && string_of(got).length > TK_LITERAL_BYTES)
        tk_text_format(text, "; the whole text:\n%s", string_of(got).start);
}

bool tk_assert_claims(tk_site site, tk_operand got, const tk_claim *claims, const char *format, ...) {
    if (is_same_integer(&got, claims) && claims[1].relation == TK_RELATION_END) return true;
    TK_RUNTIME_SCOPE;
    tk_text text = {0};
    for (; claims->relation != TK_RELATION_END; claims++) {
        if (holds(got, *claims)) continue;
        begin_line(site, &text);
        describe(got, *claims, &text);
    }
    return !text.length || FAIL(site, &text, format);
}

bool tk_assert_near(tk_site site, tk_operand got, tk_operand want, tk_operand tolerance, const char *format,
                    ...) {
    TK_RUNTIME_SCOPE;
    if (tk_operand_distance(got, want) <= tk_operand_number(tolerance)) return true;
    tk_text text = {0};
    begin_line(site, &text);
    describe(got, (tk_claim){TK_RELATION_EQUAL, want}, &text);
    tk_text_add(&text, " within ");
    tk_operand_print(tolerance, tolerance, &text);
    return FAIL(site, &text, format);
}

bool tk_assert_bytes(tk_site site, const void *got, size_t got_size, const void *want, size_t want_size,
                     const char *format, ...) {
    TK_RUNTIME_SCOPE;
    bool got_absent = !got && got_size, want_absent = !want && want_size;
    tk_span got_bytes = {got, got_size}, want_bytes = {want, want_size};
    if (!got_absent && !want_absent && tk_diff_is_empty(got_bytes, want_bytes)) return true;
    tk_text text = {0};
    begin_line(site, &text);
    if (got_absent || want_absent)
        tk_text_format(&text, "%s NULL with a size of %zu", got_absent ? "got" : "want",
                       got_absent ? got_size : want_size);
    else
        tk_diff_bytes(got_bytes, want_bytes, &text);
    return FAIL(site, &text, format);
}

static void describe_statuses(tk_site site, const tk_type *type, tk_operand got, tk_operand want,
                              tk_text *text) {
    begin_line(site, text);
    tk_text_add(text, "got ");
    tk_operand_print_status(got, type, text);
    tk_text_add(text, ", want ");
    tk_operand_print_status(want, type, text);
}

bool tk_assert_status(tk_site site, const tk_type *type, tk_operand got, tk_operand want, const char *format,
                      ...) {
    TK_RUNTIME_SCOPE;
    if (tk_operands_equal(got, want)) return true;
    tk_text text = {0};
    describe_statuses(site, type, got, want, &text);
    return FAIL(site, &text, format);
}

static void describe_fields(tk_site site, const tk_type *type, const void *got, const void *want,
                            tk_text *text) {
    tk_text root = {0};
    tk_text_format(&root, *site.arguments == '*' ? "(%s)" : "%s", site.arguments);
    tk_value_diff(type, got, want, root.data, text);
    tk_text_truncate(text, text->length - 1);
    tk_text_free(&root);
}

static tk_operand widened(const void *value) {
    return tk_operand_of(TK_OPERAND_SIGNED, sizeof(int64_t), *(const int64_t *)value);
}

bool tk_assert_described(tk_site site, const tk_type *type, const void *got, const void *want,
                         const char *format, ...) {
    TK_RUNTIME_SCOPE;
    bool is_integer =
        type->kind == TK_KIND_ENUM || type->kind == TK_KIND_INTEGER || type->kind == TK_KIND_BOOL;
    if (is_integer ? tk_operands_equal(widened(got), widened(want)) : tk_value_equal(type, got, want))
        return true;
    tk_text text = {0};
    if (is_integer)
        describe_statuses(site, type, widened(got), widened(want), &text);
    else
        describe_fields(site, type, got, want, &text);
    return FAIL(site, &text, format);
}
