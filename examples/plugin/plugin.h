/* What a host asks of a plugin that keeps notes. Errors are negative errno values. */
#ifndef PLUGIN_H
#define PLUGIN_H

#include <errno.h>
#include <stddef.h>

enum { PLUGIN_FORMAT = 2 };

typedef struct Plugin Plugin;

//testkit:interface Plugin model=map
//testkit:status ok=0 miss=-ENOENT small=-ERANGE
//testkit:domain key len=1..32 ascii
//testkit:exports plugin_create plugin_operations
//testkit:versions old=1 current=PLUGIN_FORMAT future=3
//testkit:confined; background
struct Plugin {
    //testkit:phase init
    int (*init)(Plugin *self);
    //testkit:phase start
    int (*start)(Plugin *self);
    //testkit:phase stop
    int (*stop)(Plugin *self);
    //testkit:op free
    void (*destroy)(Plugin *self);

    //testkit:op put; operation notes.put; clean-failure
    //testkit:order-after start else=-ENOTCONN
    int (*put)(Plugin *self, const char *key, const void *val, size_t val_len);
    //testkit:op get; operation notes.get
    int (*get)(Plugin *self, const char *key, void *buf, size_t cap, size_t *len);
    //testkit:op del; operation notes.delete
    int (*del)(Plugin *self, const char *key);
    //testkit:op clear; resets
    int (*reset)(Plugin *self);

    /* NAME=value, for the environment of the host's other programs. */
    const char *connection;
};

/* The shared object exports these two. `config` is "limit=BYTES", the size of the largest note. */
typedef Plugin *PluginCreate(const char *directory, const char *config);
Plugin *plugin_create(const char *directory, const char *config);
extern const char *const plugin_operations[]; /* ends with NULL */

#endif
