/* The names under a disk's directory. They reach the disk as in a journal: in order, and each change whole.
 */
#ifndef TK_DISK_NAMES_H
#define TK_DISK_NAMES_H

#include "disk/fate.h"

typedef struct tk_roster tk_roster;

typedef struct tk_names {
    const char *root;
    int descriptor; /* of that */
    dev_t device;
    ino_t inode;
    size_t sector_size;
    tk_shadow *files;   /* all that some roster names */
    tk_roster *rosters; /* the durable one, and then one after each change */
    size_t count;
} tk_names;

/* Over an empty directory. */
void tk_names_begin(tk_names *names, const char *root, size_t sector_size);

/* Looks for a change. A new file begins empty, and what it holds is a change of its own. */
bool tk_names_notice(tk_names *names);

/* NULL if no such file has been noticed. */
tk_shadow *tk_names_file(const tk_names *names, ino_t inode);

/* These make the last change to something durable, and so all before it. False if there is no such directory.
 */
bool tk_names_sync_directory(tk_names *names, ino_t inode);
void tk_names_sync_file(tk_names *names, const tk_shadow *file);
void tk_names_sync_all(tk_names *names);

/* A file elsewhere has been synced, and may yet be given a name here. */
void tk_names_expect(ino_t inode);

/* Settles the changes to the names, and then those to the files that are left. */
void tk_names_strike(tk_names *names, tk_outage outage);

/* Makes every file anew, so that the descriptors, locks and mappings of a dead node reach none of them. */
void tk_names_rebuild(tk_names *names);

#endif
