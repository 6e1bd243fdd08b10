"""Messages and progress, which the extension hands over on the thread that made the call."""

import logging
import os
import sys
import warnings
from html import escape
from types import FrameType
from typing import Any

from ._errors import HubbleWarning

_PACKAGE = os.path.dirname(__file__)
_QUIET_SECONDS = 0.5  # A task that ends sooner shows nothing.
_BAR_LENGTH = 24


def note(message: str) -> None:
    logging.getLogger("hubble").info("%s", message)


def warn(message: str) -> None:
    """Warns in the name of the line that called Hubble."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, HubbleWarning, stacklevel=level)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class ProgressBar:
    """One call's progress, on rank 0 of a terminal or a notebook. It leaves no trace, and a log gets none."""

    def __init__(self, rank: int) -> None:
        self._in_notebook = in_notebook()
        self._is_wanted = rank == 0 and (self._in_notebook or (sys.stderr is not None and sys.stderr.isatty()))
        self._is_on_show = False
        self._display: Any = None

    def show(self, task: str, fraction: float, seconds: float) -> None:
        if not self._is_wanted or (seconds < _QUIET_SECONDS and not self._is_on_show):
            return
        self._is_on_show = True
        left = round(seconds * (1 - fraction) / fraction) if fraction > 0 else 0
        status = f"{fraction:4.0%}, {left // 60}:{left % 60:02} left"
        if self._in_notebook:
            self._put_html(f'{escape(task)} <progress value="{fraction:.3f}"></progress> {status}')
        else:
            printable = "".join(c if c.isprintable() else "?" for c in task)
            self._put_line(f"{printable} [{'#' * int(fraction * _BAR_LENGTH):.<{_BAR_LENGTH}}] {status}")

    def close(self) -> None:
        if self._is_on_show:
            (self._put_html if self._in_notebook else self._put_line)("")

    def _put_html(self, html: str) -> None:
        if self._display is None:
            from IPython.display import display

            self._display = display({"text/html": html}, raw=True, display_id=True)
        else:
            self._display.update({"text/html": html}, raw=True)

    @staticmethod
    def _put_line(line: str) -> None:
        print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)
