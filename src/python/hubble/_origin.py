"""What the views of one snapshot have in common."""

import contextlib
import re
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from ._arguments import Keywords, keywords_of
from ._fields import Field, Particles, unit_text
from ._option_table import KEYWORDS
from ._ranks import Ranks


class Origin:
    def __init__(self, ranks: Ranks, sets: Sequence[Particles] = (), little_h: float | None = None) -> None:
        self.ranks = ranks
        self.title: str | None = None  # In place of the library's.
        self.count = sum(some.count for some in sets)  # Of this rank's arrays.
        self._little_h = little_h
        self._reading = threading.RLock()
        self._unread: dict[str, list[tuple[int, int, str, Field]]] = {}  # By their names in lower case.
        for index, some in enumerate(sets):
            for name, one in some.fields.items():
                if one.numbers is None and one.components == 1:
                    self._unread.setdefault(name.lower(), []).append((index, some.count, name, one))

    def keywords(self, dataset: Any, options: Mapping[str, Any], quantity: str = "") -> Keywords:
        """Collective. The options for a call on this dataset, with the fields that they name made ready."""

        def prepare() -> Keywords:
            keywords = keywords_of(options)
            if self._unread:
                files = [option.name for option in KEYWORDS.values() if option.names_file]
                texts = [value.decode(errors="replace") for name, value in keywords if name not in files]
                with self._reading:
                    self._read_named(dataset, " ".join([quantity, *texts]).lower())
            return keywords

        return self.ranks.together(prepare)

    def _read_named(self, dataset: Any, text: str) -> None:
        """The library would fetch these fields itself, but it needs their units before it begins."""
        for word in [word for word in self._unread if word in text]:
            if not re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text):
                continue
            for index, count, name, one in self._unread[word]:
                if one.numbers is not None:
                    continue
                # The word may have meant something else. If the field is needed, its failure comes again.
                with contextlib.suppress(Exception):
                    one.load(name, count)
                    dataset.learn_unit(index, name, unit_text(one, self._little_h))
