/* The file through which the runner and its workers talk. */
#include "runner/channel.h"

#include "core/own.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* Workers inherit the environment but no descriptors, so they open the runner's through /proc. */
static const char variable[] = "TESTKIT_PRIVATE_CHANNEL";

static struct {
    int descriptor;
    char path[64];
    off_t read_up_to; /* the runner's */
    size_t job;       /* a worker's, as are the rest */
    pid_t member;
    struct stat identity;
} channel = {.descriptor = -1};

typedef struct module_search {
    tk_place place;
    size_t visited;
    uintptr_t address;
} module_search;

static int find_place(struct dl_phdr_info *module, size_t size, void *context) {
    module_search *search = context;
    (void)size;
    search->place = (tk_place){search->visited++, search->address - module->dlpi_addr};
    for (size_t index = 0; index < module->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD && search->place.offset - segment->p_vaddr < segment->p_memsz)
            return 1;
    }
    return 0;
}

static int find_address(struct dl_phdr_info *module, size_t size, void *context) {
    module_search *search = context;
    (void)size;
    search->address = module->dlpi_addr + search->place.offset;
    return search->visited++ == search->place.module;
}

tk_place tk_place_of(uintptr_t address) {
    module_search search = {.address = address};
    return dl_iterate_phdr(find_place, &search) ? search.place : (tk_place){.module = SIZE_MAX};
}

uintptr_t tk_place_address(tk_place place) {
    module_search search = {.place = place};
    return dl_iterate_phdr(find_address, &search) ? search.address : 0;
}

bool tk_channel_create(const tk_job *jobs, size_t count) {
    channel.descriptor = memfd_create("testkit", MFD_CLOEXEC);
    if (channel.descriptor < 0) return false;
    channel.read_up_to = (off_t)(count * sizeof *jobs);
    (void)snprintf(channel.path, sizeof channel.path, "/proc/%d/fd/%d", getpid(), channel.descriptor);
    return write(channel.descriptor, jobs, count * sizeof *jobs) == channel.read_up_to &&
           setenv(variable, channel.path, 1) == 0;
}

bool tk_channel_receive(tk_note *note, tk_text *text) {
    if (pread(channel.descriptor, note, sizeof *note, channel.read_up_to) != sizeof *note) return false;
    char *bytes = tk_own_alloc(note->length, 0);
    off_t start = channel.read_up_to + (off_t)sizeof *note;
    bool whole = pread(channel.descriptor, bytes, note->length, start) == (ssize_t)note->length;
    if (whole) {
        tk_text_truncate(text, 0);
        tk_text_add_span(text, bytes, note->length);
        channel.read_up_to = start + (off_t)note->length;
    }
    tk_own_free(bytes);
    return whole;
}

void tk_channel_close(void) {
    unsetenv(variable);
    if (channel.descriptor >= 0) close(channel.descriptor);
    channel.descriptor = -1;
}

/* The descriptor is opened ahead, since the test may use up all others; but it may also have closed ours. */
static bool ensure_open(void) {
    struct stat now;
    if (fstat(channel.descriptor, &now) == 0 && now.st_dev == channel.identity.st_dev &&
        now.st_ino == channel.identity.st_ino)
        return true;
    channel.descriptor = open(channel.path, O_RDWR | O_APPEND | O_CLOEXEC);
    return channel.descriptor >= 0 && fstat(channel.descriptor, &channel.identity) == 0;
}

bool tk_channel_join(size_t number, tk_job *job) {
    const char *path = getenv(variable);
    if (!path) return false;
    (void)snprintf(channel.path, sizeof channel.path, "%s", path);
    unsetenv(variable);
    channel.job = number;
    channel.member = getpid();
    return ensure_open() &&
           pread(channel.descriptor, job, sizeof *job, (off_t)(number * sizeof *job)) == sizeof *job;
}

/* One appending write, so that the notes of parallel workers do not mix. */
bool tk_channel_send(tk_note_kind kind, const char *text) {
    if (channel.member != getpid() || !ensure_open()) return false;
    tk_note note = {.job = channel.job, .process = channel.member, .kind = kind, .length = strlen(text)};
    struct iovec parts[] = {{&note, sizeof note}, {(void *)text, note.length}};
    return writev(channel.descriptor, parts, 2) == (ssize_t)(sizeof note + note.length);
}
