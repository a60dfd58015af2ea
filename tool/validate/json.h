/* Reading the JSON that build systems write. What is missing, or of another type, reads as empty. */
#ifndef VALIDATE_JSON_H
#define VALIDATE_JSON_H

#include "support/pool.h"
#include "support/words.h"

#include <jansson.h>

/* The pool owns it. NULL if `text` is NULL or is not JSON. */
json_t *json_of(const char *text);

/* What `meson introspect` would print. */
json_t *json_of_meson(const char *build_directory, const char *topic);

const char *json_text_at(const json_t *object, const char *key);

Names json_texts_at(const json_t *object, const char *key);

#endif
