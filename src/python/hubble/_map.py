from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, _units
from ._arguments import path_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import QuadMesh
    from matplotlib.image import AxesImage

_MAGNITUDES = "mag arcsec-2"
# What magnitudes are converted through. Its parsecs are physical.
_LIGHT, _LIGHT_AS_SAVED = "Lsun/ppc^2", "solLum pc-2"


@dataclass(frozen=True, eq=False)
class Axis:
    """The horizontal or the vertical axis of a map. `edges` are those of its pixels, in `unit`.

    `comoving` says whether that unit has comoving lengths.
    """

    __module__ = "hubble"

    name: str
    unit: str
    is_log: bool
    comoving: bool
    edges: NDArray[np.float64] = field(repr=False)


@dataclass(frozen=True)
class Band:
    """A band of starlight, in the Vega system. A map's solLum is the Sun's light in this band.

    Attributes
    ----------
    wavelength : float
        The effective one, in micrometres.
    solar_magnitude : float
        The Sun's absolute magnitude.
    zero_flux : float
        The flux density of magnitude 0, in janskys.
    zero_point : float or None
        A pixel has `zero_point - 2.5 * log10(value)` mag/arcsec². It is None in a map that is in magnitudes.
    """

    __module__ = "hubble"

    name: str
    wavelength: float
    solar_magnitude: float
    zero_flux: float
    zero_point: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """One physical value for each pixel. It holds no particles, so it is cheap to keep, and it can be pickled.

    Attributes
    ----------
    values : ndarray
        Indexed [row, column], with row 0 at the bottom. Empty pixels are 0, or NaN in a map of a quantity.
        A cube, a grid or three bands of starlight are indexed [plane, row, column].
    name : str
        What a pixel holds, such as "surface density".
    unit : str
        Of the values, as astropy parses it. It is empty where it is unknown.
    extent : tuple
        The edges (left, right, bottom, top), as distances from the centre of the view. Those of a phase diagram are
        the limits of its two quantities: see `axes`.
    length_unit : str
        Of the extent.
    """

    __module__ = "hubble"

    values: NDArray[np.floating[Any]]
    name: str
    unit: str
    extent: tuple[float, float, float, float]
    length_unit: str
    _notes: dict[str, Any] = field(repr=False)  # What its files say besides: see MapNotes in the library.
    _bins: tuple[float, float, str] | None = None  # The two ends of a cube's axis, and their unit.
    _axes: tuple[tuple[str, str, bool, bool], ...] = ()  # Of a phase diagram: each Axis without its edges.

    @property
    def error(self) -> float | None:
        """The estimated L1 error that the option `detail` has left: 0 in an exact map, and None where it is unknown."""
        error = self._notes["error"]
        return None if error is None else float(error)

    @property
    def bands(self) -> tuple[Band, ...]:
        """Those of the option `light`, in the order of the planes. Any other map has none."""
        return tuple(Band(*band) for band in _core.map_bands(self.unit, self._notes))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def comoving(self) -> bool:
        """Whether the extent is comoving. In a phase diagram each of the `axes` says so for itself."""
        if self._axes:
            return any(comoving for *_, comoving in self._axes)
        return bool(self._notes["comoving"])

    @property
    def comoving_values(self) -> bool:
        """Whether `unit` has comoving lengths. A speed has none, and a number per cm³ stays physical."""
        return bool(self._notes["a_power"])

    @property
    def axis_names(self) -> tuple[str, str]:
        """The snapshot's axes that point right and up, such as ("y", "z"). An oblique one is x′ or y′.

        Those of a phase diagram are its two quantities.
        """
        if self._axes:
            return self._axes[0][0], self._axes[1][0]
        x, y, z, w = (self._notes[f"quat_{part}"] for part in "xyzw")
        right = (1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w))
        up = (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w))
        return _axis_along(right, "x′"), _axis_along(up, "y′")

    @property
    def pixel(self) -> float:
        """The side of a pixel, in `length_unit`."""
        if self._axes:
            raise ValueError("the pixels of a phase diagram are no lengths; see axes")
        return (self.extent[1] - self.extent[0]) / self.shape[-1]

    @property
    def axes(self) -> tuple[Axis, ...]:
        """The horizontal and the vertical one: two lengths, or the two quantities of a phase diagram."""
        kinds = self._axes or [(name, self.length_unit, False, self.comoving) for name in self.axis_names]
        spans = (*self.extent[:2], self.shape[-1] + 1), (*self.extent[2:], self.shape[-2] + 1)
        return tuple(
            Axis(name, unit, is_log, comoving, np.geomspace(*span) if is_log else np.linspace(*span))
            for (name, unit, is_log, comoving), span in zip(kinds, spans, strict=True)
        )

    @property
    def label(self) -> str:
        """The name with the families, such as "gas surface density"."""
        return f"{self._notes['particles']} {self.name}".strip()

    @property
    def edges(self) -> NDArray[np.float64]:
        """The N + 1 edges of a cube's channels or of a grid's planes, in `edge_unit`."""
        if self._is_in_color():
            raise ValueError("the planes of this map are bands, which have no edges; see bands")
        low, high = self._bins[:2] if self._bins else self.extent[:2]
        return np.linspace(low, high, self._planes() + 1)

    @property
    def edge_unit(self) -> str:
        return self._bins[2] if self._bins else self.length_unit

    def plane(self, number: int) -> Map:
        """One channel of a cube, one plane of a grid or one of three bands, as a flat map that shares its values."""
        flat = replace(self, values=self.values[range(self._planes())[number]], _bins=None)
        if not self._is_in_color():
            return flat
        bands = self._notes["bands"]
        name = self.name.replace(", ".join(bands), bands[number], 1)
        return replace(flat, name=name, _notes=self._notes | {"bands": [bands[number]]})

    def to(self, unit: Any = None, *, length: Any = None) -> Map:
        """The same map with its values in another unit, such as "Msun/pc^2", or its extent in another `length` unit.

        A unit is text, or one of astropy, unyt or pynbody. That of the values means what it does in `map_unit`.
        Starlight can also be given in "mag/arcsec^2". A comoving extent stays comoving.
        """
        converted = self
        if unit is not None and self.bands and _core.names_magnitudes(str(unit)):
            converted = self._in_magnitudes()
        elif unit is not None:
            converted = self._without_magnitudes()._times_unit(_text_of(unit))
        if length is not None:
            if self._axes:
                raise ValueError("the axes of a phase diagram are no lengths; they follow the option units")
            factor, name = _core.convert_length(_known(self.length_unit), _text_of(length), self.comoving)
            left, right, bottom, top = (edge * factor for edge in self.extent)
            converted = replace(converted, extent=(left, right, bottom, top), length_unit=name)
        return converted

    def plot(self, ax: Axes | None = None, *, colorbar: bool = True, **imshow: Any) -> AxesImage | QuadMesh:
        """Draws the map on matplotlib's axes, with their labels and a colour bar, and returns the image.

        The colours are those of the view's `colormap`, `scale` and `range`. Other keywords go to imshow(), so `cmap`,
        `norm`, `vmin` and `vmax` override them. A phase diagram is drawn by pcolormesh(), on its true axes. Three
        bands of starlight are drawn as one colour picture, which has no colour bar.
        """
        from ._plot import plot

        return plot(self, ax, colorbar, imshow)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the values (.npy, .fits) or a picture (.png, .bmp, .pdf)."""
        _core.save_map(self, path_of(path))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is None:  # NumPy 1 knows only True and False.
            return np.asarray(self.values, dtype)
        return np.array(self.values, dtype, copy=copy)

    def __repr__(self) -> str:
        finite = self.values[np.isfinite(self.values)]
        is_physical = self.comoving and not self.comoving_values and "pc" in self.unit
        unit = f"{'physical ' if is_physical else ''}{in_brackets(self.unit)}"
        span = f"{finite.min():.4g} to {finite.max():.4g} {unit}" if finite.size else "empty"
        width = f"{self.extent[1] - self.extent[0]:.6g} {in_brackets(self.length_unit)}".strip()
        across = "over " + " and ".join(self.axis_names) if self._axes else f"{width} wide"
        comoving = ", comoving" if self.comoving else ""
        size = "×".join(map(str, reversed(self.shape)))
        return f"<hubble.Map of {self.label}: {size} pixels, {across}, {span.strip()}{comoving}>"

    def _repr_png_(self) -> bytes | None:
        return bytes(_core.encode_map(self, ".png")) if self.values.ndim == 2 or self._is_in_color() else None

    def _is_in_color(self) -> bool:
        return len(self._notes["bands"]) > 1

    def _times_unit(self, unit: str) -> Map:
        factor, name, a_power = _core.convert_values(_known(self.unit), self._notes, unit)
        notes = self._notes | {"factor": self._notes["factor"] * factor, "is_converted": True, "a_power": a_power}
        return replace(self, values=_scaled(self.values, factor), unit=name, _notes=notes)

    def _zero_points(self) -> NDArray[np.float64]:
        return np.array([band.zero_point for band in self.bands])[:, None, None].squeeze(
            () if self._is_in_color() else 0
        )

    def _in_magnitudes(self) -> Map:
        if self.unit == _MAGNITUDES:
            return self
        light = self._times_unit(_LIGHT)
        values = light._zero_points() - 2.5 * np.log10(np.where(light.values > 0, light.values, np.nan))
        notes = light._notes | {"empty_is_nan": True}
        return replace(light, values=values.astype(np.float32), unit=_MAGNITUDES, _notes=notes)

    def _without_magnitudes(self) -> Map:
        if self.unit != _MAGNITUDES:
            return self
        light = replace(self, unit=_LIGHT_AS_SAVED, _notes=self._notes | {"empty_is_nan": False})
        values = np.nan_to_num(10 ** (0.4 * (light._zero_points() - self.values)))
        return replace(light, values=_scaled(values, 1))

    def _planes(self) -> int:
        if self.values.ndim != 3:
            raise ValueError("the map is flat; the options cube and grid give it planes")
        return len(self.values)


def _known(unit: str) -> str:
    if not unit:
        raise ValueError("the map's unit is unknown; give the snapshot's units when it is opened")
    return unit


def _text_of(wanted: Any) -> str:
    """A unit, which may be one of another package, as the library reads it."""
    if isinstance(wanted, str):
        return wanted
    unit = _units.named_by(wanted)
    if np.ndim(wanted) == 0 and (brought := _units.unit_of(wanted)):
        unit = brought.times(np.asarray(wanted).item())
    if unit is None:
        raise TypeError(f'{wanted!r:.60} is not a unit; give one such as "Msun/pc^2"')
    return unit.text()


def _axis_along(direction: tuple[float, float, float], oblique: str) -> str:
    for name, part in zip("xyz", direction, strict=True):
        if abs(part) > 1 - 1e-9:
            return name if part > 0 else f"−{name}"
    return oblique


def in_brackets(unit: str) -> str:
    """A unit as it can follow a number."""
    return f"({unit})" if unit[:1].isdigit() else unit


def _scaled(values: NDArray[np.floating[Any]], factor: float) -> NDArray[np.floating[Any]]:
    """The result is float64 only where float32 cannot hold it."""
    wide = values.astype(np.float64) * factor
    sizes = np.abs(wide[np.isfinite(wide) & (wide != 0)])
    limits = np.finfo(np.float32)
    fits = sizes.size == 0 or (sizes.min() >= float(limits.tiny) and sizes.max() <= float(limits.max))
    return wide.astype(np.float32) if fits else wide
