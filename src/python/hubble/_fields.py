"""The quantities of particles that Python holds, or can get when they are first used."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._feedback import note
from ._numbers import Numbers, numbers_of
from ._units import Epoch, Unit, unit_of


class FrameError(ValueError):
    """A field would be worked out in another frame than that of the wrapped positions."""

    def __init__(self, name: str, change: str) -> None:
        super().__init__(
            f"{change} since the particles were wrapped, so '{name}' would no longer match their positions; wrap them "
            "again, or use the field once before the change"
        )


class Field:
    """An array with one row for each particle, or a function that returns one.

    Until such a function has been called, the field is taken to have the given unit and number of components.
    """

    def __init__(self, source: Any, *, unit: Unit | None = None, components: int = 1, factor: float = 1) -> None:
        self.source = source
        self.unit = unit
        self.components = components
        self.factor = factor
        self.numbers: Numbers | None = None
        # The field of this name that was read first, for any family on any rank. This one then takes its unit.
        self.model: Field | None = None
        self.may_be_missing = False  # pynbody offers every derived array for every family.

    def load(self, name: str, count: int | None) -> Numbers:
        if self.numbers is not None:
            return self.numbers
        is_promised = callable(self.source)
        array = self._call(name, count) if is_promised else self.source
        try:
            numbers, unit = numbers_of(array), unit_of(array)
        except (TypeError, ValueError) as error:
            raise (TypeError if isinstance(error, TypeError) else ValueError)(f"{name}: {error}") from None
        if count is not None and numbers.shape == ():
            numbers = numbers.repeated(count)
        if count is not None and (len(numbers.shape) > 2 or numbers.shape[0] != count):
            raise ValueError(f"{name} has the shape {numbers.shape}, but there are {count} particles")
        components = numbers.shape[1] if len(numbers.shape) == 2 else 1
        if is_promised and components != self.components:
            raise ValueError(
                f"{name} has {components} components, and not {self.components}; give its array as a keyword"
            )
        if self.numbers is None:  # Another thread may have been quicker, and the library may be reading its numbers.
            self.numbers, self.unit, self.components = numbers, unit, components
        return self.numbers

    def _call(self, name: str, count: int | None) -> Any:
        try:
            return self.source()
        except FrameError:
            raise
        except Exception as error:
            if count == 0:  # Not all of a package's formulas work on no particles.
                return np.empty((0, self.components))
            if not self.may_be_missing:
                raise
            note(f"one family has no {name}: {error!r}")
            return math.nan


@dataclass
class Particles:
    """One family's fields. Their names are Hubble's, with `position` and `velocity` for the two vectors."""

    family: str
    fields: dict[str, Field] = field(default_factory=dict)
    kind: str = ""  # A package's own name for them. Several kinds may be of one family.

    @property
    def count(self) -> int:
        return self.fields["position"].load("position", None).shape[0]

    def check(self) -> None:
        """Looks at the arrays that are at hand."""
        shape = self.fields["position"].load("position", None).shape
        if len(shape) != 2 or shape[1] != 3:
            raise ValueError(f"position has the shape {shape}; give one of (N, 3)")
        for name, one in self.fields.items():
            if not callable(one.source):
                one.load(name, shape[0])
            if one.components != (needed := COMPONENTS.get(name, one.components)):
                raise ValueError(f"{name} has {one.components} components for each particle; give {needed}")

    def columns(self, epoch: Epoch, fetchers: "Fetchers") -> list[tuple[str, str, Any]]:
        """The name, the unit and the place of each column, as the extension takes them."""
        columns: list[tuple[str, str, Any]] = []
        for name, one in self.fields.items():
            for component, column in enumerate(_column_names(name, one.components)):
                place = partial(_place_of, one, name, self.count, component, epoch)
                later = partial(fetchers.run, place)
                columns.append((column, unit_text(one, epoch), later if one.numbers is None else place()))
        return columns


class Fetchers:
    """The threads on which the library waits for one snapshot's fields. A call from there would wait for itself."""

    def __init__(self) -> None:
        self._thread = threading.local()

    def run(self, fetch: Callable[[], Any]) -> Any:
        self._thread.is_fetching = True
        try:
            return fetch()
        finally:
            self._thread.is_fetching = False

    def check_outside(self) -> None:
        if getattr(self._thread, "is_fetching", False):
            raise ValueError("its function uses the snapshot that is waiting for it; work the array out beforehand")


# The fields that Hubble works with, and how many numbers each has for a particle.
COMPONENTS = {"position": 3, "velocity": 3, "mass": 1, "h": 1, "density": 1, "temperature": 1, "id": 1}


def unit_text(one: Field, epoch: Epoch) -> str:
    return one.unit.at(epoch).text() if one.unit else ""


def _place_of(one: Field, name: str, count: int, component: int, epoch: Epoch) -> tuple[Any, ...]:
    place = one.load(name, count).place_of(component)
    own, shared = unit_text(one, epoch), unit_text(one.model or one, epoch)
    if own and shared and own != shared:
        return *place, one.factor * _core.unit_size(own, shared, 1, 0), shared
    return *place, one.factor, own


def _column_names(name: str, components: int) -> list[str]:
    """They are named as the columns of a file's vectors are."""
    prefix = {"position": "", "velocity": "v"}.get(name, name + "_")
    if components == 1:
        return [name]
    return [f"{prefix}{suffix}" for suffix in ("xyz" if components == 3 else range(components))]


def vector_names(name: str) -> list[str]:
    return _column_names(name, 3)
