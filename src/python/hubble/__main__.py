"""The `hubble` command, which `python -m hubble` also starts."""

import os
import signal
import sys
import threading
import webbrowser

from . import _core


def _has_browser() -> bool:
    """Without a desktop, the browser that Python would start is one for the terminal, which cannot show the viewer."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _open_page(url: str) -> None:
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # Some browsers return only on closing.


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would not run until the program had returned.
    return _core.run_program([os.fsencode(word) for word in sys.argv], _has_browser, _open_page)


if __name__ == "__main__":
    sys.exit(main())
