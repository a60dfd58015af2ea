/* How a picture's texts and kinds are written. */
#ifndef TK_PICTURE_SPELLING_H
#define TK_PICTURE_SPELLING_H

#include "picture/picture.h"

/* Both add any bytes as valid UTF-8, and take NULL as empty. Control characters other than newline and tab,
 * and bytes that are not UTF-8, read as `\xNN`. Neither adds quotes; the second is safe within an
 * attribute's. */
void tk_spell_json(tk_text *into, const char *text);
void tk_spell_html(tk_text *into, const char *text);

/* About how many columns of a fixed-width font those take. */
size_t tk_spelled_width(const char *text);

const char *tk_moment_kind_name(tk_moment_kind kind);

#endif
