"""usage: write_stub.py PACKAGE_FOLDER

Writes _keywords.pyi, which tells editors and type checkers the keywords of the option table. It needs no NumPy.
"""

import importlib
import sys
import types
from pathlib import Path


def main(folder: Path) -> None:
    package = sys.modules["hubble"] = types.ModuleType("hubble")  # The real __init__.py would import NumPy.
    package.__path__ = [str(folder)]
    (folder / "_keywords.pyi").write_text(importlib.import_module("hubble._option_table").stub(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
