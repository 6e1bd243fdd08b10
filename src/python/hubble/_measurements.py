from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._units import plainest


class Measurements(dict[str, Any]):
    """A dict from names to numbers or arrays, which pandas and astropy take as it is.

    `units` maps the same names to strings that astropy parses. They are empty for counts, and where they are unknown.
    """

    __module__ = "hubble"

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.units: dict[str, str] = {}

    def __repr__(self) -> str:
        width = max(map(len, self), default=0)
        with np.printoptions(precision=6, threshold=6, edgeitems=2, linewidth=200):
            lines = [f"{name:<{width}}  {_shown(value)} {self.units.get(name, '')}" for name, value in self.items()]
        return "\n".join(line.rstrip() for line in lines)


def _shown(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def measurements_of(rows: Iterable[tuple[str, NDArray[np.float64], str]], *, are_columns: bool) -> Measurements:
    """A single value becomes a number, unless it is the column of a profile with one shell."""
    measurements = Measurements()
    for name, values, unit in rows:
        is_count = name == "count" or name.endswith("particles")
        array = values.astype(np.int64) if is_count else values
        measurements[name] = array if are_columns or array.size != 1 else array.item()
        measurements.units[name] = plainest(unit)
    return measurements
