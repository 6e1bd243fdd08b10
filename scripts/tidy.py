"""Runs clang-tidy on every C and C++ source of the project that a build compiles."""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The commands are GCC's, and hold warning options that Clang does not know.
CLANG_TIDY = ["clang-tidy", "--quiet", "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-error"]


def sources(build: Path) -> list[Path]:
    """The project's own files, largest first so that the jobs end together."""
    compiled = {Path(entry["file"]) for entry in json.loads((build / "compile_commands.json").read_text())}
    own = [path for path in compiled if path.is_relative_to(ROOT) and not path.is_relative_to(build)]
    return sorted((path for path in own if path.suffix in (".c", ".cpp")), key=lambda path: -path.stat().st_size)


def passes(build: Path, source: Path) -> bool:
    result = subprocess.run([*CLANG_TIDY, "-p", str(build), str(source)], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda source: passes(build, source), sources(build)))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
