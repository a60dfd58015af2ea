/* One of each kind of thing that a stub stands in for. */
#ifndef API_H
#define API_H

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int id;
    const char *name;
    char code[4];
    struct {
        int zip;
    } address;
} User;

//testkit:interface Store model=map
//testkit:status ok=0 miss=-ENOENT exists=-EEXIST small=-ERANGE
typedef struct Store {
    int version;
    //testkit:op put; errors -EIO, -ENOSPC; retryable; retry-succeeds-on-attempt 3; partition key
    int (*put)(struct Store *self, const char *key, const void *val, size_t len);
    int (*add)(struct Store *self, const char *key, const void *val, size_t len);        //testkit:op add
    int (*get)(struct Store *self, const char *key, void *buf, size_t cap, size_t *len); //testkit:op get
    int (*del)(struct Store *self, const char *key);                                     //testkit:op del
    size_t (*count)(const struct Store *self);                                           //testkit:op count
    int (*each)(struct Store *self, int (*visit)(const char *key, size_t len, void *ud),
                void *ud); //testkit:op each
} Store;

typedef struct {
    int (*log)(void *ctx, int level, const char *format, ...);
    int (*vlog)(void *ctx, int level, const char *format, va_list rest);
    long (*sum)(void *ctx, int count, ...);
    void *ctx;
} Logger;

struct file {
    const struct file_ops *ops;
    int flags;
};
struct file_ops {
    long (*const size)(struct file *file);
};

typedef struct {
    int (*level)(int pin);
} Gpio;

typedef struct Driver {
    struct {
        int (*read)(struct Driver *driver, int channel);
    } io;
    int (*io_read)(void);
    int (*handlers[2])(struct Driver *driver, int line);
    union {
        int (*poll)(struct Driver *driver);
        void (*wait)(long timeout);
    };
} Driver;

//testkit:interface Stack model=stack
//testkit:status ok=STACK_OK end=STACK_EMPTY
typedef struct Stack Stack;
typedef enum { STACK_EMPTY = 3, STACK_OK = 7 } StackStatus;
Stack *stack_new(void);                                 //testkit:subject plain
StackStatus stack_push(Stack *stack, const User *user); //testkit:op push
StackStatus stack_pop(Stack *stack, User *user);        //testkit:op pop
int stack_count(const Stack *stack);                    //testkit:op count

//testkit:interface Names model=map
typedef struct Names Names;
int names_open(Names **out);                             //testkit:subject plain
bool names_set(Names *names, long id, const char *name); //testkit:op put
char *names_get(Names *names, long id);                  //testkit:op get; owned free

#endif
