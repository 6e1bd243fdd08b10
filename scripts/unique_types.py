"""Fails if two files define a type of one name in one namespace.

The linker would silently give both the inline members of one of them, and no compiler sees both.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Formatted code does not indent what a namespace holds.
MARK = re.compile(
    r"^(?:namespace ?([\w:]*) \{$|(\})  // namespace|(?:struct|class) (\w+)(?: final)?(?: : .*)? \{)", re.M
)


def types_in(text: str) -> Iterator[str]:
    """Those that other files could see."""
    namespaces: list[str] = []
    for opened, closed, name in MARK.findall(text):
        if closed:
            namespaces.pop()
        elif not name:
            namespaces.append(opened)
        elif all(namespaces):
            yield "::".join([*namespaces, name])


def main() -> int:
    homes: dict[str, set[Path]] = defaultdict(set)
    for folder in ("src", "tools"):
        for path in (ROOT / folder).rglob("*.[ch]pp"):
            for name in types_in(path.read_text()):
                homes[name].add(path.relative_to(ROOT))
    clashes = {name: paths for name, paths in homes.items() if len(paths) > 1}
    for name, paths in clashes.items():
        print(f"{name} is defined in {' and '.join(map(str, sorted(paths)))}; rename one", file=sys.stderr)
    return 1 if clashes else 0


if __name__ == "__main__":
    sys.exit(main())
