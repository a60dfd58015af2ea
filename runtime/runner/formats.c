/* Writes results for people, and as TAP, JUnit XML and JSON. */
#include "runner/formats.h"

#include <inttypes.h>
#include <string.h>

static void add_text(tk_output *output, const char *text, tk_escape *escape) {
    tk_output_escaped(output, text, strlen(text), escape);
}

static void add_first_line(tk_output *output, const char *text, tk_escape *escape) {
    tk_output_escaped(output, text, strcspn(text, "\n"), escape);
}

static void add_details(tk_output *output, const tk_result *result, tk_escape *escape) {
    add_text(output, result->assertions, escape);
    add_text(output, result->text, escape);
    if (result->verdict == TK_FAILED) add_text(output, result->rerun, escape);
}

/* Not %f, whose decimal point follows the locale. */
static void add_seconds(tk_output *output, uint64_t milliseconds) {
    tk_output_format(output, "%" PRIu64 ".%03" PRIu64, milliseconds / 1000, milliseconds % 1000);
}

/* Reports are not indented, so that editors find the `file:line:` at the start of their lines. */
static void console_add_any(tk_output *output, const tk_result *result, size_t number) {
    static const char *const words[] = {[TK_PASSED] = "PASS ", [TK_FAILED] = "FAIL ", [TK_SKIPPED] = "SKIP "};
    (void)number;
    tk_output_add(output, words[result->verdict]);
    add_text(output, result->name, NULL);
    tk_output_add(output, result->verdict == TK_SKIPPED && *result->text ? ": " : "\n");
    tk_output_lines(output, "", result->text);
    if (result->verdict != TK_FAILED) return;
    tk_output_add(output, result->rerun); /* byte for byte, or it would name another file */
    tk_output_add(output, "\n");
}

static void console_add(tk_output *output, const tk_result *result, size_t number) {
    if (result->verdict != TK_PASSED) console_add_any(output, result, number);
}

static void console_end(tk_output *output, const tk_results *results) {
    tk_output_format(output, "%zu passed, %zu failed, %zu skipped\n", results->totals[TK_PASSED],
                     results->totals[TK_FAILED], results->totals[TK_SKIPPED]);
}

/* Meson does not know TAP's `\#`, and would read a directive into the name. */
static const char *tap_escape(char character) {
    static const char *const spellings[128] = {['#'] = "\\x23", ['\n'] = "\\n"};
    return spellings[(unsigned char)character];
}

static void tap_begin(tk_output *output, const tk_results *results) {
    tk_output_format(output, "TAP version 13\n1..%zu\n", results->planned);
}

static void tap_add(tk_output *output, const tk_result *result, size_t number) {
    const char *text = result->text;
    tk_output_format(output, "%s %zu - ", result->verdict == TK_FAILED ? "not ok" : "ok", number);
    add_text(output, result->name, tap_escape);
    if (result->verdict == TK_SKIPPED) {
        tk_output_add(output, " # SKIP ");
        add_first_line(output, text, NULL);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    tk_output_add(output, "\n");
    tk_output_lines(output, "# ", result->assertions);
    tk_output_lines(output, "# ", text);
    if (result->verdict == TK_FAILED) tk_output_lines(output, "# ", result->rerun);
}

const char *tk_xml_escape(char character) {
    static const char *const spellings[128] = {
        ['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;"};
    return spellings[(unsigned char)character];
}

static void xml_add_case(tk_output *output, const tk_result *result) {
    const char *last_part = strrchr(result->name, '/');
    tk_output_add(output, "    <testcase name=\"");
    add_text(output, result->name, tk_xml_escape);
    tk_output_add(output, "\" classname=\"");
    tk_output_escaped(output, result->name, last_part ? (size_t)(last_part - result->name) : 0,
                      tk_xml_escape);
    tk_output_add(output, "\" time=\"");
    add_seconds(output, result->milliseconds);
    if (result->verdict == TK_PASSED) {
        tk_output_add(output, "\"/>\n");
        return;
    }
    const char *element = result->verdict == TK_FAILED ? "failure" : "skipped";
    tk_output_format(output, "\">\n      <%s message=\"", element);
    add_first_line(output, *result->assertions ? result->assertions : result->text, tk_xml_escape);
    tk_output_add(output, "\">");
    add_details(output, result, tk_xml_escape);
    tk_output_format(output, "</%s>\n    </testcase>\n", element);
}

static void xml_end(tk_output *output, const tk_results *results) {
    tk_output_add(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    tk_output_add(output,
                  results->shard ? "  <testsuite name=\"testkit shard " : "  <testsuite name=\"testkit");
    if (results->shard) add_text(output, results->shard, tk_xml_escape);
    tk_output_format(output, "\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
                     results->count, results->totals[TK_FAILED], results->totals[TK_SKIPPED]);
    for (size_t index = 0; index < results->count; index++) xml_add_case(output, &results->items[index]);
    tk_output_add(output, "  </testsuite>\n</testsuites>\n");
}

const char *tk_json_escape(char character) {
    static const char *const spellings[128] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n", ['\t'] = "\\t"};
    return spellings[(unsigned char)character];
}

static void json_end(tk_output *output, const tk_results *results) {
    static const char *const words[] = {
        [TK_PASSED] = "passed", [TK_FAILED] = "failed", [TK_SKIPPED] = "skipped"};
    tk_output_add(output, "{\"version\": 1, ");
    if (results->shard) {
        tk_output_add(output, "\"shard\": \"");
        add_text(output, results->shard, tk_json_escape);
        tk_output_add(output, "\", ");
    }
    tk_output_format(output, "\"passed\": %zu, \"failed\": %zu, \"skipped\": %zu, \"tests\": [",
                     results->totals[TK_PASSED], results->totals[TK_FAILED], results->totals[TK_SKIPPED]);
    for (size_t index = 0; index < results->count; index++) {
        const tk_result *result = &results->items[index];
        tk_output_add(output, index ? ",\n  {\"name\": \"" : "\n  {\"name\": \"");
        add_text(output, result->name, tk_json_escape);
        tk_output_format(output, "\", \"status\": \"%s\", \"seconds\": ", words[result->verdict]);
        add_seconds(output, result->milliseconds);
        if (result->runs) tk_output_format(output, ", \"runs\": %" PRIu64, result->runs);
        tk_output_add(output, ", \"report\": \"");
        add_details(output, result, tk_json_escape);
        tk_output_add(output, "\"}");
    }
    tk_output_add(output, "\n]}\n");
}

const tk_format tk_formats[TK_FORMAT_COUNT] = {
    [TK_FORMAT_TAP] = {.name = "tap", .begin = tap_begin, .add = tap_add},
    [TK_FORMAT_XML] = {.name = "xml", .end = xml_end},
    [TK_FORMAT_JSON] = {.name = "json", .end = json_end},
};

const tk_format tk_format_console = {.name = "console", .add = console_add, .end = console_end};
const tk_format tk_format_verbose_console = {.name = "console", .add = console_add_any, .end = console_end};
