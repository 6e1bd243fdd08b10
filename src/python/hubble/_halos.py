"""A catalogue of haloes as a table, and a row of one as a centre."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._measurements import Measurements, measurements_of


class Halos(Measurements):
    """A dict from the names of columns to arrays, with a row for each halo, which pandas and astropy take as it is.

    halos["mass"] is a column, halos[3] is the row of halo 3, and halos[halos["count"] > 100] is a shorter table. A row
    can be a view's `center`, also once it has been through pandas or astropy.
    """

    __module__ = "hubble"

    def rows(self) -> Iterator[Measurements]:
        """All rows, by rising number."""
        return map(self._row, range(len(self["halo"])))

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, np.ndarray | list | slice):
            return super().__getitem__(key)
        if np.asarray(key).dtype != bool:
            raise TypeError("a table takes a column's name, a halo's number, or a mask such as halos['count'] > 100")
        some = Halos({name: column[key] for name, column in self.items()})
        some.units.update(self.units)
        return some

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


def _fields_of(row: Any) -> dict[str, Any]:
    """Of a mapping, a row of pandas or astropy, a named tuple or a NumPy record. Anything else has none."""
    if hasattr(row, "keys"):
        return {name: row[name] for name in row.keys() if isinstance(name, str)}  # noqa: SIM118
    if isinstance(row, tuple):
        return dict(zip(getattr(row, "_fields", ()), row, strict=False))
    return {name: row[name] for name in getattr(getattr(row, "dtype", None), "names", None) or ()}


def _system_of(row: Mapping[str, Any]) -> str | None:
    """A whole row tells its units. One from which columns were dropped may not."""
    named = [system for system in ("physical", "comoving") if system in row]
    return named[0] if named else "file" if "heavy_share" in row else None


def needs_units_of_view(options: Mapping[str, Any]) -> bool:
    row = _fields_of(options.get("center"))
    return bool(row) and _system_of(row) is None


def with_row_spelled_out(options: Mapping[str, Any], units_of_view: str) -> Mapping[str, Any]:
    """If the centre is a row, it gives the rest velocity and r200 too, unless the options do."""
    row = _fields_of(options.get("center"))
    if not row.keys() >= {"x", "y", "z"}:
        return options
    if np.ndim(row["x"]) > 0:
        raise TypeError("center: takes one row of a table, such as halos[0], and not the whole of it")
    system = _system_of(row) or str(options.get("units", units_of_view)).lower()
    length = {"physical": "pkpc", "comoving": "ckpc"}.get(system, "")

    def number(name: str, unit: str = "") -> float:
        value = row.get(name, math.nan)
        if length and unit and hasattr(value, "to_value"):
            return float(value.to_value(unit))
        return float(getattr(value, "value", value))

    speeds, r200c = [number(name, "km/s") for name in ("vx", "vy", "vz")], number("r200c", "kpc")
    implied = {
        "rest_velocity": [0 if math.isnan(v) else f"{v!r}{' km/s' if length else ''}" for v in speeds],
        "r200": f"{r200c!r}{length}" if r200c > 0 else "off",
    }
    given = {name.replace("-", "_"): value for name, value in options.items()}
    return implied | given | {"center": [number(axis) for axis in "xyz"]}
