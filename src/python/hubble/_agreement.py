"""Brings the ranks' particles into one form, and refuses those that do not belong together."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ._fields import COMPONENTS, Field, Particles, unit_text
from ._header import Header
from ._numbers import numbers_of
from ._ranks import Ranks
from ._units import Unit

_MOST_NAMES = 5  # In a message.
_HEADER = ("period", "box_center", "time", "redshift", "little_h", "omega_matter", "omega_lambda")
_UNITS = {"length_kpc": "unit of length in kpc", "mass_msun": "unit of mass in solar masses"}
_UNITS |= {"velocity_kms": "unit of velocity in km/s"}


class _Outline(NamedTuple):
    """A field without its numbers."""

    unit: Unit | None
    components: int
    type: str | None  # None until it is read.

    def empty_field(self, name: str) -> Field:
        kind = (self.type or ("i8" if name == "id" else "f4")).replace("B2", "f4")
        make = partial(np.empty, (0, self.components) if self.components > 1 else 0, kind)
        one = Field(make, unit=self.unit, components=self.components)
        one.numbers = numbers_of(make()) if self.type else None
        return one


def _outlines(some: Particles) -> dict[str, _Outline]:
    return {
        name: _Outline(one.unit, one.components, one.numbers.type if one.numbers else None)
        for name, one in some.fields.items()
    }


def with_all_families(sets: list[Particles], ranks: Ranks) -> list[Particles]:
    """Collective. Every rank gets the same sets in the same order, with empty ones for those that it lacks."""
    if not ranks.are_several:
        return sets
    own = {(some.family, some.kind): some for some in sets}
    models: dict[tuple[str, str], dict[str, _Outline]] = {}
    for theirs in ranks.gather({key: _outlines(some) for key, some in own.items()}):
        for key, outlines in theirs.items():
            models.setdefault(key, outlines)
    return [
        own.get((family, kind))
        or Particles(family, {name: outline.empty_field(name) for name, outline in outlines.items()}, kind)
        for (family, kind), outlines in models.items()
    ]


def _check_same(ranks: Ranks, facts: Mapping[str, Any]) -> None:
    """Collective. A fact that a rank leaves out is not held against it."""
    first: dict[str, tuple[int, Any]] = {}
    for rank, theirs in enumerate(ranks.gather(facts)):
        for name, value in theirs.items():
            other, known = first.setdefault(name, (rank, value))
            if other == rank or value == known:
                continue
            if isinstance(value, set):
                odd = sorted(value ^ known)
                listed = ", ".join(odd[:_MOST_NAMES]) + (" and more" if len(odd) > _MOST_NAMES else "")
                difference = f"only one of the ranks {other} and {rank} has {listed}"
            else:
                difference = f"rank {other} has {known}, but rank {rank} has {value}"
            raise ValueError(f"the ranks disagree on the {name}: {difference}; give the same on every rank")


def check_agreement(sets: Sequence[Particles], header: Header, for_library: Any, ranks: Ranks) -> None:
    """Collective. It comes before any step that only some headers take, where the ranks would wait for each other."""
    if not ranks.are_several:
        return
    facts = {name: getattr(for_library, name) for name in _HEADER}
    facts |= {words: getattr(for_library, name) for name, words in _UNITS.items()}
    if header.box_center is None:
        facts["box_center"] = None
    for some in sets:
        whose = some.kind or some.family
        facts[f"arrays of the {whose} particles"] = set(some.fields)
        for name, one in some.fields.items():
            # The library converts the fields that it knows, and an unread one has yet to tell its unit.
            if name not in COMPONENTS and one.numbers is not None and some.count > 0:
                facts[f"unit of the {whose} particles' {name}"] = unit_text(one, header.epoch) or None
    _check_same(ranks, facts)
