"""What the views of one snapshot have in common."""

import os
import re
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ._arguments import Keywords, keywords_of
from ._fields import Fetchers, Field, Particles, unit_text
from ._halos import needs_units_of_view
from ._option_table import KEYWORDS
from ._ranks import Ranks
from ._units import Epoch, Unit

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


class _Told(NamedTuple):
    """The unit of a field, and the set in which it could be read."""

    set: int
    unit: Unit | None


class Origin:
    def __init__(self, ranks: Ranks, sets: Sequence[Particles] = (), epoch: Epoch = _NO_EPOCH) -> None:
        """Collective."""
        self.ranks = ranks
        self.title: str | None = None  # In place of the library's.
        self.count = sum(some.count for some in sets)  # Of this rank's arrays.
        self.fetchers = Fetchers()
        self._epoch = epoch
        self._locks: dict[int, threading.RLock] = {}  # By process, since a fork may find one held.
        self._unread: dict[str, list[_Unread]] = {}
        for index, some in enumerate(sets):
            for name, one in some.fields.items():
                if one.numbers is None and one.components == 1:
                    self._unread.setdefault(name, []).append(_Unread(index, some.count, name, one))
        self._has_unread = any(ranks.gather(bool(self._unread)))

    def keywords(self, dataset: Any, options: Mapping[str, Any], quantity: str = "") -> Keywords:
        """Collective. The options for a call on this dataset, with the fields that they name made ready."""
        changes = dict(self.ranks.gather(dataset.changes())[0]) if needs_units_of_view(options) else {}
        keywords = self.ranks.together(lambda: keywords_of(options, changes.get("units", "file")))
        if self._has_unread:
            files = [option.name for option in KEYWORDS.values() if option.names_file]
            texts = [value.decode(errors="replace") for name, value in keywords if name not in files]
            with self._locks.setdefault(os.getpid(), threading.RLock()):
                self._read_named(dataset, self.ranks.gather(" ".join([quantity, *texts]).lower())[0])
        return keywords

    def _read_named(self, dataset: Any, text: str) -> None:
        """Collective. The library would fetch these fields itself, but it needs their units before it begins."""
        units: dict[str, _Told] = {}
        for theirs in self.ranks.gather(self.ranks.together(lambda: self._units_named(text))):
            units = theirs | units
        self.ranks.together(lambda: self._learn(dataset, units))

    def _units_named(self, text: str) -> dict[str, _Told]:
        """One family tells a field's unit. The others may not be on show, so they are left until they are needed."""
        units = {}
        for name, namesakes in self._unread.items():
            if name.lower() not in text or not re.search(rf"(?<!\w){re.escape(name.lower())}(?!\w)", text):
                continue
            if any(unread.field.numbers is not None or unread.field.model for unread in namesakes):
                continue
            for unread in namesakes:
                if unread.can_be_read() and (unread.particles > 0 or unread.field.unit):
                    units[name] = _Told(unread.set, unread.field.unit)
                    break
        return units

    def _learn(self, dataset: Any, units: Mapping[str, _Told]) -> None:
        for name, told in units.items():
            model = Field(None, unit=told.unit)
            for unread in self._unread.get(name, ()):
                unread.field.model, unread.field.may_be_missing = model, unread.set != told.set
                dataset.learn_unit(unread.set, name, unit_text(model, self._epoch))
