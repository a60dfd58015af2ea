"""Printed values are C: a compiler reads the same values back."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent


def build(kit, output, cc="gcc", flags=()):
    kit.must(cc, "-std=c11", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", *kit.sanitizer_flags, *flags,
             f"-I{kit.root}/runtime", HERE / "round_trip.c", HERE / "specimens.c", "-o", output,
             *kit.package("--cflags", "--libs", "testkit-runtime"))
    return output


@pytest.fixture(scope="module")
def printer(kit, tmp_path_factory):
    return build(kit, tmp_path_factory.mktemp("print") / "printer")


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.plain_only)])
def test_a_compiler_reads_the_same_values_back(kit, printer, tmp_path, cc):
    printed = kit.must(printer).stdout
    (tmp_path / "printed.h").write_text(printed)
    checker = build(kit, tmp_path / "checker", cc, [f"-I{tmp_path}", '-DPRINTED="printed.h"'])
    verdicts = kit.must(checker).stdout.splitlines()
    assert len(verdicts) == len(printed.splitlines()) > 700
    assert [line for line in verdicts if not line.startswith("same ")] == []


@pytest.mark.plain_only
def test_a_decimal_comma_changes_nothing(kit, printer, tmp_path):
    characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (tmp_path / "charmap").write_text(f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
    (tmp_path / "source").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    # It exits 1 to say that the other categories are missing.
    kit.run("localedef", "-c", "-f", tmp_path / "charmap", "-i", tmp_path / "source", tmp_path / "comma")
    local = kit.must(printer, env={"LOCPATH": str(tmp_path), "LC_ALL": "comma"})
    assert local.stderr == "0,5\n"
    assert local.stdout == kit.must(printer, env={"LC_ALL": "C"}).stdout
