"""One cache of built cases for all tests of campaigns."""

import pytest

from campaigns import Lab
from kit import Kit


@pytest.fixture(scope="session")
def lab(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Lab:
    return Lab(kit, tmp_path_factory.mktemp("lab"))
