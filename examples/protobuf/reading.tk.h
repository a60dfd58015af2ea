/* Describes a message of protobuf-c, whose generated header stays as it is. */
#include "reading.pb-c.h"

/* Every message starts with the library's own bookkeeping, which is no part of its value. */
//testkit:type ProtobufCMessage gen=reading_base eq=reading_same_base
static inline ProtobufCMessage reading_base(void) {
    return (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&reading__descriptor);
}

static inline int reading_same_base(const ProtobufCMessage *left, const ProtobufCMessage *right) {
    return left->descriptor == right->descriptor;
}

static inline Reading reading_sample(void) {
    static int32_t gusts[] = {12, -3, 40000};
    static char *remarks[] = {"hail", "mast is iced"};
    Reading reading = READING__INIT;
    reading.station = "Lerwick";
    reading.taken_at = 1700000000;
    reading.celsius = -2.5;
    reading.sky = READING__SKY__STORMY;
    reading.is_estimate = 1;
    reading.n_gusts = 3;
    reading.gusts = gusts;
    reading.n_remarks = 2;
    reading.remarks = remarks;
    reading.signature = (ProtobufCBinaryData){2, (uint8_t *)"\x00\xff"};
    return reading;
}

//testkit:interface readings model=codec val=Reading
//testkit:op bound  reading__get_packed_size(&$val)
//testkit:op encode $out.len = reading__pack(&$val, $out.ptr)
//testkit:domain    val.is_estimate range=0..1
//testkit:domain    val.sky range=0..READING__SKY__STORMY
//testkit:op decode $out = reading__unpack(NULL, $in.len, $in.ptr)
//testkit:owned     (reading__free_unpacked($out, NULL))
