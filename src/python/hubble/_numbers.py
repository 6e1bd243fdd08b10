"""Where the numbers of an array lie, so that the library can read them in place."""

import sys
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._device import exported

_FOREIGN_ORDER = ">" if sys.byteorder == "little" else "<"


class Numbers(NamedTuple):
    owner: Any  # It keeps the memory alive.
    address: int
    type: str  # As in NumPy's array interface, such as "f4". A bfloat16 is "B2".
    is_swapped: bool
    gpu: int | None
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In bytes.

    def repeated(self, count: int) -> "Numbers":
        """A single number, for so many particles."""
        return self._replace(shape=(count,), strides=(0,))

    def place_of(self, component: int) -> tuple[int, str, bool, int | None, int]:
        """One column, as the extension takes it."""
        offset = component * self.strides[1] if component > 0 else 0
        return self.address + offset, self.type, self.is_swapped, self.gpu, self.strides[0]


def _of_numpy(given: Any) -> Numbers:
    if np.any(getattr(given, "mask", False)) and hasattr(given, "filled"):
        given = given.astype(np.float64).filled(np.nan)
    array = np.asarray(given).view()  # A view keeps its shape, whatever becomes of the caller's.
    if array.dtype.kind not in "biuf":
        raise TypeError(f"has the type {array.dtype}; give real numbers")
    if array.dtype.itemsize > 8:
        array = array.astype(np.float64)
    order, kind = array.dtype.str[0], array.dtype.str[1:].replace("b", "u")
    return Numbers(array, array.ctypes.data, kind, order == _FOREIGN_ORDER, None, array.shape, array.strides)


def _of_dlpack(given: Any) -> Numbers:
    numbers = Numbers(
        *_core.import_dlpack(exported(given.detach() if getattr(given, "requires_grad", False) else given))
    )
    if numbers.type not in _core.number_types:
        raise TypeError(f"has the type {getattr(given, 'dtype', numbers.type)}; give real numbers")
    return numbers


def numbers_of(given: Any) -> Numbers:
    """It copies only what is no array yet, has masked values, or is wider than 64 bits."""
    return _of_dlpack(given) if hasattr(given, "__dlpack__") and not isinstance(given, np.ndarray) else _of_numpy(given)


def lowest_of(given: Any, numbers: Numbers) -> list[float]:
    """The least of each column among about a thousand rows. It is NaN where those cannot be looked at."""
    if numbers.gpu is None and numbers.type != "B2":
        given = numbers.owner if isinstance(numbers.owner, np.ndarray) else np.from_dlpack(given)
    if numbers.shape[0] == 0 or not hasattr(given, "__getitem__"):
        return [np.nan] * numbers.shape[1]
    rows = np.array(given[:: max(1, numbers.shape[0] // 1000)].tolist(), np.float64)
    return [float(lowest) for lowest in np.fmin.reduce(rows)]
