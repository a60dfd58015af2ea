/* What a case can exercise. A case is tagged with these, and a clone can lack them. */
#ifndef CAMPAIGN_FEATURES_H
#define CAMPAIGN_FEATURES_H

#include "resolve/values.h"

typedef enum {
    /* Of the types that calls take and give. */
    FEATURE_BOOL = 1 << 0,
    FEATURE_ENUM = 1 << 1,
    FEATURE_LONG = 1 << 2,
    FEATURE_SIZE = 1 << 3,
    FEATURE_INT64 = 1 << 4,
    FEATURE_FLOAT = 1 << 5,
    FEATURE_STRING = 1 << 6,
    FEATURE_BYTES = 1 << 7,
    FEATURE_STRUCT = 1 << 8,
    FEATURE_ARRAY = 1 << 9,
    FEATURE_BIT_FIELD = 1 << 10,
    /* Of the inputs. */
    FEATURE_CHAR_SIGN = 1 << 11,
    FEATURE_NEGATIVE = 1 << 12,
    FEATURE_EXTREME = 1 << 13,
    FEATURE_EMPTY = 1 << 14,
    FEATURE_LARGE = 1 << 15,
    FEATURE_NUL_BYTE = 1 << 16,
    FEATURE_SMALL_BUFFER = 1 << 17,
    /* Of the program. */
    FEATURE_SAMPLE = 1 << 18,
    FEATURE_FILES = 1 << 19,
    FEATURE_TRANSACTION = 1 << 20,
    FEATURE_CURSOR = 1 << 21,
    FEATURE_CALLBACK = 1 << 22,
    FEATURE_FINGERPRINT = 1 << 23,
} Feature;

typedef unsigned Features; /* a set of them */

enum {
    FEATURES_OF_TYPES = FEATURE_CHAR_SIGN - 1,
    FEATURES_OF_INPUTS = FEATURE_SAMPLE - FEATURE_CHAR_SIGN,
    FEATURES_WITH_FINGERPRINT = FEATURE_INT64 | FEATURE_FLOAT | FEATURE_STRING | FEATURE_BYTES,
    FEATURES_ALL = 2 * FEATURE_FINGERPRINT - 1,
};

/* Each method is a feature too, named by this and its name. */
#define CALL_FEATURE "call:"

Names feature_names(Features features);
Features features_named(Names names); /* other names are ignored */

/* What a number's type is tagged with; nothing for one that is the same on all targets, such as `int`. */
Features features_of_number(const CType *type);

#endif
