"""What the wrappers of pynbody, yt and swiftsimio have in common."""

import warnings
from collections.abc import Callable, Container, Mapping
from typing import Any

import numpy as np

from . import _core
from ._arguments import path_of
from ._errors import Error, HubbleWarning
from ._fields import COMPONENTS, Field, Particles, vector_names
from ._units import Unit

# A foreign field with one of these names would pass for Hubble's quantity, without its meaning or its convention.
_OURS = {*COMPONENTS, *vector_names("position"), *vector_names("velocity"), *_core.known_quantities()}
_OURS = {name.lower() for name in _OURS | {"softening", "metals", "potential", "age", "initial_mass"}}

# The kernel's radius over SWIFT's smoothing length, in three dimensions and in two (Dehnen and Aly 2012, table 1).
_SWIFT_SUPPORTS = {
    "quartic": (2.018932, 1.977173),
    "quintic": (2.195775, 2.158131),
    "c2": (1.936492, 1.897367),
    "c4": (2.207940, 2.171239),
    "c6": (2.449490, 2.415230),
    "": (1.825742, 1.778002),
}


def copied(load: Callable[[], Any], *, unit: Unit | None = None, components: int = 1, factor: float = 1) -> Field:
    """A field that is copied when it is first used. Users of these packages move and convert arrays in place."""
    return Field(lambda: load().copy(), unit=unit, components=components, factor=factor)


def particles_of(family: str, kind: str, ours: Mapping[str, Field], theirs: Mapping[str, Field]) -> Particles:
    """The fields under Hubble's names, and those of the others that keep clear of them."""
    fields = dict(ours) | {name: field for name, field in theirs.items() if name.lower() not in _OURS}
    for name, field in list(fields.items()):
        for column in vector_names(name) if field.components == 3 else ():
            fields.pop(column, None)  # The vector gives its components.
    particles = Particles(family, fields, kind)
    if "mass" in fields:
        fields["mass"].load("mass", particles.count)  # The snapshot needs its unit at once.
    return particles


def initial_mass_among(names: Container[str]) -> str | None:
    """What a file or a package calls the stars' masses at birth, if it has them."""
    known = [*_core.initial_masses.split(), "initial_masses"]
    return next((name for name in known if name in names), None)


def ages_of(births: Any, age_at: Callable[[Any], Any]) -> Any:
    """Applies a slow function of the expansion factor through a table. Wind, whose factor is negative, has no age."""
    births = np.asarray(births, float)
    knots = np.linspace(0, max(np.nanmax(births, initial=0), 1e-3) ** 1.5, 1025)[1:]  # Time is nearly linear in these.
    return np.where(births > 0, np.interp(np.abs(births) ** 1.5, knots, age_at(knots ** (2 / 3))), np.nan)


def tipsy_stores_h(path: Any) -> bool:
    """Whether the gas's hsmooth in a TIPSY file is a smoothing length, and no softening. Hubble's reader decides."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", HubbleWarning)  # They are about what the package has read in its own way.
            gas = _core.open(_core.Context(), [path_of(path)], [("family", b"gas")])
            return "softening" not in gas.info()["quantities"]
    except (Error, OSError, ValueError):
        return False


def scalar(attribute: Any) -> Any:
    """An attribute of an HDF5 file, which may be an array of one, or bytes."""
    value = np.ravel(attribute)[0]
    return value.decode() if isinstance(value, bytes) else value


def swift_h_factor(scheme: Mapping[str, Any]) -> float:
    """From SWIFT's smoothing length to Hubble's h, given the attributes of a file's HydroScheme."""
    if "Kernel gamma" in scheme:
        return float(scalar(scheme["Kernel gamma"])) / 2
    kernel, is_flat = str(scalar(scheme.get("Kernel function", ""))).lower(), scalar(scheme.get("Dimension", 3)) == 2
    return next(supports[int(is_flat)] for name, supports in _SWIFT_SUPPORTS.items() if name in kernel) / 2
