"""What the views of one snapshot have in common."""

import re
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ._arguments import Keywords, keywords_of
from ._fields import Field, Particles, unit_text
from ._option_table import KEYWORDS
from ._ranks import Ranks
from ._units import Epoch

_NO_EPOCH = Epoch()


class _Unread(NamedTuple):
    set: int
    particles: int
    name: str
    field: Field

    def can_be_read(self) -> bool:
        """A word may have meant something else. If the field is needed after all, its failure comes again."""
        try:
            self.field.load(self.name, self.particles)
        except Exception:
            return False
        return True


class Origin:
    def __init__(self, ranks: Ranks, sets: Sequence[Particles] = (), epoch: Epoch = _NO_EPOCH) -> None:
        self.ranks = ranks
        self.title: str | None = None  # In place of the library's.
        self.count = sum(some.count for some in sets)  # Of this rank's arrays.
        self._epoch = epoch
        self._reading = threading.RLock()
        self._unread: dict[str, list[_Unread]] = {}
        for index, some in enumerate(sets):
            for name, one in some.fields.items():
                if one.numbers is None and one.components == 1:
                    self._unread.setdefault(name, []).append(_Unread(index, some.count, name, one))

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
        for name, fields in self._unread.items():
            if name.lower() in text and re.search(rf"(?<!\w){re.escape(name.lower())}(?!\w)", text):
                self._read_one_of(dataset, fields)

    def _read_one_of(self, dataset: Any, namesakes: Sequence[_Unread]) -> None:
        """One family tells the unit. The others may not be on show, so they are left until they are needed."""
        if any(unread.field.numbers is not None for unread in namesakes):
            return
        if first := next((unread for unread in namesakes if unread.can_be_read()), None):
            for unread in namesakes:
                unread.field.model = None if unread is first else first.field
                dataset.learn_unit(unread.set, unread.name, unit_text(first.field, self._epoch))
