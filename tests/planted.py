"""The bugs that a macro plants in the examples, and what some checks must then give under any build system."""

from typing import NamedTuple


class PlantedBug(NamedTuple):
    example: str
    macro: str
    results: dict[str, str]


PLANTED = (
    PlantedBug("allocator", "POOL_PLANT_BUG", {
        "model/Pool/small/sequences": "failed",
        "model/libc/sequences": "passed",
    }),
    PlantedBug("plugin", "PLUGIN_PLANT_BUG", {
        "suite/Plugin/notes/put/clean-failure": "failed",
        "suite/Plugin/notes/failed-create": "failed",
        "suite/Plugin/notes/durable-kill": "passed",
        "suite/Plugin/notes/load": "passed",
    }),
    PlantedBug("replicas", "REPLICAS_PLANT_BUG", {"replicas_test/replicas/never_go_back": "failed"}),
    PlantedBug("sessions", "SESSIONS_PLANT_BUG", {
        "suite/Sessions/memory/find/expires": "failed",
        "suite/Sessions/sqlite/find/expires": "passed",
        "suite/Sessions/memory/revoke/each/REVOKE_PASSWORD_CHANGE": "passed",
        "suite/Sessions/sqlite/revoke/each/REVOKE_PASSWORD_CHANGE": "failed",
        "suite/Sessions/sqlite/revoke/each/REVOKE_LOGOUT": "passed",
        "suite/Sessions/sqlite/revoke/each/REVOKE_ACCOUNT_LOCK": "passed",
    }),
    PlantedBug("settings", "SETTINGS_PLANT_BUG", {
        "suite/Settings/listed/set/atomic": "failed",
        "suite/Settings/stubbed/set/atomic": "failed",
        "suite/Settings/listed/set/overwrite": "passed",
    }),
    PlantedBug("sqlite", "HEAP_VFS_PLANT_BUG", {
        "suite/sqlite_file/heap/xRead/miss": "failed",
        "suite/sqlite_file/unix/xRead/miss": "passed",
        "suite/sqlite_file/memdb/xRead/miss": "passed",
        "suite/sqlite_file/heap/xFileSize/follows_writes_and_truncation": "passed",
        "model/sqlite_bytes/heap/sequences": "failed",
        "model/sqlite_bytes/memdb/sequences": "passed",
    }),
)
