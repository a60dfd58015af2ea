"""Opens a page in Chromium."""

import os
import shutil
from pathlib import Path

from kit import Kit


def loaded_page(kit: Kit, address: str, folder: Path) -> str:
    """The page's markup once its scripts have run. The browser keeps its profile in `folder`."""
    browser = shutil.which("chromium")
    assert browser, "this test needs chromium on the PATH"
    return kit.must(browser, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
                    "--allow-file-access-from-files", f"--user-data-dir={folder}/profile",
                    *(["--no-sandbox"] if os.geteuid() == 0 else []), "--dump-dom", address).stdout
