"""The `hubble` command, which `python -m hubble` also starts."""

import os
import signal
import sys

from . import _core
from ._browser import open_page


def _has_browser() -> bool:
    """Without a desktop, the browser that Python would start is one for the terminal, which cannot show the viewer."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would not run until the program had returned.
    return _core.run_program([os.fsencode(word) for word in sys.argv], _has_browser, open_page)


if __name__ == "__main__":
    sys.exit(main())
