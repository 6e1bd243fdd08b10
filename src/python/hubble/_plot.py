"""Maps on matplotlib's axes."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import matplotlib
import numpy as np
from matplotlib import colors, patches, patheffects
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.image import AxesImage

from . import _core
from ._units import plainest

if TYPE_CHECKING:
    from ._map import Map

_TYPESET = {"solMass": r"M_\odot", "solLum": r"L_\odot", "solRad": r"R_\odot", "uG": r"\mu G", "AU": "au"}


def _typeset(term: str) -> str:
    if match := re.fullmatch(r"([A-Za-z]+)\(?([-0-9./]*)\)?", term):
        return _TYPESET.get(match[1], match[1]) + (f"^{{{match[2]}}}" if match[2] else "")
    if match := re.fullmatch(r"10\*\*(-?[0-9]+)", term):
        return f"10^{{{match[1]}}}"
    if re.fullmatch(r"[0-9.]+(e[-+]?[0-9]+)?", term):
        digits, _, exponent = f"{float(term):.4g}".partition("e")
        return digits if not exponent else ("" if digits == "1" else digits + r"{\times}") + f"10^{{{int(exponent)}}}"
    return re.sub(r"[^\w/+-]", "", term).replace("_", r"\_")


def _label(name: str, unit: str, is_comoving: bool) -> str:
    name = name.replace("$", r"\$")
    if not unit:
        return name
    terms = r"\,".join(map(_typeset, plainest(unit, 1e-4).split()))
    return rf"{name} [{'comoving ' if is_comoving else ''}$\mathrm{{{terms}}}$]"


def _norm(coloring: dict[str, Any], low: float, high: float) -> colors.Normalize:
    if coloring["scale"] == "log" and low > 0:
        return colors.LogNorm(low, high)
    if coloring["scale"] == "asinh":
        return colors.AsinhNorm(coloring["knee"], low, high)
    if coloring["scale"] in ("linear", "log"):
        return colors.Normalize(low, high)
    values, first = np.unique(coloring["values"], return_index=True)
    levels = np.linspace(0, 1, len(coloring["values"]))[first]
    functions = (lambda value: np.interp(value, values, levels), lambda level: np.interp(level, levels, values))
    return colors.FuncNorm(functions, values[0], values[-1])


def _colormap(coloring: dict[str, Any], wanted: Any, marks_empty: bool) -> colors.Colormap:
    """A log scale takes a density of 0 for a bad value, but it should look like the lowest."""
    own = colors.ListedColormap(np.array(coloring["colors"]) / 255, coloring["colormap"])
    colormap = own if wanted is None else matplotlib.colormaps.get_cmap(wanted)
    return colormap if marks_empty else colormap.with_extremes(bad=colormap(0.0))


def _draw_circles(drawn: Map, ax: Axes) -> None:
    placed = _core.map_circles(drawn)
    left, _, _, top = drawn.extent
    pixel = drawn.pixel
    ink, rim = ("0.08", "white") if placed["on_light"] else ("0.98", "black")
    effects = [patheffects.withStroke(linewidth=1.3, foreground=rim, alpha=0.5)]
    style: dict[str, Any] = {"color": ink, "path_effects": effects}
    for x, y, radius in placed["circles"]:
        # Unlike add_patch(), this leaves the limits of the axes alone.
        ax.add_artist(patches.Circle((left + x * pixel, top - y * pixel), radius * pixel, fill=False, lw=0.6, **style))
    points = placed["type_size"] / drawn.shape[-1] * ax.get_window_extent().width * 72 / ax.figure.dpi
    for x, y, text in placed["labels"]:
        ax.text(left + x * pixel, top - y * pixel, text, fontsize=points, clip_on=True, **style)


def _in_magnitudes(coloring: dict[str, Any]) -> dict[str, Any]:
    """Magnitudes fall as the colours rise, and a logarithmic scale of the light is linear in them."""
    scale = "linear" if coloring["scale"] == "log" else "tabulated"
    return coloring | {"colors": coloring["colors"][::-1], "values": coloring["values"][::-1], "scale": scale}


def _choose_colors(drawn: Map, in_magnitudes: bool, imshow: dict[str, Any]) -> None:
    coloring = _core.map_coloring(drawn)
    if in_magnitudes:
        coloring = _in_magnitudes(coloring)
    if imshow.get("norm") is None:
        asked = imshow.pop("vmin", None), imshow.pop("vmax", None)
        low, high = (own if end is None else end for own, end in zip(coloring["range"], asked, strict=True))
        imshow["norm"] = _norm(coloring, low, high)
    colormap = _colormap(coloring, imshow.get("cmap"), drawn._notes["empty_is_nan"])
    imshow["cmap"] = colormap.with_extremes(bad=colormap(1.0)) if in_magnitudes else colormap


def plot(drawn: Map, ax: Axes | None, has_colorbar: bool, imshow: dict[str, Any]) -> AxesImage | QuadMesh:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    in_magnitudes, is_in_color = _core.names_magnitudes(drawn.unit), drawn._is_in_color()
    if not is_in_color:
        _choose_colors(drawn, in_magnitudes, imshow)
    elif idle := sorted(imshow.keys() & {"cmap", "norm", "vmin", "vmax"}):
        raise TypeError(
            f"three bands have their own colours, so {idle[0]} has no effect; give map() a range or a scale"
        )
    x, y = drawn.axes
    image: AxesImage | QuadMesh
    if drawn._axes:
        ax.set(xscale="log" if x.is_log else "linear", yscale="log" if y.is_log else "linear")
        ax.set_box_aspect(drawn.shape[0] / drawn.shape[1])
        imshow = {"rasterized": True} | imshow
        image = ax.pcolormesh(x.edges, y.edges, drawn.values, **imshow)
    else:
        imshow = {"origin": "lower", "extent": drawn.extent} | imshow
        image = ax.imshow(_core.map_picture(drawn)[::-1] if is_in_color else drawn.values, **imshow)
        ax.locator_params(nbins=5)
    ax.set_xlabel(_label(x.name, x.unit, x.comoving))
    ax.set_ylabel(_label(y.name, y.unit, y.comoving))
    if has_colorbar and not is_in_color:
        # A bar is 20 times as tall as it is wide, so this width gives it the map's height.
        width = min(0.047 * drawn.shape[0] / drawn.shape[1], 0.15)
        label = _label(drawn.label, drawn.unit, drawn.comoving_values)
        bar = ax.figure.colorbar(image, ax=ax, fraction=width, pad=0.03, label=label)
        if in_magnitudes:
            bar.ax.invert_yaxis()
    if drawn._notes["circles"] and imshow.get("extent") == drawn.extent:
        _draw_circles(drawn, ax)
    return image
