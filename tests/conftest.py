"""Gives every pytest test the Testkit installed at $TESTKIT_PREFIX. `./dev test` installs one and sets that."""

import functools
import os
from pathlib import Path

import pytest

from kit import Kit


@functools.cache
def installed() -> Kit:
    if not os.environ.get("TESTKIT_PREFIX"):
        raise pytest.UsageError("set TESTKIT_PREFIX to an installed Testkit, or run ./dev test")
    try:
        return Kit(Path(os.environ["TESTKIT_PREFIX"]))
    except FileNotFoundError as error:
        raise pytest.UsageError(str(error)) from error


def pytest_sessionstart() -> None:
    installed()


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if installed().sanitized and item.get_closest_marker("plain_only"):
            item.add_marker(pytest.mark.skip(reason="runs against the plain build"))


@pytest.fixture(scope="session")
def kit() -> Kit:
    return installed()
