"""Exact maps of N-body and SPH snapshots.

>>> snap = hubble.open("snapdir_099", units="physical")  # Or hubble.from_arrays(...), or hubble.wrap(sim).
>>> disc = snap.view(center="shrink", face_on=True, width="50kpc")
>>> disc.map(family="gas", quantity="temperature").plot()
"""

from . import _core
from ._arrays import from_arrays, smooth
from ._errors import Error, HubbleWarning, UsageError
from ._fof import fof
from ._halos import Halos
from ._map import Axis, Band, Map
from ._measurements import Measurements
from ._open import open as open
from ._show import Live
from ._view import Snapshot, View
from ._wrap import wrap

__version__: str = _core.version

# `open` is left out, so that `from hubble import *` does not hide Python's own.
__all__ = [
    "Axis",
    "Band",
    "Error",
    "Halos",
    "HubbleWarning",
    "Live",
    "Map",
    "Measurements",
    "Snapshot",
    "UsageError",
    "View",
    "fof",
    "from_arrays",
    "smooth",
    "wrap",
]
