"""A build with nothing changed does nothing."""

from collections.abc import Iterator

from measure import Figure, Setting
from project import Project


def figures(setting: Setting) -> Iterator[Figure]:
    for index, generator in enumerate(("Ninja", "Ninja Multi-Config", "Unix Makefiles")):
        project = Project(setting.kit, setting.kit.root / "examples/store", setting.work / str(index), generator)
        project.build()
        before = project.build_times()
        project.build()
        project.configure().build()
        written = project.build_times().items() - before.items()
        yield Figure(f"files that {generator} writes again, also after configuring again", len(written), 0)
