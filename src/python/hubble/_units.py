"""The units of astropy, unyt and pynbody, in a spelling that Hubble reads. None of those packages is imported here."""

import functools
import itertools
import math
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from . import _core

Powers = Mapping[str, Fraction]

# The symbols that mean the same in all three packages and in Hubble. Others are rewritten in these.
_SHARED = {"pc", "kpc", "Mpc", "Gpc", "cm", "m", "km", "solMass", "g", "kg", "s", "yr", "Myr", "Gyr", "K", "Hz"}
_SHARED |= {"erg", "J", "eV", "keV", "W", "Jy"}
_SI = {"m": "length", "kg": "mass", "s": "time"}
_STAND_INS = {"kpc": ("kpc", "Mpc", "pc", "Gpc", "AU", "km", "m", "cm"), "solMass": ("solMass", "g", "kg")}
_STAND_INS |= {"km": ("km", "m", "cm"), "Gyr": ("Gyr", "Myr", "yr", "s")}


class Epoch(NamedTuple):
    """A snapshot's a and h, as far as they are known."""

    expansion: float | None = None
    little_h: float | None = None


@dataclass(frozen=True)
class Unit:
    """A value in this unit is `scale` times as much in the physical unit `symbols`."""

    scale: float
    symbols: str  # Spelled as in FITS, and empty for a plain number.
    h_power: float = 0  # Of a little h whose value the unit does not bring, and which `scale` therefore lacks.
    a_power: float = 0  # Likewise.
    expansion: float | None = None  # The a and the h of the snapshot that the unit came from, where it knows them.
    little_h: float | None = None

    def at(self, epoch: Epoch) -> "Unit":
        """With those of its open powers applied whose values the epoch has."""
        unit = self
        if epoch.little_h:
            unit = replace(unit.times(epoch.little_h**self.h_power), h_power=0)
        if epoch.expansion:
            unit = replace(unit.times(epoch.expansion**self.a_power), a_power=0)
        return unit

    def times(self, value: float) -> "Unit":
        return replace(self, scale=self.scale * value)

    def text(self) -> str:
        if self.a_power != 0:
            raise ValueError("a unit has a in it, but not its value; give the redshift, or convert the array")
        if self.h_power != 0:
            raise ValueError("a unit has little h in it, but not its value; give little_h, or convert the array")
        return self.symbols if self.scale == 1 and self.symbols else f"{float(self.scale)!r} {self.symbols}".strip()

    def size_in(self, symbols: str) -> float:
        return self.scale * float(_core.unit_size(replace(self, scale=1).text(), symbols, 1, 0))

    def measures(self, symbols: str) -> bool:
        """Whether it is of the same kind as that unit."""
        try:
            Unit(1, self.symbols).size_in(symbols)
        except ValueError:
            return False
        return True


@functools.lru_cache(256)
def plainest(unit: str, tolerance: float = 1e-9) -> str:
    """One of the library's units with no number before it, if that can be: "1e-06 solMass kpc-2" is "solMass Mpc-2"."""
    pieces = re.split("([A-Za-z]+)", unit.partition(" ")[2]) if unit[:1].isdigit() else []
    for choice in itertools.product(*(_STAND_INS.get(piece, (piece,)) for piece in pieces)):
        try:
            if (other := "".join(choice)) and math.isclose(_core.unit_size(unit, other, 1, 0), 1, rel_tol=tolerance):
                return other
        except ValueError:  # Hubble does not know all units.
            break
    return unit


def _spelled(powers: Powers) -> str:
    return " ".join(
        symbol + ("" if power == 1 else str(power) if power.denominator == 1 else f"({power})")
        for symbol, power in sorted(powers.items(), key=lambda item: item[1] < 0)
    )


def _fraction(power: Any) -> Fraction:
    return Fraction(float(power)).limit_denominator(1000)


def _astronomical(dimensions: Powers) -> Powers:
    """Powers of length, mass and time in an astronomer's units. Any other key is a symbol already."""
    others = dict(dimensions)
    length, mass, time = (others.pop(name, Fraction(0)) for name in ("length", "mass", "time"))
    speed = -time if time < 0 and length >= -time else Fraction(0)
    return {"solMass": mass, "kpc": length - speed, "km": speed, "s": -speed, "Gyr": time + speed} | others


def _gathered(factors: Iterable[tuple[Powers, Any]]) -> Powers:
    """The product of some units, each raised to a power."""
    product: dict[str, Fraction] = defaultdict(Fraction)
    for powers, exponent in factors:
        for symbol, power in powers.items():
            product[symbol] += power * _fraction(exponent)
    return {symbol: power for symbol, power in product.items() if power != 0}


def _product(one: Any, powers: Powers, unit_named: Callable[[str], Any]) -> Any:
    for symbol, power in powers.items():
        one = one * unit_named(symbol) ** power
    return one


