/* Maps that pass their keys and values in each way, in spelled.c. $FAULT plants a fault. */
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/types.h>

typedef struct Table Table;
Table *shelf_new(void);
void shelf_free(Table *table);

typedef struct Slice {
    void *data;
    int size;
} Slice;

int shelf_put(Table *table, const void *key, size_t key_len, const void *value, size_t len);
ssize_t shelf_read(Table *table, const void *key, size_t key_len, void *buffer, size_t capacity);
Slice shelf_copy(Table *table, const Slice *key);
int shelf_adopt(Table *table, const char *key, char *value);
const char *shelf_text(Table *table, const char *key);

typedef struct User {
    long id;
    char name[8];
    struct {
        double weight;
        bool flags[2];
    } traits;
} User;

const User *shelf_user(Table *table, const long *key);

//testkit:interface Buffered model=map self=(Table *) key=bytes val=bytes
//testkit:subject table $self = shelf_new()
//testkit:op free shelf_free($self)
//testkit:op put shelf_put($self, $key.ptr, $key.len, $val.ptr, $val.len)
//testkit:op get $out.len = shelf_read($self, $key.ptr, $key.len, $out.ptr, $out.cap)
//testkit:status ok=($ret >= 0) miss=($ret < 0 && $err == ENOENT)

//testkit:interface Carried model=map self=(Table *) key=Slice val=Slice
//testkit:bytes Slice ptr=data len=size
//testkit:subject table $self = shelf_new()
//testkit:op free shelf_free($self)
//testkit:op put shelf_put($self, $key.ptr, $key.len, $val.ptr, $val.len)
//testkit:op get $out = shelf_copy($self, &$key); owned free; status ok=($out.ptr) miss=(!$out.ptr)

//testkit:interface Texts model=map self=(Table *) key=cstr val=cstr
//testkit:subject table $self = shelf_new()
//testkit:op free shelf_free($self)
//testkit:op put shelf_adopt($self, $key, $val); taken val
//testkit:op get $out = shelf_text($self, $key); borrowed next-write; status ok=($out) miss=(!$out)

#define PUT_USER(table, key, user) shelf_put(table, key, sizeof *(key), user, sizeof *(user))

//testkit:interface Users model=map self=(Table *) key=long val=User
//testkit:subject table $self = shelf_new()
//testkit:op free shelf_free($self)
//testkit:op put PUT_USER($self, &$key, &$val)
//testkit:op get $out = shelf_user($self, &$key); borrowed next-write; status ok=($out) miss=(!$out)
