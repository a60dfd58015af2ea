"""Prints the share of the runtime's lines that the tests ran, and exits 1 if it is too small."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

RUNTIME = Path(__file__).resolve().parents[2] / "runtime"
LEAST_PERCENT = 90


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def main(build: Path) -> int:
    profdata, cov = (output_of("clang", f"-print-prog-name=llvm-{name}").strip() for name in ("profdata", "cov"))
    merged = build / "runtime.profdata"
    output_of(profdata, "merge", "--sparse", "--failure-mode=all", build / "counts", "-o", merged)
    objects = sorted(str(path) for path in build.glob("runtime/**/*.c.o"))
    arguments = (f"--instr-profile={merged}", objects[0], *(f"--object={path}" for path in objects[1:]))
    (build / "lines.txt").write_text(output_of(cov, "show", *arguments))
    lines: Counter[str] = Counter()
    covered: Counter[str] = Counter()
    for file in json.loads(output_of(cov, "export", "--summary-only", *arguments))["data"][0]["files"]:
        for part in (Path(file["filename"]).resolve().relative_to(RUNTIME).parts[0], "all"):
            lines[part] += file["summary"]["lines"]["count"]
            covered[part] += file["summary"]["lines"]["covered"]
    for part in sorted(+lines, key=lambda part: (part == "all", part)):
        print(f"{part:12}{100 * covered[part] / lines[part]:6.1f}% of {lines[part]:6}")
    print(f"The least allowed for all is {LEAST_PERCENT}%. Each line's count is in {build / 'lines.txt'}")
    return int(100 * covered["all"] < LEAST_PERCENT * lines["all"])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
