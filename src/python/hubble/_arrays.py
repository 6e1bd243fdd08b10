"""Snapshots of particles that Python holds."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._agreement import check_agreement, with_all_families
from ._feedback import warn
from ._fields import COMPONENTS, Field, Particles
from ._header import Header, guess_box_center
from ._option_table import KEYWORDS, takes_options
from ._origin import Origin
from ._ranks import Ranks
from ._view import Snapshot

_FAMILY_NAMES = {"dm": "dark", "stars": "star"}
_MOST_PARTS = 4  # Of an option's argument, such as X,Y,Z,R.
_NEAR_MISSES = {  # In lower case.
    "mass": "mass masses m particle_mass weights",
    "h": "hsml hsm hsmooth smooth smoothing smoothlength smoothinglength smoothing_length smoothing_lengths",
    "velocity": "velocity velocities vel vels particle_velocity",
    "density": "density densities dens rho",
    "temperature": "temperature temperatures temp",
    "age": "age ages stellar_age",
    "metals": "metals metallicity metallicities",
    "id": "id ids iord particleids particle_ids",
}


def _is_field(name: str, value: Any, count: int) -> bool:
    """Some options, such as `depth`, have names that a field may have too. A field has one row for each particle."""
    if name in COMPONENTS or callable(value):
        return True
    is_array = getattr(value, "ndim", hasattr(value, "__dlpack__")) > 0 or isinstance(value, list | tuple)
    option = KEYWORDS.get(name)
    if option is None:
        return is_array or value is None  # Anything else is a mistyped option.
    if not is_array or (isinstance(value, list | tuple | np.ndarray) and any(isinstance(v, str) for v in value[:1])):
        return False
    if option.takes_expression:
        return len(value) > 0 or hasattr(value, "dtype")  # An empty list gives no cuts.
    is_short_argument = option.argument == "text" and count <= _MOST_PARTS
    return not is_short_argument and len(value) == count


def _option_for_field(name: str, value: Any) -> dict[str, str]:
    """An array that is given for an option becomes a field of that name, which the option then names."""
    option = KEYWORDS[name]
    if name == "mask":
        raise TypeError("mask is a level of density; give where=array to show the particles for which that is true")
    if not option.takes_expression:
        warn(f"the array {name} becomes a quantity and does not set the option {name}; another name avoids the doubt")
        return {}
    if option.placeholder != "CUT":
        return {name: name}
    if not callable(value) and "bool" not in str(value.dtype if hasattr(value, "dtype") else np.asarray(value).dtype):
        raise TypeError(f"{name} should be a cut, or an array of True or False for each particle")
    return {name: f"{name}>0"}


def _warn_of_near_misses(names: Iterable[str], sets: Sequence[Particles]) -> None:
    for name in names:
        meant = next((known for known, others in _NEAR_MISSES.items() if name.lower() in others.split()), None)
        if meant is not None and not any(meant in some.fields for some in sets):
            warn(f"the array {name} is only a quantity of that name; to give the particles' {meant}, name it {meant}")


def _add_keywords(sets: Sequence[Particles], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Adds the keywords that are fields to the particles, and returns the options.

    A field of several families runs through all of them, in their order.
    """
    counts = [some.count for some in sets]
    options = {name: value for name, value in keywords.items() if not _is_field(name, value, sum(counts))}
    arrays = {name: value for name, value in keywords.items() if name not in options and value is not None}
    for name, value in arrays.items():
        if name in KEYWORDS and name not in COMPONENTS:
            options |= _option_for_field(name, value)
        is_shared = len(sets) == 1 or (not callable(value) and np.ndim(value) == 0)
        if not is_shared and (callable(value) or len(value) != sum(counts)):
            raise ValueError(f"{name} should be an array for all {sum(counts)} particles")
        for some, end, count in zip(sets, itertools.accumulate(counts), counts, strict=True):
            some.fields[name] = _field(name, value if is_shared else value[end - count : end])
    # A package's own fields keep its names, so only those of the caller can be slips.
    _warn_of_near_misses(dict.fromkeys([*arrays, *(n for some in sets if not some.kind for n in some.fields)]), sets)
    return options


def _field(name: str, array: Any) -> Field:
    return Field(array, components=COMPONENTS.get(name, 1))


def snapshot_of(
    gather: Callable[[], tuple[list[Particles], Header, str]], keywords: Mapping[str, Any], comm: Any
) -> Snapshot:
    """Collective. `gather` gives this rank's particles, their header and a title; the keywords may add fields."""
    ranks = Ranks(comm)

    def prepare() -> tuple[list[Particles], Header, str, dict[str, Any]]:
        sets, header, title = gather()
        for some in sets:
            some.check()
        options = _add_keywords(sets, keywords)
        for some in sets:
            if some.family == "bh":
                some.fields.setdefault("h", Field(0.0))  # Black holes are points.
            some.check()
        return sets, header, title, options

    sets, header, title, options = ranks.together(prepare)
    sets = with_all_families(sets, ranks)
    if not sets:
        raise ValueError("there is no family of particles; give at least one")
    ranks.together(lambda: header.take_cosmology_from(sets))
    origin = Origin(ranks, sets, header.epoch)
    origin.title = title
    columns = ranks.together(lambda: [(s.family, s.count, s.columns(header.epoch, origin.fetchers)) for s in sets])
    for_library = ranks.together(lambda: header.for_library(sets))
    check_agreement(sets, header, for_library, ranks)
    if header.box_center is None:
        for_library.box_center = guess_box_center(for_library.period, sets, ranks)
    if header.redshift is not None and _are_physical(for_library):
        options = {"units": "physical"} | options  # The numbers stay as they are, but no label calls them comoving.
    dataset = _core.from_arrays(ranks.new_context(), columns, for_library, (sets, columns))
    return Snapshot(dataset.view(origin.keywords(dataset, options)), origin)


