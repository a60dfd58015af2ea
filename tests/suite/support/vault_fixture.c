/* The fixture of vault.h. $VAULT is the shared object. What a plugin says about itself is made up here. */
#include "vault.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <testkit/files.h>
#include <testkit/fixture.h>

static bool fault(const char *name) {
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, name) == 0;
}

static void *find(const char *symbol) { return dlsym(dlopen(getenv("VAULT"), RTLD_NOW), symbol); }
static VaultControl *control(void) { return find("vault_control"); }

static Vault *create(const tk_hook *hook) {
    return ((Vault * (*)(const char *, const char *)) find("vault_create"))(hook->directory, hook->argument);
}

TK_DURABLE_SUBJECT(Vault, main, Vault *) { *self = create(hook); }
TK_SUBJECT(Vault, other, Vault *) { *self = create(hook); }

TK_HOOK(Vault, plugin, Vault *) { hook->name = getenv("VAULT"); }

TK_HOOK(Vault, operations, Vault *) {
    tk_observe(t, "vault.put");
    tk_observe(t, "get");
    tk_observe(t, fault("listed-twice") ? "get" : fault("unlisted") ? "delete" : "del");
    if (fault("nameless")) tk_observe(t, "%s", "");
}

TK_HOOK(Vault, connection, Vault *) {
    static const char *first, *last;
    const char *own = control()->directory(*self);
    if (!first) first = own;
    if (own != first) last = own;
    if (fault("no-connection")) return;
    tk_observe(t, "%s_PATH=%s", fault("plugins-clash") ? "vault" : hook->subject,
               fault("same-connection")             ? "/srv"
               : fault("latest-connection") && last ? last
                                                    : own);
    if (fault("half-own-connection")) tk_observe(t, "%s_LOG=%s/log", hook->subject, first);
    if (fault("name-twice")) tk_observe(t, "%s_PATH=", hook->subject);
    if (fault("system-name")) tk_observe(t, "HOME=%s", own);
    if (fault("invalid-name")) tk_observe(t, "VAULT-URL=%s", own);
}

TK_HOOK(Vault, bad_config, Vault *) {
    static char *const configs[] = {"garbled", "negative", NULL};
    hook->name = hook->argument = configs[hook->value];
}

TK_HOOK(Vault, seed, Vault *) { control()->import(*self, (const int[]){7, 8}, 2); }

TK_HOOK(Vault, bad_seed, Vault *) {
    hook->name = "a zero at the end";
    hook->done = control()->import(*self, (const int[]){7, 0}, 2) != 0;
}

TK_HOOK(Vault, bad_input, Vault *) {
    if (hook->value > 1) return;
    hook->name = hook->value ? "a negative value" : "zero";
    hook->done = (*self)->put(*self, 1, -(int)hook->value) == -EINVAL;
}

TK_HOOK(Vault, check_output, Vault *) {
    const int *value = hook->argument;
    if (strcmp(hook->method, "get") == 0 && *value < 1) tk_fail(t, "$%s of get is not positive", hook->name);
}

TK_HOOK(Vault, observe, Vault *) {
    const VaultData *data = control()->data(*self);
    for (int i = 0; i < data->count; i++)
        tk_observe(t, "%d=%d", data->entries[i].key, data->entries[i].value);
}

static void free_disk(void *unused) {
    (void)unused;
    control()->disk_is_full = false;
}

TK_HOOK(Vault, break, Vault *) { control()->disk_is_full = true; }
TK_HOOK(Vault, heal, Vault *) { free_disk(NULL); }

TK_HOOK(Vault, break_create, Vault *) {
    hook->name = "a full disk";
    control()->disk_is_full = true;
    tk_defer(t, free_disk, NULL);
}

TK_HOOK(Vault, unfinished, Vault *) { hook->value = control()->jobs; }

TK_HOOK(Vault, write_version, Vault *) {
    VaultData data = {.version = (int)hook->value, .count = 2, .entries = {{-1, -7}, {-2, -8}}};
    tk_write_bytes(t, tk_path(t, hook->directory, "data"), &data, sizeof data);
}

TK_HOOK(Vault, read_version, Vault *) {
    int version = 0;
    memcpy(&version, tk_read_file(t, tk_path(t, hook->directory, "data"), NULL), sizeof version);
    hook->value = version;
}

TK_HOOK(Vault, advance, Vault *) { control()->advance(*self, hook->duration); }
TK_HOOK(Vault, read_clock, Vault *) { hook->value = control()->data(*self)->clock; }
TK_HOOK(Vault, schedule, Vault *) { control()->schedule(*self, (int)hook->value, hook->duration); }
TK_HOOK(Vault, delivered, Vault *) { hook->done = control()->delivered[hook->value]; }
