"""The life of a live viewer. A thread of its own ends it, so that neither the collector nor Ctrl-C can stop halfway."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable

from . import _core

_PATIENCE = 0.2  # Seconds between two looks at whether the viewer is still wanted.


class Running:
    """A viewer that runs until it is closed, until Python exits, or until neither its owner nor a page is left."""

    def __init__(self, core: _core.Viewer, owner: object) -> None:
        self.core = core
        self.on_end: Callable[[bool], None] | None = None  # Once the viewer has finished, it gets is_at_exit.
        self.is_at_exit = False
        self._owner = weakref.ref(owner)
        self._failure: Exception | None = None
        self._closing = threading.Event()
        self._ended = threading.Event()
        _all.add(self)
        threading.Thread(target=self._keep, name="hubble viewer", daemon=True).start()

    @property
    def is_deserted(self) -> bool:
        return self.core.audience == _core.Audience.gone

    def wait(self) -> None:
        """Returns when the viewer has ended, or its page was closed."""
        while not self._ended.wait(_PATIENCE) and not self.is_deserted:
            pass
        if self.core.closed:
            self.close()

    def close(self) -> None:
        """Raises, once, the error that had ended the viewer before."""
        self._closing.set()
        self._ended.wait()
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _is_wanted(self) -> bool:
        if self._owner() is not None:
            return True
        # A notebook's output holds its viewer even before a browser has drawn it.
        return self.core.audience == _core.Audience.present or not (self.core.url or self.is_deserted)

    def _keep(self) -> None:
        while not self._closing.wait(_PATIENCE) and not self.core.closed and self._is_wanted():
            pass
        try:
            self.core.finish()
        except Exception as failure:
            self._failure = failure
        try:
            if self.on_end is not None:
                self.on_end(self.is_at_exit)
        finally:
            self.on_end = None
            _all.discard(self)
            self._ended.set()


_all: set[Running] = set()
os.register_at_fork(after_in_child=_all.clear)  # A child has none of the threads.


@atexit.register
def _close_all() -> None:
    for running in list(_all):
        running.is_at_exit = True
        running.close()
