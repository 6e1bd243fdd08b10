"""The program's option table, as the keywords, docstrings, signatures and types of the package's functions."""

import inspect
import itertools
import keyword
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from . import _core

Function = TypeVar("Function", bound=Callable[..., object])


class Option(NamedTuple):
    name: str
    argument: str  # none, toggle, number, count, choice or text.
    placeholder: str
    help: str
    topic: str
    default: str
    off: str
    choices: list[str]
    is_keyword: bool
    is_optional: bool
    repeats: bool
    names_file: bool

    @property
    def keyword(self) -> str:
        name = self.name.replace("-", "_")
        return name + "_" if keyword.iskeyword(name) else name

    @property
    def is_switch(self) -> bool:
        return self.argument in ("none", "toggle")

    @property
    def takes_expression(self) -> bool:
        return self.placeholder in ("EXPR", "[FAMILY:]EXPR", "CUT")

    @property
    def annotation(self) -> str:
        if self.is_switch:
            return "bool | None"
        if self.argument == "choice":
            words = dict.fromkeys(word for word in (*self.choices, self.default) if word)
            return f"Literal[{', '.join(map(repr, words))}] | None"
        if self.names_file and not self.repeats:
            return "str | PathLike[str] | None"
        return "float | str | None" if self.argument == "count" else "Value"

    @property
    def summary(self) -> str:
        says_default = self.default not in ("", "off", "none", "auto")
        repeats = ". A list gives several" if self.repeats else ""
        return f"{self.help}{repeats}." + (f" The default is {self.default}." if says_default else "")


OPTIONS = {option.keyword: option for option in (Option(**row) for row in _core.describe_options())}
KEYWORDS = {name: option for name, option in OPTIONS.items() if option.is_keyword}


def _manual() -> str:
    lines = ["", "", "Other Parameters", "----------------"]
    for _, options in itertools.groupby(KEYWORDS.values(), lambda option: option.topic):
        for option in options:
            lines += [
                f"{option.keyword} : {'bool' if option.is_switch else option.placeholder}",
                f"    {option.summary}",
            ]
        lines.append("")
    return "\n".join(lines)


_MANUAL = _manual()
_PARAMETERS = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=...) for name in KEYWORDS]


def takes_options(function: Function) -> Function:
    """Spells out a function's `**options` in its signature and its docstring, for help() and for completion."""
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    spelled = [parameter for parameter in _PARAMETERS if parameter.name not in signature.parameters]
    function.__signature__ = signature.replace(parameters=[*own, *spelled, rest])  # type: ignore[attr-defined]
    function.__doc__ = inspect.cleandoc(function.__doc__ or "") + _MANUAL
    return function


def stub() -> str:
    """The text of _keywords.pyi."""
    lines = [
        "# The build writes this file from the option table.",
        "from collections.abc import Mapping, Sequence",
        "from os import PathLike",
        "from typing import Any, Literal, Protocol, TypeAlias, TypedDict",
        "",
        "class Array(Protocol):",
        "    def __array__(self) -> Any: ...",
        "",
        "Value: TypeAlias = bool | float | str | PathLike[str] | Array | Sequence[Value] | Mapping[str, Value] | None",
        "",
        "class Options(TypedDict, total=False):",
    ]
    for name, option in KEYWORDS.items():
        lines += [f"    {name}: {option.annotation}", f"    {option.summary!r}"]
    return "\n".join(lines) + "\n"
