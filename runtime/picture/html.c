/* A picture as one page that needs no other file and no script. Time runs downwards. */
#include "core/own.h"
#include "picture/layout.h"
#include "picture/spelling.h"

#include <inttypes.h>

void tk_picture_html(const tk_test *t, const tk_picture *picture, tk_text *into) {
    TK_RUNTIME_SCOPE;
    tk_layout layout = tk_layout_of(picture);
    tk_text_add(into, "<!doctype html>\n<meta charset=\"utf-8\"><h1>");
    tk_spell_html(into, t->name);
    tk_text_format(into, "</h1><p>seed %" PRIu64 "</p><pre>", t->seed);
    tk_spell_html(into, picture->message);
    tk_text_add(into, "</pre>\n");
    for (size_t i = 0; i < picture->count; i++) {
        tk_text_format(into, "<div style=\"margin-left:%zupx\">", layout.columns[layout.rows[i].lane].left);
        tk_spell_html(into, picture->moments[i].text);
        tk_text_add(into, "</div>\n");
    }
    tk_layout_free(&layout);
}
