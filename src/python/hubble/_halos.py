"""A catalogue of haloes as a table, and a row of one as a centre."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._measurements import Measurements, measurements_of


class Halos(Measurements):
    """A dict from the names of columns to arrays, with a row for each halo, which pandas and astropy take as it is.

    halos["mass"] is a column, and halos[3] is the row of halo 3. A row can be a view's `center`, also once it has been
    through pandas or astropy.
    """

    __module__ = "hubble"

    def rows(self) -> Iterator[Measurements]:
        """All rows, by rising number."""
        return map(self._row, range(len(self["halo"])))

    def __missing__(self, key: object) -> Measurements:
        if not isinstance(key, int | np.integer):
            raise KeyError(f"there is no column {key!r:.60}; there are {', '.join(self)}")
        found = np.flatnonzero(self["halo"] == key)
        if found.size == 0:
            raise KeyError(f"there is no halo {key}; the column 'halo' has their numbers")
        return self._row(int(found[0]))

    def _row(self, index: int) -> Measurements:
        row = Measurements({name: column[index].item() for name, column in self.items()})
        row.units.update(self.units)
        return row


def halos_of(
    numbers: NDArray[np.int64], hosts: NDArray[np.int64], columns: Iterable[tuple[str, NDArray[np.float64], str]]
) -> Halos:
    measured = measurements_of(columns, are_columns=True)
    halos = Halos({"halo": numbers} | measured)
    if (hosts != -1).any():
        halos["host"] = hosts
    halos.units.update(dict.fromkeys(halos, "") | measured.units)
    return halos


def _names_in(row: Any) -> set[str]:
    """Of a mapping, a row of pandas or astropy, or a NumPy record."""
    if hasattr(row, "keys"):
        return {name for name in row.keys() if isinstance(name, str)}  # noqa: SIM118
    return set(getattr(getattr(row, "dtype", None), "names", None) or ())


def with_row_spelled_out(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """If the centre is a row, it gives the rest velocity and r200 too, unless the options do."""
    row: Any = options.get("center")
    names = _names_in(row)
    if not names >= {"x", "y", "z"}:
        return options
    if np.ndim(row["x"]) > 0:
        raise TypeError("center: takes one row of a table, such as halos[0], and not the whole of it")

    def number(name: str) -> float:
        return float(getattr(row[name], "value", row[name])) if name in names else math.nan

    length = "pkpc" if "physical" in names else "ckpc" if "comoving" in names else ""
    speeds = [number(name) for name in ("vx", "vy", "vz")]
    implied = {
        "rest_velocity": [0 if math.isnan(v) else f"{v!r}{' km/s' if length else ''}" for v in speeds],
        "r200": f"{number('r200c')!r}{length}" if number("r200c") > 0 else "off",
    }
    given = {name.replace("-", "_"): value for name, value in options.items()}
    return implied | given | {"center": [number(axis) for axis in "xyz"]}
