/* The names of the classes of outcome. */
#include "trace/line.h"

const char *tk_status_name(tk_status status) {
    static const char *const names[] = {"failure",   "ok",      "miss",    "exists",     "small",  "full",
                                        "end",       "nomem",   "io",      "busy",       "denied", "closed",
                                        "cancelled", "timeout", "invalid", "unsupported"};
    _Static_assert(TK_COUNT(names) == TK_STATUS_UNSUPPORTED + 1, "a name for each status");
    return names[status];
}