def _of_astropy(unit: Any) -> Unit:
    units = sys.modules["astropy.units"]
    if not isinstance(unit, units.UnitBase) or isinstance(unit, units.UnrecognizedUnit):
        raise TypeError(f"'{unit}' is not a linear unit that astropy knows; convert the array, or give its .value")
    named: dict[str, Any] = {}

    def powers_of(base: Any) -> Powers:
        if base.name in _SHARED or base.name in ("AU", "G", "uG", "solLum"):
            return {base.name: Fraction(1)}
        plain = base.decompose()
        named.update({part.name: part for part in plain.bases})
        parts = zip(plain.bases, plain.powers, strict=True)
        return _astronomical({_SI.get(part.name, part.name): _fraction(power) for part, power in parts})

    powers = dict(_gathered((powers_of(base), power) for base, power in zip(unit.bases, unit.powers, strict=True)))
    scale = unit.to(_product(units.one, powers, lambda symbol: units.Unit(named.get(symbol, symbol))))
    h_power = powers.pop("littleh", 0)
    return Unit(float(scale), _spelled(powers), float(h_power))


def _of_unyt(unit: Any) -> Unit:
    """yt's units have their a and h in their sizes."""
    unyt = sys.modules["unyt"]
    if unit.base_offset != 0:
        raise TypeError(f"'{unit}' does not begin at zero; convert the array, such as to kelvin")
    bases = {"(length)": "length", "(mass)": "mass", "(time)": "time", "(temperature)": "K", "(current_mks)": "A"}
    bases |= {"(angle)": "rad", "(luminous_intensity)": "cd", "(logarithmic)": "Np"}

    def unit_named(symbol: str) -> Any:
        return unyt.Unit("Msun" if symbol == "solMass" else symbol, registry=unit.registry)

    def powers_of(symbol: str) -> Powers:
        if symbol in _SHARED or symbol == "Msun":
            return {"solMass" if symbol == "Msun" else symbol: Fraction(1)}
        dimensions = unit_named(symbol).dimensions
        if dimensions == unyt.dimensions.magnetic_field_cgs:
            return {"G": Fraction(1)}
        parts = dimensions.as_powers_dict().items()
        return _astronomical({bases[str(base)]: _fraction(power) for base, power in parts if not base.is_number})

    parts = unit.expr.as_powers_dict().items()
    powers = _gathered((powers_of(str(base)), power) for base, power in parts if not base.is_number)
    target = _product(1.0, powers, lambda symbol: float(unit_named(symbol).base_value))
    sizes = unit.registry.lut
    is_of_yt = "pccm" in sizes
    expansion = sizes["pccm"][0] / sizes["pc"][0] if is_of_yt else 1
    little_h = sizes["h"][0] if is_of_yt else 1
    return Unit(
        float(unit.base_value / target),
        _spelled(powers),
        expansion=float(expansion) if expansion != 1 else None,
        little_h=float(little_h) if little_h != 1 else None,
    )


def _of_swiftsimio(array: Any) -> Unit:
    unit, factor = _of_unyt(array.units), array.cosmo_factor
    if factor is None or factor.scale_factor is None:
        return unit
    scale = unit.scale * float(factor.a_factor) if array.comoving else unit.scale
    expansion = float(factor.scale_factor)
    return replace(unit, scale=scale, expansion=expansion if expansion != 1 else None)


def of_pynbody(unit: Any, context: Mapping[str, float]) -> Unit | None:
    """The context has the values of a and h, as a snapshot's conversion_context() gives them."""
    units = sys.modules["pynbody.units"]
    if unit is None or isinstance(unit, units.NoUnit):
        return None

    def parts_of(product: Any) -> list[tuple[str, Any]]:
        product = units.CompositeUnit(1, [product], [1]).simplify()
        return [(str(base), power) for base, power in zip(product._bases, product._powers, strict=True)]

    def powers_of(symbol: str) -> Powers:
        if symbol in _SHARED or symbol == "Msol":
            return {"solMass" if symbol == "Msol" else symbol: Fraction(1)}
        parts = parts_of(units.Unit(symbol).irrep())
        return _astronomical({_SI.get(base, base): _fraction(power) for base, power in parts})

    powers = dict(_gathered((powers_of(symbol), power) for symbol, power in parts_of(unit)))
    if "aform" in powers:
        return None  # It differs from particle to particle.
    target = _product(units.Unit("1"), powers, lambda symbol: units.Unit("Msol" if symbol == "solMass" else symbol))
    a_power, h_power = float(powers.pop("a", 0)), float(powers.pop("h", 0))
    epoch = Epoch(*(float(context[name]) if name in context else None for name in "ah"))
    expansion = epoch.expansion if epoch.expansion != 1 else None
    scale = float(unit.ratio(target))
    return Unit(scale, _spelled(powers), h_power, a_power, expansion, epoch.little_h).at(epoch)


def is_a(thing: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(thing, getattr(sys.modules[module], name))


def named_by(thing: Any) -> Unit | None:
    """The unit that an object is, if it is one."""
    if is_a(thing, "astropy.units", "UnitBase") or is_a(thing, "astropy.units", "FunctionUnitBase"):
        return _of_astropy(thing)
    if is_a(thing, "unyt", "Unit"):
        return _of_unyt(thing)
    return of_pynbody(thing, {}) if is_a(thing, "pynbody.units", "UnitBase") else None


def unit_of(array: Any) -> Unit | None:
    """The unit that an array or a number carries, if any."""
    if is_a(array, "swiftsimio.objects", "cosmo_array"):
        return _of_swiftsimio(array)
    if is_a(array, "pynbody.array", "SimArray") or is_a(array, "pynbody.array", "IndexedSimArray"):
        return of_pynbody(array.units, array.conversion_context())
    return named_by(getattr(array, "unit", None)) or named_by(getattr(array, "units", None))
