"""Python's values as the arguments of options, which are text."""

import numbers
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from . import _units
from ._halos import with_row_spelled_out
from ._option_table import KEYWORDS, OPTIONS, Option

Keywords = list[tuple[str, bytes]]

_MOST_NUMBERS = 64  # No option takes nearly so many, so a longer array was meant for something else.


def _amount(value: float, unit: _units.Unit, names_unit: bool) -> str:
    """An amount says that its parsecs are physical, or leaves its a and h to the library.

    What only names a unit is read as typed text would be.
    """
    physical = "" if names_unit else "p"
    if unit.measures("kpc") and unit.a_power in (0, 1) and unit.h_power in (0, -1):
        size = value * replace(unit, a_power=0, h_power=0).size_in("kpc")
        return f"{size!r}{'c' if unit.a_power and not names_unit else physical}kpc{'/h' if unit.h_power else ''}"
    if not unit.symbols:
        return repr(value * unit.scale)
    symbols = re.sub(r"\b(?=[kMG]?pc)", physical, replace(unit, scale=1).text())
    return f"{value * unit.scale!r} {symbols}"


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _path(value: Any) -> str:
    """A file may be read long after it was named, and from another working directory."""
    return os.path.join(os.getcwd(), os.path.expanduser(os.fsdecode(value)))


def argument_of(value: Any, names_unit: bool = False) -> str:
    """Text stays as it is, numbers keep all their digits, and the items of a sequence get commas between them."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes | os.PathLike):
        return _path(value)
    if isinstance(value, list | tuple):
        return ",".join(map(argument_of, value))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return str(int(value)) if isinstance(value, numbers.Integral) else repr(float(value))
    if unit := _units.named_by(value):
        return _amount(1, unit, names_unit)
    if hasattr(value, "__array__"):
        unit = _units.unit_of(value)
        items = np.ravel(value.tolist() if hasattr(value, "__cuda_array_interface__") else np.asarray(value))
        if items.size > _MOST_NUMBERS:
            raise ValueError(f"an array of {items.size} values is too long; give it to from_arrays() or wrap()")
        return ",".join(_amount(item, unit, names_unit) if unit else argument_of(item) for item in items.tolist())
    raise TypeError(f"{value!r:.60} is not text, a number, a quantity or a sequence of them")


def _uses(option: Option, value: Any) -> list[Any]:
    """One value for each time that the option is given. ("x", 30) is one turn, and ["a>1", "b>2"] are two cuts."""
    if isinstance(value, Mapping):
        joint = "=" if "=" in option.placeholder else ":"
        value = [f"{key}{joint}{argument_of(item)}" for key, item in value.items()]
    if not option.repeats or not _is_sequence(value):
        return [value]
    takes_several_parts = "," in option.placeholder
    are_whole = all(_is_sequence(item) or (isinstance(item, str) and "," in item) for item in value)
    return list(value) if are_whole or not takes_several_parts else [value]


def _arguments(option: Option, value: Any) -> list[str]:
    is_bool = isinstance(value, bool | np.bool_)
    if value is None or (is_bool and not value):
        return [off] if (off := option.off or option.default) else []
    if is_bool:
        if not option.is_switch and not option.is_optional:
            raise TypeError(f"needs a value: {option.placeholder}")
        return [""]
    texts = [argument_of(use, option.name.endswith("-unit")) for use in _uses(option, value)]
    if any("\0" in text for text in texts):
        raise ValueError("cannot take a null character")
    return [_path(text) if option.names_file and os.path.exists(os.path.expanduser(text)) else text for text in texts]


def _refusal(name: str) -> TypeError:
    if name in OPTIONS:
        return TypeError(f"'{name}' is a command of the program, and no keyword; see the methods of hubble.View")
    import difflib

    near = difflib.get_close_matches(name, KEYWORDS, 1)
    hint = f"did you mean '{near[0]}'?" if near else "help(hubble.View.view) lists them all"
    return TypeError(f"unknown option '{name}'; {hint}")


def keywords_of(options: Mapping[str, Any], units_of_view: str = "file") -> Keywords:
    """The options as the extension takes them."""
    keywords = []
    for name, value in with_row_spelled_out(options, units_of_view).items():
        option = KEYWORDS.get(name.replace("-", "_"))
        if option is None:
            raise _refusal(name)
        try:
            keywords += [(option.name, os.fsencode(text)) for text in _arguments(option, value)]
        except (TypeError, ValueError) as error:
            raise (TypeError if isinstance(error, TypeError) else ValueError)(f"{name}: {error}") from None
    return keywords


def path_of(path: Any) -> bytes:
    """A file's whole name, as the extension takes it."""
    whole = os.fsencode(_path(path))
    if b"\0" in whole:
        raise ValueError("a file's name cannot have a null character")
    return whole
