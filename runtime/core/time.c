/* Converts and prints times, and reads the real clock. */
#include "core/clock.h"
#include "core/own.h"

#include <inttypes.h>
#include <time.h>

struct timespec tk_time_to_timespec(tk_time value) {
    tk_time rest = value % TK_SECONDS(1);
    return (struct timespec){.tv_sec = (time_t)(value / TK_SECONDS(1) - (rest < 0)),
                             .tv_nsec = (long)(rest < 0 ? rest + TK_SECONDS(1) : rest)};
}

tk_time tk_time_from_timespec(const struct timespec *value) {
    return TK_SECONDS(value->tv_sec) + value->tv_nsec;
}

tk_time tk_monotonic_now(void) {
    TK_RUNTIME_SCOPE;
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return tk_time_from_timespec(&now);
}

void tk_duration_print(tk_time duration, tk_text *into) {
    static const struct {
        tk_time length;
        const char *name;
    } units[] = {{TK_SECONDS(1), "s"}, {TK_MILLISECONDS(1), "ms"}, {TK_MICROSECONDS(1), "us"}, {1, "ns"}};
    size_t unit = 0;
    while (duration % units[unit].length) unit++;
    tk_text_format(into, "%" PRId64 " %s", duration / units[unit].length, units[unit].name);
}

static tk_time hang_limit = TK_SECONDS(10);

tk_time tk_hang_limit(void) { return hang_limit; }

void tk_hang_limit_set(tk_time limit) { hang_limit = limit; }
