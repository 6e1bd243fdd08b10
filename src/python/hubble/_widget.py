"""The browser's page in a notebook's output, with its requests carried by the kernel's channel.

The other end is src/web/page/widget.js. It sends {id, method, path, body}, and may follow that with {id, abort}. It
gets {id, status, type, more} with one buffer, and for a stream more of those until `more` is false.
"""

import re
import threading
from base64 import b64encode
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from . import _core


def _fetch(core: _core.Viewer, name: str) -> str:
    pieces: list[bytes] = []

    def keep(_status: int, _type: str, piece: bytes, _more: bool) -> bool:
        pieces.append(piece)
        return True

    core.answer("GET", f"/page/{name}", "", keep)
    return pieces[0].decode()


def _page_files(core: _core.Viewer) -> dict[str, str]:
    """The page and all that it names. They go with the widget, so that it appears even while the kernel is busy."""
    files: dict[str, str] = {}
    wanted = ["index.html"]
    while wanted:
        if (name := wanted.pop()) not in files:
            files[name] = _fetch(core, name)
            wanted += re.findall(r'(?:="/page| from "\.)/([\w.]+)"', files[name])
    return files


class Widget(anywidget.AnyWidget):
    files = traitlets.Dict().tag(sync=True)
    height = traitlets.Int().tag(sync=True)

    def __init__(self, core: _core.Viewer, height: int) -> None:
        self._esm = _fetch(core, "widget.js")
        super().__init__(files=_page_files(core), height=height)
        self._core: _core.Viewer | None = core
        self._lock = threading.Lock()
        self._wanted: set[str] = set()  # The requests that are under way, less those that were given up.
        self._threads: list[threading.Thread] = []
        self._outputs: list[Any] = []
        self._remains = {"text/plain": "The viewer has ended."}
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return "Hubble's live viewer, which needs a running notebook"

    def show(self) -> None:
        if self._core is None:
            display(self._remains, raw=True)
        else:
            self._outputs.append(display(self, display_id=True))

    def end(self, is_at_exit: bool) -> None:
        """Once the viewer has finished, leaves its last picture in each output, where a saved notebook keeps it."""
        with self._lock:
            core, self._core = self._core, None
        for thread in self._threads:
            thread.join()
        if is_at_exit or core is None:  # A kernel that is ending can no longer send a picture.
            return
        if (png := core.picture()) is not None:
            self._remains["image/png"] = b64encode(png).decode()
        for output in self._outputs:
            output.update(self._remains, raw=True)
        self.layout.close()
        self.close()

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        with self._lock:
            if self._core is None or message.get("abort"):
                self._wanted.discard(message["id"])
                return
            self._wanted.add(message["id"])
            core = self._core
            if message["path"] != "/page-events":  # Events must keep their order, and never wait. All else may.
                thread = threading.Thread(target=self._answer, args=(core, message), name="hubble page", daemon=True)
                self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
                thread.start()
                return
        self._answer(core, message)

    def _answer(self, core: _core.Viewer, request: dict[str, Any]) -> None:
        def reply(status: int, media_type: str, piece: bytes, more: bool) -> bool:
            is_wanted = request["id"] in self._wanted
            if is_wanted:
                self.send({"id": request["id"], "status": status, "type": media_type, "more": more}, [piece])
            return is_wanted

        core.answer(request["method"], request["path"], request["body"], reply)
        self._wanted.discard(request["id"])
