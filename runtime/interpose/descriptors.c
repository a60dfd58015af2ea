/* Counts the open file descriptors of the process. */
#include "core/own.h"
#include "interpose/heap.h"

#include <dirent.h>
#include <sys/stat.h>

long tk_descriptors_open(void) {
    TK_RUNTIME_SCOPE;
    /* Since Linux 6.2 the size is the count, which is ten times cheaper than listing. Before, it is zero. */
    struct stat status;
    if (stat("/proc/self/fd", &status) == 0 && status.st_size > 0) return (long)status.st_size;
    DIR *listing = opendir("/proc/self/fd");
    if (!listing) return -1;
    long count = 0;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count - 1; /* the listing's own */
}
