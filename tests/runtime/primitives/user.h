/* A struct and an enum, described as a generated header describes them. */
#ifndef TESTS_USER_H
#define TESTS_USER_H

#include <testkit/type.h>

typedef enum Reply { REPLY_OK, REPLY_BUSY = 5 } Reply;

typedef struct Address {
    int zip;
} Address;

typedef struct User {
    const char *name;
    Address address;
} User;

TK_DECLARE_TYPE(Reply, Reply);
TK_DECLARE_TYPE(User, User);

static const tk_type int_type = {.name = "int", .kind = TK_KIND_INTEGER, .size = sizeof(int), .is_signed = 1};
static const tk_enumerator replies[] = {{"REPLY_OK", REPLY_OK}, {"REPLY_BUSY", REPLY_BUSY}};
static const tk_type reply_type = {
    .name = "Reply", .kind = TK_KIND_ENUM, .size = sizeof(Reply), .count = 2, .enumerators = replies};
static const tk_field address_fields[] = {{.name = "zip", .type = &int_type}};
static const tk_type address_type = {
    .name = "Address", .kind = TK_KIND_STRUCT, .size = sizeof(Address), .count = 1, .fields = address_fields};
static const tk_field user_fields[] = {
    {.name = "name", .type = &tk_type_string},
    {.name = "address", .type = &address_type, .offset = offsetof(User, address)}};
static const tk_type user_type = {
    .name = "User", .kind = TK_KIND_STRUCT, .size = sizeof(User), .count = 2, .fields = user_fields};

__attribute__((weak)) const union tk_described_Reply tk_type_of_Reply = {&reply_type};
__attribute__((weak)) const union tk_described_User tk_type_of_User = {&user_type};

#endif
