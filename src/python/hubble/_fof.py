"""Friends-of-friends groups among positions that Python holds."""

import operator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._agreement import check_agreement
from ._fields import Fetchers, Field, Particles
from ._header import Header
from ._ranks import Ranks

_MOST_THREADS = 1024


def fof(
    position: Any,
    link: Any,
    period: Any = None,
    *,
    least_members: int = 1,
    comm: Any = None,
    backend: Literal["auto", "scalar", "simd", "cuda"] = "auto",
    threads: int | None = None,
) -> NDArray[np.int64]:
    """The friends-of-friends group of each particle. Two particles are friends if they are at most `link` apart.

    Labels count from 0 without a gap, in no particular order, so `numpy.bincount(labels)` gives the groups' sizes.

    Parameters
    ----------
    position : (N, 3) array
        Any array that `from_arrays` takes, on the host or on a GPU.
    link, period
        The linking length, and the side or the three sides of a periodic box, with 0 for an open axis. A bare number
        is in the unit of the positions.
    least_members : int
        The particles of smaller groups get the label -1.
    comm : mpi4py.MPI.Intracomm, optional
        Each of its ranks then gives its own particles and gets their labels, which mean the same on all ranks.
    backend, threads
        As the options of those names.
    """
    ranks = Ranks(comm)
    particles, header = Particles("dark", {"position": Field(position, components=3)}), Header(period=period)

    def prepare() -> tuple[Any, tuple[Any, ...]]:
        if not 0 < operator.index(least_members) < 2**63:
            raise ValueError(f"least_members is {least_members}; give 1 or more")
        if threads is not None and not 1 <= operator.index(threads) <= _MOST_THREADS:
            raise ValueError(f"threads is {threads}; give from 1 to {_MOST_THREADS}")
        particles.check()
        header.take_cosmology_from([particles])
        for_library = header.for_library([particles])
        own = (particles.family, particles.count, particles.columns(header.epoch, Fetchers()))
        length = header.length("link", link, [particles])
        return for_library, (own, length, int(least_members), str(backend), int(threads or 0))

    for_library, arguments = ranks.together(prepare)
    check_agreement([particles], header, for_library, ranks)
    labels: NDArray[np.int64] = _core.fof(ranks.new_context(), for_library, *arguments)
    return labels
