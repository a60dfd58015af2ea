"""Projects whose lines say what is to be found on them: `FINDS VALIDATOR: PART OF THE MESSAGE`."""

import json
import re
from collections.abc import Mapping

from folder import Folder

HEAD = "#include <stdio.h>\n#include <testkit/criterion.h>\n#include <testkit/fixture.h>\n"


def with_flags(folder: Folder) -> Folder:
    """Lists the folder's C files anew, with Testkit's headers on their path."""
    folder.write({})
    database = folder.root / "build/compile_commands.json"
    flags = folder.kit.package("--cflags", "testkit")
    entries = json.loads(database.read_text())
    database.write_text(json.dumps([entry | {"arguments": entry["arguments"] + flags} for entry in entries]))
    return folder


def assert_marked(output: str, files: Mapping[str, str]) -> None:
    wanted = {(name, str(number), mark[1]): mark[2] for name, text in files.items()
              for number, line in enumerate(text.splitlines(), 1) if (mark := re.search(r"FINDS (\S+): (.*)", line))}
    found = re.findall(r"^(\S+?):(\d+)[:\d]*: error: (.*) \[(\S+)\]$", output, re.MULTILINE)
    assert sorted((name, line, validator) for name, line, _, validator in found) == sorted(wanted), output
    for name, line, message, validator in found:
        assert wanted[name, line, validator] in message, output
