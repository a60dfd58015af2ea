/* The numbered parts of a .proto, read from the descriptors that protoc writes. */
#ifndef VALIDATE_PROTO_SCHEMA_H
#define VALIDATE_PROTO_SCHEMA_H

#include "support/pool.h"

typedef struct {
    const char *name;
    gint64 number;
} ProtoField; /* or a value of an enum */

typedef struct {
    gint64 first, last;
} ProtoRange;

/* A message or an enum. */
typedef struct {
    const char *name; /* with its package and the messages around it */
    LIST(ProtoField) fields;
    LIST(ProtoRange) reserved;
} ProtoType;

typedef LIST(const ProtoType *) ProtoTypes;

/* From the bytes of a FileDescriptorSet. */
ProtoTypes proto_types(const GString *descriptors);

#endif
