/* Loads the plugin as a host does. NOTES_PATH comes from the build system. */
#define _GNU_SOURCE
#include "plugin.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <testkit/files.h>
#include <testkit/fixture.h>

static void *find(tk_test *t, const char *symbol) {
    void *library = dlopen(NOTES_PATH, RTLD_NOW);
    void *found = library ? dlsym(library, symbol) : NULL;
    if (!found) tk_fail(t, "%s", dlerror());
    return found;
}

TK_DURABLE_SUBJECT(Plugin, notes, Plugin *) {
    PluginCreate *create = (PluginCreate *)find(t, "plugin_create");
    *self = create(hook->directory, hook->argument ? hook->argument : "limit=1000000");
}

TK_HOOK(Plugin, plugin, Plugin *) { hook->name = NOTES_PATH; }

TK_HOOK(Plugin, operations, Plugin *) {
    for (const char *const *name = find(t, "plugin_operations"); *name; name++) tk_observe(t, "%s", *name);
}

TK_HOOK(Plugin, connection, Plugin *) { tk_observe(t, "%s", (*self)->connection); }

TK_HOOK(Plugin, bad_config, Plugin *) {
    static char *const configs[] = {"", "limit=0", "limit=-1", "limit=1k", NULL};
    hook->name = hook->argument = configs[hook->value];
}

TK_HOOK(Plugin, bad_input, Plugin *) {
    hook->name = "an empty key";
    hook->done = (*self)->put(*self, "", "text", 4) == -EINVAL;
}

/* With a limit of zero, every write to a file fails as on a full disk. */
static struct rlimit usual;

static void fill_disk(void) {
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
}

static void free_disk(void *unused) {
    (void)unused;
    setrlimit(RLIMIT_FSIZE, &usual);
}

TK_HOOK(Plugin, break, Plugin *) { fill_disk(); }
TK_HOOK(Plugin, heal, Plugin *) { free_disk(NULL); }

TK_HOOK(Plugin, break_create, Plugin *) {
    hook->name = "a full disk";
    fill_disk();
    tk_defer(t, free_disk, NULL);
}

TK_HOOK(Plugin, seed, Plugin *) { (*self)->put(*self, "greeting", "hello", 5); }

TK_HOOK(Plugin, write_version, Plugin *) {
    char format[32];
    snprintf(format, sizeof format, "%lld\n", hook->value);
    tk_write_file(t, tk_path(t, hook->directory, "format"), format);
    tk_write_file(t, tk_path(t, hook->directory, "notes.txt"), "greeting=hello\n");
}

TK_HOOK(Plugin, observe, Plugin *) {
    char text[16];
    size_t length = 0;
    if ((*self)->get(*self, "greeting", text, sizeof text, &length) == 0)
        tk_observe(t, "%.*s", (int)length, text);
}
