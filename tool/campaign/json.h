/* Writes JSON from the schema that libcyaml reads it by. */
#ifndef CAMPAIGN_JSON_H
#define CAMPAIGN_JSON_H

#include "support/pool.h"

#include <cyaml/cyaml.h>

/* `schema` is that of a mapping. It may hold mappings, lists that are LISTs, strings behind pointers, and
 * enums and integers of the size of an `int`. */
const GString *json_text(const cyaml_schema_value_t *schema, const void *object);

void json_add_string(GString *json, const char *raw);

#endif