def _are_physical(header: Any) -> bool:
    sizes = (header.length_kpc / (1 + header.redshift), header.mass_msun, header.velocity_kms)
    return all(math.isclose(size, 1) for size in sizes)


def _particles(family: Any, arrays: Any) -> Particles:
    if not isinstance(family, str):
        raise TypeError('family should be "gas", "dark", "star" or "bh"; for several, give a dict of their arrays')
    if not isinstance(arrays, Mapping) or arrays.get("position") is None:
        raise TypeError(f"the {family} particles should be a dict of arrays, with a position of the shape (N, 3)")
    given = {name: _field(name, array) for name, array in arrays.items() if array is not None}
    return Particles(_FAMILY_NAMES.get(family, family), given)


@takes_options
def from_arrays(
    position: Any,
    mass: Any = None,
    h: Any = None,
    velocity: Any = None,
    *,
    family: str | None = None,
    period: Any = None,
    box_center: Any = None,
    time: Any = None,
    redshift: float | None = None,
    little_h: float | None = None,
    omega_matter: float | None = None,
    omega_lambda: float | None = None,
    length_unit: Any = None,
    mass_unit: Any = None,
    velocity_unit: Any = None,
    comm: Any = None,
    **fields_and_options: Any,
) -> Snapshot:
    """Makes a snapshot of arrays. They are read in place and never changed, and must stay as they are while it is used.

    An array may be NumPy's or any with DLPack, of any real type, byte order and stride. Units of astropy, unyt and
    pynbody come along. A single number stands for all the particles, and a function is called when its array is needed.

    Parameters
    ----------
    position : (N, 3) array
        For several families it is a dict, such as {"gas": {"position": x, "mass": m}, "star": {"position": y}}.
    mass : (N,) array
        Without it each particle weighs 1.
    h : (N,) array
        The smoothing length: a kernel ends at 2h. Without it, it is computed from the neighbours.
    velocity : (N, 3) array
        Peculiar velocities.
    family : "gas", "dark", "star" or "bh"
        The default is gas. With a dict of families, it chooses those that are shown.
    period, box_center
        The side or the three sides of a periodic box, and its middle, which is guessed to be L/2 or 0.
    time, redshift, little_h, omega_matter, omega_lambda
        With a redshift the run is cosmological.
    length_unit, mass_unit, velocity_unit
        For arrays that bring none, such as "Mpc/h", "1e10 Msun/h" and "km/s". With a redshift, parsecs in such text
        are comoving; astropy's are physical.
    comm : mpi4py.MPI.Intracomm, optional
        Each of its ranks then gives its own particles, and all calls are collective.
    **fields_and_options
        Any other array becomes a quantity, such as temperature=T in kelvin, density or id. One of the shape (N, 3)
        becomes NAME_x, NAME_y and NAME_z. Starlight takes the stars' age, metals and initial_mass. The other keywords
        are options, of which `quantity`, `weight` and `where` take an array too.
    """
    given = locals()
    header = Header(**{entry.name: given[entry.name] for entry in fields(Header)})
    keywords = {"mass": mass, "h": h, "velocity": velocity} | fields_and_options
    if isinstance(position, Mapping):
        families, keywords["family"] = list(position.items()), family
    else:
        families = [("gas" if family is None else family, {"position": position})]
    return snapshot_of(lambda: ([_particles(*item) for item in families], header, "arrays"), keywords, comm)


def smooth(
    position: Any, mass: Any = None, neighbors: int = 32, period: Any = None, *, comm: Any = None, **options: Any
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The smoothing length and the SPH density of each particle, as plain arrays in the units of those given.

    h is half the distance to the farthest of the `neighbors` nearest particles, of which the particle itself is one.
    Without masses each particle weighs 1. `period` is the side, or the three sides, of a periodic box. With `comm` each
    rank gives its own particles and gets their results. Other keywords are options, such as `estimator`.
    """
    snapshot = from_arrays(position, mass, period=period, comm=comm, neighbors=neighbors, **options).view(units="file")
    ranks = snapshot._origin.ranks
    counts = ranks.gather(snapshot._origin.count)
    if sum(counts) == 0:
        return np.empty(0), np.empty(0)
    h, density = snapshot["h"], snapshot["density"]
    if len(h) != sum(counts):
        raise ValueError(f"{sum(counts) - len(h)} positions or masses are not finite; leave those particles out")
    mine = slice(sum(counts[: ranks.rank]), sum(counts[: ranks.rank + 1]))
    return (h[mine].copy(), density[mine].copy()) if ranks.are_several else (h, density)
