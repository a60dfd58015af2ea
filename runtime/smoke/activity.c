/* Reads a program's activity from /proc. */
#include "smoke/activity.h"

#include "primitives/disk.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Fields of `stat`, as proc(5) numbers them. The times are its own and those of the children that it reaped.
 */
enum { STATE = 3, FIRST_TIME = 14, LAST_TIME = 17 };

/* Empty if the process has gone. */
static const char *read_file(pid_t process, pid_t thread, const char *name, tk_text *into) {
    tk_text path = {0};
    tk_text_format(&path, "/proc/%d/", (int)process);
    if (thread) tk_text_format(&path, "task/%d/", (int)thread);
    tk_text_add(&path, name);
    tk_text_truncate(into, 0);
    (void)tk_disk_read(path.data, into);
    tk_text_free(&path);
    return tk_text_string(into);
}

/* The second field is a name in parentheses, which may hold anything. */
static const char *field(const char *stat, int number) {
    const char *at = strrchr(stat, ')');
    for (int i = STATE; at && i <= number; i++) at = strchr(at + 1, ' ');
    return at ? at + 1 : "";
}

static void add_process(pid_t process, tk_activity *sum) {
    tk_text text = {0};
    const char *stat = read_file(process, 0, "stat", &text);
    for (int number = FIRST_TIME; number <= LAST_TIME; number++)
        sum->processor_time +=
            strtoll(field(stat, number), NULL, 10) * (TK_SECONDS(1) / sysconf(_SC_CLK_TCK));
    tk_text_truncate(&text, 0);
    tk_text_format(&text, "/proc/%d/task", (int)process);
    DIR *threads = opendir(text.data);
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (!thread) continue;
        char state = *field(read_file(process, thread, "stat", &text), STATE), *rest;
        sum->is_busy |= state == 'R' || state == 'D';
        const char *children = read_file(process, thread, "children", &text);
        for (pid_t child; (child = (pid_t)strtol(children, &rest, 10)); children = rest)
            add_process(child, sum);
    }
    if (threads) closedir(threads);
    tk_text_free(&text);
}

tk_activity tk_smoke_activity(pid_t process) {
    tk_activity sum = {0};
    add_process(process, &sum);
    return sum;
}
