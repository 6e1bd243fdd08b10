# The build writes the type Options, so a check of the sources alone does not know it.
# mypy: disable-error-code="misc"
from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._arguments import Keywords, argument_of, path_of
from ._fields import vector_names
from ._halos import Halos, halos_of
from ._map import Map, in_brackets
from ._measurements import Measurements, measurements_of
from ._option_table import KEYWORDS, takes_options
from ._origin import Origin
from ._show import Live, show
from ._units import plainest

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Options


class View:
    """Particles, with the options that say how they are seen.

    A view never changes. view() makes another, which shares the particles that are loaded. Every method takes more
    options, for that call alone: they are the program's, with _ for -. Where a communicator was given, all ranks must
    make each call; rank 0's arguments count, and each gets the result. Printing a view is no such call.
    """

    __module__ = "hubble"

    def __init__(self, dataset: Any, origin: Origin) -> None:
        """Views come from hubble.open(), hubble.from_arrays() and hubble.wrap()."""
        self._own_dataset = dataset
        self._origin = origin
        if origin.ranks.are_several:
            repr(self)  # One rank may want it later, alone.

    @takes_options
    def view(self, **options: Unpack[Options]) -> View:
        """Another view of the same particles. What has to be searched for, such as a centre, is found here, once.

        A switch takes True or False, and None turns an option off. A tuple or an array gives the parts of an argument,
        as in center=(1, 2, 3). A length is a number in the file's units, text such as "50kpc", or a quantity.
        """
        return self._derive(self._dataset.view(self._keywords(options)))

    @takes_options
    def map(self, **options: Unpack[Options]) -> Map:
        """Draws the view, and returns its values with their unit and extent."""
        drawn = self._dataset.map(self._keywords(options))
        return Map(**drawn | {name: plainest(drawn[name]) for name in ("unit", "length_unit")})

    @takes_options
    def measure(self, sphere: Any = None, **options: Unpack[Options]) -> Measurements:
        """The counts, masses, centre of mass and mean velocity of the shown particles in a sphere.

        `sphere` is a radius about the view's centre, or (x, y, z, radius). The default is half the view's width.
        """
        rows = self._dataset.measure(self._sphere(sphere), self._keywords(options))
        return measurements_of(rows, are_columns=False)

    @takes_options
    def profile(self, sphere: Any = None, **options: Unpack[Options]) -> Measurements:
        """The radial profile of a sphere, as one array for each column. The option `shells` sets the bins.

        `sphere` is a radius about the view's centre, or (x, y, z, radius). The default is half the view's width.
        """
        return measurements_of(self._dataset.profile(self._sphere(sphere), self._keywords(options)), are_columns=True)

    @takes_options
    def halos(self, source: str | os.PathLike[str] | None = None, **options: Unpack[Options]) -> Halos:
        """The catalogue of haloes, as a table. A row of it is a `center`: view(center=halos[0], width="4r200").

        `source` is "fof", "fof:B", "auto" or a finder's file. The default is the option `halos`, or else an atlas's own
        catalogue, or else "fof".
        """
        return halos_of(*self._dataset.halos(self._keywords(_with_source(source, options))))

    @takes_options
    def subhalos(self, source: str | os.PathLike[str] | None = None, **options: Unpack[Options]) -> Halos:
        """The subhaloes of a finder's catalogue, as halos() gives its haloes."""
        return halos_of(*self._dataset.subhalos(self._keywords(_with_source(source, options))))

    @takes_options
    def save(self, path: str | os.PathLike[str], **options: Unpack[Options]) -> None:
        """Writes what -o would: a picture (.png, .bmp, .pdf), the values (.npy, .fits) or a movie (.mp4)."""
        self._dataset.save(self._origin.ranks.together(lambda: path_of(path)), self._keywords(options))

    @takes_options
    def write(self, path: str | os.PathLike[str], **options: Unpack[Options]) -> None:
        """Writes the particles with their densities and smoothing lengths, as --write does.

        A name that ends in .hdf5 makes an atlas, which takes the options keep, memory and detail.
        """
        self._dataset.write(self._origin.ranks.together(lambda: path_of(path)), self._keywords(options))

    @takes_options
    def command(self, output: str | os.PathLike[str] | None = None, **options: Unpack[Options]) -> str:
        """The shell line on which the program shows this view, or saves it as `output`.

        What was searched for stands there as the numbers that were found. Arrays have no file, so the word FILE takes
        their place.
        """
        name = self._origin.ranks.together(lambda: b"" if output is None else os.fsencode(output))
        return os.fsdecode(self._dataset.view(self._keywords(options)).command(name))

    @takes_options
    def show(
        self,
        *,
        height: int = 560,
        browser: bool = False,
        port: int = 0,
        block: bool | None = None,
        **options: Unpack[Options],
    ) -> Live:
        """Opens the live viewer on this view: in a notebook's output, or else in a browser.

        Parameters
        ----------
        height : int
            Of the viewer in a notebook, in pixels.
        browser : bool
            Whether to use a browser's tab even from a notebook.
        port : int
            On which the page is served to a browser, at 127.0.0.1. The default is any that is free.
        block : bool, optional
            Whether to wait until the page is closed or Ctrl-C is pressed, and then end the viewer. By default a script
            does, while a prompt and a notebook do not.
        """
        return show(self.view(**options), height, browser, port, block)

    def __getitem__(self, quantity: str) -> NDArray[Any]:
        """A quantity of the shown particles that have it, in the file's order and in the unit that unit_of() gives.

        "position", "velocity" and other vectors have the shape (N, 3). Positions are in the file's coordinates.
        """
        columns = [self._dataset.values(name, []) for name in self._columns_of(quantity)]
        return columns[0] if len(columns) == 1 else np.stack(columns, axis=1)

    def unit_of(self, quantity: str) -> str:
        """The unit of view[quantity], as astropy parses it. It is empty where it is unknown."""
        return plainest(self._dataset.unit_of(self._columns_of(quantity)[0]))

    def option(self, name: str) -> str:
        """An option's value as the program would take it, with what Hubble chooses filled in."""
        return str(self._dataset.option(KEYWORDS[name].name if name in KEYWORDS else name))

    @cached_property
    def center(self) -> tuple[float, ...]:
        """In the file's coordinates."""
        return tuple(map(float, self.option("center").split(",")))

    @cached_property
    def width(self) -> float:
        """In the file's units."""
        return float(self.option("width"))

    @property
    def families(self) -> list[str]:
        """Those that have particles, whether they are shown or not."""
        return list(self._info["families"])

    @property
    def quantities(self) -> list[str]:
        """The stored and derived quantities of the shown families."""
        return list(self._info["quantities"])

    @property
    def time(self) -> float:
        """As the file gives it: the expansion factor in most cosmological runs."""
        return float(self._info["time"])

    @property
    def redshift(self) -> float | None:
        redshift: float | None = self._info["redshift"]
        return redshift

    @property
    def period(self) -> tuple[float, ...]:
        """The sides of the periodic box in the file's units, with 0 for an open axis."""
        return tuple(self._info["period"])

    def __contains__(self, quantity: object) -> bool:
        return isinstance(quantity, str) and (quantity in self._info["quantities"] or self._is_vector(quantity))

    __iter__ = None  # Python would otherwise try the indices 0, 1 and so on.

    def __reduce__(self) -> NoReturn:
        raise TypeError("a view cannot be pickled; open the snapshot in the other process, or send its map")

    def __copy__(self) -> View:
        return self

    def __deepcopy__(self, memo: object) -> View:
        return self

    def __repr__(self) -> str:
        return self._description

    def _repr_png_(self) -> bytes | None:
        return None if self._origin.ranks.are_several else bytes(self._dataset.encode(".png"))

    def _ipython_key_completions_(self) -> list[str]:
        return self.quantities

    @property
    def _dataset(self) -> Any:
        self._origin.fetchers.check_outside()
        return self._own_dataset

    @cached_property
    def _info(self) -> dict[str, Any]:
        return dict(self._dataset.info())

    @cached_property
    def _description(self) -> str:
        info = self._info
        facts = [f"{info['particles']:,} particles ({', '.join(info['families'])})"]
        if info["redshift"] is not None:
            facts.append(f"z = {round(info['redshift'], 3) + 0.0:g}")
        elif info["time"] != 0:
            facts.append(f"t = {info['time']:.6g}")
        if info["outputs"] > 1:
            facts.append(f"{info['outputs']} outputs")
        if length_unit := plainest(self._dataset.unit_of("x")):
            facts.append(f"lengths in {in_brackets(length_unit)}")
        changes = self._origin.ranks.gather(self._dataset.changes())[0]
        options = ", ".join(f"{name.replace('-', '_')}={_brief(value)}" for name, value in changes)
        title = self._origin.title or info["title"]
        return f"<hubble.{type(self).__name__} of {title}: {', '.join(facts)}{options and '; '}{options}>"

    def _derive(self, dataset: Any) -> View:
        """The view that another of the extension's datasets is, with the same particles."""
        return View(dataset, self._origin)

    def _keywords(self, options: Any) -> Keywords:
        return self._origin.keywords(self._dataset, options)

    def _sphere(self, sphere: Any) -> str:
        return self._origin.ranks.together(lambda: "" if sphere is None else argument_of(sphere))

    def _is_vector(self, quantity: str) -> bool:
        known = self._info["quantities"]
        return quantity == "position" or (quantity not in known and all(c in known for c in vector_names(quantity)))

    def _columns_of(self, quantity: str) -> list[str]:
        def names() -> list[str]:
            if not isinstance(quantity, str):
                raise TypeError(f"a view is indexed by a quantity's name, not {quantity!r:.60}; `where` selects")
            return vector_names(quantity) if self._is_vector(quantity) else [quantity]

        columns = self._origin.ranks.gather(self._origin.ranks.together(names))[0]
        self._origin.keywords(self._dataset, {}, " ".join(columns))
        return columns


class Snapshot(View):
    """The view that opening a snapshot gives."""

    __module__ = "hubble"


def _with_source(source: object, options: Any) -> Any:
    return options if source is None else options | {"halos": source}


def _brief(value: str) -> str:
    """An option's value, with its numbers cut to six digits."""
    try:
        parts = [f"{float(part):.6g}" for part in value.split(",")]
    except ValueError:
        return {"on": "True", "off": "False"}.get(value) or repr(value.split("\n") if "\n" in value else value)
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"
