/* Compares a recorded value with a new one, under the interface's equivalences. */
#ifndef TK_REPLAY_COMPARE_H
#define TK_REPLAY_COMPARE_H

#include "replay/decode.h"

typedef struct tk_comparison {
    tk_scope scope;
    json_t *aliases, *owners; /* of ids and addresses: from the recorded to the new, and back */
    tk_text difference;       /* the first */
} tk_comparison;

bool tk_json_agree(tk_comparison *comparison, const tk_path *path, const json_t *got, const json_t *want);

/* The same for two arrays. Without a path, they are the visits of a callback. */
bool tk_json_agree_in_order(tk_comparison *comparison, const tk_path *path, const json_t *got,
                            const json_t *want);
bool tk_json_agree_unordered(tk_comparison *comparison, const tk_path *path, const json_t *got,
                             const json_t *want);

#endif
