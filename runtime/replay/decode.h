/* Makes values from the JSON of a trace. */
#ifndef TK_REPLAY_DECODE_H
#define TK_REPLAY_DECODE_H

#include "replay/reader.h"
#include "trace/rules.h"

typedef struct tk_decoder {
    tk_reader *reader; /* refuses what does not fit the type */
    tk_scope scope;
    tk_arena *arena;
    json_t *aliases;      /* from each recorded id or address, as text, to this subject's; may be NULL */
    tk_arena *lasting;    /* for the blocks that stand in for addresses */
    const char *obstacle; /* is set if a value is sound, and still cannot be made */
    bool has_stood_in;    /* for a redacted value */
} tk_decoder;

/* `into` starts zeroed. `domain` may be NULL. */
void tk_decode_value(tk_decoder *decoder, const tk_path *path, const tk_type *type, const tk_domain *domain,
                     const json_t *json, void *into);

/* The member of {"i32":5}, whatever its width, or NULL. */
const json_t *tk_json_number(const json_t *json);
long double tk_json_real(const json_t *number);

/* What a value is known by among aliases and keys. */
void tk_json_key(tk_text *into, const json_t *json);

void tk_path_show(tk_text *into, const tk_path *path);

#endif
