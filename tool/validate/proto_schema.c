/* Reads as much of protobuf's wire format as descriptors need. */
#include "validate/proto_schema.h"

/* The numbers in google/protobuf/descriptor.proto. */
enum { SET_FILE = 1, FILE_PACKAGE = 2, FILE_MESSAGE = 4, FILE_ENUM = 5 };
enum { NAME = 1, MEMBER = 2, MESSAGE_NESTED = 3, MESSAGE_ENUM = 4, MESSAGE_RESERVED = 9, ENUM_RESERVED = 4 };
enum { FIELD_NUMBER = 3, VALUE_NUMBER = 2, RANGE_START = 1, RANGE_END = 2 };
enum { WIRE_VARINT = 0, WIRE_64 = 1, WIRE_BYTES = 2 };

typedef struct {
    const guint8 *at, *end;
    guint64 number; /* of a varint, which has no bytes */
} Value;

typedef LIST(Value) Values;

static guint64 take_varint(Value *rest) {
    guint64 number = 0;
    for (unsigned shift = 0; rest->at < rest->end && shift < 64; shift += 7) {
        number |= (guint64)(*rest->at & 0x7f) << shift;
        if (*rest->at++ < 0x80) break;
    }
    return number;
}

static Values all_of(Value rest, unsigned wanted) {
    Values values = {0};
    while (rest.at != rest.end) {
        guint64 key = take_varint(&rest), kind = key & 7;
        guint64 number = kind == WIRE_VARINT || kind == WIRE_BYTES ? take_varint(&rest)
                         : kind == WIRE_64                         ? 8
                                                                   : 4;
        size_t length = kind == WIRE_VARINT ? 0 : MIN(number, (size_t)(rest.end - rest.at));
        if (key >> 3 == wanted) PUSH(values, ((Value){rest.at, rest.at + length, number}));
        rest.at += length;
    }
    return values;
}

static gint64 number_of(Value owner, unsigned field) {
    Values values = all_of(owner, field);
    return values.count ? (gint64)values.items[0].number : 0;
}

static const char *text_of(Value owner, unsigned field) {
    Values values = all_of(owner, field);
    return values.count ? pool_span((const char *)values.items[0].at, values.items[0].number) : "";
}

/* A message's reserved range leaves out its end, and an enum's includes it. */
static const ProtoType *type_of(Value described, const char *scope, bool is_enum) {
    ProtoType *type =
        NEW(ProtoType, .name = pool_format("%s%s%s", scope, *scope ? "." : "", text_of(described, NAME)));
    EACH (field, all_of(described, MEMBER))
        PUSH(type->fields,
             ((ProtoField){text_of(field, NAME), number_of(field, is_enum ? VALUE_NUMBER : FIELD_NUMBER)}));
    EACH (range, all_of(described, is_enum ? ENUM_RESERVED : MESSAGE_RESERVED))
        PUSH(type->reserved,
             ((ProtoRange){number_of(range, RANGE_START), number_of(range, RANGE_END) - !is_enum}));
    return type;
}

static void add_message(ProtoTypes *types, Value message, const char *scope) {
    const ProtoType *type = type_of(message, scope, false);
    PUSH(*types, type);
    EACH (inner, all_of(message, MESSAGE_NESTED)) add_message(types, inner, type->name);
    EACH (inner, all_of(message, MESSAGE_ENUM)) PUSH(*types, type_of(inner, type->name, true));
}

ProtoTypes proto_types(const GString *descriptors) {
    ProtoTypes types = {0};
    const guint8 *bytes = (const guint8 *)descriptors->str;
    EACH (file, all_of((Value){bytes, bytes + descriptors->len, 0}, SET_FILE)) {
        const char *package = text_of(file, FILE_PACKAGE);
        EACH (message, all_of(file, FILE_MESSAGE)) add_message(&types, message, package);
        EACH (described, all_of(file, FILE_ENUM)) PUSH(types, type_of(described, package, true));
    }
    return types;
}
