/* Parts of a whole, held to the percentages that a layer sets. */
#ifndef VALIDATE_SHARES_H
#define VALIDATE_SHARES_H

#include "validate/findings.h"
#include "validate/validator.h"

typedef struct {
    guint64 part, whole;
} Share;

/* "66.6% (2 of 3)": rounded down, so that a miss never reads as the threshold. */
const char *share_text(Share share);

/* Nothing falls short of NULL, and a share of nothing never does. */
bool share_falls_short(Share share, const char *percentage);

/* The line of the configuration that names the layer. */
Spot layer_spot(const Project *project, const Layer *layer);

#endif
