/* The state of a document is its text. */
#include "document.tk.h"

#include <testkit/fixture.h>

TK_HOOK(document, observe, json_t *) {
    char *text = json_dumps(*self, JSON_SORT_KEYS);
    tk_observe(t, "%s", text ? text : "a document that cannot be written");
    free(text);
}
