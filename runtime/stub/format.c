/* The text that a printf-like call would have printed. */
#include "stub/parts.h"

#include <string.h>

/* A format of another dialect, such as SQLite's %q, would have printf take the wrong arguments; %n would
 * write. */
static bool is_printf_format(const char *format) {
    for (const char *at = format; (at = strchr(at, '%')); at++) {
        at += 1 + strspn(at + 1, "-+ #'0123456789.*$");
        at += strspn(at, "hljztL");
        if (!*at || !strchr("diouxXeEfFgGaAcspm%", *at)) return false;
    }
    return true;
}

const char *tk_format_arguments(const char *format, va_list *arguments, int error, tk_arena *arena) {
    if (!format || !is_printf_format(format)) return NULL;
    tk_text text = {0};
    va_list copy;
    va_copy(copy, *arguments); /* NOLINT(clang-analyzer-valist.Uninitialized): the stub started it */
    tk_text_add(&text, "");
    errno = error; /* for %m */
    tk_text_vformat(&text, format, copy);
    va_end(copy);
    tk_arena_defer(arena, NULL, text.data);
    return text.data;
}
