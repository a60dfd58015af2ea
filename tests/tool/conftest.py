"""Gives each test of the tool a folder that holds a valid store.h."""

from pathlib import Path

import pytest

from header import STORE, Folder
from kit import Kit


@pytest.fixture
def folder(kit: Kit, tmp_path: Path) -> Folder:
    made = Folder(kit, tmp_path)
    made.write("store.h", STORE)
    return made
