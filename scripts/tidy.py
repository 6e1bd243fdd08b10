"""Runs clang-tidy on every C and C++ source of the project that a build compiles.

Most of its time goes into headers, so sources with equal flags are checked together, as one file that includes them
all. Sources that seem to share a private name go into different batches. A batch that does not pass, perhaps only
because of a clash that was not foreseen, is checked again in parts.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLANG_TIDY = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
# The commands are GCC's, and hold warning options that Clang does not know.
LENIENT = ["-Wno-unknown-warning-option", "-Wno-error", "-ferror-limit=0"]
# Highway includes such a source again for each instruction set; the macros of the next two would reach later sources.
LONERS = re.compile(r"HWY_TARGET_INCLUDE|DOCTEST_CONFIG_IMPLEMENT|<X11/|\nint main\(")
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.M | re.S)
DECLARATION_HEAD = re.compile(r"^(?!template|TEST_|static_assert|#|//)\w[^(\n]*\(?", re.M)
DECLARED_NAME = re.compile(r"(?<![:\w])([A-Za-z]\w*)(?=[({[]| [={]| : )")


@dataclass
class Batch:
    flags: tuple[str, ...]
    sources: list[Path]


def flags_of(command: str) -> tuple[str, ...]:
    """Without the compiler, its files and its precompiled header."""
    return tuple(shlex.split(re.sub(r" -(o|c) \S+| -include \S*cmake_pch\S*", "", command))[1:])


def sources_in(unit: Path) -> list[Path]:
    """The file itself, unless CMake wrote it to join the sources of a folder."""
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', unit.read_text())]


def private_names(source: Path) -> set[str]:
    """A guess, from the lines of its unnamed namespaces that are not indented."""
    heads = DECLARATION_HEAD.findall("".join(UNNAMED_NAMESPACE.findall(source.read_text())))
    return set(DECLARED_NAME.findall("\n".join(heads)))


def without_clashes(sources: set[Path]) -> list[list[Path]]:
    parts: list[tuple[set[str], list[Path]]] = []
    for source in sorted(sources):
        names = private_names(source)
        if all(taken & names for taken, _ in parts):
            parts.append((set(), []))
        taken, members = next(part for part in parts if not part[0] & names)
        taken.update(names)
        members.append(source)
    return [members for _, members in parts]


def batches(build: Path, folders: list[Path]) -> list[Batch]:
    """Largest first, so that the jobs end together."""
    groups: dict[tuple[tuple[str, ...], Path], set[Path]] = defaultdict(set)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for path in sources_in(Path(entry["file"])):
            is_ours = not path.is_relative_to(build) and any(map(path.is_relative_to, folders))
            if is_ours and path.suffix in (".c", ".cpp"):
                alone = path.suffix == ".c" or LONERS.search(path.read_text())
                company = path.parent if path.is_relative_to(ROOT / "tests") else ROOT
                groups[flags_of(entry["command"]), path if alone else company].add(path)
    found = [Batch(flags, part) for (flags, _), sources in groups.items() for part in without_clashes(sources)]
    return sorted(found, key=lambda batch: -sum(path.stat().st_size for path in batch.sources))


def findings(batch: Batch) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{path}"  // NOLINT\n' for path in batch.sources)
        joined.flush()
        source = joined.name if len(batch.sources) > 1 else str(batch.sources[0])
        result = subprocess.run([*CLANG_TIDY, source, "--", *batch.flags, *LENIENT], capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stdout + result.stderr or f"clang-tidy failed on {source}"


def parts_of(batch: Batch, report: str) -> list[Batch]:
    """The sources that the report blames and the rest; or else two halves."""
    first = [path for path in batch.sources if re.search(rf"^{re.escape(str(path))}:[\d:]+ error", report, re.M)]
    if len(first) in (0, len(batch.sources)):
        first = batch.sources[::2]
    return [Batch(batch.flags, first), Batch(batch.flags, [path for path in batch.sources if path not in first])]


def count_clean(batch: Batch) -> int:
    report = findings(batch)
    if not report:
        return len(batch.sources)
    if len(batch.sources) > 1:
        return sum(map(count_clean, parts_of(batch, report)))
    print(report, flush=True)
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folders", type=Path, nargs="*", default=[ROOT], help="check only what is in these")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    work = batches(arguments.build.resolve(), [folder.resolve() for folder in arguments.folders])
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = sum(pool.map(count_clean, work))
    total = sum(len(batch.sources) for batch in work)
    print(f"clang-tidy: {clean} of {total} files are clean")
    return 0 if 0 < clean == total else 1


if __name__ == "__main__":
    sys.exit(main())
