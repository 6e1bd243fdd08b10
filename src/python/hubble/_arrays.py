"""Snapshots of particles that Python holds."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._fields import COMPONENTS, Field, Particles
from ._header import Header, guess_box_center
from ._option_table import KEYWORDS, takes_options
from ._origin import Origin
from ._ranks import Ranks
from ._view import Snapshot

_FAMILY_NAMES = {"dm": "dark", "stars": "star"}
_MOST_PARTS = 4  # Of an option's argument, such as X,Y,Z,R.


def _is_field(name: str, value: Any, count: int) -> bool:
    """Some options, such as `weight`, have names that a field may have too. A field has one row for each particle."""
    if name in COMPONENTS or callable(value):
        return True
    is_array = getattr(value, "ndim", hasattr(value, "__dlpack__")) > 0 or isinstance(value, list | tuple)
    option = KEYWORDS.get(name)
    if option is None:
        return is_array or value is None  # Anything else is a mistyped option.
    is_short_argument = option.argument == "text" and count <= _MOST_PARTS
    return is_array and not is_short_argument and np.shape(value)[0] == count


def _add_keywords(sets: Sequence[Particles], keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Adds the keywords that are fields to the particles, and returns those that are options.

    A field of several families runs through all of them, in their order.
    """
    counts = [some.count for some in sets]
    options = {name: value for name, value in keywords.items() if not _is_field(name, value, sum(counts))}
    for name, value in keywords.items():
        if name in options or value is None:
            continue
        is_shared = len(sets) == 1 or (not callable(value) and np.ndim(value) == 0)
        if not is_shared and (callable(value) or len(value) != sum(counts)):
            raise ValueError(f"{name} should be an array for all {sum(counts)} particles")
        for some, end, count in zip(sets, itertools.accumulate(counts), counts, strict=True):
            some.fields[name] = _field(name, value if is_shared else value[end - count : end])
    return options


def _field(name: str, array: Any) -> Field:
    return Field(array, components=COMPONENTS.get(name, 1))


def snapshot_of(
    gather: Callable[[], tuple[list[Particles], Header, str]], keywords: Mapping[str, Any], comm: Any
) -> Snapshot:
    """Collective. `gather` gives this rank's particles, their header and a title; the keywords may add fields."""
    ranks = Ranks(comm)

    def prepare() -> tuple[list[Particles], Header, str, dict[str, Any], Any, list[Any]]:
        sets, header, title = gather()
        if not sets:
            raise ValueError("there is no family of particles; give at least one")
        for some in sets:
            some.check()
        options = _add_keywords(sets, keywords)
        for some in sets:
            if some.family == "bh":
                some.fields.setdefault("h", Field(0.0))  # Black holes are points.
            some.check()
        header.take_cosmology_from(sets)
        columns = [(some.family, some.count, some.columns(header.epoch)) for some in sets]
        return sets, header, title, options, header.for_library(sets), columns

    sets, header, title, options, for_library, columns = ranks.together(prepare)
    units = (for_library.length_kpc, for_library.mass_msun, for_library.velocity_kms, for_library.redshift)
    if any(other != units for other in ranks.gather(units)):
        raise ValueError("the ranks' arrays have different units or redshifts; give the same on every rank")
    if header.box_center is None:
        for_library.box_center = guess_box_center(for_library.period, sets, ranks)
    if header.redshift is not None and _are_physical(for_library):
        options = {"units": "physical"} | options  # The numbers stay as they are, but no label calls them comoving.
    origin = Origin(ranks, sets, header.epoch)
    origin.title = title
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
        becomes NAME_x, NAME_y and NAME_z. The other keywords are options.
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
