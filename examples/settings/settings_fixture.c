/* The subjects of Settings, on a stubbed disk that the checks can break. */
#include "disk_stub.gen.h"
#include "settings_stub.gen.h"

#include <testkit/assert.h>
#include <testkit/fixture.h>

static DiskStub *disk;

TK_SUBJECT(Settings, listed, Settings *) {
    disk = disk_stub_new(t);
    *self = settings_new(&disk->iface);
}

TK_SUBJECT(Settings, stubbed, Settings *) {
    disk = disk_stub_new(t);
    *self = &settings_stub_new(t, .delegate = settings_new(&disk->iface))->iface;
}

TK_HOOK(Settings, break, Settings *) {
    tk_fault(disk->append, ENOSPC);
    hook->value = ENOSPC;
}

TK_HOOK(Settings, heal, Settings *) { tk_heal(disk->append); }

TK_CHECK(Settings, set, reaches_the_disk, Settings *) {
    tk_equal(t, (*self)->set(*self, "volume", 7), 0);
    tk_equal(t, tk_last_call(disk->append)->name, "volume");
}

TK_SKIP(Settings, "stubbed/set/reaches_the_disk", "the plain subject shows it");
