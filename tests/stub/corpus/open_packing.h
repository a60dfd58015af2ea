/* Packing that is never switched off. */
#pragma pack(1)
struct opa_frame { char kind; int number; };
long opa_send(char channel, const struct opa_frame *frame);
