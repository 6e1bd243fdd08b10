"""show(): the live viewer, in a notebook's output or in a browser."""

# The build writes the type Options, so a check of the sources alone does not know it.
# mypy: disable-error-code="misc"
from __future__ import annotations

import contextlib
import operator
import sys
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _core
from ._browser import open_page
from ._errors import UsageError
from ._feedback import in_notebook
from ._option_table import takes_options
from ._running import Running

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._keywords import Options
    from ._view import View
    from ._widget import Widget

_CANNOT_WAIT = (
    "a viewer in a notebook does not answer while a cell waits for it; "
    "read live.view in the next cell, or use show(browser=True)"
)


class Live:
    """A live viewer, which `View.show()` opens. It shares the particles of that view.

    It ends with `close()`, at the end of a `with` block, or when Python exits. It also ends once no variable holds it
    and its output is cleared or its page is closed. What the mouse did can still be read after that.
    """

    __module__ = "hubble"

    def __init__(self, view: View, port: int | None) -> None:
        self._start = view
        # A field that is read on first use brings its unit only then, so those that a page names are read first.
        self._core = _core.Viewer(view._dataset, port, partial(view._origin.keywords, view._dataset, {}))
        self._running = Running(self._core, self)
        self._widget: Widget | None = None
        self._shown_in: int | None = None  # The cell that has just shown it, by its count.

    @property
    def view(self) -> View:
        """The view on show now, with its size and its marks. Like any view it never changes."""
        return self._start._derive(self._core.dataset())

    @property
    def marked(self) -> NDArray[np.int64]:
        """The indices of the marked particles, in the arrays that were given or among all of the file's particles."""
        return _core.marked_places(self._core.dataset())

    @property
    def marked_ids(self) -> NDArray[np.integer[Any]]:
        """The ids of the marked particles, rising. Where there are none, the indices stand in for them."""
        ids = _core.marked_ids(self._core.dataset())
        ids.sort()
        return ids

    @property
    def url(self) -> str | None:
        """The page's address, with its token. In a notebook there is none."""
        return self._core.url or None

    @property
    def closed(self) -> bool:
        return self._core.closed

    @takes_options
    def set(self, **options: Unpack[Options]) -> None:
        """Changes options in the viewer, and returns once it shows them. If one is refused, none is changed."""
        answer = self._core.change(self._start._keywords(options))
        try:
            while not answer.wait(0.05):
                pass
        except KeyboardInterrupt:
            self._core.cancel()
            raise

    def wait(self) -> None:
        """Returns when the page is closed, when the viewer ends, or on Ctrl-C."""
        if self._widget is not None:
            raise UsageError(_CANNOT_WAIT)
        with contextlib.suppress(KeyboardInterrupt):
            self._running.wait()

    def close(self) -> None:
        """Ends the viewer. A notebook keeps its last picture."""
        self._running.close()

    def __enter__(self) -> Live:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<hubble.Live, {'closed' if self.closed else f'at {self.url}' if self.url else 'in a notebook'}>"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        if self._widget is None:
            display({"text/plain": repr(self)}, raw=True)
        elif self._shown_in != _cell_count():  # Otherwise a cell that ends in show() would show it twice.
            self._widget.show()

    def _open_widget(self, kind: type[Widget], height: int) -> None:
        self._widget = kind(self._core, height)
        self._running.on_end = self._widget.end
        self._widget.show()
        self._shown_in = _cell_count()

    def _open_browser(self, block: bool) -> None:
        hint = "; close the page or press Ctrl-C to go on" if block else ""
        print(f"hubble: the viewer is at {self.url}{hint}", file=sys.stderr, flush=True)
        open_page(str(self.url))


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _cell_count() -> int:
    return int(_shell().execution_count)


def _is_at_prompt() -> bool:
    return hasattr(sys, "ps1") or bool(sys.flags.interactive) or _shell() is not None


def _widget_class() -> type[Widget]:
    try:
        from ._widget import Widget
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(
            "show() in a notebook needs anywidget: run `%pip install anywidget` and reload the page, "
            "or open the viewer in a tab of its own with show(browser=True)",
            name=missing.name,
        ) from missing
    return Widget


def show(view: View, height: int, browser: bool, port: int, block: bool | None) -> Live:
    if not 0 <= operator.index(port) < 1 << 16:
        raise UsageError(f"port: {port} is not a port; give one from 1 to 65535, or 0 for any that is free")
    if operator.index(height) < 200:
        raise UsageError(f"height: the viewer needs at least 200 pixels, not {height}")
    is_inline = in_notebook() and not browser
    if is_inline and block:
        raise UsageError(_CANNOT_WAIT)
    widget = _widget_class() if is_inline else None
    block = not _is_at_prompt() if block is None else block
    live = Live(view, None if widget else port)
    with contextlib.ExitStack() as ending:
        ending.enter_context(live)
        if block:
            ending.enter_context(contextlib.suppress(KeyboardInterrupt))
        if widget is None:
            live._open_browser(block)
        else:
            live._open_widget(widget, height)
        if block:
            live.wait()
        else:
            live.set()  # This waits for a frame, so that what cannot be drawn raises here.
            ending.pop_all()
    return live
