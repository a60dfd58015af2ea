/* Settings that come from the environment. */
#include "core/test.h"

#include <stdlib.h>
#include <string.h>

tk_time tk_duration_setting(tk_test *t, const char *name) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
    const char *text = getenv(name);
    if (!text || !*text) return 0;
    char *unit = NULL;
    double number = strtod(text, &unit);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcmp(unit, units[i].name) == 0 && number >= 1e-3 && number * units[i].seconds < 1e9)
            return (tk_time)(number * units[i].seconds * 1e9);
    tk_fail_at(t, (tk_origin){0}, "%s is '%s'; it must be a time with ms, s, m or h, such as 10m", name,
               text);
    return 0;
}
