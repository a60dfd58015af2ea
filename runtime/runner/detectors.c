/* Makes every report of a sanitizer or of valgrind a failure. */
#include "runner/detectors.h"

#include "core/own.h"
#include "runner/guard.h"
#include "runner/output.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_COUNT_ERRORS 0U
#endif

#define HOOK __attribute__((used, visibility("default")))

static const char mark[] = "reported here";
static char summary[512]; /* of the first report */
static unsigned earlier_valgrind_errors;
static bool leaks_forgiven;

static void trip(void) {
    tk_guard_trip(mark, "%s; its report is on standard error",
                  *summary ? summary : "a sanitizer found a fault");
}

__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
__attribute__((weak)) void __lsan_do_leak_check(void);
__attribute__((weak)) void __tsan_init(void);
__attribute__((weak)) void AnnotateIgnoreReadsBegin(const char *file, int line);

/* Weak, so that the user's own win. Beside ASan, gcc's UBSan is a second runtime with a death callback of its
 * own, and is heard only through its summary. */
HOOK __attribute__((weak)) const char *__asan_default_options(void) { return "halt_on_error=1"; }
HOOK __attribute__((weak)) const char *__tsan_default_options(void) {
    return "halt_on_error=1:atexit_sleep_ms=0:die_after_fork=0";
}
HOOK __attribute__((weak)) const char *__lsan_default_options(void) { return "print_summary=1"; }
HOOK __attribute__((weak)) const char *__ubsan_default_options(void) {
    return "halt_on_error=1:print_summary=1:print_stacktrace=1";
}

HOOK __attribute__((weak)) int __lsan_is_turned_off(void) { return leaks_forgiven; }

/* Every sanitizer calls this with the last line of a report, whatever its options say about going on. It is
 * strong because clang links weak definitions of all these hooks ahead of ours. */
HOOK void __sanitizer_report_error_summary(const char *line) {
    TK_RUNTIME_SCOPE;
    static const char heading[] = "SUMMARY: ";
    tk_output errors = {.descriptor = STDERR_FILENO};
    tk_output_add(&errors, line);
    tk_output_add(&errors, "\n");
    tk_output_flush(&errors);

    if (strncmp(line, heading, sizeof heading - 1) == 0) line += sizeof heading - 1;
    size_t length = strlen(line);
    while (length && strchr(". ", line[length - 1])) length--;
    if (length > 3 && strncmp(line + length - 3, " in", 3) == 0) length -= 3; /* UBSan names no function */
    if (!*summary) (void)snprintf(summary, sizeof summary, "%.*s", (int)length, line);
    bool has_more_to_print = strstr(line, "AddressSanitizer") && !strstr(line, " leaked in ");
    if (!has_more_to_print) trip();
}

void tk_detectors_start(void) {
    earlier_valgrind_errors = VALGRIND_COUNT_ERRORS;
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(trip);
}

void tk_detectors_inspect(void) {
    if (*summary) trip();
    if (VALGRIND_COUNT_ERRORS > earlier_valgrind_errors)
        tk_guard_trip(mark, "valgrind found a fault; its report is on standard error");
}

void tk_detectors_find_leaks(void) {
    if (__lsan_do_leak_check) __lsan_do_leak_check();
}

void tk_detectors_forgive_leaks(void) { leaks_forgiven = true; }

void tk_detectors_ignore_thread(void) {
    if (AnnotateIgnoreReadsBegin) AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
}

bool tk_detectors_watch_threads(void) { return __tsan_init != NULL; }
