"""What a snapshot's header would say about particles that Python holds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._feedback import warn
from ._fields import Particles
from ._numbers import lowest_of
from ._ranks import Ranks
from ._units import Epoch, Unit, named_by, unit_of

_PHYSICAL = {"position": "kpc", "mass": "solMass", "velocity": "km s-1"}


def _warn_of_bare_ages(sets: Sequence[Particles], length_kpc: float) -> None:
    ages = [some.fields["age"] for some in sets if "age" in some.fields]
    if any(age.numbers is not None and age.unit is None for age in ages):
        gyr = length_kpc * _core.unit_size("kpc s km-1", "Gyr", 1, 0)
        warn(f"age has no unit, so it is taken to be in {gyr:.4g} Gyr, the unit of length over km/s; give it a unit")


@dataclass
class Header:
    """What is None is taken from the arrays' units where they tell. Lengths may be numbers, text or quantities."""

    period: Any = None
    box_center: Any = None
    time: Any = None
    redshift: float | None = None
    little_h: float | None = None
    omega_matter: float | None = None
    omega_lambda: float | None = None
    length_unit: Any = None
    mass_unit: Any = None
    velocity_unit: Any = None

    def take_cosmology_from(self, sets: Sequence[Particles]) -> None:
        for unit in (one.unit for some in sets for one in some.fields.values() if one.unit):
            self.little_h = self.little_h or unit.little_h
            if self.redshift is None and unit.expansion:
                self.redshift = 1 / unit.expansion - 1
        if self.redshift is not None and not -1 < self.redshift < math.inf:
            raise ValueError(f"{self.redshift} is no redshift; give a finite one above -1")

    def for_library(self, sets: Sequence[Particles]) -> Any:
        """The arrays' own units become the file's, so that bare numbers in options mean what they do in the arrays."""
        length = self._unit("position", self.length_unit, sets)
        velocity = self._unit("velocity", self.velocity_unit, sets)
        if not any("velocity" in some.fields for some in sets) and length > 0:
            if not velocity:
                _warn_of_bare_ages(sets, length / self._expansion)
            velocity = velocity or 1  # The unit of time follows from it.
        header = _core.ArrayHeader()
        header.length_kpc = length / self._expansion
        header.mass_msun = self._unit("mass", self.mass_unit, sets)
        header.velocity_kms = velocity
        header.redshift = None if self.redshift is None else float(self.redshift)
        for name in ("little_h", "omega_matter", "omega_lambda"):
            setattr(header, name, float(getattr(self, name) or 0))
        if self.time is not None and self.redshift is None:
            header.time = self._amount("time", self.time, "kpc s km-1", length / velocity if velocity else 0)
        for name in ("period", "box_center"):
            if (given := getattr(self, name)) is not None:
                parts = _parts_of(given)
                if len(parts) not in (1, 3):
                    raise ValueError(f"{name} has {len(parts)} values; give one, or one for each axis")
                setattr(header, name, [self.length(name, part, sets) for part in parts] * (3 // len(parts)))
        return header

    def length(self, name: str, given: Any, sets: Sequence[Particles]) -> float:
        """A length in the unit of the positions."""
        return self._amount(name, given, "kpc", self._unit("position", self.length_unit, sets))

    @property
    def epoch(self) -> Epoch:
        return Epoch(None if self.redshift is None else self._expansion, self.little_h)

    @property
    def _expansion(self) -> float:
        return 1 if self.redshift is None else 1 / (1 + self.redshift)

    def _size(self, given: Any, physical: str) -> float | None:
        """Text, a unit or a quantity in a physical unit. It is None for a bare number."""
        if isinstance(given, str):
            return float(_core.unit_size(given, physical, self._expansion, self.little_h or 0))
        if isinstance(given, Unit):
            return given.at(self.epoch).size_in(physical)
        if unit := named_by(given):
            return self._size(unit, physical)
        return self._size(unit.times(np.asarray(given).item()), physical) if (unit := unit_of(given)) else None

    def _unit(self, name: str, stated: Any, sets: Sequence[Particles]) -> float:
        """The physical size of a field's unit, or 0. The library converts any array that has another."""
        brought = (some.fields[name].unit for some in sets if name in some.fields)
        given = next(filter(None, brought), None) if stated is None else stated
        try:
            size = 0 if given is None else self._size(given, _PHYSICAL[name])
        except ValueError as error:
            raise ValueError(f"the unit of {name}: {error}") from None
        if size is None:
            raise TypeError(f'the unit of {name} is the bare number {given}; give one such as "{_PHYSICAL[name]}"')
        return size

    def _amount(self, name: str, given: Any, physical: str, unit: float) -> float:
        """In the arrays' unit, whose physical size is `unit`."""
        try:
            size = self._size(given, physical)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if size is None:
            return float(given)
        if unit == 0:
            raise ValueError(f"{name} has a unit, but the arrays have none; give theirs, or a bare number")
        return float(f"{size / unit:.15g}")  # A period of 50 must not become 49.999999999999996.


def _parts_of(given: Any) -> list[Any]:
    if isinstance(given, list | tuple):
        return list(given)
    if isinstance(given, str | Unit) or np.ndim(given) == 0:
        return [given]
    unit = unit_of(given)
    return [unit.times(value) if unit else value for value in np.ravel(np.asarray(given)).tolist()]


def guess_box_center(period: Sequence[float], sets: Sequence[Particles], ranks: Ranks) -> list[float]:
    """Collective. A box runs from 0 to L, unless particles lie well below 0: then it runs from -L/2 to L/2."""
    if not any(period):
        return [0, 0, 0]
    positions = [some.fields["position"] for some in sets]
    mine = ranks.together(lambda: [lowest_of(one.source, one.load("position", None)) for one in positions])
    lowest = np.fmin.reduce([row for rows in ranks.gather(mine) for row in rows])
    return [0 if low < -0.05 * side else side / 2 for low, side in zip(lowest, period, strict=True)]
