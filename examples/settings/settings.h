/* Named numbers that are written through to a disk. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <errno.h>

typedef struct Disk Disk;
struct Disk {
    /* Returns 0, or the reason as an errno value. */
    int (*append)(Disk *self, const char *name, int value);
};

typedef struct Settings Settings;

//testkit:interface Settings model=map
//testkit:status ok=0 miss=-ENOENT io=-EIO invalid=-EINVAL nomem=-ENOMEM
struct Settings {
    //testkit:op put; copied; idempotent; atomic; retryable
    //testkit:domain key len=1..31; validates name
    //testkit:wrapped-via -EIO cause=(errno)
    int (*set)(Settings *self, const char *name, int value);
    //testkit:op get; pure; nilsafe name value; errors -ENOENT
    int (*get)(Settings *self, const char *name, int *value);
    //testkit:op free
    void (*close)(Settings *self);
};

Settings *settings_new(Disk *disk);

#endif
