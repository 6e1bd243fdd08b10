from __future__ import annotations

import importlib
from typing import Any

from ._arrays import snapshot_of
from ._fields import Particles
from ._header import Header
from ._option_table import takes_options
from ._view import Snapshot

_PACKAGES = ("pynbody", "yt", "swiftsimio")


def _gather(source: Any) -> tuple[list[Particles], Header, str]:
    """Each package has a module here, whose gather() gives None for what it does not take."""
    packages = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    for package in packages.intersection(_PACKAGES):
        gathered: tuple[list[Particles], Header, str] | None
        if gathered := importlib.import_module(f"._from_{package}", __package__).gather(source):
            return gathered
    raise TypeError(
        f"a {type(source).__name__} cannot be wrapped; give a pynbody snapshot, a yt data set or data object, or a "
        "swiftsimio data set, or else use hubble.from_arrays()"
    )


def _is_of_a_package(value: Any) -> bool:
    return hasattr(value, "units") and getattr(value, "ndim", 0) > 0


@takes_options
def wrap(source: Any, *, comm: Any = None, **fields_and_options: Any) -> Snapshot:
    """Makes a snapshot of the particles of pynbody, yt or swiftsimio, with their units, period and cosmology.

    Their stored and derived fields are quantities under their own names and under Hubble's, and each is copied when it
    is first used. Smoothing lengths are converted from the convention of the code that wrote them.

    Parameters
    ----------
    source
        A pynbody snapshot or sub-snapshot, a yt data set or data object, or a swiftsimio data set or one of its groups.
    comm : mpi4py.MPI.Intracomm, optional
        Each of its ranks then gives its own particles, and all calls are collective.
    **fields_and_options
        An array for all the particles adds a quantity, or replaces one. The other keywords are options.
    """
    # The packages turn and convert their arrays in place.
    keywords = {name: value.copy() if _is_of_a_package(value) else value for name, value in fields_and_options.items()}
    return snapshot_of(lambda: _gather(source), keywords, comm)
