/* Counts the open file descriptors of the process. */
#include "core/own.h"
#include "interpose/heap.h"

#include <dirent.h>

long tk_descriptors_open(void) {
    TK_RUNTIME_SCOPE;
    DIR *listing = opendir("/proc/self/fd");
    if (!listing) return -1;
    long count = 0;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count - 1; /* the listing's own */
}
